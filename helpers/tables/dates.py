"""Dates as people write them. The order of day and month is proven or asked, never guessed."""

import re

import pandas as pd

from helpers.tables.messages import Problem

CLOCK = r"(?P<clock>,?[ T]\d{1,2}:\d\d(:\d\d(\.\d+)?)? ?([AP]M)? ?(Z|UTC|[-+]\d\d:?(\d\d)?)?)?"
MONTH = r"(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}\.?"
DAY = r"\d{1,2}(st|nd|rd|th|\.)?"
YEAR = r"(?:1[6-9]|20|21)\d\d"
YEAR_LAST = re.compile(
    rf"(?P<a>\d\d?)(?P<s>[-/.]) ?(?P<b>\d\d?)(?P=s) ?(?P<year>{YEAR}|\d\d){CLOCK}", re.IGNORECASE
)
ISO_LIKE = re.compile(rf"({YEAR})[-/.](\d\d?)[-/.](\d\d?){CLOCK}", re.IGNORECASE)
SPELT_OUT = re.compile(
    rf"([a-z]+day, )?(({DAY}[- ])?{MONTH},?[- ]\d{{4}}|{MONTH} {DAY},? \d{{4}}"
    rf"|\d\d?-{MONTH}-\d\d){CLOCK}",
    re.IGNORECASE,
)
YEAR_MONTH = re.compile(r"[12]\d{3}-(0[1-9]|1[0-2])")
MONTH_YEAR = re.compile(r"(0?[1-9]|1[0-2])[-/.]((?:19|20)\d\d)")


def is_date(text: str) -> bool:
    forms = (ISO_LIKE, YEAR_LAST, SPELT_OUT, YEAR_MONTH, MONTH_YEAR)
    return any(form.fullmatch(text) for form in forms)


def parse(name: str, texts: list[str], day_first: bool | None) -> pd.Series:
    """NaT for what is no date. Times with a zone are moved to UTC."""
    if day_first is None:
        day_first = _proven_order(name, texts)
    ordered = pd.Series([_year_first(text, day_first) for text in texts], dtype=object)
    moments = pd.to_datetime(ordered, format="mixed", errors="coerce", utc=True)
    return moments.dt.tz_localize(None).dt.as_unit("us")


def _proven_order(name: str, texts: list[str]) -> bool:
    found = [match for match in map(YEAR_LAST.fullmatch, texts) if match]
    day_first = [match[0] for match in found if int(match["a"]) > 12]
    month_first = [match[0] for match in found if int(match["b"]) > 12]
    if day_first and month_first:
        raise Problem(
            f"The column {name!r} mixes date orders: {day_first[0]!r} and {month_first[0]!r}. "
            "Write them all alike; setting DAY_FIRST shows the lines that do not fit. If these are "
            "not dates, add the column to TEXT or EXCLUDE."
        )
    proven = day_first or month_first
    # With a short year, 21/02/13 could start with the year as well.
    unsure = [m[0] for m in found if len(m["year"]) == 2 or not (proven or m["a"] == m["b"])]
    if unsure:
        raise Problem(
            f"In the column {name!r}, the date {unsure[0]!r} can be read in more than one way. Set "
            "DAY_FIRST to True for day/month/year, or to False for month/day/year. If these are "
            "not dates, add the column to TEXT or EXCLUDE."
        )
    return bool(day_first)


def _year_first(text: str, day_first: bool) -> str | None:
    if match := YEAR_LAST.fullmatch(text):
        day, month = (match["a"], match["b"]) if day_first else (match["b"], match["a"])
        year = match["year"]
        year = year if len(year) == 4 else ("20" if int(year) < 69 else "19") + year
    elif match := ISO_LIKE.fullmatch(text):
        year, month, day = match.group(1, 2, 3)
    elif match := MONTH_YEAR.fullmatch(text):
        return f"{match[2]}-{match[1]:0>2}-01"
    else:
        return text if is_date(text) else None
    # pandas would quietly swap a thirteenth month with the day.
    return f"{year}-{month:0>2}-{day:0>2}{match['clock'] or ''}" if int(month) <= 12 else None
