"""Finding the table among a file's rows: its header, its body, and what belongs to neither."""

import re
from collections import Counter
from itertools import islice

from helpers.tables.files import MAX_COLUMNS, Rows, refuse_over
from helpers.tables.messages import Note, Problem, counted, on_lines, quoted, tidy

NUMERIC = re.compile(r"\s*[-+]?[.,]?\d[\d.,]*([eE][-+]?\d+)?\s*")
SUMMARY = re.compile(
    r"((grand |sub-?)?totals?|sum|summe|gesamt|mean|average|mittelwert|moyenne|promedio|median"
    r"|sd|std|st\.? ?dev|standard deviation|min|minimum|max|maximum)[.:]?",
    re.IGNORECASE,
)


def find_table(
    rows: Rows, header_line: int | None, sniffed: bool
) -> tuple[list[str], Rows, list[Note]]:
    """The column names, the rows of data, and an account of the other lines."""
    rows = {line: row for line, row in rows.items() if any(map(str.strip, row))}
    if not rows:
        raise Problem("The file is empty: none of its cells holds anything.")
    if sniffed:
        _check_separator(rows)
    top = _header_line(rows) if header_line is None else header_line
    if top not in rows:
        raise Problem(f"HEADER_LINE is {top}, but that line is empty, skipped or past the end.")
    header = [tidy(cell) for cell in rows[top]]
    body = {line: row for line, row in rows.items() if line > top}
    if not body:
        raise Problem(f"The file has a header on line {top}, and no rows below it.")
    if header_line is None:
        _check_is_header(header, top, body)
    _check_one_table(header, body)

    notes = []
    if above := [line for line in rows if line < top]:
        title = quoted(tidy(" ".join(rows[line])) for line in above)
        notes.append(Note("Above the header", f"{on_lines(above, None)}: {title}"))
    if summaries := _summaries(body):
        notes.append(Note("Totals and other summaries", on_lines(summaries, None)))
        body = {line: row for line, row in body.items() if line not in summaries}
    width = _width(header, top, body)
    refuse_over(width, MAX_COLUMNS, "columns")

    names = [name or f"column {k}" for k, name in enumerate((header + [""] * width)[:width], 1)]
    if twice := [name for name, count in Counter(names).items() if count > 1]:
        raise Problem(
            f"Line {top} gives several columns the name {quoted(twice)}. Rename them, or set "
            "HEADER_LINE if the names are on another line."
        )
    return names, body, notes


def _filled(row: list[str]) -> int:
    return sum(bool(cell.strip()) for cell in row)


def _check_separator(rows: Rows) -> None:
    sample = ["".join(row) for row in islice(rows.values(), 50)]
    for mark in ";\t":
        count, lines = Counter(text.strip().count(mark) for text in sample).most_common(1)[0]
        if count and lines >= 0.8 * len(sample):
            raise Problem(
                f"After splitting, nearly every line still holds {mark!r}, so the separator was "
                f"probably guessed wrongly. Set SEPARATOR, most likely to {mark!r}."
            )


def _header_line(rows: Rows) -> int:
    """The first line that is nearly as full as the table, unless a fuller line of names follows."""
    first = list(islice(rows.items(), 100))
    counts = sorted(_filled(row) for _, row in first)
    if counts[-1] < 2:
        raise Problem('The file reads as a single column. Set SEPARATOR to ",", ";" or "\\t".')
    enough = max(2, 0.6 * counts[len(counts) * 3 // 4])
    wide = [(line, row) for line, row in first if _filled(row) >= enough]
    for (line, row), (_, below) in zip(wide, wide[1:], strict=False):
        if _filled(below) <= _filled(row) or any(map(NUMERIC.fullmatch, below)):
            return line
    return wide[-1][0]


def _check_is_header(header: list[str], top: int, body: Rows) -> None:
    below = next(iter(body.values()))
    over_numbers = [a for a, b in zip(header, below, strict=False) if a and NUMERIC.fullmatch(b)]
    if sum(bool(NUMERIC.fullmatch(name)) for name in over_numbers) > len(over_numbers) / 2:
        raise Problem(
            f"Line {top} looks like data, not like column names: {quoted(header)}. Add a line of "
            f"names above it, or set HEADER_LINE to the line that holds them, be it {top}."
        )


def _check_one_table(header: list[str], body: Rows) -> None:
    names = [name.casefold() for name in header if name]
    for line, row in body.items():
        cells = (tidy(cell).casefold() for cell in row if cell.strip())
        if all(next(cells, None) == name for name in names):
            raise Problem(
                f"Line {line} repeats the header, so a second table starts there. Join the tables "
                "and add a column that tells them apart. Or, to stack them as they are, add "
                f"{line} and the line of any title above it to SKIP_LINES."
            )


def _summaries(body: Rows) -> list[int]:
    """Lines at the foot of the table whose first word is "Total" or the like."""
    found: list[int] = []
    for line in islice(reversed(body), min(6, len(body) - 1)):
        k, label = next((k, cell) for k, cell in enumerate(body[line]) if cell.strip())
        if not SUMMARY.fullmatch(tidy(label)):
            break
        if sum(row[k : k + 1] == [label] for row in body.values()) == 1:
            found.append(line)
    return found


def _width(header: list[str], top: int, body: Rows) -> int:
    """The number of cells that every row must have."""
    named = max(k for k, name in enumerate(header, 1) if name)
    usual = Counter(map(len, body.values())).most_common(1)[0][0]
    spills = any(_filled(row[len(header) :]) for row in body.values())
    width = len(header) if usual < named or spills else usual
    if ragged := [line for line, row in body.items() if len(row) != width]:
        row = body[ragged[0]]
        raise Problem(
            f"Line {ragged[0]} has {counted(len(row), 'cell')}, where the table under line {top} "
            f"has {width}: {quoted(row)}. In all, this affects {on_lines(ragged)}.\n"
            "If most lines are affected, set SEPARATOR or HEADER_LINE. Otherwise mend them, or "
            "list their numbers in SKIP_LINES."
        )
    if width < 2:
        raise Problem('The file reads as a single column. Set SEPARATOR to ",", ";" or "\\t".')
    return width
