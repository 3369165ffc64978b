"""Finding the table among a file's rows: its header, its body, and what belongs to neither."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import chain, islice
from typing import Any, NamedTuple

import numpy as np

from helpers.tables import files
from helpers.tables.files import Row
from helpers.tables.messages import Note, Problem, counted, on_lines, quoted, tidy

NUMERIC = re.compile(r"[-+]?[.,]?\d[\d.,]*([eE][-+]?\d+)?")
SUMMARY = re.compile(
    r"((grand |sub-?)?totals?|sum|summe|gesamt|mean|average|mittelwert|moyenne|promedio|median"
    r"|sd|std|st\.? ?dev|standard deviation|min|minimum|max|maximum)[.:]?",
    re.IGNORECASE,
)
ONE_COLUMN = 'The file reads as a single column. Set SEPARATOR to ",", ";", " " or "\\t" for a tab.'


class Grid(NamedTuple):
    lines: np.ndarray
    # Each column in pieces. Text is joined by NUL: a string for each cell takes ten times the room.
    columns: dict[str, list[Any]]
    empty: list[int]
    left_out: list[Note]


def find_table(rows: Iterator[Row], header_line: int | None, like_r: bool) -> Grid:
    empty: list[int] = []
    rows = _filled(rows, empty)
    head = list(islice(rows, 1))
    files.refuse_over(len(_words(head[0][1])) if head else 0, files.MAX_COLUMNS, "columns")
    head += islice(rows, 100 + (header_line or 0))
    if not head:
        raise Problem("The file is empty: none of its cells holds anything.")
    top = header_line or _header_line({line: _words(row) for line, row in head})
    if top not in dict(head):
        raise Problem(f"HEADER_LINE is {top}, but that line is empty, skipped or past the end.")
    header, body = _texts(dict(head)[top]), [(line, row) for line, row in head if line > top]
    if not body:
        raise Problem(f"The file has a header on line {top}, and no rows below it.")
    named = max((k for k, name in enumerate(header, 1) if name), default=0)
    files.refuse_over(named, files.MAX_COLUMNS, "columns")
    if header_line is None:
        _check_is_header(header, top, _texts(body[0][1]))

    left_out = []
    if above := {line: " ".join(_words(row)) for line, row in head if line < top}:
        title = f"{on_lines(list(above), None)}: {quoted(above.values())}"
        left_out.append(Note("Above the header", title))
    usual = Counter(len(row) for _, row in body).most_common(1)[0][0]
    spills = any(_words(row[len(header) :]) for _, row in body)
    row_names = like_r and spills and usual == len(header) + 1 == named + 1
    if row_names := row_names and len({row[0] for _, row in body}) == len(body):
        left_out.append(Note("R's row names", "the first cell of each row"))
    width = len(header) if usual < named or spills else usual
    if width < 2:
        raise Problem(ONE_COLUMN)
    rows = ((n, row[1:]) for n, row in chain(body, rows)) if row_names else chain(body, rows)
    lines, pieces = _gather(rows, header, width, left_out)

    names = [name or f"column {k}" for k, name in enumerate((header + [""] * width)[:width], 1)]
    counts = Counter(names)
    names = [n if counts[n] == 1 else f"{n} (column {k})" for k, n in enumerate(names, 1)]
    return Grid(np.array(lines), dict(zip(names, pieces, strict=True)), empty, left_out)


def _filled(rows: Iterator[Row], empty: list[int]) -> Iterator[Row]:
    for line, row in rows:
        if row and (str(row[0]).strip() or any(str(cell).strip() for cell in row)):
            yield line, row
        else:
            empty.append(line)


def _texts(row: list[Any]) -> list[str]:
    return [f"{cell:.15g}" if isinstance(cell, float) else tidy(str(cell)) for cell in row]


def _words(row: list[Any]) -> list[str]:
    return list(filter(None, _texts(row)))


def _header_line(head: dict[int, list[str]]) -> int:
    """The first line that is nearly as full as the table, unless a fuller line of names follows."""
    counts = sorted(map(len, head.values()))
    if counts[-1] < 2:
        raise Problem(ONE_COLUMN)
    enough = max(2, 0.6 * counts[len(counts) * 3 // 4])
    wide = [(line, row) for line, row in head.items() if len(row) >= enough]
    for (line, row), (_, below) in zip(wide, wide[1:], strict=False):
        if len(below) <= len(row) or any(map(NUMERIC.fullmatch, below)):
            return line
    return wide[-1][0]


def _check_is_header(header: list[str], top: int, below: list[str]) -> None:
    over_numbers = [a for a, b in zip(header, below, strict=False) if a and NUMERIC.fullmatch(b)]
    numbers = list(filter(NUMERIC.fullmatch, over_numbers))
    steps = np.diff([float(n) for n in numbers if re.fullmatch(r"\d+(\.\d+)?", n)])
    even = len(steps) >= 4 and steps[0] and np.allclose(steps, np.median(steps), rtol=0.25, atol=0)
    if len(numbers) > len(over_numbers) / 2 and not even:  # wavelengths and years rise evenly
        raise Problem(
            f"Line {top} looks like data, not like column names: {quoted(header)}. Add a line of "
            f"names above it. If these are the names, set HEADER_LINE = {top}."
        )


def _gather(
    rows: Iterator[Row], header: list[str], width: int, left_out: list[Note]
) -> tuple[list[int], list[list[Any]]]:
    """Turn rows into columns a batch at a time, so that a large file is never held as cells."""
    names = [name.casefold() for name in header]
    k = next((k for k, name in enumerate(names) if name), 0)
    lines, ragged = [], []
    first: list[Any] = []
    pieces: list[list[Any]] = [[] for _ in range(width)]
    batch = list(islice(rows, 200))
    while batch:
        coming = list(islice(rows, 200))
        if len(coming) < 200:
            batch, coming = _without_summaries(batch + coming, left_out), []
        for line, row in batch:
            if len(row) != width or (width > len(header) and _words(row[len(header) :])):
                first = first or row
                ragged.append(line)
            elif str(row[k]).strip().casefold() == names[k] and all(
                a.casefold() == b for a, b in zip(_texts(row), names, strict=False)
            ):
                raise Problem(
                    f"Line {line} repeats the header, so a second table starts there. Join the "
                    "tables and add a column that tells them apart. Or, to stack them as they "
                    f"are, add {line} and the line of any title above it to SKIP_LINES."
                )
        lines += [line for line, _ in batch]
        for column, cells in zip(pieces, zip(*(r for _, r in batch), strict=False), strict=False):
            try:
                column.append("\0".join(cells))
            except TypeError:  # a workbook's numbers and dates
                column.append(cells)
        batch = coming
    if ragged:
        most = len(ragged) > len(lines) / 2
        cure = "Check SEPARATOR and HEADER_LINE, and that the header names every column."
        raise Problem(
            f"Line {ragged[0]} has {counted(len(first), 'cell')}, where the table has {width}: "
            f"{quoted(first)}. In all, this affects {on_lines(ragged)}.\n"
            + (cure if most else f"Mend those lines, or add them to SKIP_LINES: {ragged[:20]}.")
        )
    return lines, pieces


def _without_summaries(rows: list[Row], left_out: list[Note]) -> list[Row]:
    """Leave out the last lines if their first word is "Total" or the like, and is no label."""
    found = []
    for line, row in rows[:0:-1][:6]:
        k, label = next((k, cell) for k, cell in enumerate(row) if str(cell).strip())
        if not SUMMARY.fullmatch(tidy(str(label))):
            break
        if sum(other[k : k + 1] == [label] for _, other in rows) == 1:
            found.append(line)
    if found:
        left_out.append(Note("Totals and other summaries", on_lines(found, None)))
    return [(line, row) for line, row in rows if line not in found]
