"""The rows' order in time. A reading that could put them in a wrong order becomes a question."""

import re
from itertools import permutations

import numpy as np
import pandas as pd

from helpers.tables import dates
from helpers.tables.dates import one_way
from helpers.tables.messages import Problem
from helpers.tables.settings import NUMBER, ReaderSettings

DOUBT = "leaves the order in time in doubt"
NO_DAYS = "does not say how many days lie between its values, which HORIZON needs"
YEAR_AND_MONTH = re.compile(r"(19|20)\d\d(0[1-9]|1[0-2])")
CLOCKS = ["%H:%M", "%H:%M:%S", "%I:%M %p"]


def order(
    table: pd.DataFrame, written: pd.DataFrame, settings: ReaderSettings
) -> tuple[pd.Series, pd.Series]:
    """Each row's moment and its name, from the TIME columns as read and as written."""
    first, *others = table
    # In a calendar year, the months start with January. In a season, they need not.
    month = None if table[first].dtype == object else 1
    parts = pd.DataFrame(index=table.index)
    for name, cells in written.items():
        texts = cells.dropna().drop_duplicates()
        values = table[name][texts.index].set_axis(texts.to_numpy())
        values = _column(values, settings, None if name == first else month)
        parts[name] = values.reindex(cells).to_numpy()
    moments = _combined(parts, settings) if others else parts[first]
    if others and moments.dtype == float:
        second, confirm = list(written[others[0]].dropna().unique()), _confirm(first, settings)
        if not settings.date_format and _jumps(moments):
            raise dates.question(others[0], second, DOUBT, settings, confirm)
        if settings.horizon and NUMBER not in settings.date_format.values():
            confirm += f" HORIZON then counts the {moments.nunique():,} moments in the table."
            if others[1:] or others[0] in settings.date_format or not _are_years(parts[first]):
                raise Problem(f"TIME {NO_DAYS}. {confirm}")
            raise dates.question(others[0], second, NO_DAYS, settings, confirm, month=1)
    form = settings.date_format.get(first)
    if moments.dtype.kind == "M" and (dates.has_year(form) if form else month):
        texts = moments.astype(str)
    else:
        texts = written[first].str.cat(written[others], sep=" ") if others else written[first]
    return moments, texts.astype(object).where(moments.notna())


def _column(values: pd.Series, settings: ReaderSettings, month: int | None) -> pd.Series:
    """The moment of each distinct text, given and returned in the order of the file."""
    name, texts = str(values.name), list(values.index)
    form, is_first = settings.date_format.get(name, ""), name == settings.time[0]
    if form != NUMBER and _lost_october(texts):
        raise Problem(
            f"In the column {name!r}, '.1' can be January, or October without its zero. Write the "
            f"months with two digits, as text.\n{_confirm(name, settings)}\n{dates.BY_FILE_ORDER}"
        )
    if re.search(" from |%Y", form) or (form == NUMBER and values.dtype != object):
        return values  # the student has said how
    if all(map(dates.season, texts)):
        return pd.Series(map(dates.season, texts), texts, dtype=float)
    if not form and dates.fits(texts, "%Y%m%d"):
        return dates.parse(texts, "%Y%m%d")
    if not form and all(map(YEAR_AND_MONTH.fullmatch, texts)) and not dates.fits(texts, "%y%m%d"):
        return dates.parse(texts, "%Y%m")
    if not is_first and (clocks := dates.parse(texts, *CLOCKS)).notna().all():
        return clocks - clocks.dt.normalize()
    if not form and _are_months(texts):
        values = dates.parse(texts, "%b %y")
    elif not is_first and dates.fits(texts, "%b"):
        values = dates.parse(texts, "%b").dt.month.astype(float)
    if values.dtype == object:
        raise dates.question(name, texts, "shows no order in time", settings, month=month)

    found = dates.readings(texts, month).items()
    rivals = {f: m for f, m in found if not np.array_equal(m.rank(), values.rank())}
    is_number = values.dtype == float
    if not is_first:
        in_doubt = is_number and any(not f.startswith("%y") for f in rivals)
    elif not one_way(values) and any(map(one_way, rivals.values())):
        in_doubt = True
    elif is_number:
        some_short_years = values.min() < 100 and 1900 < values.median() < 2100
        in_doubt = not _are_years(values) and (rivals or some_short_years or _jumps(values))
    else:  # without a year, the dates may run past the New Year
        undated = form and not dates.has_year(form)
        in_doubt = undated and (
            any(f[:2] == form[:2] and not dates.has_year(f) for f in rivals) or _jumps(values)
        )
    # 211231 and 220101 are in order, but they are not 8,870 days apart.
    uneven = is_number and settings.horizon and len(settings.time) == 1 and not _are_years(values)
    if in_doubt or (uneven and any(_miscounts(values, *reading) for reading in found)):
        more = [_confirm(name, settings)] if is_number else []
        why = DOUBT if in_doubt else NO_DAYS
        raise dates.question(name, texts, why, settings, *more, month=month)
    return values


def _miscounts(numbers: pd.Series, form: str, moments: pd.Series) -> bool:
    days = moments.diff() / pd.Timedelta(days=1)
    return form.count("%") > 1 and not days.equals(numbers.diff())


def _combined(parts: pd.DataFrame, settings: ReaderSettings) -> pd.Series:
    """Dates where the parts make them. Otherwise the number of each moment, from 0."""
    known, names = parts.dropna(), list(parts)

    def ranks(names: list[str]) -> pd.Series:
        return known.groupby(names).ngroup()

    year = [name for name in names if _are_years(known[name])][:1]
    orders = [[*year, *rest] for rest in permutations(n for n in names[:4] if n not in year)]
    better = next((o for o in [names[:4], *orders] if one_way(ranks(o))), orders[0])
    if better != names[:4] and not settings.date_format:
        raise Problem(
            f"TIME lists its columns from the largest unit to the smallest, and the file suggests "
            f"TIME = {better + names[4:]}. {_confirm(names[0], settings)}"
        )
    kinds = "".join(dtype.kind for dtype in known.dtypes)
    if kinds == "Mm":
        return parts[names[0]] + parts[names[1]]
    form = settings.date_format.get(names[1], "")
    if year == names[:1] and kinds == "fM" and form.endswith(" from 1"):
        code = "%j" if "%j" in form else "%m %d"
        texts = known[names[0]].map("{:.0f} ".format) + known[names[1]].dt.strftime(code)
        days = dates.parse(list(texts), f"%Y {code}").set_axis(known.index)
        if (days.dt.year == known[names[0]]).all():
            return days.reindex(parts.index)
    if year == names[:1] and kinds == "fff" and not (known % 1).any(axis=None):
        days = pd.to_datetime(known.set_axis(["year", "month", "day"], axis=1), errors="coerce")
        if (days.dt.day == known[names[2]]).all():
            return days.dt.as_unit("us").reindex(parts.index)
    return ranks(names).astype(float).reindex(parts.index)


def _confirm(name: str, settings: ReaderSettings) -> str:
    return f"If the values are right as they stand, set {settings.with_format(name, NUMBER)}."


def _are_years(values: pd.Series) -> bool:
    return values.dtype.kind == "f" and values.dropna().isin(range(1800, 2100)).all()


def _are_months(texts: list[str]) -> bool:
    """Jan-21 is a month if such months follow one another, as a few days of each would not."""
    months = dates.parse(texts, "%b %y")
    if not (months.dt.year <= 2000 + dates.LAST_RECENT).all():
        return False
    return (months.max() - months.min()).days / 30.5 < min(1.5 * len(texts), 12 * 12)


def _lost_october(texts: list[str]) -> bool:
    """Saved as a number, 2021.10 turns into 2021.1, and is one with January."""
    months = {text.replace(",", ".").partition(".")[2] for text in texts}
    seems_october = "11" in months or "2" not in months
    return {"1", "9"} <= months <= {*"123456789", "11", "12"} and seems_october


def _jumps(values: pd.Series) -> bool:
    """Nearly every step goes one way, and yet the moments are not in order."""
    steps = np.diff(values.dropna().drop_duplicates().rank())
    forward = np.mean(steps > 0) if len(steps) >= 5 else 1
    return bool(0 < min(forward, 1 - forward) <= 0.2 and np.median(abs(steps)) == 1)
