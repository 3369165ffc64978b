"""Rows come in their true order in time, or the reader asks and one of its answers is right."""

import re
from ast import literal_eval

import numpy as np
import pandas as pd
import pytest

from helpers import read_table
from helpers.tables.messages import Problem
from helpers.tables.reading import read

SUMMER = pd.date_range("2021-04-01", periods=150)
WINTER = pd.date_range("2019-10-05", periods=170)
AUTUMN = pd.date_range("2021-08-20", periods=120)
WEEKS = pd.date_range("2019-01-07", periods=150, freq="7D")
MONTHS = pd.date_range("2021-04-01", periods=48, freq="MS")
DECADES = pd.date_range("1955-01-15", periods=240, freq="91D")
YEARS = pd.date_range("1994", periods=12, freq="YS")
HOURS = pd.date_range("2021-03-12", periods=90, freq="5h")


def table(*cells, names="when"):
    rows = zip(*cells, strict=True)
    return f"{names};v\n" + "".join(
        f"{';'.join(map(str, row))};{k % 7}\n" for k, row in enumerate(rows)
    )


def written(days, form):
    return [form(day) if callable(form) else day.strftime(form) for day in days]


def offered(path, **settings):
    with pytest.raises(Problem) as stop:
        read(path, **settings)
    return list(map(literal_eval, re.findall(r"DATE_FORMAT = (.*) gives", str(stop.value))))


def ranks(values):
    return pd.Series(values).rank().tolist()


PLAIN = {
    "ISO": (SUMMER, "%Y-%m-%d"),
    "day first": (SUMMER, "%d/%m/%Y"),
    "eight digits": (SUMMER, "%Y%m%d"),
    "spelt out": (SUMMER, "%A, %d %B %Y"),
    "hours": (HOURS, "%d.%m.%Y %H:%M"),
    "AM and PM": (HOURS, "%m/%d/%Y %I:%M %p"),
    "15-Jan-21": (WEEKS, "%d-%b-%y"),
    "Jan-21": (MONTHS, "%b-%y"),
    "03.2021": (MONTHS, "%m.%Y"),
    "2021.03": (MONTHS, "%Y.%m"),
    "years": (YEARS, "%Y"),
    "day of the year": (SUMMER, lambda day: day.day_of_year),
    "decimal years": (WEEKS, lambda day: f"{day.year + day.day_of_year / 367:.4f}"),
    "1999/00": (YEARS, lambda day: f"{day.year}/{(day.year + 1) % 100:02}"),
    "2001-02": (YEARS, lambda day: f"{day.year + 10}-{(day.year + 11) % 100:02}"),
}
DOUBTFUL = {
    "15-Jan-55": (DECADES, "%d-%b-%y"),
    "15/01/55": (DECADES, "%d/%m/%y"),
    "19-01-07": (WEEKS, "%y-%m-%d"),
    "01.04": (SUMMER, "%d.%m"),
    "01.04.": (SUMMER, "%d.%m."),
    "01/04": (SUMMER, "%d/%m"),
    "1.1 for October": (AUTUMN, lambda day: float(day.strftime("%d.%m"))),
    "past the New Year": (WINTER, "%d.%m"),
    "Oct-05": (WINTER, "%b-%d"),
    "days past the New Year": (WINTER, lambda day: day.day_of_year),
    "months past the New Year": (MONTHS[6:12], lambda day: day.month),
    "1042021": (SUMMER, lambda day: int(day.strftime("%d%m%Y"))),
    "01042021": (SUMMER, "%d%m%Y"),
    "010421": (SUMMER, "%d%m%y"),
    "01Apr2021": (SUMMER, "%d%b%Y"),
    "2021.10": (MONTHS, lambda day: f"{day.year}.{day.month}"),
    "14.2021": (WEEKS, "%V.%G"),
    "94 to 05": (YEARS, "%y"),
    "9401 to 0501": (YEARS, "%y%m"),
    "20214 to 202312": (MONTHS, lambda day: f"{day.year}{day.month}"),
    "1005 to 0322": (WINTER, "%m%d"),
    "2019.7 for 7 January": (WEEKS, lambda day: f"{day.year}.{day.day_of_year}"),
    "Apr-01 to May-09": (SUMMER[:9].append(SUMMER[30:39]), "%b-%d"),
}


NEWEST_FIRST = pytest.param("newest first", marks=pytest.mark.slow)
SHUFFLED = pytest.param("shuffled", marks=pytest.mark.slow)


def arranged(days, order):
    shuffled = np.random.default_rng(0).permutation(len(days))
    return {"sorted": days, "newest first": days[::-1], "shuffled": days[shuffled]}[order]


@pytest.mark.parametrize("order", ["sorted", NEWEST_FIRST, SHUFFLED])
@pytest.mark.parametrize("case", PLAIN)
def test_plain_times_are_read_without_asking(file, case, order):
    days = arranged(PLAIN[case][0], order)
    reading = read(file(table(written(days, PLAIN[case][1]))), time="when")
    assert ranks(reading.moments) == ranks(days)


@pytest.mark.parametrize("order", ["sorted", NEWEST_FIRST, SHUFFLED])
@pytest.mark.parametrize("case", DOUBTFUL)
def test_doubtful_times_are_asked_about_and_every_answer_leads_on(file, case, order):
    days = arranged(DOUBTFUL[case][0], order)
    path = file(table(written(days, DOUBTFUL[case][1])))
    forms = offered(path, time="when")
    orders = [ranks(read(path, time="when", date_format=form).moments) for form in forms]
    assert ranks(days) in (orders if order == "shuffled" else orders[:1])
    assert read(path, time="file order", exclude="when").moments.is_monotonic_increasing


def as_number(form):
    return lambda day: int(day.strftime(form))


COMMON_WINTER = pd.date_range("2020-10-05", periods=170)
UNEVEN = {
    "201803": (MONTHS, "%Y%m"),
    "200503": (MONTHS - pd.DateOffset(years=16), "%Y%m"),
    "2021.03": (MONTHS, "%Y.%m"),
    "2104": (MONTHS, "%y%m"),
    "12018": (pd.date_range("2018", periods=12, freq="MS"), as_number("%m%Y")),
    "210401": (SUMMER, "%y%m%d"),
    "201005": (COMMON_WINTER, "%y%m%d"),
    "190107": (WEEKS, "%y%m%d"),
    "70119": (WEEKS, as_number("%d%m%y")),
    "4012021": (SUMMER, as_number("%m%d%Y")),
    "10052020": (COMMON_WINTER, "%m%d%Y"),
    "401": (SUMMER, as_number("%m%d")),
    "1005": (COMMON_WINTER, "%m%d"),
    "1005 in a leap year": (WINTER, "%m%d"),
    "day 278": (COMMON_WINTER + pd.DateOffset(years=1), as_number("%j")),
    "day 366": (COMMON_WINTER, as_number("%j")),
    "week 201902": (WEEKS, "%G%V"),
    "2020279": (COMMON_WINTER, "%Y%j"),
    "2021031205": (HOURS, "%Y%m%d%H"),
}


@pytest.mark.parametrize("order", ["sorted", SHUFFLED])
@pytest.mark.parametrize("case", UNEVEN)
def test_a_horizon_counts_true_days_at_once_or_after_the_first_offer(file, case, order):
    days = arranged(UNEVEN[case][0], order)
    path, settings = file(table(written(days, UNEVEN[case][1]))), {"time": "when", "horizon": True}
    if case != "201803":
        settings["date_format"] = offered(path, **settings)[0]
    moments = read(path, **settings).moments
    assert list(moments - moments.min()) == list(days - days.min())
    assert list(moments.dt.strftime("%d %b")) == list(days.strftime("%d %b"))


@pytest.mark.parametrize("numbers", [range(91, 240), range(44197, 44350), range(1994, 2012)])
def test_numbers_that_count_evenly_need_no_question_for_a_horizon(file, numbers):
    assert read(file(table(numbers)), time="when", horizon=True).moments.tolist() == list(numbers)


def test_four_digits_are_offered_no_date_of_six(file):
    assert offered(file(table(written(WINTER, "%m%d"))), time="when") == ["%m%d from 10"]


@pytest.mark.parametrize("form", ["%d.%m", "%d/%m", "%m%d", "%j"])
def test_the_hint_about_a_year_column_leads_to_true_dates(file, form):
    path = file(table(WINTER.year, written(WINTER, form), names="year;when"))
    with pytest.raises(Problem, match=re.escape("TIME = ['year', 'when'].")):
        read(path, time="when")
    both = {"time": ["year", "when"], "horizon": True}
    moments = read(path, **both, date_format=offered(path, **both)[0]).moments
    assert moments.tolist() == list(WINTER)


@pytest.mark.parametrize("form", ["%d%m%Y", "%d%m%y", "%V.%G"])
def test_there_is_no_such_hint_where_the_value_holds_a_year(file, form):
    with pytest.raises(Problem) as stop:
        read(file(table(written(WEEKS, form))), time="when")
    assert "another column" not in str(stop.value)


def test_a_horizon_counts_moments_only_once_that_is_confirmed(file):
    path = file(table([2020] * 3 + [2021] * 3, [500, 600, 700] * 2, names="year;heat"))
    both = {"time": ["year", "heat"], "horizon": True}
    with pytest.raises(Problem, match="'number'. HORIZON then counts the 6 moments"):
        read(path, **both)
    assert read(path, **both, date_format="number").moments.tolist() == list(range(6))


@pytest.mark.parametrize("settings", [{"day_first": True}, {"date_format": "%d/%m/%y"}])
def test_the_century_is_given_not_guessed(file, settings):
    path = file(table(written(DECADES, "%d/%m/%y")))
    assert offered(path, **settings) == ["%d/%m/%y from 1955"]
    assert read_table(path, date_format="%d/%m/%y from 1955").when.tolist() == list(DECADES)
    assert read_table(path, date_format="%d/%m/%y from 1850").when[0].year == 1855


@pytest.mark.parametrize("settings", [{"day_first": True}, {"date_format": "%d-%m-%y"}])
def test_a_setting_that_jumps_about_in_an_ordered_file_is_questioned(file, settings):
    path = file(table(written(MONTHS, "%y-%m-%d")))
    assert offered(path, time="when", **settings)[0] == "%y-%m-%d from 2021"


@pytest.mark.parametrize("settings", [{}, {"date_format": "%Y.%m"}])
@pytest.mark.parametrize("months", [MONTHS, MONTHS[:7]], ids=["all year", "April to October"])
def test_october_without_its_zero_is_not_read_as_january(file, months, settings):
    path = file(table([float(f"{month.year}.{month.month}") for month in months]))
    with pytest.raises(Problem, match='(?s)October without its zero.*TIME = "file order"'):
        read(path, time="when", **settings)
    assert read(path, time="when", date_format="number").moments[8] == 2021.1


def test_the_order_is_checked_where_months_have_names(file):
    path = file(table(written(WEEKS[WEEKS.day < 29], "%y-%b-%d")))
    assert offered(path, time="when")[0] == "%y-%b-%d from 2019"


def test_a_leap_day_keeps_its_place_in_a_year_that_starts_in_february(file):
    path = file(table(["28.02", "29.02", "01.03", "31.01"]))
    assert ranks(read(path, time="when", date_format="%d.%m from 2").moments) == [1, 2, 3, 4]


def test_a_file_that_goes_through_time_for_each_site_is_not_questioned(file):
    days = [*range(100, 160, 5)] * 4
    assert read(file(table(days)), time="when").moments.tolist() == days


def test_numbers_that_jump_back_are_questioned_until_confirmed(file):
    weeks = [*range(40, 53), *range(1, 30)]
    with pytest.raises(Problem, match="DATE_FORMAT = 'number'"):
        read(file(table(weeks)), time="when")
    assert read(file(table(weeks)), time="when", date_format="number").moments.tolist() == weeks


def test_year_month_and_day_make_dates(file):
    path = file(table(WEEKS.day, WEEKS.strftime("%b"), WEEKS.year, names="d;m;y"))
    reading = read(path, time=["Y", "m", "d"])
    assert reading.moments.tolist() == list(WEEKS)
    assert reading.time_columns == ["y", "m", "d"]
    assert dict(reading.how)["Time"] == "from 2019-01-07 to 2021-11-15, in the order of the file"
    for wrong in (["d", "m", "y"], ["y", "d", "m"]):
        with pytest.raises(Problem, match=re.escape("TIME = ['y', 'm', 'd']")):
            read(path, time=wrong)


def test_a_date_and_a_time_of_day(file):
    path = file(table(HOURS.date, [f"{hour}:00" for hour in HOURS.hour], names="day;clock"))
    reading = read(path, time=["day", "clock"])
    assert reading.moments.tolist() == list(HOURS)


def test_a_year_and_a_visit_are_numbered_in_order(file):
    path = file(table([2021, 2020, 2020, 2021], [1, 10, 2, ""], names="year;visit"))
    reading = read(path, time=["year", "visit"])
    np.testing.assert_equal(reading.moments.tolist(), [2, 1, 0, np.nan])
    assert reading.moment_names[3] == "2020 10"


@pytest.mark.parametrize(
    "days, larger, smaller",
    [
        (WEEKS, "%Y", "%d.%m"),
        (WEEKS, "%Y", "%d/%m"),
        (MONTHS[6:42], lambda d: f"{d.year - (d.month < 10)}/{d.year - (d.month < 10) + 1}", "%b"),
        (MONTHS[6:42], lambda d: d.year + (d.month >= 10), lambda d: d.month),  # harvest years
    ],
)
def test_a_later_column_is_checked_too(file, days, larger, smaller):
    path = file(table(written(days, larger), written(days, smaller), names="year;day"))
    form = offered(path, time=["year", "day"])[0]
    assert ranks(read(path, time=["year", "day"], date_format=form).moments) == ranks(days)


def test_days_after_sowing_are_numbers(file):
    days = [0, 7, 14, 28, 56, 90]
    assert read(file(table(days)), time="when").moments.tolist() == days


def test_named_seasons_need_the_order_of_the_file(file):
    path = file(table(["Spring 2021", "Autumn 2021", "Spring 2022"]))
    with pytest.raises(Problem, match='TIME = "file order"'):
        read(path, time="when")
    reading = read(path, time="file order")
    assert reading.moment_names.tolist() == ["line 2", "line 3", "line 4"]
    assert reading.time_columns == []


def test_no_year_is_invented(file):
    path = file(table(["30.12", "", "29.02"]))
    reading = read(path, time="when", date_format="%d.%m from 10")
    assert reading.table.when.dropna().tolist() == ["30.12", "29.02"]
    assert (reading.moments[4] - reading.moments[2]).days == 61
    assert reading.moments.isna().tolist() == [False, True, False]


def test_two_columns_can_each_have_a_format(file):
    cells = written(DECADES, "%d/%m/%y"), written(DECADES, "%d-%b-%y")
    path = file(table(*cells, names="when;sown"))
    [both] = offered(path, time="when", date_format="%d/%m/%y from 1955")
    dates = read_table(path, time="when", date_format=both)
    assert dates.when.tolist() == dates.sown.tolist() == list(DECADES)


@pytest.mark.parametrize(
    "settings, message",
    [
        ({"date_format": "dd/mm/yyyy"}, "%d is the day"),
        ({"date_format": "%d/%Q", "time": "when"}, "not understood"),
        ({"date_format": "%d/%m from spring", "time": "when"}, "not understood"),
        ({"date_format": "%Y-%m-%d", "time": "when"}, "does not fit"),
        ({"date_format": "%Y-%m-%d"}, "fits no column"),
        ({"time": "when", "exclude": "when"}, "both TIME and EXCLUDE"),
    ],
)
def test_names_a_mistake_in_the_settings(file, settings, message):
    with pytest.raises(Problem, match=message):
        read(file(table(written(SUMMER, "%d/%m/%Y"))), **settings)
