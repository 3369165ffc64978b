"""Reading a student's table: rightly, or not at all. docs/reading-a-table.md gives the rules."""

from dataclasses import dataclass
from hashlib import sha256
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from helpers.tables import dates, files, layout, summaries, timeline, workbooks
from helpers.tables.columns import Column
from helpers.tables.messages import Note, Problem, on_lines, quoted
from helpers.tables.numerals import MARKS
from helpers.tables.settings import NUMBER, ReaderSettings


@dataclass(frozen=True, repr=False)
class Reading:
    file_name: str
    fingerprint: str  # the file's SHA-256
    table: pd.DataFrame  # indexed by the line of the file
    how: list[Note]  # encoding, separator and the like
    changes: list[Note]  # by column: missing values, units, spellings
    left_out: list[Note]
    excluded: list[str]
    blank: list[str]
    time_columns: list[str]
    moments: pd.Series  # dates or numbers that sort the rows in time; all NaN without TIME
    moment_names: pd.Series  # each moment as text


def read(path: str | Path, **options: Any) -> Reading:
    """The table and how it was read, or one Problem with every mistake that could be found."""
    settings = ReaderSettings(**options)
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


def _read(path: str | Path, settings: ReaderSettings) -> Reading:
    raw, skip = files.read_bytes(path), settings.skip_lines
    kind = workbooks.Workbook if raw.startswith((workbooks.ZIP, workbooks.XLS)) else files.TextFile
    fingerprint, source = sha256(raw).hexdigest(), kind(raw, settings)
    del raw
    if skip and max(skip) > source.last_line:
        settings.mistakes.append(f"SKIP_LINES names line {max(skip)}, which is past the end.")
    empty = set(source.empty) - set(skip)
    cells, left_out = layout.find_table(source, settings)
    columns, lines = {}, cells.index
    unread = {name: column for name, column in cells.items() if name not in settings.exclude}
    del cells  # so that each column is freed once it is read
    for name in list(unread):
        with settings.noting_mistakes():
            columns[name] = Column(unread[name], settings, source.decimal)
            del unread[name]
    blank = [name for name, c in columns.items() if c.values.isna().all() and not c.notes]
    values = {name: column.values for name, column in columns.items() if name not in blank}
    table = pd.DataFrame(values, lines, copy=False)
    if (void := table.isna().all(axis=1)).any():
        table, empty = table[~void], empty | set(table.index[void])
    if not unread:
        _check_whole(table, settings)
    moments, texts = _timeline(table, columns, settings)
    for name, form in settings.date_format.items():
        if name in table and form != NUMBER and not dates.has_year(form):
            table[name] = columns[name].written()  # we invent no year

    left_out["Listed in SKIP_LINES"] = skip and on_lines(skip, None)
    left_out["Lines without values"] = on_lines(list(empty), None) if empty else ""
    left_out["Empty columns"] = quoted(blank, len(blank))
    left_out["Listed in EXCLUDE"] = quoted(settings.exclude, len(settings.exclude))
    marks = sorted({MARKS[column.mark] for column in columns.values() if column.mark})
    words = [
        " ".join(c.iloc[:10_000].dropna().unique()) for _, c in table.items() if c.dtype == object
    ]
    how = [
        *source.how,
        Note("Decimal mark", " and ".join(marks) or "none seen"),
        Note("Accented text", quoted(files.accented(" ".join([*table, *words]))) or "none seen"),
    ]
    if moments.notna().any():
        first, last = texts[moments.idxmin()], texts[moments.idxmax()]
        order = "in" if dates.one_way(moments) else "not in"
        how.append(Note("Time", f"from {first} to {last}, {order} the order of the file"))
    changes = [note for column in columns.values() for note in column.notes]
    notes = [Note(lead, text) for lead, text in left_out.items() if text]
    account = (how, changes, notes, settings.exclude, blank)
    return Reading(Path(path).name, fingerprint, table, *account, settings.time, moments, texts)


def _check_whole(table: pd.DataFrame, settings: ReaderSettings) -> None:
    if table.empty:
        raise Problem("The table has no values, or none outside the columns in EXCLUDE.")
    with settings.noting_mistakes():
        summaries.check_last_row(table)
    if settings.shared_format and not settings.date_format and not settings.mistakes:
        raise Problem(
            "DATE_FORMAT fits no column of dates. Set DATE_FORMAT = None, or name its column: "
            f'DATE_FORMAT = {{"date": {settings.shared_format!r}}}.'
        )


def _timeline(
    table: pd.DataFrame, columns: dict[str, Column], settings: ReaderSettings
) -> tuple[pd.Series, pd.Series]:
    names, lines = settings.time, table.index.to_series()
    if settings.file_order:
        return lines.astype(float), lines.map("line {}".format).astype(object)
    if both := [name for name in names if name in settings.exclude]:
        raise Problem(f"{quoted(both)} is in both TIME and EXCLUDE. Take it out of one.")
    if empty := [name for name in names if name in columns and columns[name].values.isna().all()]:
        raise Problem(f"TIME names {quoted(empty)}, but that column is empty.")
    if not names or not set(names) <= set(table):
        return lines * np.nan, pd.Series(np.nan, table.index, dtype=object)
    written = pd.DataFrame({name: columns[name].written() for name in names}, table.index)
    return timeline.order(table[names], written, settings)
