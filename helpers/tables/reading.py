"""Reading a student's table: rightly, or not at all. docs/your-own-data.md gives the rules."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from helpers.tables import files, layout, workbooks
from helpers.tables.columns import BadCells, Column
from helpers.tables.messages import Note, Problem, as_list, find, on_lines, quoted
from helpers.tables.numerals import MARKS


@dataclass(frozen=True, repr=False)
class Reading:
    file_name: str
    table: pd.DataFrame  # indexed by the line of the file
    how: list[Note]  # encoding, separator and the like
    changes: list[Note]  # by column: gaps, units, spellings
    left_out: list[Note]
    excluded: list[str]
    blank: list[str]


def read(
    path: str | Path,
    *,
    encoding: str | None = None,
    separator: str | None = None,
    decimal: str | None = None,
    day_first: bool | None = None,
    sheet: str | None = None,
    header_line: int | None = None,
    skip_lines: Any = None,
    missing: Any = None,
    text: Any = None,
    exclude: Any = None,
    group: Any = None,
) -> Reading:
    """The table and how it was read. Each option is the notebook's setting of the same name."""
    skip = _checked_options(decimal, day_first, header_line, skip_lines)
    raw = files.read_bytes(path)
    is_workbook = raw.startswith(workbooks.SIGNATURES)
    if is_workbook:
        rows, how = workbooks.sheet_rows(raw, sheet, decimal)
    else:
        rows, how = files.text_rows(raw, encoding, separator, skip)
    last_line = max(rows, default=0)
    if max(skip, default=0) > last_line:
        raise Problem(f"SKIP_LINES names line {max(skip)}, but the file ends at line {last_line}.")
    empty = [n for n, row in rows.items() if n not in skip and not any(map(str.strip, row))]
    rows = {line: row for line, row in rows.items() if line not in skip}
    names, body, left_out = layout.find_table(rows, header_line, not (is_workbook or separator))
    lines, cells = np.array(list(body)), np.array(list(body.values()), dtype=object)
    del raw, rows, body

    excluded = [find(name, names, "EXCLUDE") for name in as_list(exclude)]
    exact = [find(name, names, "TEXT") for name in as_list(text)]
    groups = [find(name, names, "GROUP") for name in as_list(group)]
    codes = _missing_codes(missing, names)
    columns = [
        Column(name, cells[:, k], lines, codes.get(name, []), name in exact)
        for k, name in enumerate(names)
        if name not in excluded
    ]
    blank = [column.name for column in columns if not column.texts and not column.notes]
    columns = [column for column in columns if column.name not in blank]
    for column in columns:
        if column.name not in groups:  # plots 1.1 and 1.10 are two plots
            column.decide_kind()
    plain = how[-1] == Note("Separator", "comma")
    table = pd.DataFrame(_values(columns, decimal, day_first, plain), index=range(len(lines)))
    table = table.set_axis(pd.Index(lines, name="line"))
    void = table.isna().all(axis=1)
    table, empty = table[~void], [*empty, *table.index[void]]
    if table.empty:
        raise Problem("The table has no values, or none outside the columns in EXCLUDE.")
    _check_last_row(table)

    marks = sorted({MARKS[column.mark] for column in columns if column.mark})
    how.append(Note("Decimal mark", " and ".join(marks) or "none seen"))
    labels = [text for column in columns if column.kind == "labels" for text in column.texts]
    sample = files.accented(" ".join(names + labels))
    how.append(Note("Accented text", quoted(sample) or "none seen"))
    for lead, skipped in (("Listed in SKIP_LINES", list(skip)), ("Lines without values", empty)):
        if skipped:
            left_out.append(Note(lead, on_lines(skipped, None)))
    for lead, dropped in (("Empty columns", blank), ("Listed in EXCLUDE", excluded)):
        if dropped:
            left_out.append(Note(lead, quoted(dropped, len(dropped))))
    changes = [note for column in columns for note in column.notes]
    return Reading(Path(path).name, table, how, changes, left_out, excluded, blank)


def _checked_options(decimal: Any, day_first: Any, header_line: Any, skip_lines: Any) -> set[int]:
    if decimal not in (None, *MARKS):
        raise Problem('DECIMAL must be ".", "," or None.')
    if day_first not in (None, True, False):
        raise Problem("DAY_FIRST must be True, False or None, without quotes.")
    if header_line is not None and not isinstance(header_line, int):
        raise Problem("HEADER_LINE must be the number of a line, counting from 1, or None.")
    if not all(isinstance(line, int) and line > 0 for line in as_list(skip_lines)):
        raise Problem("SKIP_LINES must list numbers of lines, counting from 1, such as [2, 171].")
    return set(as_list(skip_lines))


def _missing_codes(missing: Any, names: list[str]) -> dict[str, list[Any]]:
    if isinstance(missing, Mapping):
        return {find(name, names, "MISSING"): as_list(codes) for name, codes in missing.items()}
    return dict.fromkeys(names, as_list(missing))


def _values(
    columns: list[Column], decimal: str | None, day_first: bool | None, comma_separated: bool
) -> dict[str, pd.Series]:
    proven = {column.mark for column in columns if column.mark}
    usual = min(proven) if len(proven) == 1 else None
    values, complaints = {}, []
    for column in columns:
        # Between commas, and with no other comma in the column, 1.234 is what it seems.
        plain = comma_separated and "," not in proven and not any("," in t for t in column.texts)
        try:
            values[column.name] = column.values(decimal, "." if plain else usual, day_first)
        except BadCells as complaint:
            complaints.append(str(complaint))
    if complaints:
        more = [f"So do {len(complaints) - 8} more columns."] if len(complaints) > 8 else []
        advice = (
            "Mend those cells, or settle it in the settings: MISSING for a value that means "
            '"not known", SKIP_LINES for a line that is not data, TEXT for a column of labels, '
            "EXCLUDE for a column you do not need."
        )
        raise Problem("\n".join([*complaints[:8], *more, advice]))
    return values


def _check_last_row(table: pd.DataFrame) -> None:
    """A row of totals need not say that it is one."""
    numbers = table.select_dtypes("number")
    above, last = numbers.iloc[:-1], numbers.iloc[-1].dropna()
    sums = above.sum()[last.index]
    is_total = np.isclose(last, sums, rtol=1e-4) & ((above[last.index] > 0).sum() >= 4) & (sums > 0)
    if is_total.sum() > len(last) / 2:
        line = table.index[-1]
        raise Problem(f"Line {line} holds the totals of the rows above. Add {line} to SKIP_LINES.")
