"""Reading an instructor's tables as text, and writing ours so that text stays text."""

import csv
import re
import warnings
from collections.abc import Iterable
from io import BytesIO, StringIO
from pathlib import Path
from zipfile import ZipFile

import openpyxl

from helpers.tables import files, workbooks
from helpers.tables.messages import Problem
from helpers.tables.settings import ReaderSettings
from honest_eval.refusal import Refusal

MOST_STUDENTS = 5_000
FIRST_SENTENCE = re.compile(r"(?:(?<!\w)'[^']*+'|.)*?\.(?!\S)")  # a quoted name may hold a stop
# Also after a semicolon or a tab, where a spreadsheet in another language starts a new cell.
FORMULA = re.compile(r"(^|[;\t\r\n])(?=[\s\"]*[=+\-@])")


class Sheet:
    """`rows` holds the cells as text, by line. The whole reader wants numbers, and many columns."""

    def __init__(self, path: Path, advice: str) -> None:
        if not path.is_file():
            raise Refusal(f"There is no file {path}.")
        try:
            self.raw = files.read_bytes(path)
            self.source = _source(self.raw)
            if len(self.source.rows) > 2 * MOST_STUDENTS:
                raise Refusal(f"A class has 1 to {MOST_STUDENTS:,} students. {path} has far more.")
            self.rows = {line: self.source.cells(line) for line in self.source.rows}
        except Problem as problem:
            raise Refusal(f"{path} cannot be read. {_cause(problem)}\n{advice}") from None
        if not self.rows:
            raise Refusal(f"{path} is empty.")
        zipped = self.raw.startswith(workbooks.ZIP)
        if zipped and "xl/workbook.xml" in ZipFile(BytesIO(self.raw)).namelist():
            _pad_as_shown(self.rows, self.raw, sheet=self.source.how[0].text)


def _source(raw: bytes) -> files.TextFile | workbooks.Workbook:
    if raw.startswith((workbooks.ZIP, workbooks.XLS)):
        return workbooks.Workbook(raw, ReaderSettings())
    text = files.TextFile(raw, ReaderSettings())
    one_column = text.separator == " "  # such as "Student ID"
    return files.TextFile(raw, ReaderSettings(separator=",")) if one_column else text


def _cause(problem: Problem) -> str:
    """The reader's first sentence. The rest names lesson 13's settings, which are not for these."""
    first = FIRST_SENTENCE.match(str(problem))
    return (first[0] if first else str(problem)).replace("DATA_FILE", "It")


def _pad_as_shown(rows: dict[int, list[str]], raw: bytes, sheet: str) -> None:
    """A spreadsheet shows the number 731 as 00731 if its cell has the format 00000."""
    with warnings.catch_warnings(action="ignore"):  # about the features that it would not save
        written = openpyxl.load_workbook(BytesIO(raw), read_only=True)[sheet]
    written.reset_dimensions()
    for line, cells in enumerate(written.iter_rows(max_row=max(rows, default=1)), 1):
        for k, (text, cell) in enumerate(zip(rows.get(line, []), cells, strict=False)):
            if (
                text.isdecimal()
                and cell.data_type != "s"
                and set(cell.number_format or "") == {"0"}
            ):
                rows[line][k] = text.zfill(len(cell.number_format))


def number(cell: str) -> float | None:
    """Return the mark in a cell, with either decimal sign, or None if it holds something else."""
    return float(cell.replace(",", ".")) if re.fullmatch(r"\d+([.,]\d+)?", cell) else None


def csv_bytes(rows: Iterable[Iterable[object]]) -> bytes:
    """Return a CSV file in which no cell is a formula."""
    table = csv.writer(text := StringIO(), quoting=csv.QUOTE_NONNUMERIC)
    for row in rows:
        table.writerow(FORMULA.sub(r"\1'", c) if isinstance(c, str) else c for c in row)
    return text.getvalue().encode("utf-8-sig")  # the mark tells Excel how to read accents
