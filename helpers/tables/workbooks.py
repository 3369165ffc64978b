"""From a workbook to numbered rows. calamine reads it; an XML parser finds what calamine hides."""

import io
from collections.abc import Iterator
from itertools import islice
from posixpath import join
from typing import Any
from xml.etree.ElementTree import Element, fromstring, iterparse
from zipfile import Path, ZipFile

import pandas as pd
from python_calamine import load_workbook

from helpers.tables import files, numerals
from helpers.tables.messages import Note, Problem, as_text, find, quoted
from helpers.tables.settings import Settings

ZIP, XLS = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"  # xlsx and ods; xls, or a locked workbook
FORMULA, MERGED = b"f>", b"mergeCell"  # a sheet without these bytes has none, whatever its prefix


class Workbook:
    """One sheet, with the attributes of a TextFile."""

    def __init__(self, raw: bytes, settings: Settings) -> None:
        try:
            title, rows = _read_sheet(raw, settings.sheet)
        except (Problem, MemoryError):
            raise
        except Exception as error:  # a damaged workbook fails differently in each of its parts
            raise Problem(
                f"The workbook cannot be opened: it is damaged, locked or too large ({error}). "
                "Copy the table into a new workbook, or save it as 'CSV UTF-8'."
            ) from None
        skip = set(settings.skip_lines)
        self.rows = {n: r for n, r in enumerate(rows, 1) if n not in skip and any(map(_is_set, r))}
        self.widths = dict(enumerate(map(len, rows), 1))
        self.how, self.decimal = [Note("Sheet", title)], settings.decimal

    def cells(self, line: int) -> list[str]:
        return list(map(as_text, self.rows[line]))

    def frame(self, lines: list[int], as_written: set[int]) -> pd.DataFrame:
        cells = pd.DataFrame(list(map(self.rows.pop, lines)))
        sample = cells.iloc[:: len(lines) // 100 or 1].drop(columns=list(as_written))
        typed = ([cell for cell in column if isinstance(cell, str)] for _, column in sample.items())
        self.decimal = self.decimal or numerals.shared_mark(typed)
        return cells


def _is_set(cell: Any) -> bool:
    return bool(cell.strip()) if isinstance(cell, str) else cell is not None


def _read_sheet(raw: bytes, name: Any) -> tuple[str, list[list[Any]]]:
    parts = _xlsx_sheets(ZipFile(io.BytesIO(raw))) if raw.startswith(ZIP) else {}
    book = load_workbook(io.BytesIO(raw))
    titles = book.sheet_names if name is None else [find(name, book.sheet_names, "SHEET", "sheet")]
    signs = {title: _look_ahead(parts[title]) if parts else set() for title in titles}
    merges = {title: MERGED in signs[title] or raw.startswith(XLS) for title in titles}
    sheets = (book.get_sheet_by_name(title, load_merged_cells=merges[title]) for title in titles)
    filled = [sheet for sheet in sheets if sheet.end]
    if len(filled) > 1:
        names = quoted((sheet.name for sheet in filled), 20)
        raise Problem(f"The workbook has the sheets {names}. Name one in SHEET.")
    if not filled:
        raise Problem("The workbook is empty." if name is None else f"SHEET {name!r} is empty.")
    [sheet] = filled
    files.refuse_over(sheet.height - 1, files.MAX_ROWS, "rows")
    if FORMULA in signs[sheet.name]:
        _check_formulas(parts[sheet.name])
    rows: list[list[Any]] = sheet.to_python(skip_empty_area=False, empty_as_none=True)
    for (top, left), (bottom, _) in sheet.merged_cell_ranges if merges[sheet.name] else []:
        for row in rows[top + 1 : bottom + 1]:  # a value merged downwards belongs to each row
            row[left : left + 1] = rows[top][left : left + 1]
    return sheet.name, rows


def _xlsx_sheets(archive: ZipFile) -> dict[str, Path]:
    """Where each sheet is kept. An ods file keeps them all in one part, which is checked here."""
    unpacked = sum(part.file_size for part in archive.infolist())
    files.refuse_over(unpacked / 1e6, 3 * files.MAX_MEGABYTES, "MB once unpacked")
    if (content := Path(archive, "content.xml")).exists():
        for cell in (_attributes(cell) for row in _rows(content) for cell in row):
            unsaved = "formula" in cell and "value-type" not in cell
            if unsaved or cell.get("number-rows-spanned", "1") != "1":
                raise Problem("The ods file has merged rows or bare formulas. Save a copy as xlsx.")
        return {}
    links = fromstring(archive.read("xl/_rels/workbook.xml.rels"))
    targets = {link.get("Id"): join("/xl", link.attrib["Target"])[1:] for link in links}
    sheets = map(_attributes, fromstring(archive.read("xl/workbook.xml")).iterfind("*/{*}sheet"))
    return {sheet["name"]: Path(archive, targets[sheet["id"]]) for sheet in sheets}


def _look_ahead(part: Path) -> set[bytes]:
    """Refuse a sheet that is too wide, and say which of the slow searches it needs."""
    for row in islice(_rows(part), 20):
        files.refuse_over(sum(len(cell) > 0 for cell in row), files.MAX_COLUMNS, "columns")
    signs, block = set(), b""
    with part.open("rb") as stream:
        while more := stream.read(2**18):
            block = block[-16:] + more
            signs |= {sign for sign in (FORMULA, MERGED) if sign in block}
    return signs


def _check_formulas(part: Path) -> None:
    for cell in (cell for row in _rows(part) for cell in row):
        children = {child.tag.rpartition("}")[2]: child.text for child in cell}
        empty_text = cell.get("t") == "str" and "v" in children
        if "f" in children and not (children.get("v") or empty_text):
            raise Problem(
                f"Cell {cell.get('r', 'without an address')} holds a formula with no saved result. "
                "Open the workbook in a spreadsheet program and save it again."
            )


def _rows(part: Path) -> Iterator[Element]:
    with part.open("rb") as stream:
        for _, element in iterparse(stream):
            if element.tag.endswith(("}row", "}table-row")):
                yield element
                element.clear()


def _attributes(element: Element) -> dict[str, str]:
    return {name.rpartition("}")[2]: value for name, value in element.items()}
