"""The rows' order in time. A reading that could put them in a wrong order becomes a question."""

import re
from itertools import permutations
from typing import NamedTuple

import numpy as np
import pandas as pd

from helpers.tables import dates
from helpers.tables.messages import Problem
from helpers.tables.settings import NUMBER, Settings

NO_PLACE = "does not show its place in time"
JUMPS = "starts a file that mostly runs one way in time, but jumps back in places"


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
    # In a calendar year, the months start with January. In a season, they need not.
    month = None if table[first].dtype == object else 1
    parts |= {name: _within(table[name], texts[name], settings, month) for name in others}
    moments = _combined(pd.DataFrame(parts), settings) if others else parts[first]
    if others and moments.dtype == float and not settings.date_format and _jumps(moments):
        second = list(texts[others[0]].dropna().unique())
        raise dates.question(others[0], second, JUMPS, settings, _confirm(first, settings))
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
    is_number, is_text = values.dtype == float, values.dtype == object
    if " from " in form or "%Y" in form or (settings.is_number(name) and not is_text):
        return values  # the student has said how
    if all(map(dates.season, texts)):
        return cells.map(dates.season, na_action="ignore").astype(float)
    if not form and (parsed := _plain_dates(texts)) is not None:
        return _spread(parsed, texts, cells)
    if is_text:
        raise dates.question(name, texts, NO_PLACE, settings)
    if is_number and _are_years(values.dropna()) and not (values % 1).any():
        return values
    named = all(re.match(rf"{dates.YEAR}|.*[a-z]{{3}}", text.lower()) for text in texts)
    if named and not (is_number or form):
        return values  # the year comes first, or the month has a name

    rivals = _rivals(values[distinct.index], texts)
    undated = bool(form) and not dates.has_year(form)
    if not one_way(values) and any(map(one_way, rivals.values())):
        why = "is read in a way that jumps about in time, though the file can be read in order"
    elif is_number and (rivals or (values.min() < 100 and 1900 < values.median() < 2100)):
        why = "can be a number or a date, and the order in time depends on which"
    elif undated and any(not dates.has_year(f) and f.startswith(form[:2]) for f in rivals):
        why = "has no year, and the dates seem to run past the New Year"
    elif (is_number or undated) and _jumps(values):
        why = JUMPS
    else:
        return values
    more = ['If a year is in another column, name both, the year first: TIME = ["year", "day"].']
    more = more * (len(settings.time) == 1 and (is_number or undated))
    raise dates.question(name, texts, why, settings, *more, *[_confirm(name, settings)] * is_number)


def _rivals(ours: pd.Series, texts: list[str], month: int | None = None) -> dict[str, pd.Series]:
    """The formats that fit too, and give another order."""
    found = dates.readings(texts, month).items()
    return {form: m for form, m in found if not np.array_equal(m.rank(), ours.rank())}


def _confirm(name: str, settings: Settings) -> str:
    return f"If the values are right as they stand, set {settings.with_format(name, NUMBER)}."


def _plain_dates(texts: list[str]) -> pd.Series | None:
    """20210401, and Jan-21 if the years follow one another as days of a month would not."""
    if (moments := dates.parse(texts, "%Y%m%d")).notna().all():
        return moments
    years = (moments := dates.parse(texts, "%b %y")).dt.year
    dense = years.max() - years.min() + 1 == years.nunique() <= 12
    recent = years.max() <= 2000 + dates.LAST_RECENT
    return moments if moments.notna().all() and dense and recent else None


def _within(
    values: pd.Series, cells: pd.Series, settings: Settings, month: int | None
) -> pd.Series:
    """A later column of TIME: a number, a date, the name of a month or a time of day."""
    name, distinct = str(values.name), cells.dropna().drop_duplicates()
    texts = list(distinct)
    for form in ("%b", "%H:%M", "%H:%M:%S", "%I:%M %p"):
        if values.dtype == object and (parsed := dates.parse(texts, form)).notna().all():
            parsed = parsed.dt.month if form == "%b" else parsed - parsed.dt.normalize()
            values = _spread(parsed, texts, cells)
    if values.dtype == object:
        raise dates.question(name, texts, NO_PLACE, settings, month=month)
    if name not in settings.date_format and values.dtype.kind in "fi":
        rivals = _rivals(values[distinct.index], texts, month)
        if any(not form.startswith("%y") for form in rivals):
            why = "can be put in more than one order"
            raise dates.question(name, texts, why, settings, _confirm(name, settings), month=month)
    return values


def _combined(parts: pd.DataFrame, settings: Settings) -> pd.Series:
    """Dates where the parts make them. Otherwise the number of each moment, from 0."""
    known = parts.dropna()

    def ranks(names: tuple[str, ...]) -> pd.Series:
        return known.groupby(list(names)).ngroup()

    names, years = tuple(parts), [n for n in parts if _are_years(known[n])]
    better = tuple(years[:1] + [n for n in names if n not in years[:1]])
    if not one_way(ranks(names)) and len(names) < 5:
        orders = (o for o in permutations(names) if not years or o[0] == years[0])
        better = next((order for order in orders if one_way(ranks(order))), better)
    if better != names and not settings.date_format:
        raise Problem(
            f"TIME lists its columns from the largest unit to the smallest, and the file suggests "
            f"TIME = {list(better)}. {_confirm(names[0], settings)}"
        )
    if [dtype.kind for dtype in known.dtypes] == ["M", "m"]:
        return parts[names[0]] + parts[names[1]]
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


def one_way(moments: pd.Series) -> bool:
    """Judged by where each moment first shows, as a file may go through time once for each site."""
    firsts = moments.dropna().drop_duplicates()
    return firsts.is_monotonic_increasing or firsts.is_monotonic_decreasing


def _jumps(values: pd.Series) -> bool:
    """Nearly every step goes one way, and yet the moments are not in order."""
    steps = np.diff(values.dropna().drop_duplicates().rank())
    forward = np.mean(steps > 0) if len(steps) >= 5 else 1
    return bool(0 < min(forward, 1 - forward) <= 0.2 and np.median(abs(steps)) == 1)
