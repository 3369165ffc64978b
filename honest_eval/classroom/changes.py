"""Marks changed by hand. They stand in a file that is the instructor's, and is never rewritten."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from helpers import storage
from honest_eval.classroom.folder import ClassFolder
from honest_eval.classroom.marking import Change
from honest_eval.classroom.sheets import Sheet, csv_bytes, number
from honest_eval.refusal import Refusal

CHANGES, HEADER = "changes.csv", ["id", "name", "total", "out of", "reason"]


def read_changes(folder: ClassFolder) -> dict[str, Change]:
    """Return the changes by id. If there is no file for them, start one."""
    path = folder.path / CHANGES
    if not path.exists():
        blank = [[*student, None, 100, None] for student in folder.students]
        storage.write(path, csv_bytes([HEADER, *blank]), storage.OWNER_ONLY)
    changes = {}
    for line, row in _records(path, ["id", "total", "reason"]):
        if not (row["total"] or row["reason"]):
            continue
        id, total = _student(folder, row["id"]), number(row["total"])
        if id and id not in changes and total is not None and total <= 100 and row["reason"]:
            changes[id] = Change(total, row["reason"])
        else:
            raise Refusal(
                f"Mend line {line} of {path}, and run this again. A change needs the id of a "
                "student who has no other, a total from 0 to 100, and a reason. It has "
                f"{row['id']!r}, {row['total']!r} and {row['reason']!r}."
            )
    return changes


def check_gradebook(
    folder: ClassFolder, path: Path, written: dict[str, float | None], changes: dict[str, Change]
) -> None:
    """Refuse to replace a gradebook in which a total was typed over the one that was `written`."""
    rows, typed = [], []
    with suppress(Refusal):  # what is no gradebook has no totals, and is backed up
        rows = [row for _, row in _records(path, ["id", "total", *folder.task.parts])]
    for row in rows:
        if (id := _student(folder, row["id"])) and row["total"]:
            parts = round(sum(number(row[part]) or 0 for part in folder.task.parts), 1)
            ours = [written.get(id, parts), *([changes[id].total] if id in changes else [])]
            if number(row["total"]) not in [total for total in ours if total is not None]:
                typed.append(f"{id}: {row['total']}")
    if typed:
        lead = (
            f"These totals were typed into {path}, and marking would replace them. Put each in "
            f"{folder.path / CHANGES} with its reason, or delete the gradebook, and run this again."
        )
        raise Refusal("\n".join([lead, *typed]))


def _records(path: Path, needed: list[str]) -> Iterator[tuple[int, dict[str, str]]]:
    rows = Sheet(path, "Save it again as 'CSV UTF-8'.").rows
    top = next((n for n, row in rows.items() if {*needed} <= {*map(str.casefold, row)}), None)
    if top is None:
        raise Refusal(f"{path} needs the columns {', '.join(needed)}.")
    header = [heading.casefold() for heading in rows[top]]
    for line, row in rows.items():
        if line > top:
            if any(row[len(header) :]):
                raise Refusal(f"Line {line} of {path} has too many cells. Put text in quotes.")
            yield line, dict(zip(header, row + [""] * len(header), strict=False))


def _student(folder: ClassFolder, typed: str) -> str | None:
    """Return the id that was meant. A spreadsheet drops leading zeros."""
    ids = [s.id for s in folder.students if s.id.casefold().endswith(typed.casefold())]
    ids = [id for id in ids if typed and not id[: -len(typed)].strip("0")]
    return typed if typed in ids else ids[0] if len(ids) == 1 else None
