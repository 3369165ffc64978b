"""`honest-teach mark`: the gradebook, and a page of feedback for each student."""

import csv
import io
import itertools
import re
from collections import Counter
from pathlib import Path

from helpers import storage
from honest_eval.classroom import form
from honest_eval.classroom.folder import PRIVATE, ClassFolder
from honest_eval.classroom.marking import MARKED, Row, mark
from honest_eval.classroom.templating import filled, lessons

GRADEBOOK, FEEDBACK = "gradebook.csv", "feedback"
# Also after a semicolon or a tab, where a spreadsheet in another language starts a new cell.
FORMULA = re.compile(r"(^|[;\t\r\n])(?=[\s\"]*[=+\-@])")


def write_marks(path: Path) -> list[str]:
    """Returns what to tell the instructor."""
    folder = ClassFolder.open(path)
    rows, strays = mark(folder)
    kept = _replace(path / GRADEBOOK, _table(folder, rows), keep_in=path / PRIVATE / "gradebooks")
    about = {
        "number": folder.homework,
        "homework": folder.task,
        "lessons": lessons(),
    }
    earlier, changed = path / PRIVATE / "earlier-feedback", 0
    for row in rows:
        file = form.file_name(folder.homework, row.student.id)
        page = filled("feedback.html", row=row, file=file, **about)
        changed += bool(
            _replace(path / FEEDBACK / f"{row.student.id}.html", page.encode(), earlier)
        )

    counts = Counter(row.status for row in rows)
    lines = [
        f"Wrote {path / GRADEBOOK} and {path / FEEDBACK}. Students: {len(rows):,} "
        f"({', '.join(f'{count:,} {status}' for status, count in counts.most_common())})."
    ]
    lines += [f"The gradebook that was there is kept as {kept}."] if kept else []
    if changed:
        lines.append(f"Feedback pages that changed: {changed:,}. The old ones are in {earlier}.")
    lines += [
        f"{row.student.id}: {row.status}. {' '.join(row.why.split())} {str(row.files[:5])[1:-1]}"
        for row in rows
        if row.status != MARKED and row.files
    ]
    lines += [
        f"{row.student.id}: marked, but it came under a classmate's name. {row.files[0]!r}"
        for row in rows
        if row.by_classmate
    ]
    lines += [
        f"Nobody's hand-in, so not marked: {stray!r} ({status})"
        for stray, status in itertools.islice(strays.items(), 20)
    ]
    return lines + ([f"And {len(strays) - 20:,} more such files."] if len(strays) > 20 else [])


def _table(folder: ClassFolder, rows: list[Row]) -> bytes:
    parts, text = folder.task.parts, io.StringIO()
    table = csv.writer(text, quoting=csv.QUOTE_NONNUMERIC)
    head = ["id", "name", *parts, "total", "status", "why", "files", "format"]
    head += ["reasons"] if folder.version > 1 else []  # format 1 asks for none
    table.writerow(head)
    for row in rows:
        marks = [None if row.total is None else row.marks.get(part, 0.0) for part in parts]
        words = (row.student.name, " ".join(row.why.split()), " | ".join(row.files[:5]))
        name, why, files, reasons = (FORMULA.sub(r"\1'", each) for each in (*words, row.reasons))
        cells = [row.student.id, name, *marks, row.total, row.status, why, files, folder.version]
        table.writerow([*cells, reasons][: len(head)])
    return text.getvalue().encode("utf-8-sig")  # the mark tells Excel how to read accents


def _replace(path: Path, content: bytes, keep_in: Path) -> Path | None:
    """The instructor may have typed in the old file, so a copy is kept if it differs."""
    kept = None
    if path.exists():
        if path.read_bytes() == content:  # so it may stay open in a spreadsheet
            return None
        kept = storage.back_up(path, keep_in / path.stem, storage.OWNER_ONLY)
    storage.write(path, content, storage.OWNER_ONLY)
    return kept
