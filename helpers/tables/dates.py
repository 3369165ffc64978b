"""Dates as people write them. The order of day and month, and an old century, are never guessed."""

import re
from collections.abc import Callable

import numpy as np
import pandas as pd

from helpers.tables.messages import Problem
from helpers.tables.numerals import MONTH_YEAR
from helpers.tables.settings import NUMBER, Settings

CLOCK = r",?[ T](\d\d?:\d\d(?::\d\d(?:\.\d+)?)? ?(?:[AP]M)? ?(?:Z|UTC|[-+]\d\d:?(?:\d\d)?)?)"
MONTH = r"(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}\.?"
DAY, YEAR = r"\d\d?(st|nd|rd|th|\.)?", r"(?:1[6-9]|20|21)\d\d"
DATE = re.compile(
    rf"({YEAR}[-/.]\d\d?[-/.]\d\d?|\d\d?(?P<s>[-/.]) ?\d\d?(?P=s) ?({YEAR}|\d\d)"
    rf"|([a-z]+day, )?(({DAY}[- ])?{MONTH},?[- ]{YEAR}|{MONTH} {DAY},? {YEAR}|\d\d?-{MONTH}-\d\d)"
    rf"|{YEAR}-(0[1-9]|1[0-2])|{MONTH_YEAR.pattern})({CLOCK})?",
    re.IGNORECASE,
)
# In a format, a space stands for any of - / . , and space.
CERTAIN = ["%Y %m %d", "%d %b %Y", "%b %d %Y", "%b %Y", "%Y %m", "%m %Y"]
POSSIBLE = """%d %m %Y, %m %d %Y, %d %m %y, %m %d %y, %y %m %d, %d %b %y, %y %b %d, %b %y, %d %b,
    %b %d, %d %m, %m %d, %Y %m, %m %y, %Y %V, %V %Y, %Y %b, %d%m%Y, %m%d%Y, %d%m%y, %m%d%y, %y%m%d,
    %d%b%Y, %d%b%y, %d%m, %m%Y, %y, %m, %j, %b"""
NOT_DATES = "If these are not dates, add the column to TEXT or EXCLUDE."
LAST_RECENT = 29  # 00 to 29 are 2000 to 2029. Any other year of two digits is asked about


def season(text: str) -> int | None:
    """The first year of 2019/20, 2019-20 or 2019/2020."""
    found = re.fullmatch(rf"({YEAR}) ?[-/–] ?(\d\d|{YEAR})", text)
    return int(found[1]) if found and (int(found[2]) - int(found[1])) % 100 == 1 else None


def has_year(form: str) -> bool:
    return bool(re.search("%[YyG]", form))


def read(name: str, texts: list[str], settings: Settings, note: Callable[[str], None]) -> pd.Series:
    """A moment for each text, or NaT for what is no date. Times with a zone are moved to UTC."""
    form, shared = settings.date_format.get(name), settings.shared_format
    if not form and shared not in (None, NUMBER) and parse(texts, shared).notna().all():
        form = settings.date_format[name] = shared
    if form and form != NUMBER:
        moments = parse(texts, form)
        if moments.isna().mean() > 0.5:
            raise question(
                name, texts, f"does not fit {form!r}", settings, "Or leave DATE_FORMAT None."
            )
        short = moments if "%y" in form and " from " not in form else moments[:0]
    else:
        order = "%d %m" if _day_first(name, texts, settings) else "%m %d"
        moments = parse(texts, *CERTAIN, f"{order} %Y")
        rest = [texts[k] for k in moments.index[moments.isna()]]
        short = parse(rest, "%d %b %y", f"{order} %y").set_axis(moments.index[moments.isna()])
        moments = moments.fillna(short)
    if (short.dt.year % 100 > LAST_RECENT).any():
        raise question(name, texts, "does not say its century", settings)
    if short.notna().any():
        note("years of two digits read as 2000 and later. DATE_FORMAT can give another century")
    return moments


def parse(texts: list[str], *forms: str) -> pd.Series:
    """Read each text by the first format that fits it. A time of day may follow the date."""
    days = pd.Series(texts, dtype=object)
    clocks = pd.Series(pd.Timedelta(0), days.index)
    if not re.search("%[HI]", forms[0]) and any(":" in text for text in texts):
        days, times = days.str.extract(rf"(?i)(.*?)(?:{CLOCK})?$").T.to_numpy()
        times = "2000-01-01 " + pd.Series(times, dtype=object).fillna("00:00")
        clocks = _to_datetime(times, "mixed") - pd.Timestamp("2000-01-01")
    codes, distinct = pd.factorize(days)
    moments = _by_format(list(distinct), forms[0])
    for form in forms[1:]:
        if moments.isna().any():
            moments = moments.fillna(_by_format(list(distinct), form))
    return (moments.iloc[codes].reset_index(drop=True) + clocks).dt.as_unit("us")


def readings(texts: list[str], first_month: int | None = None) -> dict[str, pd.Series]:
    """The moments under each format that fits all the texts, written as DATE_FORMAT takes it."""
    found, marks = {}, re.findall(r"[-/., ]+", texts[0])
    for form in re.split(r",\s+", POSSIBLE):
        if parse(texts[:20], form).isna().any() or (moments := parse(texts, form)).isna().any():
            continue
        fields = form.split()
        form = "".join(map(str.__add__, ["", *marks, "-", "-"], fields))  # as in the file
        if "%y" in form:
            years = moments.dt.year % 100
            first = _start(years, 100, 4 if form == "%y" else 1.5)
            recent = first + ((years - first) % 100).max() <= LAST_RECENT
            form += f" from {first + (2000 if recent else 1900)}"
        elif not has_year(form):
            form += f" from {first_month or _start(moments.dt.month, 12, 1.5)}"
        found[form] = parse(texts, form)
    return found


def question(
    name: str, texts: list[str], why: str, settings: Settings, *more: str, month: int | None = None
) -> Problem:
    """Offer the formats that fit. `texts` come in the order of the file."""
    options = []
    for form, moments in readings(texts, month).items():
        units = {"%d ": "%[djV]", "%b ": "%[mbjV]", "%Y": "%[Yy]"}
        shown = "".join(unit for unit, needs in units.items() if re.search(needs, form))
        first, last = (m.strftime(shown).strip() for m in (moments.min(), moments.max()))
        in_order = moments.is_monotonic_increasing or moments.is_monotonic_decreasing
        option = f"{settings.with_format(name, form)} gives {first} to {last}"
        options.append((not in_order, option + ", in the order of the file" * in_order))
    lines = [line for _, line in sorted(options, key=lambda option: option[0])]
    if any(" from " in line for line in lines):
        lines.append("After 'from' stands the first year or, without years, the first month.")
    lines = lines or ['If these are dates, describe them: DATE_FORMAT = "%d.%m.%Y", for example.']
    otherwise = NOT_DATES
    if name in settings.time:
        otherwise = (
            f'If the rows run from oldest to newest, TIME = "file order" works too, with {name!r} '
            "in EXCLUDE."
        )
    opening = f"In the column {name!r}, {texts[0]!r} {why}."
    return Problem("\n".join([opening, *lines, *more, otherwise]))


def _day_first(name: str, texts: list[str], settings: Settings) -> bool:
    if settings.day_first is not None:
        return settings.day_first
    found = [m for text in texts if (m := re.match(r"(\d\d?)[-/. ]+(\d\d?)[-/. ]+(\d+)", text))]
    found = [match for match in found if DATE.fullmatch(match.string)]
    if any(len(match[3]) == 2 for match in found):  # 21/02/13 could start with the year as well
        recent = all(int(match[3]) % 100 <= LAST_RECENT for match in found)
        hint = ["Or set DAY_FIRST to True or False, if the year comes last."] * recent
        raise question(name, texts, "can be read in more than one way", settings, *hint)
    day_first, month_first = ([m[0] for m in found if int(m[k]) > 12] for k in (1, 2))
    otherwise = "" if name in settings.time else NOT_DATES
    if day_first and month_first:
        raise Problem(
            f"The column {name!r} mixes date orders: {day_first[0]!r} and {month_first[0]!r}. "
            f"Write them all alike; setting DAY_FIRST shows the lines that do not fit. {otherwise}"
        )
    if not (day_first or month_first) and (unsure := [m[0] for m in found if m[1] != m[2]]):
        raise Problem(
            f"In the column {name!r}, the date {unsure[0]!r} can be read in two ways. Set "
            f"DAY_FIRST = True for day/month/year, or False for month/day/year. {otherwise}"
        )
    return bool(day_first)


def _by_format(texts: list[str], setting: str) -> pd.Series:
    form, _, start = setting.partition(" from ")
    if not re.search("%[HI]", form):
        form = _bare(re.sub("%[Aa]", "", form).replace("%B", "%b")).strip()
        texts = [_bare(text) for text in texts]
    if re.fullmatch("(%[dmyYj])+", form):  # as a number, 01042021 lost its first zero
        width = len(pd.Timestamp("2000-01-01").strftime(form))
        texts = [text.removesuffix(" 0").zfill(width) for text in texts]
        texts = [text if len(text) == width else "" for text in texts]
    elif form in ("%d %m", "%Y %m"):  # and 1.10, among 1.09 and 1.11, its last
        months = {text.partition(" ")[2] for text in texts}
        if any(m.startswith("0") for m in months) and not months & {"10", *"23456789"}:
            texts = [re.sub(" 1$", " 10", text) for text in texts]
    dated, extra = form, ""
    if not has_year(form):
        dated, extra = f"{form} %Y", " 2000"  # a leap year
    if re.search("%[VWU]", form) and not re.search("%[uw]", form):  # a week starts on Monday
        dated, extra = f"{dated.replace('%Y', '%G') if '%V' in form else dated} %u", f"{extra} 1"
    try:
        moments = _to_datetime([text + extra for text in texts], dated)
        first = int(start or (2000 if "%y" in form else 1))
        if first not in (range(1600, 2100) if "%y" in form else range(1, 13)) and "%Y" not in form:
            raise ValueError
    except (ValueError, re.error):
        raise Problem(
            f'DATE_FORMAT {setting!r} is not understood. Write it like "%d.%m.%Y", like '
            '"%d.%m.%y from 1955" with the first year, or "%d.%m from 10" with the first month.'
        ) from None
    years = moments.dt.year
    if "%y" in form:
        shift = first + (years - first) % 100 - years
    else:  # February stays in the leap year
        shift = (moments.dt.month < first) * 1.0 - (first > 2) if not has_year(form) else years * 0
    for step in set(shift.dropna()) - {0}:
        moments = moments.mask(shift == step, moments + pd.DateOffset(years=int(step)))
    return moments.where(years.between(1600, 2199))


def _bare(text: str) -> str:
    """'Monday, 3rd March 2021' as '3 Mar 2021'."""
    if not text.replace("-", "").isdecimal():
        text = re.sub(r"(?i)^[a-z]+day,? |(?<=\d)(st|nd|rd|th)\b", "", text)
        text = re.sub(rf"(?i)(?<!%){MONTH}", r"\1", text.replace(".", " "))
    return re.sub(r"[-/., ]+", " ", text).rstrip()


def _to_datetime(texts: list[str] | pd.Series, form: str) -> pd.Series:
    cells = pd.Series(texts, dtype=object)
    cells = cells.mask(cells.isin(["now", "today"]))  # pandas would look at the clock
    moments = pd.to_datetime(cells, format=form, errors="coerce", utc=True)
    return moments.dt.tz_localize(None).dt.as_unit("us")


def _start(values: pd.Series, cycle: int, clearly: float) -> int:
    """Where years or months seem to start: with the file, or after a clearly longest gap."""
    if ((values - values.iloc[0]) % cycle).is_monotonic_increasing and values.nunique() > 2:
        return int(values.iloc[0])
    seen = np.unique(values)
    gaps = np.diff(seen, prepend=seen[-1] - cycle)
    return int(seen[gaps.argmax() if gaps.max() > clearly * gaps[0] else 0])
