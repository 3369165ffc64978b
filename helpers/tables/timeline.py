"""The rows' order in time. A reading that could put them in a wrong order becomes a question."""

import re
from itertools import permutations
from typing import NamedTuple

import numpy as np
import pandas as pd

from helpers.tables import dates, numerals
from helpers.tables.messages import Problem
from helpers.tables.settings import Settings


class Timeline(NamedTuple):
    moments: pd.Series
    labels: pd.Series


def of_lines(lines: pd.Index) -> Timeline:
    numbers = lines.to_series()
    return Timeline(numbers.astype(float), numbers.map("line {}".format).astype(object))


def of_columns(table: pd.DataFrame, texts: pd.DataFrame, settings: Settings) -> Timeline:
    """`table` holds the TIME columns as they were read, and `texts` as they were written."""
    texts = texts.where(table.notna())
    first, *others = table
    parts = {first: _column(table[first], texts[first], settings)}
    parts |= {name: _within(table[name], texts[name], settings) for name in others}
    moments = _combined(pd.DataFrame(parts), settings) if others else parts[first]
    form = settings.date_format.get(first)
    undated = not dates.has_year(form) if form else table[first].dtype == object
    if moments.dtype.kind == "M" and not undated:
        whole_days = (moments.dropna() == moments.dropna().dt.normalize()).all()
        labels = moments.dt.strftime("%Y-%m-%d" if whole_days else "%Y-%m-%d %H:%M:%S")
    else:
        labels = texts[first].str.cat(texts[others], sep=" ") if others else texts[first]
    return Timeline(moments, labels.astype(object).where(moments.notna()))


def _column(values: pd.Series, cells: pd.Series, settings: Settings) -> pd.Series:
    name, form = str(values.name), settings.date_format.get(values.name, "")
    distinct = cells.dropna().drop_duplicates()
    texts = list(distinct)
    if " from " in form or "%Y" in form or (form and values.dtype == float):
        return values  # the student has said how
    if settings.is_number(name):
        raise dates.question(name, texts, "is not a number", settings)
    if all(map(dates.season, texts)):
        return cells.map(dates.season, na_action="ignore").astype(float)
    if (parsed := _plain_dates(texts)) is not None and not form:
        return _spread(parsed, texts, cells)
    if values.dtype == object:
        raise dates.question(name, texts, "does not show its place in time", settings)

    ours = values[distinct.index].reset_index(drop=True)
    is_number = values.dtype == float
    if is_number and ours.between(1600, 2199).all() and (ours % 1 == 0).all():
        return values
    plain = all(re.match(rf"{dates.YEAR}|.*[a-z]{{3}}", text.lower()) for text in texts)
    if plain and not (is_number or form):
        return values  # the year comes first, or the month has a name
    rivals = dict(dates.readings(texts))
    rivals = {f: m for f, m in rivals.items() if not m.rank().equals(ours.rank())}
    why = None
    if not _one_way(ours) and any(map(_one_way, rivals.values())):
        why = "is read in a way that jumps about in time, though the file can be read in order"
    elif is_number and rivals:
        why = "can be a number or a date, and the order in time depends on which"
    elif (
        form
        and "%y" not in form
        and any(not dates.has_year(f) and f.startswith(form[:2]) for f in rivals)
    ):
        why = "has no year, and the dates seem to run past the New Year"
    elif (is_number or form) and _jumps(values):
        why = "starts a file that mostly runs one way in time, but jumps back in places"
    if why is None:
        return values
    more = ['If a year is in another column, name both, the year first: TIME = ["year", "day"].']
    more += [
        'If these are plain numbers, in the right order, set DATE_FORMAT = "number".'
    ] * is_number
    raise dates.question(name, texts, why, settings, *more)


def _plain_dates(texts: list[str]) -> pd.Series | None:
    """20210401, and Jan-21 if the years follow one another as days of a month would not."""
    if (moments := dates.parse(texts, "%Y%m%d")).notna().all():
        return moments
    years = (moments := dates.parse(texts, "%b %y")).dt.year
    dense = years.max() - years.min() + 1 == years.nunique() <= 12
    recent = years.max() <= 2000 + dates.LAST_RECENT
    return moments if moments.notna().all() and dense and recent else None


def _within(values: pd.Series, cells: pd.Series, settings: Settings) -> pd.Series:
    """A later column of TIME: a number, a date, the name of a month or a time of day."""
    if values.dtype != object:
        return values
    texts = list(cells.dropna().unique())
    for form in ("%b", "%H:%M", "%H:%M:%S", "%I:%M %p"):
        if (parsed := dates.parse(texts, form)).notna().all():
            return _spread(parsed.dt.month if form == "%b" else parsed, texts, cells)
    if not np.isnan(numbers := numerals.parse(texts, ".")).any():
        return _spread(pd.Series(numbers), texts, cells)
    raise dates.question(str(values.name), texts, "does not show its place in time", settings)


def _combined(parts: pd.DataFrame, settings: Settings) -> pd.Series:
    """Dates for a year, a month and a day. Otherwise the number of each moment, from 0."""
    known = parts.dropna()

    def ranks(names: tuple[str, ...]) -> pd.Series:
        return known.groupby(list(names)).ngroup()

    names, years = tuple(parts), [n for n in parts if _are_years(known[n])]
    better = tuple(years[:1] + [n for n in names if n not in years[:1]])
    if not _one_way(ranks(names)) and len(names) < 5:
        orders = (o for o in permutations(names) if not years or o[0] == years[0])
        better = next((order for order in orders if _one_way(ranks(order))), better)
    if better != names and not settings.date_format:
        raise Problem(
            f"TIME lists its columns from the largest unit to the smallest, and the file suggests "
            f'TIME = {list(better)}. If your order is right, set DATE_FORMAT = "number".'
        )
    if len(names) == 3 and years[:1] == [names[0]]:
        units = known.set_axis(["year", "month", "day"], axis=1)
        if all(dtype.kind in "fi" for dtype in known.dtypes) and not (units % 1).any(axis=None):
            days = pd.to_datetime(units, errors="coerce")
            if days.notna().all() and (units.day == days.dt.day).all():
                return days.dt.as_unit("us").reindex(parts.index)
    return ranks(names).astype(float).reindex(parts.index)


def _are_years(values: pd.Series) -> bool:
    return values.dtype.kind == "f" and values.between(1800, 2099).all()


def _spread(parsed: pd.Series, texts: list[str], cells: pd.Series) -> pd.Series:
    return parsed.set_axis(texts).reindex(cells.to_numpy()).set_axis(cells.index)


def _one_way(moments: pd.Series) -> bool:
    """Judged by where each moment first shows, as a file may go through time once for each site."""
    firsts = moments.dropna().drop_duplicates()
    return firsts.is_monotonic_increasing or firsts.is_monotonic_decreasing


def _jumps(values: pd.Series) -> bool:
    """Nearly every step goes one way, and yet the moments are not in order."""
    steps = np.diff(values.dropna().drop_duplicates().rank())
    forward = np.mean(steps > 0) if len(steps) >= 5 else 1
    return bool(0 < min(forward, 1 - forward) <= 0.2 and np.median(abs(steps)) == 1)
