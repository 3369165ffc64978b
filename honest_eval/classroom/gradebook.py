"""`honest-teach mark`: the gradebook, each student's feedback, and what goes back to a platform."""

import io
import itertools
import json
from collections import Counter
from pathlib import Path
from typing import Any
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from helpers import storage
from honest_eval.classroom import form
from honest_eval.classroom.changes import CHANGES, check_gradebook, read_changes
from honest_eval.classroom.export import filled_export
from honest_eval.classroom.folder import HAND_BACK, HAND_IN, PRIVATE, ClassFolder
from honest_eval.classroom.marking import MARKED, MISSING, Row, mark
from honest_eval.classroom.sheets import csv_bytes
from honest_eval.classroom.templating import filled, lessons
from honest_eval.refusal import Refusal

GRADEBOOK, FEEDBACK = "gradebook.csv", "feedback"
MARKS, FEEDBACK_ZIP = Path(HAND_BACK, "marks.csv"), Path(HAND_BACK, "feedback.zip")
WRITTEN = Path(PRIVATE, "written.json")  # to tell our numbers from those that were typed
# Canvas shows a returned file under the name of the student's own.
IF_MISNAMED = b"<!-- This is your feedback. To read it, add .html to this file's name. -->\n"


def write_marks(path: Path, export: Path | None = None, column: str | None = None) -> list[str]:
    """Returns what to tell the instructor."""
    folder = ClassFolder.open(path)
    written, changes = _written(path / WRITTEN), read_changes(folder)
    check_gradebook(folder, path / GRADEBOOK, written["totals"], changes)
    rows, strays = mark(folder)
    for row in rows:
        row.change = changes.get(row.student.id)

    marks = None
    if export:
        if not any(row.files or row.change for row in rows):
            raise Refusal(f"All would get 0. Put the students' files in {path / HAND_IN} first.")
        # A file that is nobody's may be the work of someone who seems to be missing.
        sure = [row for row in rows if row.change or not (strays and row.status == MISSING)]
        marks = filled_export(folder, sure, export, column, written["grades"])
        if len(sure) < len(rows):
            marks.said.append("The missing get no 0 in it until the files of nobody are removed.")
        for id, grade in marks.grades.items():
            written["grades"][id] = sorted({grade, *written["grades"].get(id, [])})

    kept = _replace(path / GRADEBOOK, _table(folder, rows), path / PRIVATE / "gradebooks")
    written["totals"] = {row.student.id: row.total for row in rows}
    storage.write(path / WRITTEN, json.dumps(written).encode(), storage.OWNER_ONLY)

    counts = Counter(row.status for row in rows)
    lines = [
        f"Wrote {path / GRADEBOOK} and {path / FEEDBACK}. Students: {len(rows):,} "
        f"({', '.join(f'{count:,} {status}' for status, count in counts.most_common())}).",
        f"Marks changed by hand, in {path / CHANGES}: {len(changes):,}.",
        *(
            f"{row.student.id}: from {sum(row.marks.values()):g} to {row.total:g}, out of 100."
            for row in rows
            if row.change
        ),
    ]
    lines += [f"The gradebook that was there is kept as {kept}."] if kept else []
    lines += _write_feedback(folder, rows)
    old = _replace(path / MARKS, marks.content if marks else None, path / PRIVATE / "gradebooks")
    if marks:
        lines += [f"Upload {path / MARKS} where the export came from.", *marks.said]
        lines += [f"The earlier one, with anything typed in it, is kept as {old}."] if old else []
    elif old:
        lines.append(
            f"{path / MARKS} may be out of date, and is gone. Give --export for a new one."
        )
    return lines + _for_attention(rows, strays)


def _written(path: Path) -> dict[str, Any]:
    try:
        return {"totals": {}, "grades": {}} | json.loads(path.read_bytes())
    except (FileNotFoundError, ValueError):  # then every number counts as typed, and is kept
        return {"totals": {}, "grades": {}}


def _write_feedback(folder: ClassFolder, rows: list[Row]) -> list[str]:
    about = {"number": folder.homework, "homework": folder.task, "lessons": lessons()}
    earlier, changed, replies = folder.path / PRIVATE / "earlier-feedback", 0, {}
    by_hand = []
    accounts = Counter(row.upload.account for row in rows if row.upload)
    for row in rows:
        file = form.file_name(folder.homework, row.student.id)
        page = filled("feedback.html", row=row, file=file, **about).encode()
        changed += bool(_replace(folder.path / FEEDBACK / f"{row.student.id}.html", page, earlier))
        if row.upload and not (row.unverified and accounts[row.upload.account] > 1):
            replies[row.upload.reply] = IF_MISNAMED + page
        elif row.status == MARKED:
            by_hand.append(row.student.id)
    with ZipFile(zipped := io.BytesIO(), "w") as archive:
        for name, page in replies.items():
            archive.writestr(ZipInfo(name), page, ZIP_DEFLATED)
    _replace(folder.path / FEEDBACK_ZIP, zipped.getvalue() if replies else None, earlier)
    lines = []
    if changed:
        lines.append(f"Feedback pages that changed: {changed:,}. The old ones are in {earlier}.")
    if replies:
        lines.append(
            f"Once the homework is closed, upload {folder.path / FEEDBACK_ZIP}. "
            f"Pages in it: {len(replies):,}."
        )
    if replies and by_hand:
        lines.append(f"Not in it, so send their pages yourself: {', '.join(by_hand)}.")
    return lines


def _for_attention(rows: list[Row], strays: dict[str, str]) -> list[str]:
    lines = [
        f"{row.student.id}: {row.status}. {' '.join(row.why.split())} {str(row.files[:5])[1:-1]}"
        for row in rows
        if row.status != MARKED and row.files and not row.change
    ]
    lines += [
        f"{row.student.id}: marked, but it came under a classmate's name. {row.files[0]!r}"
        for row in rows
        if row.by_classmate
    ]
    if late := [row.student.id for row in rows if row.upload and row.upload.late]:
        lines.append(f"Late, with no marks taken off: {', '.join(late)}.")
    if unsure := [f"{r.student.id} ({r.upload.name!r})" for r in rows if r.upload and r.unverified]:
        lines.append(f"The roster does not show whose account sent these: {', '.join(unsure)}.")
    lines += [
        f"Nobody's hand-in, so not marked: {stray!r} ({status})"
        for stray, status in itertools.islice(strays.items(), 20)
    ]
    return lines + ([f"And {len(strays) - 20:,} more such files."] if len(strays) > 20 else [])


def _table(folder: ClassFolder, rows: list[Row]) -> bytes:
    records = [
        {
            "id": row.student.id,
            "name": row.student.name,
            **{p: None if row.is_open else row.marks.get(p, 0.0) for p in folder.task.parts},
            "total": row.total,
            "status": row.status,
            "why": " ".join(row.why.split()),
            "files": " | ".join(row.files[:5]),
            "format": folder.version,
            **({"reasons": row.reasons} if folder.version > 1 else {}),  # format 1 asks for none
            "late": "late" if row.upload and row.upload.late else "",
            "changed": row.change.reason if row.change else "",
        }
        for row in rows
    ]
    return csv_bytes([records[0], *(record.values() for record in records)])


def _replace(path: Path, content: bytes | None, keep_in: Path) -> Path | None:
    """Write a file, or remove it. The instructor may have typed in it, so a copy is kept."""
    kept = None
    if path.exists():
        if path.read_bytes() == content:  # so it may stay open in a spreadsheet
            return None
        kept = storage.back_up(path, keep_in / path.stem, storage.OWNER_ONLY)
    if content is None:
        path.unlink(missing_ok=True)
    else:
        storage.write(path, content, storage.OWNER_ONLY)
    return kept
