"""Finding the table among a file's rows: its header, its body, and what belongs to neither."""

import re
from collections import Counter
from itertools import islice

import numpy as np
import pandas as pd

from helpers.tables import files
from helpers.tables.messages import Note, Problem, as_text, counted, on_lines, quoted
from helpers.tables.settings import Settings
from helpers.tables.workbooks import Workbook

NUMERIC = re.compile(r"[-+]?[.,]?\d[\d.,]*([eE][-+]?\d+)?")
SUMMARY = re.compile(
    r"((grand |sub-?)?totals?|sum|summe|gesamt|mean|average|mittelwert|moyenne|promedio|median"
    r"|sd|std|st\.? ?dev|standard deviation|min|minimum|max|maximum)[.:]?",
    re.IGNORECASE,
)
ONE_COLUMN = 'The file reads as a single column. Set SEPARATOR to ",", ";", " " or "\\t" for a tab.'

Source = files.TextFile | Workbook


def find_table(source: Source, settings: Settings, left_out: list[Note]) -> pd.DataFrame:
    """The named cells by line. `left_out` gains an account of the other lines."""
    if not source.rows:
        raise Problem("The file is empty: none of its cells holds anything.")
    head = {}
    for line in islice(source.rows, 100):
        head[line] = list(filter(None, source.cells(line)))
        files.refuse_over(len(head[line]), files.MAX_COLUMNS, "columns")
    top = settings.header_line or _header_line(head)
    if top not in source.rows:
        raise Problem(f"HEADER_LINE is {top}, but that line is empty, skipped or past the end.")
    header, body = source.cells(top), [line for line in source.rows if line > top]
    if not body:
        raise Problem(f"The file has a header on line {top}, and no rows below it.")
    if settings.header_line is None:
        _check_is_header(header, top, source.cells(body[0]))
    if above := [line for line in source.rows if line < top]:
        title = quoted(" ".join(source.cells(line)).strip() for line in above)
        left_out.append(Note("Above the header", f"{on_lines(above, None)}: {title}"))
    if summaries := _summaries(source, body):
        left_out.append(Note("Totals and other summaries", on_lines(summaries, None)))
        body = [line for line in body if line not in summaries]

    usual = Counter(map(source.widths.get, body)).most_common(1)[0][0] or 0
    named = max((k for k, name in enumerate(header, 1) if name), default=0)
    spills = usual > len(header) and any(any(source.cells(n)[len(header) :]) for n in body)
    # R quotes its names, and gives none to the first column, which names the rows.
    row_names = spills and usual == named + 1 and str(source.rows[top]).startswith('"')
    row_names = row_names and len({source.cells(n)[0] for n in body[:100]}) == len(body[:100])
    width = len(header) if usual < named or (spills and not row_names) else usual
    if width < 2:
        raise Problem(ONE_COLUMN)
    names = (header + [""] * width)[: width - row_names]
    names = [name or f"column {k}" for k, name in enumerate(names, 1)]
    while len(counts := Counter(names)) < len(names):
        names = [n if counts[n] == 1 else f"{n} (column {k})" for k, n in enumerate(names, 1)]
    _check_widths(source, body, width)
    files.refuse_over(named, files.MAX_COLUMNS, "columns")
    settings.name_columns(names)

    exact = {*settings.text, *settings.group, *settings.time, *settings.date_format}
    cells = source.frame(body, {k for k, name in enumerate(names, row_names) if name in exact})
    if row_names:
        left_out.append(Note("R's row names", "the first cell of each row"))
        del cells[0]
    cells.index, cells.columns = pd.Index(body, name="line"), pd.Index(names)
    _check_one_table(cells, header)
    return cells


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


def _summaries(source: Source, body: list[int]) -> list[int]:
    """Lines at the foot of the table whose first word is "Total" or the like, and is no label."""
    found = []
    for line in body[:0:-1][:6]:
        k, label = next(((k, c) for k, c in enumerate(source.cells(line)) if c), (0, ""))
        if not SUMMARY.fullmatch(label):
            break
        like = (n for n in body if label in str(source.rows[n]))
        if sum(source.cells(n)[k : k + 1] == [label] for n in like) == 1:
            found.append(line)
    return found


def _check_widths(source: Source, body: list[int], width: int) -> None:
    if ragged := [line for line in body if source.widths[line] != width]:
        row = source.cells(ragged[0])
        cure = f"Mend those lines, or add them to SKIP_LINES: {ragged[:20]}."
        if len(ragged) > len(body) / 2:
            cure = "Check SEPARATOR and HEADER_LINE, and that the header names every column."
        raise Problem(
            f"Line {ragged[0]} has {counted(len(row), 'cell')}, where the table has {width}: "
            f"{quoted(row)}. In all, this affects {on_lines(ragged)}.\n{cure}"
        )


def _check_one_table(cells: pd.DataFrame, header: list[str]) -> None:
    named = [(k, name.casefold()) for k, name in enumerate(header) if name]
    kinds = [dtype.kind for dtype in cells.dtypes]
    if any(kinds[k] in "fi" and not NUMERIC.fullmatch(name) for k, name in named):
        return  # a name would have kept its column from being converted
    lines = cells.index
    for k, name in named:
        lines = lines[[as_text(c).casefold() == name for c in cells.iloc[:, k].loc[lines]]]
    if named and len(lines):
        raise Problem(
            f"Line {lines[0]} repeats the header, so a second table starts there. Join the tables "
            "and add a column that tells them apart. Or, to stack them as they are, add "
            f"{lines[0]} and the line of any title above it to SKIP_LINES."
        )
