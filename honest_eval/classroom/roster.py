"""The class list, as a spreadsheet or a learning platform saves it."""

import re
from pathlib import Path
from typing import NamedTuple

import chardet
import pandas as pd

from helpers.tables.messages import Problem, as_text, quoted
from helpers.tables.reading import read
from helpers.tables.workbooks import XLS, ZIP
from honest_eval.classroom.refusal import Refusal

MOST_STUDENTS, LONGEST_ID = 5_000, 64
# Headers, without case, spaces or punctuation. The first that a roster has is used.
IDS = ["id", "studentid", "idnumber"]
NAMES = ["name", "fullname", "studentname", "student"]
GIVEN, FAMILY = ["firstname", "givenname"], ["lastname", "surname", "familyname"]
NOT_A_STUDENT = "points possible"  # a row of Canvas's own
SAFE = re.compile(r"[^\W_]([\w.@ -]*\w)?")
RESERVED = re.compile(r"(con|prn|aux|nul|(com|lpt)[\d¹²³]) *(\..*)?", re.IGNORECASE)


class Student(NamedTuple):
    id: str
    name: str = ""


def read_roster(path: Path) -> list[Student]:
    if not path.is_file():
        raise Refusal(f"There is no roster file {path}.")
    try:
        students = _students(path)
    except ValueError as problem:
        raise Refusal(
            f"{path} cannot be read. The table reader says:\n{problem}\n"
            "This command has no such settings. Save the id and name columns as an xlsx workbook "
            "of one sheet, or as CSV UTF-8."
        ) from None
    students = [s for s in students if s.id or s.name.casefold() not in ("", NOT_A_STUDENT)]
    if not 0 < len(students) <= MOST_STUDENTS:
        raise Refusal(f"A roster holds 1 to {MOST_STUDENTS:,} students, not {len(students):,}.")
    if faults := [*filter(None, map(fault, students)), *_repeats(students)]:
        more = [f"And {len(faults) - 20:,} more."] if len(faults) > 20 else []
        raise Refusal("\n".join([f"Mend {path}, and run this again.", *faults[:20], *more]))
    return students


def _students(path: Path) -> list[Student]:
    try:
        headers = list((first := read(path)).table) + first.blank
    except Problem as problem:  # it may have stopped at a column that we have no use for
        if "single column" in str(problem):
            return _ids_alone(path)
        if not (headers := problem.names or []):
            raise
    id, name, given, family = (_header(headers, words) for words in (IDS, NAMES, GIVEN, FAMILY))
    if not id:
        raise Refusal(f"{path} needs one column called id. It has {quoted(headers, 20)}.")
    used = [id, *filter(None, [name] if name else [given, family])]
    unused = [header for header in headers if header not in used]
    reading = read(path, text=dict.fromkeys(used, "exact"), exclude=unused)
    for note in reading.left_out:
        if note.lead.startswith("Totals"):
            raise Refusal(
                f"In {path}, {note.text} may hold totals or a student. Delete totals. Move a "
                "student to the top of the list."
            )
    rows = reading.table.reindex(columns=used).astype(object).fillna("").to_numpy()
    return [Student(first, " ".join(rest).strip()) for first, *rest in rows]


def _header(headers: list[str], words: list[str]) -> str | None:
    plain = {re.sub(r"[\W_]", "", header).casefold(): header for header in headers}
    return next((plain[word] for word in words if word in plain), None)


def _ids_alone(path: Path) -> list[Student]:
    """The reader refuses a table of one column, since a lesson can do nothing with it."""
    raw = path.read_bytes()
    if raw.startswith((ZIP, XLS)):
        sheets = pd.read_excel(
            path, None, header=None, dtype=object, na_filter=False, engine="calamine"
        )
        cells = [cell for sheet in sheets.values() for cell in sheet.to_numpy().ravel()]
    else:
        text = raw.decode(chardet.detect(raw)["encoding"] or "utf-8")
        cells = [line.strip('\ufeff\x1a,;\t "') for line in text.splitlines()]
    ids = list(filter(None, map(as_text, cells)))
    if not (header := _header(ids[:10], IDS)):
        raise Refusal(f"{path} needs one column called id. It begins with {quoted(ids[:1])}.")
    return [Student(id) for id in ids[ids.index(header) + 1 :]]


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
            "digit. Between them it may also have spaces and . _ - @"
        )
    if RESERVED.fullmatch(student.id):
        return f"The id {student.id!r} cannot name a folder on Windows."
    return ""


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
