"""From an xlsx workbook to numbered rows of text."""

import io
import re
import warnings
from datetime import date
from typing import Any

from openpyxl.reader.excel import ExcelReader
from openpyxl.utils import range_boundaries

from helpers.tables.files import MAX_MEGABYTES, MAX_ROWS, Rows, refuse_over
from helpers.tables.messages import Note, Problem, find, quoted

SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")  # a zip; an xls or a locked workbook


def sheet_rows(raw: bytes, name: str | None, decimal: str | None) -> tuple[Rows, list[Note]]:
    try:
        with warnings.catch_warnings(action="ignore"):  # about styles, which are not read
            return _read(raw, name, decimal or ".")
    except Problem:
        raise
    except Exception:  # a damaged workbook fails in a different way in each of its parts
        raise Problem(
            "The file cannot be opened as an xlsx workbook: it is damaged, locked, or in another "
            "format such as xls or ods. Save a copy as xlsx or as 'CSV UTF-8'."
        ) from None


def _read(raw: bytes, name: str | None, decimal: str) -> tuple[Rows, list[Note]]:
    reader = ExcelReader(io.BytesIO(raw), read_only=True, data_only=True)
    unpacked = sum(part.file_size for part in reader.archive.infolist())
    refuse_over(unpacked / 1e6, 3 * MAX_MEGABYTES, "MB once unpacked")
    reader.read()
    book = reader.wb
    for sheet in book.worksheets:
        sheet.reset_dimensions()  # some programs state a wrong size, which would cut rows off
    filled = [s.title for s in book.worksheets if any(any(row) for row in s.values)]
    if not filled:
        raise Problem("The workbook is empty.")
    if name is None and len(filled) > 1:
        raise Problem(f"The workbook has the sheets {quoted(filled, 20)}. Name one in SHEET.")
    sheet = book[filled[0] if name is None else find(name, filled, "SHEET", "sheet")]

    # Read-only mode keeps memory low, but hides merged cells and formulas without a result.
    parts = {entry.name: link.target for entry, link in reader.parser.find_sheets()}
    xml = reader.archive.read(parts[sheet.title])
    merged = re.findall(rb'mergeCell ref="(\w+:\w+)"', xml)
    uncomputed = re.search(
        rb'<c r="(\w+)"(?![^>]*t="str")[^>]*><f[^<]*(</f>)?(<v ?/>|<v></v>)?</c>', xml
    )
    if uncomputed:
        raise Problem(
            f"Cell {uncomputed[1].decode()} holds a formula with no saved result. Open the "
            "workbook in a spreadsheet program and save it again."
        )
    del xml

    rows = {}
    for line, values in enumerate(sheet.values, 1):
        if any(value is not None for value in values):
            rows[line] = [_text(value, decimal) for value in values]
            refuse_over(len(rows) - 1, MAX_ROWS, "rows")
    width = max(map(len, rows.values()))
    for row in rows.values():
        row += [""] * (width - len(row))
    for cells in merged:  # a value merged down several rows belongs to each of them
        left, top, _, bottom = range_boundaries(cells.decode())
        for line in range(top + 1, bottom + 1):
            if top in rows and line in rows and left <= width:
                rows[line][left - 1] = rows[top][left - 1]
    return rows, [Note("Sheet", sheet.title)]


def _text(value: Any, decimal: str) -> str:
    if isinstance(value, float):
        text = repr(value).removesuffix(".0")
        # A fourth decimal keeps 1.234 from being taken for a thousand and more.
        return (text + "0" if re.search(r"\.\d{3}$", text) else text).replace(".", decimal)
    if isinstance(value, date):
        return value.isoformat().removesuffix("T00:00:00")
    return "" if value is None else str(value)
