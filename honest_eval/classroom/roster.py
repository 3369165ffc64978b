"""The students of a class, from a roster."""

import os
import re
import sys
from collections.abc import Collection
from pathlib import Path
from typing import NamedTuple

from honest_eval.classroom.class_list import ClassList
from honest_eval.classroom.sheets import MOST_STUDENTS
from honest_eval.refusal import Refusal

LONGEST_ID = 64
TOTALS = ("total", "totals")
SAFE = re.compile(r"[^\W_]([\w.@+' -]*\w)?")
RESERVED = re.compile(r"(con|prn|aux|nul|(com|lpt)[\d¹²³]) *(\..*)?", re.IGNORECASE)
ADVICE = (
    "Copy the id and name columns alone into a new workbook of one sheet, save it as xlsx, "
    "and give that as the roster."
)


class Student(NamedTuple):
    id: str
    name: str = ""


class Roster(NamedTuple):
    students: list[Student]
    id_column: str  # its heading
    accounts: dict[str, str]  # ids, by the number that the platform puts in a download's names


def read_roster(path: Path, id_column: str | None = None, known: Collection[str] = ()) -> Roster:
    """Read a roster. A class that has begun keeps the column that holds its `known` ids."""
    table = ClassList(path, ADVICE, id_column)
    column = table.column_of(known)
    if id_column and column not in (None, named := table.column_named(id_column)):
        raise Refusal(
            f"This class has its ids from the column {table.header[column or 0]!r}, and not from "
            f"{table.header[named]!r}. Leave out --id-column, or start a new folder."
        )
    if column is None:
        column = table.column_named(id_column) if id_column else table.usual_id_column()
    listed = [(Student(row[column], table.name(row)), row) for row in table.people.values()]
    students = [student for student, _ in listed if any(student)]
    if not 0 < len(students) <= MOST_STUDENTS:
        raise Refusal(f"A roster holds 1 to {MOST_STUDENTS:,} students, not {len(students):,}.")
    last, others = students[-1], str(len(students) - 1)
    if last.id.casefold() in TOTALS or (last.name.casefold() in TOTALS and last.id == others):
        raise Refusal(f"The last row of {path} looks like a total. Delete it, and run this again.")
    if faults := [*filter(None, map(fault, students)), *_repeats(students)]:
        more = [f"And {len(faults) - 20:,} more."] if len(faults) > 20 else []
        lead = (
            f"Mend the column {table.header[column]!r} of {path}, or name another with --id-column."
        )
        raise Refusal("\n".join([lead, *faults[:20], *more]))
    check_file_names(students)
    accounts = {table.account(row): student.id for student, row in listed if table.account(row)}
    return Roster(students, table.header[column], accounts)


def fault(student: Student) -> str:
    """Why an id cannot name a folder on every system, if it cannot."""
    if not student.id:
        return f"{student.name[:80]!r} has no id."
    if re.fullmatch(r"\d([.,]\d+)?e\+\d+", student.id, re.IGNORECASE):
        return f"The id {student.id!r} has lost digits in a spreadsheet. Format its column as text."
    if len(student.id.encode()) > LONGEST_ID:
        return f"The id {student.id[:20]!r}… is over {LONGEST_ID} bytes long."
    if not SAFE.fullmatch(student.id):
        return (
            f"The id {student.id!r} is no safe folder name. Begin and end it with a letter or "
            "digit. Between them it may also have spaces and . _ - @ + '"
        )
    if RESERVED.fullmatch(student.id):
        return f"The id {student.id!r} cannot name a folder on Windows."
    return ""


def check_file_names(students: list[Student]) -> None:
    """Refuse ids that this locale cannot spell in a file's name, before anything is written."""
    for student in students:
        try:
            os.fsencode(student.id)
        except UnicodeEncodeError:
            raise Refusal(
                f"The id {student.id!r} cannot name a file in this locale, whose encoding is "
                f"{sys.getfilesystemencoding()}. Set the environment variable PYTHONUTF8=1, or "
                "choose a UTF-8 locale, and run this again."
            ) from None


def _repeats(students: list[Student]) -> list[str]:
    alike: dict[str, list[str]] = {}
    for student in students:
        alike.setdefault(student.id.casefold(), []).append(student.id)
    return [
        f"The id {ids[0]!r} is repeated: it stands on {len(ids)} rows."
        if len(set(ids)) == 1
        else f"The ids {' and '.join(map(repr, dict.fromkeys(ids)))} differ only in capitals, so "
        "they would share a folder on Windows and macOS."
        for ids in alike.values()
        if len(ids) > 1 and ids[0]
    ]
