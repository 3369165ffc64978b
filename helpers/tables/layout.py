"""Finding the table among a file's rows: its header, its body, and what belongs to neither."""

import re
import warnings
from collections import Counter
from collections.abc import Container, Iterable
from itertools import islice, pairwise, takewhile, zip_longest

import numpy as np
import pandas as pd

from helpers.tables import files, numerals, summaries
from helpers.tables.messages import Problem, as_list, as_text, on_lines, quoted
from helpers.tables.numerals import MISSING_AMONG_NUMBERS, NUMBER
from helpers.tables.settings import ReaderSettings
from helpers.tables.workbooks import Workbook

WORD = re.compile(r"(?![-+<>≤≥$€£=]* ?[.,]?\d).+")

Source = files.TextFile | Workbook


def find_table(source: Source, settings: ReaderSettings) -> tuple[pd.DataFrame, dict[str, str]]:
    """The named cells by line, and an account of the other lines."""
    top = _header_line(source, settings)
    header, body = source.cells(top), [line for line in source.rows if line > top]
    if not body:
        raise Problem(f"The file has a header on line {top}, and no rows below it.")
    if settings.header_line is None:
        _check_is_header(header, top, source.cells(body[0]))
    above = [line for line in source.rows if line < top]
    if (
        len(body) > 1
        and _word_lines(source, body)
        and (both := _joined(header, source.cells(body[0])))
    ):
        header, body = both, body[1:]
    elif above and not settings.header_line and (both := _joined(source.cells(above[-1]), header)):
        header, above = both, above[:-1]
    left_out = {}
    if above:
        title = quoted(" ".join(source.cells(line)).strip() for line in above)
        left_out["Above the header"] = f"{on_lines(above, None)}: {title}"
    totals = summaries.at_the_foot(source, body)
    body = [line for line in body if line not in totals]

    # R quotes its names, and gives none to the first column, which names the rows.
    head = [source.cells(line) for line in body[:100]]
    row_names = str(source.rows[top]).startswith('"') and len({row[0] for row in head}) == len(head)
    row_names &= all(len(row) == len(header) + 1 for row in head) and any(row[-1] for row in head)
    width = _width([""] * row_names + header, head)
    names = _names((header + [""] * width)[: width - row_names])
    settings.name_columns(names)
    as_written = {k for k, name in enumerate(names, row_names) if name in settings.as_written}
    codes = [
        as_text(code).casefold() for name in names for code in as_list(settings.missing.get(name))
    ]
    if units := _word_lines(source, body, as_written, codes):
        raise Problem(
            f"Below the header, the columns of numbers have words on {on_lines(units)}: "
            f"{quoted(filter(None, source.cells(units[0])), 4)}. If they are units or remarks, "
            f"set SKIP_LINES = {sorted(settings.skip_lines + units)}. If they mean "
            '"not known", list them in MISSING.'
        )
    with warnings.catch_warnings(action="ignore"):  # about text among numbers, which we report
        cells = source.frame(body, width, as_written)
    if row_names:
        left_out["R's row names"] = "the first cell of each row"
        del cells[0]
    cells.index, cells.columns = pd.Index(np.array(body), name="line"), pd.Index(names)
    _check_one_table(cells, header)
    unnamed = [name for name, given in zip_longest(names, header) if name and not given]
    if notes := _stray_notes(cells[[name for name in unnamed if name not in settings.as_written]]):
        left_out["Notes beside the table"] = "; ".join(notes.values())
        cells = cells.drop(columns=list(notes))
    if subtotals := summaries.among_the_rows(cells, source.decimal or "."):
        cells = cells.drop(subtotals)
    if totals or subtotals:
        left_out["Totals and other summaries"] = on_lines(totals + subtotals, None)
    return cells, left_out


def _header_line(source: Source, settings: ReaderSettings) -> int:
    """The first line that is nearly as full as the table, unless a fuller line of names follows."""
    given = settings.header_line
    if not source.rows:
        raise Problem("The file is empty: none of its cells holds anything.")
    if given and given not in source.rows:
        raise Problem(f"HEADER_LINE is {given}, but that line is empty, skipped or past the end.")
    lines = islice((line for line in source.rows if line >= (given or 1)), 100)
    head = {line: list(filter(None, source.cells(line))) for line in lines}
    counts = sorted(map(len, head.values()))
    files.refuse_over(counts[-1], files.MAX_COLUMNS, "columns")
    if counts[-1] < 2:
        raise Problem('The file reads as a single column. Set SEPARATOR to ",", ";", " " or "\\t".')
    if given:
        return given
    enough = max(2, 0.6 * counts[len(counts) * 3 // 4])
    wide = [line for line, row in head.items() if len(row) >= enough]
    for line, below in pairwise(wide):
        if len(head[below]) <= len(head[line]) or any(map(NUMBER.fullmatch, head[below])):
            return line
    return wide[-1]


def _check_is_header(header: list[str], top: int, below: list[str]) -> None:
    over_numbers = [a for a, b in zip(header, below, strict=False) if a and NUMBER.fullmatch(b)]
    numbers = list(filter(NUMBER.fullmatch, over_numbers))
    steps = np.diff([float(n) for n in numbers if re.fullmatch(r"\d+(\.\d+)?", n)])
    even = len(steps) >= 4 and steps[0] and np.allclose(steps, np.median(steps), rtol=0.25, atol=0)
    if len(numbers) > len(over_numbers) / 2 and not even:  # wavelengths and years rise evenly
        raise Problem(
            f"Line {top} looks like data, not like column names: {quoted(header)}. Add a line of "
            f"names above it. If these are the names, set HEADER_LINE = {top}."
        )


def _word_lines(
    source: Source, body: list[int], skipped: Container[int] = (), codes: Iterable[str] = ()
) -> list[int]:
    """The first lines of the body, as long as they have words where the others have numbers."""
    rows = {line: source.cells(line) for line in body[:20]}
    columns = enumerate(zip_longest(*rows.values(), fillvalue=""))
    numeric = {k for k, cells in columns if k not in skipped and numerals.are_amounts(cells)}
    unknown = MISSING_AMONG_NUMBERS.union(codes)

    def has_words(line: int) -> bool:
        cells = [
            c for k, c in enumerate(rows[line]) if k in numeric and c not in numerals.MISSING_WORDS
        ]
        words = [c for c in cells if WORD.match(c) and c.casefold() not in unknown]
        return len(words) > 1 and not any(map(NUMBER.fullmatch, cells))

    return list(takewhile(has_words, rows))


def _joined(upper: list[str], lower: list[str]) -> list[str]:
    """The names in a header of two lines, if the two together name the columns and neither does."""
    pairs = list(zip_longest(upper, lower, fillvalue=""))
    used = [pair for pair in pairs if any(pair)]
    repeated = {name for name, count in Counter(filter(None, lower)).items() if count > 1}
    names, span = [], ""
    for over, name in pairs:
        span = over or span
        over = span if name in repeated or (name and not repeated) else over
        names.append(name if over == name else f"{over} {name}".strip())
    alone = any(len(set(line) - {""}) == len(used) for line in (upper, lower))
    is_title = len(set(upper) - {""}) < (2 if repeated else 3)
    return [] if alone or is_title or len(set(names) - {""}) < len(used) else names


def _stray_notes(unnamed: pd.DataFrame) -> dict[str, str]:
    """The columns that have a cell in a tenth of the rows at most, each with what it holds."""
    notes = {}
    for name, column in unnamed.items():
        texts = column.dropna().map(as_text)
        texts = texts[texts != ""]
        if 0 < len(texts) <= max(len(column) > 2, len(column) / 10):
            notes[str(name)] = f"{name}, {on_lines(texts.index)}: {quoted(texts, 3)}"
    return notes


def _width(header: list[str], head: list[list[str]]) -> int:
    """The cells that every row must have. The header may differ from it only by empty ones."""
    width = Counter(map(len, head)).most_common(1)[0][0]
    unnamed = any(any(row[len(header) : width]) for row in head)
    return len(header) if unnamed or any(header[width:]) else width


def _check_one_table(cells: pd.DataFrame, header: list[str]) -> None:
    lines = cells.index
    for name, (_, column) in zip(header, cells.items(), strict=False):
        if column.dtype.kind in "fi" and name and not NUMBER.fullmatch(name):
            return  # a name among its cells would have kept this column from being converted
        if name:
            same = [c for c in column[lines].unique() if as_text(c).casefold() == name.casefold()]
            lines = lines[column[lines].isin(same)]
    if len(lines):
        raise Problem(
            f"Line {lines[0]} repeats the header, so a second table starts there. Join the tables "
            "and add a column that tells them apart. Or, to stack them as they are, add "
            f"{lines[0]} and the line of any title above it to SKIP_LINES."
        )


def _names(header: list[str]) -> list[str]:
    names = [name or f"column {k}" for k, name in enumerate(header, 1)]
    while len(counts := Counter(names)) < len(names):
        names = [n if counts[n] == 1 else f"{n} (column {k})" for k, n in enumerate(names, 1)]
    return names
