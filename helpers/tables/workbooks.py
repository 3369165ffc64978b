"""From a workbook to numbered rows, whose numbers stay numbers."""

import io
import re
import warnings
from typing import Any
from zipfile import ZipFile

import pandas as pd
from python_calamine import CalamineSheet, load_workbook

from helpers.tables import files
from helpers.tables.messages import Note, Problem, as_text, find, quoted
from helpers.tables.settings import Settings

SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")  # xlsx and ods; xls, or a locked workbook
# The end of a formula that no value follows. It only says whether the slow search is needed.
BARE_FORMULA = re.compile(rb"f(?:(?<=[/:]f)>|(?<=[<:]f)(?:\s[^>]*)?/>)(?!\s*<(?:\w+:)?v>[^<])")
# calamine shows neither of these in an ods file.
ODS_UNSEEN = re.compile(rb'number-rows-spanned="(?!1")|<(?![^>]*value-type=)[^>]*:formula=')


class Workbook:
    """`rows` holds the cells of each row of a sheet that is not empty, by its number."""

    def __init__(self, raw: bytes, settings: Settings) -> None:
        try:
            sheet, merged = _open(raw, settings.sheet)
        except (Problem, MemoryError):
            raise
        except Exception as error:  # a damaged workbook fails differently in each of its parts
            raise Problem(
                f"The workbook cannot be opened: it is damaged, locked or too large ({error}). "
                "Copy the table into a new workbook, or save it as 'CSV UTF-8'."
            ) from None
        rows: list[list[Any]] = sheet.to_python(skip_empty_area=False, empty_as_none=True)
        for (top, left), (bottom, _) in merged:  # a value merged downwards belongs to each row
            for row in rows[top + 1 : bottom + 1]:
                row[left : left + 1] = rows[top][left : left + 1]
        skip = set(settings.skip_lines)
        self.length = len(rows)
        self.widths = {line: len(row) for line, row in enumerate(rows, 1) if line not in skip}
        self.rows = {line: rows[line - 1] for line in self.widths}
        self.rows = {n: row for n, row in self.rows.items() if any(map(as_text, row))}
        self.how, self.decimal = [Note("Sheet", sheet.name)], settings.decimal

    def cells(self, line: int) -> list[str]:
        return list(map(as_text, self.rows[line]))

    def frame(self, lines: list[int], exact: set[int]) -> pd.DataFrame:
        return pd.DataFrame([self.rows.pop(line) for line in lines])


def _open(raw: bytes, name: Any) -> tuple[CalamineSheet, list[Any]]:
    is_ods = doubtful = False
    if raw.startswith(SIGNATURES[0]):
        archive = ZipFile(io.BytesIO(raw))
        unpacked = sum(part.file_size for part in archive.infolist())
        files.refuse_over(unpacked / 1e6, 3 * files.MAX_MEGABYTES, "MB once unpacked")
        is_ods = "content.xml" in archive.namelist()
        if is_ods and ODS_UNSEEN.search(archive.read("content.xml")):
            raise Problem("The ods file has merged rows or unsaved formulas. Save a copy as xlsx.")
        parts = (archive.read(part) for part in archive.namelist() if part.endswith(".xml"))
        doubtful = not is_ods and any(map(BARE_FORMULA.search, parts))

    book = load_workbook(io.BytesIO(raw))
    titles = book.sheet_names if name is None else [find(name, book.sheet_names, "SHEET", "sheet")]
    sheets = (book.get_sheet_by_name(title, load_merged_cells=not is_ods) for title in titles)
    filled = [sheet for sheet in sheets if sheet.end]
    if len(filled) > 1:
        names = quoted((sheet.name for sheet in filled), 20)
        raise Problem(f"The workbook has the sheets {names}. Name one in SHEET.")
    if not filled:
        raise Problem("The workbook is empty." if name is None else f"SHEET {name!r} is empty.")
    [sheet] = filled
    files.refuse_over(sheet.height - 1, files.MAX_ROWS, "rows")
    if doubtful:
        _check_formulas(raw, sheet)
    return sheet, [] if is_ods else sheet.merged_cell_ranges


def _check_formulas(raw: bytes, sheet: CalamineSheet) -> None:
    """calamine gives the saved results, and openpyxl the cells that ought to have one."""
    import openpyxl  # here, as it is slow to load and seldom needed

    saved = sheet.to_python(skip_empty_area=False, empty_as_none=True, preserve_errors=True)
    with warnings.catch_warnings(action="ignore"):  # about styles, which are not read
        formulas = openpyxl.load_workbook(io.BytesIO(raw), read_only=True)[sheet.name]
        formulas.reset_dimensions()  # some programs state a wrong size, which would cut rows off
        for cell in (cell for row in formulas.rows for cell in row if cell.data_type == "f"):
            results = dict(enumerate(saved[cell.row - 1], 1)) if cell.row <= len(saved) else {}
            if results.get(cell.column) is None:
                raise Problem(
                    f"Cell {cell.coordinate} holds a formula with no saved result. Open the "
                    "workbook in a spreadsheet program and save it again."
                )
