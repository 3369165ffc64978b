"""Reading a student's table: rightly, or not at all. docs/reading-a-table.md gives the rules."""

from dataclasses import dataclass
from hashlib import sha256
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from helpers.tables import dates, files, layout, timeline, workbooks
from helpers.tables.columns import Column, NoMark
from helpers.tables.messages import Note, Problem, on_lines, quoted
from helpers.tables.numerals import MARKS
from helpers.tables.settings import Settings

MOST_COMPLAINTS = 8


@dataclass(frozen=True, repr=False)
class Reading:
    file_name: str
    fingerprint: str  # the file's SHA-256
    table: pd.DataFrame  # indexed by the line of the file
    how: list[Note]  # encoding, separator and the like
    changes: list[Note]  # by column: gaps, units, spellings
    left_out: list[Note]
    excluded: list[str]
    blank: list[str]
    time_columns: list[str]
    moments: pd.Series  # dates or numbers that sort the rows in time; all NaN without TIME
    moment_labels: pd.Series  # each moment as text


def read(path: str | Path, **options: Any) -> Reading:
    """The table and how it was read, or one Problem with every mistake that could be found."""
    settings = Settings(**options)
    with settings.noting_mistakes():
        try:
            reading = _read(path, settings)
        except MemoryError:
            raise Problem(
                "There is not enough memory to read this file. Shut down the kernels of other "
                "notebooks, or bring a part of the file."
            ) from None
    settings.stop_if_mistaken()
    return reading


def _read(path: str | Path, settings: Settings) -> Reading:
    raw, skip = files.read_bytes(path), settings.skip_lines
    kind = workbooks.Workbook if raw.startswith(workbooks.SIGNATURES) else files.TextFile
    fingerprint, source = sha256(raw).hexdigest(), kind(raw, settings)
    del raw
    if max(skip, default=0) > source.length:
        settings.mistakes.append(
            f"SKIP_LINES names line {max(skip)}, but the file ends at line {source.length}."
        )
    empty = [n for n in source.widths if n not in source.rows]
    left_out: list[Note] = []
    cells = layout.find_table(source, settings, left_out)
    how, names, lines = source.how, list(cells), cells.index
    columns = {
        name: Column(cells[name], settings, source.decimal)
        for name in names
        if name not in settings.exclude
    }
    del cells, source
    values = _values(list(columns.values()), settings, Note("Separator", "comma") in how)
    blank = [name for name, v in values.items() if v.isna().all() and not columns[name].notes]
    table = pd.DataFrame({n: v for n, v in values.items() if n not in blank}, lines, copy=False)
    void = table.isna().all(axis=1).to_numpy()
    table, empty = (table[~void], [*empty, *lines[void]]) if void.any() else (table, empty)
    if len(values) == len(columns):
        if table.empty:
            raise Problem("The table has no values, or none outside the columns in EXCLUDE.")
        with settings.noting_mistakes():
            _check_last_row(table)
        if settings.shared_format and not settings.date_format and not settings.mistakes:
            settings.mistakes.append(
                "DATE_FORMAT fits no column of dates. Set it to None, or name its column: "
                f'DATE_FORMAT = {{"date": {settings.shared_format!r}}}.'
            )
    moments, labels = _timeline(table, columns, blank, settings)
    for name, form in settings.date_format.items():
        if name in table and not (dates.has_year(form) or settings.is_number(name)):
            table[name] = columns[name].written().where(table[name].notna())  # we invent no year

    marks = sorted({MARKS[column.mark] for column in columns.values() if column.mark})
    how.append(Note("Decimal mark", " and ".join(marks) or "none seen"))
    words = [" ".join(c.dropna().unique()[:1000]) for _, c in table.items() if c.dtype == object]
    accented = files.accented(" ".join([*names, *words]))
    how.append(Note("Accented text", quoted(accented) or "none seen"))
    if moments.notna().any():
        first, final = labels[moments.idxmin()], labels[moments.idxmax()]
        order = "in" if timeline.one_way(moments) else "not in"
        how.append(Note("Time", f"from {first} to {final}, {order} the order of the file"))
    for lead, skipped in (("Listed in SKIP_LINES", skip), ("Lines without values", empty)):
        left_out += [Note(lead, on_lines(skipped, None))] if skipped else []
    for lead, dropped in (("Empty columns", blank), ("Listed in EXCLUDE", settings.exclude)):
        left_out += [Note(lead, quoted(dropped, len(dropped)))] if dropped else []
    changes = [note for column in columns.values() for note in column.notes]
    account = (how, changes, left_out, settings.exclude, blank)
    return Reading(Path(path).name, fingerprint, table, *account, settings.time, moments, labels)


def _values(columns: list[Column], settings: Settings, commas: bool) -> dict[str, pd.Series]:
    """The columns that can be read. What is wrong with the others is noted."""
    values, waiting, before = {}, [], len(settings.mistakes)
    for column in columns:
        with settings.noting_mistakes():
            try:
                values[column.name] = column.values()
            except NoMark:
                waiting.append(column)
    proven = {column.mark for column in columns if column.mark}
    for column in waiting:
        # Between commas, and with no other comma in the column, 1.234 is what it seems.
        plain = commas and "," not in proven and not any("," in text for text in column.texts)
        with settings.noting_mistakes():
            usual = "." if plain else min(proven) if len(proven) == 1 else None
            values[column.name] = column.values(usual)
    if (more := len(settings.mistakes) - before - MOST_COMPLAINTS) > 0:
        settings.mistakes[-more:] = [f"Columns with more to settle after these: {more}."]
    return {column.name: values[column.name] for column in columns if column.name in values}


def _timeline(
    table: pd.DataFrame, columns: dict[str, Column], blank: list[str], settings: Settings
) -> timeline.Timeline:
    names = settings.time
    if settings.file_order:
        return timeline.of_lines(table.index)
    if both := [name for name in names if name in settings.exclude]:
        raise Problem(f"{quoted(both)} is in both TIME and EXCLUDE. Take it out of one.")
    if empty := [n for n in names if n in blank or (n in table and table[n].isna().all())]:
        raise Problem(f"TIME names {quoted(empty)}, but that column is empty.")
    if not names or not set(names) <= set(table):
        unknown = pd.Series(np.nan, table.index)
        return timeline.Timeline(unknown, unknown.astype(object))
    texts = pd.DataFrame({name: columns[name].written() for name in names}, table.index)
    return timeline.of_columns(table[names], texts, settings)


def _check_last_row(table: pd.DataFrame) -> None:
    """A row of totals need not say that it is one."""
    numbers = [c.to_numpy() for _, c in table.items() if c.dtype == float and c.notna().iloc[-1]]
    totals = [
        c[-1] > 0 and np.isclose(c[-1], np.nansum(c[:-1]), rtol=1e-4) and (c[:-1] > 0).sum() >= 4
        for c in numbers
    ]
    if sum(totals) > len(totals) / 2:
        line = table.index[-1]
        raise Problem(f"Line {line} holds the totals of the rows above. Add {line} to SKIP_LINES.")
