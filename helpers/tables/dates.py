"""Dates as people write them. The order of day and month, and an old century, are never guessed."""

import re
from collections.abc import Callable
from functools import cache, lru_cache

import numpy as np
import pandas as pd

from helpers.tables.messages import Problem, quoted
from helpers.tables.numerals import MONTH_YEAR
from helpers.tables.settings import NUMBER, ReaderSettings

CLOCK = r",?[ T](\d\d?:\d\d(?::\d\d(?:\.\d+)?)? ?(?:[AP]M)? ?(?:Z|UTC|[-+]\d\d:?(?:\d\d)?)?)"
MONTH = r"(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}\.?"
DAY, YEAR = r"\d\d?(st|nd|rd|th|\.)?", r"(?:1[6-9]|20|21)\d\d"
DATE = re.compile(
    rf"({YEAR}[-/.]\d\d?[-/.]\d\d?|\d\d?(?P<s>[-/.]) ?\d\d?(?P=s) ?({YEAR}|(?P<short>\d\d))"
    rf"|([a-z]+day, )?(({DAY}[- ])?{MONTH},?[- ]{YEAR}|{MONTH} {DAY},? {YEAR}|\d\d?-{MONTH}-\d\d)"
    rf"|{YEAR}-(0[1-9]|1[0-2])|{MONTH_YEAR.pattern})({CLOCK})?",
    re.IGNORECASE,
)
# In a format, a space stands for any of - / . , and space.
CERTAIN = ["%Y %m %d", "%d %b %Y", "%b %d %Y", "%b %Y", "%Y %m", "%m %Y"]
POSSIBLE = """%d %m %Y, %m %d %Y, %d %m %y, %m %d %y, %y %m %d, %d %b %y, %y %b %d, %b %y, %d %b,
    %b %d, %d %m, %m %d, %Y %m, %m %y, %Y %V, %V %Y, %Y %j, %Y %b, %d%m%Y, %m%d%Y, %m%Y, %d%m, %m%d,
    %y%m, %Y%m, %d%m%y, %m%d%y, %y%m%d, %y%j, %Y%j, %Y%V, %Y%m%d%H, %Y%m%d%H%M, %d%b%Y, %d%b%y,
    %y, %m, %j, %b"""
# What each code of those formats can stand for.
SHAPES = dict.fromkeys("dyVHM", r"\d\d?") | {"m": "(0?[1-9]|1[0-2])", "j": r"[0-3]?\d?\d"}
SHAPES |= {"Y": YEAR, "b": "[A-Za-z]{3}"}
DIGITS = re.compile("(%[dmyYjVHM])+")
NOT_DATES = "If these are not dates, add the column to TEXT or EXCLUDE."
BY_FILE_ORDER = 'If the rows run from oldest to newest, EXCLUDE it and set TIME = "file order".'
NOT_A_TIME = np.datetime64("NaT", "us")
LAST_RECENT = 29  # 00 to 29 are 2000 to 2029. Any other year of two digits is asked about


def season(text: str) -> int | None:
    """The first year of 2019/20, 2019-20 or 2019/2020."""
    found = re.fullmatch(rf"({YEAR}) ?[-/–] ?(\d\d|{YEAR})", text)
    return int(found[1]) if found and (int(found[2]) - int(found[1])) % 100 == 1 else None


def has_year(form: str) -> bool:
    return bool(re.search("%[YyG]", form))


def read(
    name: str, texts: list[str], settings: ReaderSettings, note: Callable[[str], None]
) -> pd.Series:
    """The moment of each text, or NaT for what is no date."""
    form, shared = settings.date_format.get(name), settings.shared_format
    if not form and shared not in (None, NUMBER) and fits(texts, shared):
        form = settings.date_format[name] = shared
    if form not in (None, NUMBER):
        moments = parse(texts, form)
        if moments.isna().mean() > 0.5:
            raise question(
                name, texts, f"does not fit {form!r}", settings, "Or set DATE_FORMAT = None."
            )
        short = moments if "%y" in form and " from " not in form else moments[:0]
    else:
        moments = parse(texts, *CERTAIN)
        rest = list(moments.index[moments.isna()])
        if not rest:
            return moments
        order = "%d %m" if _day_first(name, rest, settings) else "%m %d"
        short = parse(rest, "%d %b %y", f"{order} %y")
        moments = moments.fillna(parse(rest, f"{order} %Y")).fillna(short)
    if (short.dt.year % 100 > LAST_RECENT).any():
        raise question(name, texts, "does not say its century", settings)
    if short.notna().any():
        note("years of two digits read as 2000 and later. DATE_FORMAT can give another century")
    return moments


def parse(texts: list[str], *forms: str) -> pd.Series:
    """Read each text by the first format that fits it. A time of day may follow the date."""
    days, clocks = texts, np.zeros(len(texts), "timedelta64[us]")
    if not re.search("%[HI]", forms[0]) and ":" in "".join(texts):
        days, times = map(list, zip(*map(_day_and_clock, texts), strict=True))
        clocks = _to_datetime([f"2000-01-01 {t}" for t in times], "mixed") - np.datetime64("2000")
    places, distinct = pd.factorize(np.array(days, object))
    moments = _by_format(list(distinct), forms[0])
    for form in forms[1:]:
        if (unread := np.isnat(moments)).any():
            moments[unread] = _by_format(list(distinct[unread]), form)
    return pd.Series(moments[places] + clocks, texts)


def _day_and_clock(text: str) -> tuple[str, str]:
    clock = re.search(f"(?i){CLOCK}$", text)
    return (text[: clock.start()], clock[1]) if clock else (text, "00:00")


def fits(texts: list[str], form: str) -> bool:
    return all(parse(some, form).notna().all() for some in (texts[:20], texts))


def readings(texts: list[str], first_month: int | None = None) -> dict[str, pd.Series]:
    """The moments under each format that fits all the texts, written as DATE_FORMAT takes it."""
    found, marks = {}, re.findall(r"[-/., ]+", texts[0])
    digits = max(len(text.removesuffix(".0")) for text in texts)
    sample = [_bare(_day_and_clock(text)[0]) for text in texts[:: len(texts) // 10 or 1]]
    for form in re.split(r",\s+", POSSIBLE):
        if _too_short(digits, form) or not _has_shape(sample, form):
            continue
        if (moments := parse(texts, form)).hasnans:
            continue
        form = "".join(map(str.__add__, ["", *marks, "-", "-"], form.split()))  # as in the file
        if "%y" in form:
            years = moments.dt.year % 100
            first = _start(years, 100, 4 if form == "%y" else 1.5)
            recent = first + ((years - first) % 100).max() <= LAST_RECENT
            form += f" from {first + (2000 if recent else 1900)}"
        elif not has_year(form):
            form += f" from {first_month or _start(moments.dt.month, 12, 1.5)}"
        elif moments.dt.year.max() > 2099:
            continue
        found[form] = parse(texts, form)
    return dict(sorted(found.items(), key=lambda reading: _unlikeliness(*reading)))


def _has_shape(texts: list[str], form: str) -> bool:
    """Whether the format could fit. This rules out most formats far sooner than pandas would."""
    shape = re.compile(re.sub("%(.)", lambda code: SHAPES[code[1]], form))
    return all(map(shape.fullmatch, texts if "%H" in form else _with_zeros(texts, form)))


def _too_short(digits: int, form: str) -> bool:
    """A number can lose a zero in front, but 1005 is no date of six digits."""
    may_lose = form[:2] != "%y" or form in ("%y", "%y%m%d")
    return bool(DIGITS.fullmatch(form)) and digits < _width(form) - may_lose


def _unlikeliness(form: str, moments: pd.Series) -> tuple[bool, float]:
    """A likely reading follows the file, and leaves few holes."""
    span = (moments.max() - moments.min()).days + 1
    step = 1 if re.search("%[dj]", form) else 7 if "%V" in form else 30
    return not one_way(moments), span / step


def question(
    name: str,
    texts: list[str],
    why: str,
    settings: ReaderSettings,
    *more: str,
    month: int | None = None,
) -> Problem:
    """Offer the formats that fit, the likeliest first."""
    lines, found = [f"The column {name!r} {why}: {quoted(texts, 3)}."], readings(texts, month)
    for form, moments in found.items():
        units = {"%d": "%[djV]", "%b": "%[mbjV]", "%Y": "%[Yy]"}
        shown = " ".join(unit for unit, needs in units.items() if re.search(needs, form))
        lines.append(
            f"{settings.with_format(name, form)} gives {moments.min():{shown}} to "
            f"{moments.max():{shown}}" + ", in the order of the file" * one_way(moments)
        )
    if not found:
        lines.append('If these are dates, describe them: DATE_FORMAT = "%d.%m.%Y", for example.')
    if any(" from " in form for form in found):
        lines.append("After 'from' stands the first year or, without years, the first month.")
    if settings.time == [name] and not has_year(next(iter(found), "%Y")):
        unset = ", and set DATE_FORMAT = None" * (name in settings.date_format)
        lines.append(
            f"If the year is in another column, name both: TIME = {['year', name]}{unset}."
        )
    otherwise = BY_FILE_ORDER if name in settings.time else NOT_DATES
    return Problem("\n".join([*lines, *more, otherwise]))


def one_way(moments: pd.Series) -> bool:
    """Judged by where each moment first shows, as a file may go through time once for each site."""
    firsts = moments.dropna().drop_duplicates()
    return firsts.is_monotonic_increasing or firsts.is_monotonic_decreasing


def _day_first(name: str, texts: list[str], settings: ReaderSettings) -> bool:
    if settings.day_first is not None:
        return settings.day_first
    if years := [int(m["short"]) for m in map(DATE.fullmatch, texts) if m and m["short"]]:
        hint = "Or set DAY_FIRST to True or False, if the year comes last."
        more = [hint] if max(years) <= LAST_RECENT else []  # 21/02/13 could start with the year
        raise question(name, texts, "can be read in more than one way", settings, *more)
    orders = {True: parse(texts, "%d %m %Y").dropna(), False: parse(texts, "%m %d %Y").dropna()}
    dated = orders[True].index.union(orders[False].index)
    fitting = [day_first for day_first, moments in orders.items() if len(moments) == len(dated)]
    if len(fitting) == 1 or orders[True].equals(orders[False]):
        return fitting[0]
    why = "can be read in two ways" if fitting else "mixes date orders"
    shown = dated if fitting else [dated.difference(m.index)[0] for m in orders.values()]
    raise Problem(
        f"The column {name!r} {why}: {quoted(shown, 3)}. Set DAY_FIRST = True for "
        "day/month/year, or False for month/day/year. Any lines that do not fit will be shown."
    )


def _by_format(texts: list[str], setting: str) -> np.ndarray:
    form, _, start = setting.partition(" from ")
    if not re.search("%[HI]", form):
        form = _bare(re.sub("%[Aa]", "", form).replace("%B", "%b")).strip()
        texts = _with_zeros(list(map(_bare, texts)), form)
    try:
        first = int(start or (2000 if "%y" in form else 1))
        if first not in (range(1600, 2100) if "%y" in form else range(1, 13)):
            raise ValueError
        moments = _with_year(texts, form) if has_year(form) else _without_year(texts, form, first)
    except (ValueError, re.error):
        raise Problem(
            f'DATE_FORMAT {setting!r} is not understood. Write it like "%d.%m.%Y", like '
            '"%d.%m.%y from 1955" with the first year, or "%d.%m from 10" with the first month.'
        ) from None
    years = _years(moments)
    if "%y" in form:
        shift = first + (years - first) % 100 - years
        for step in set(shift[~np.isnat(moments)]) - {0}:
            moved = pd.DatetimeIndex(moments[shift == step]) + pd.DateOffset(years=int(step))
            moments[shift == step] = moved
    return np.where((years >= 1600) & (years <= 2199), moments, NOT_A_TIME)


def _years(moments: np.ndarray) -> np.ndarray:
    return (moments.astype("datetime64[Y]") - np.datetime64("0000")) / np.timedelta64(1, "Y")


def _with_year(texts: list[str], form: str) -> np.ndarray:
    if re.search("%[VWU]", form) and not re.search("%[uw]", form):  # a week starts on Monday
        form = f"{form.replace('%Y', '%G') if '%V' in form else form} %u"
        texts = [f"{text} 1" for text in texts]
    return _to_datetime(texts, form)


def _without_year(texts: list[str], form: str, first_month: int) -> np.ndarray:
    """Twelve months that hold a leap day only if the texts need one."""

    @cache
    def in_year(year: int) -> np.ndarray:
        moments = _with_year([f"{text} {year}" for text in texts], f"{form} %Y")
        if "%j" in form:  # pandas carries day 366 over into the next year
            moments[_years(moments) != year] = NOT_A_TIME
        return moments

    seasons = []
    for year in (2001, 2000, 1999):
        early = ~(pd.DatetimeIndex(in_year(year)).month >= first_month)
        seasons.append(np.where(early, in_year(year + 1), in_year(year)))
        if not np.isnat(seasons[-1]).any():
            break
    return min(seasons, key=lambda moments: np.isnat(moments).sum())


@cache
def _width(form: str) -> int:
    return len(pd.Timestamp("2000").strftime(form))


@lru_cache(maxsize=4096)  # every format that is tried asks for the same texts
def _bare(text: str) -> str:
    """'Monday, 3rd March 2021' as '3 Mar 2021'."""
    if not text.replace("-", "").isdecimal():
        text = re.sub(r"(?i)^[a-z]+day,? |(?<=\d)(st|nd|rd|th)\b", "", text)
        text = re.sub(rf"(?i)(?<!%){MONTH}", r"\1", text.replace(".", " "))
    return re.sub(r"[-/., ]+", " ", text).rstrip()


def _with_zeros(texts: list[str], form: str) -> list[str]:
    """Saved as a number, 01042021 loses its first zero, and 1.10 (among 1.09 and 1.11) its last."""
    if DIGITS.fullmatch(form) and form != "%Y%m":
        width = _width(form)
        texts = [text.removesuffix(" 0").zfill(width) for text in texts]
        return [text if len(text) == width else "" for text in texts]
    months = {text.partition(" ")[2] for text in texts} if form in ("%d %m", "%Y %m") else set()
    if any(month.startswith("0") for month in months) and not months & {"10", *"23456789"}:
        return [re.sub(" 1$", " 10", text) for text in texts]
    return texts


def _to_datetime(texts: list[str], form: str) -> np.ndarray:
    """Times with a zone are moved to UTC."""
    texts = ["" if text in ("now", "today") else text for text in texts]  # pandas reads the clock
    moments = pd.to_datetime(texts, format=form, errors="coerce", utc=True, cache=False)
    return moments.tz_convert(None).to_numpy().astype("datetime64[us]")


def _start(values: pd.Series, cycle: int, clearly: float) -> int:
    """Where years or months seem to start: with the file, or after a clearly longest pause."""
    if ((values - values.iloc[0]) % cycle).is_monotonic_increasing and values.nunique() > 2:
        return int(values.iloc[0])
    seen = np.unique(values)
    pauses = np.diff(seen, prepend=seen[-1] - cycle)
    return int(seen[pauses.argmax() if pauses.max() > clearly * pauses[0] else 0])
