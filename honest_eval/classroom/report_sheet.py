"""`honest-teach reports`: lesson 13's reports in one workbook, ready for marking."""

import io
import itertools
from dataclasses import dataclass, field
from pathlib import Path

import openpyxl
from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE
from openpyxl.styles import Alignment, Font, PatternFill
from openpyxl.utils import get_column_letter

from helpers import storage
from honest_eval.classroom.gathering import files_in
from honest_eval.classroom.report_page import ANSWERS, Report, read_report
from honest_eval.classroom.senders import Upload, upload_of, words
from honest_eval.refusal import Refusal

RUBRIC = {"use": 6, "leaks": 4, "number": 4, "gap": 3, "limits": 3}
POINTS = {name: f"{name} /{most}" for name, most in RUBRIC.items()}
TOTAL = f"total /{sum(RUBRIC.values())}"
HEADER = [
    *("student", "account", "flags", "name in report", "table", "question", "model and score"),
    *("random", "honest", "baseline", "error", "findings"),
    *("use", POINTS["use"], "leaks", POINTS["leaks"], "number", "conclusion", POINTS["number"]),
    *("gap", POINTS["gap"], "limits", POINTS["limits"], TOTAL, "comment", "file"),
]
RUN, LONGEST = 30, 5_000  # letters: in a run that two answers can share, and compared of each


@dataclass
class Entry:
    path: str
    upload: Upload | None
    report: Report | None
    flags: list[str] = field(default_factory=list)

    @property
    def student(self) -> str:
        return self.upload.name if self.upload else self.report.author if self.report else ""

    @property
    def sender(self) -> str:
        return self.upload.account if self.upload else self.path


def write_sheet(path: Path) -> list[str]:
    """Write a new workbook beside the download, and return what to tell the instructor."""
    if not path.exists():
        raise Refusal(f"There is no file or folder {path}.")
    path = path.resolve()
    entries = _entries(path)
    if not (read := sum(bool(entry.report) for entry in entries)):
        raise Refusal(f"{path} holds no report.html from lesson 13.")
    _flag(entries)
    stem = f"{path.stem if path.is_file() else path.name}-marking"
    names = (path.with_name(f"{stem}-{k}.xlsx") for k in itertools.count(1))
    sheet = next(name for name in names if not name.exists())  # an earlier one may hold marks
    storage.write(sheet, _workbook(entries), storage.OWNER_ONLY)
    flagged = sum(bool(entry.flags) for entry in entries)
    return [f"Wrote {sheet}. Reports: {read:,}. Rows with a flag: {flagged:,}."] + [
        f"No report could be read from {entry.path!r}." for entry in entries if not entry.report
    ]


def _entries(path: Path) -> list[Entry]:
    """Return each sender's different reports, or one of their files if they have none."""
    by_sender: dict[str, list[Entry]] = {}
    for file in files_in(path):
        entry = Entry(file.path, upload_of(file.path), read_report(file.content))
        if entry.report or entry.upload or not file.path.endswith("scores.csv"):
            theirs = by_sender.setdefault(entry.sender, [])
            if entry.report not in [other.report for other in theirs]:
                theirs.append(entry)
    entries = []
    for theirs in by_sender.values():
        reports = [entry for entry in theirs if entry.report]
        for entry in reports or theirs:
            entry.flags += ["late"] if entry.upload and entry.upload.late else []
            entry.flags += [] if reports else ["no readable report"]
            entry.flags += [f"one of {len(reports)} reports"] if len(reports) > 1 else []
            entries.append(entry)
    return entries


def _runs(text: str) -> set[str]:
    """Of letters and not of words, since some languages have no spaces."""
    letters = "".join(words(text[:LONGEST]))
    return {letters[k : k + RUN] for k in range(len(letters) - RUN + 1)}


def _flag(entries: list[Entry]) -> None:
    """Flag a table that another student has, and an answer of which they have half."""
    read = []
    for entry in entries:
        if report := entry.report:
            asked = set().union(*map(_runs, report.questions))
            runs = {name: _runs(answer) - asked for name, answer in report.answers.items()}
            read.append((entry, report, runs, set().union(*runs.values())))
    for entry, report, runs, _ in read:
        tables, copies = [], []
        for other, theirs, _, their_runs in read:
            if other.sender == entry.sender:
                continue
            alike = len(report.ranges) > 2 and report.ranges == theirs.ranges
            if alike or report.fingerprint == theirs.fingerprint:
                tables.append(other.student)
            if shared := [
                n for n, own in runs.items() if own and 2 * len(own & their_runs) >= len(own)
            ]:
                copies.append(f"{other.student} ({', '.join(shared)})")
        for what, others in [("same table", tables), ("same words", copies)]:
            more = f" and {len(others) - 3:,} more" if len(others) > 3 else ""
            entry.flags += [f"{what} as {'; '.join(others[:3])}{more}"] if others else []


def _record(entry: Entry) -> dict[str, str]:
    record = {"student": entry.student, "flags": "\n".join(entry.flags), "file": entry.path}
    if entry.upload:
        record["account"] = entry.upload.account
    if report := entry.report:
        table = report.table + " (the course's)" * report.is_example
        record |= {"name in report": report.author, "table": table}
        record |= report.headline | report.answers
    return record


def _workbook(entries: list[Entry]) -> bytes:
    book = openpyxl.Workbook()
    sheet = book.active
    sheet.append(HEADER)
    sheet.freeze_panes = "B2"
    letters = {heading: get_column_letter(k) for k, heading in enumerate(HEADER, 1)}
    for heading, letter in letters.items():
        is_long = heading in [*ANSWERS, "error", "findings", "comment"]
        sheet.column_dimensions[letter].width = 50 if is_long else 10 if "/" in heading else 22
        sheet[f"{letter}1"].font = Font(bold=True)
    for line, entry in enumerate(entries, 2):
        for heading, text in _record(entry).items():
            cell = sheet[f"{letters[heading]}{line}"]
            cell.value = (
                ILLEGAL_CHARACTERS_RE.sub("", text).replace("\uffff", "").replace("\ufffe", "")
            )
            cell.data_type = "s"  # or one that starts with = would be a formula
            cell.quotePrefix = True  # and would become one when it is edited
            cell.alignment = Alignment(wrap_text=True, vertical="top")
        marks = [f"{letters[heading]}{line}" for heading in POINTS.values()]
        for place in marks:
            sheet[place].fill = PatternFill("solid", fgColor="FFF6D5")
        listed = ",".join(marks)  # a report that is half marked has no total
        sheet[f"{letters[TOTAL]}{line}"] = f'=IF(COUNT({listed})={len(marks)},SUM({listed}),"")'
    book.save(saved := io.BytesIO())
    return saved.getvalue()
