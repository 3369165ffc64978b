"""A file gives the same table as its clean form, or a message that names the cause."""

from datetime import datetime

import numpy as np
import openpyxl
import pandas as pd
import pytest

from helpers import read_table
from helpers.tables import files
from helpers.tables.messages import Problem
from helpers.tables.reading import read

CLEAN = """\
field,date,rain,ph,sick
Müller,2024-03-01,1200.5,6.125,yes
Müller,2024-03-15,80.25,5.5,no
Ost,2024-04-02,-3.5,,no
Ost,2024-04-20,0,7.25,yes
Süd,2024-05-06,15,6.75,no
Süd,2024-05-31,2.5,6,no
"""
EXPECTED = {
    "field": ["Müller", "Müller", "Ost", "Ost", "Süd", "Süd"],
    "date": [datetime(2024, *day) for day in ((3, 1), (3, 15), (4, 2), (4, 20), (5, 6), (5, 31))],
    "rain": [1200.5, 80.25, -3.5, 0, 15, 2.5],
    "ph": [6.125, 5.5, np.nan, 7.25, 6.75, 6],
    "sick": ["yes", "no", "no", "yes", "no", "no"],
}
GERMAN = CLEAN.replace(",", ";").replace(".", ",")


def dated(form):
    text = CLEAN
    for day in EXPECTED["date"]:
        text = text.replace(f"{day:%Y-%m-%d}", day.strftime(form))
    return text


@pytest.fixture
def file(tmp_path):
    def write(content):
        path = tmp_path / "table.csv"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return write


def assert_clean(table):
    assert list(table) == list(EXPECTED)
    assert [dtype.kind for dtype in table.dtypes] == list("OMffO")
    for name, values in EXPECTED.items():
        np.testing.assert_equal(table[name].tolist(), values)


SAME = {
    "clean": CLEAN,
    "semicolons and decimal commas": GERMAN,
    "thousands": GERMAN.replace("1200,5", "1.200,5"),
    "quoted thousands": CLEAN.replace("1200.5", '"1,200.5"'),
    "tabs": CLEAN.replace(",", "\t"),
    "Windows": GERMAN.replace("\n", "\r\n").encode("cp1252"),
    "old Mac": CLEAN.replace("\n", "\r"),
    "byte-order mark": CLEAN.encode("utf-8-sig"),
    "UTF-16": CLEAN.replace(",", "\t").encode("utf-16"),
    "title": "Trial of 2024\n\n" + CLEAN,
    "padded title": "Trial of 2024;;;;\nExported;today;;;\n" + GERMAN,
    "empty rows": CLEAN.replace("Ost", ",,,,\n\nOst", 1),
    "a row of dashes": CLEAN.replace("sick\n", "sick\n,,-,-,\n"),
    "empty columns": "".join(f",{line},\n" for line in CLEAN.splitlines()),
    "padding": CLEAN.replace(",", " , "),
    "cased labels": CLEAN.replace("6,no", "6,NO "),
    "gap word": CLEAN.replace(",,", ",n/a,"),
    "spreadsheet error": CLEAN.replace(",,", ",#DIV/0!,"),
    "day first": dated("%d.%m.%Y"),
    "month first": dated("%m/%d/%Y"),
    "month names": dated("%d %b %Y"),
    "totals": CLEAN + "Total,,1294.75,31.625,\n",
    "summaries": CLEAN + "Mean,,215.8,6.3,\nSD,,483.4,0.7,\n",
}


@pytest.mark.parametrize("form", SAME)
def test_reads_as_the_clean_file(file, form):
    assert_clean(read_table(file(SAME[form])))


SETTLED = {
    "bad cell": (CLEAN.replace(",,", ",<4,"), "'ph'.*'<4' on line 4", {"missing": "<4"}),
    "short row": (CLEAN + "Ost,2024-06-01\n", "Line 8 has 2 cells", {"skip_lines": [8]}),
    "units": (CLEAN.replace("sick\n", "sick\n,,mm,pH,\n"), "line 2", {"skip_lines": 2}),
    "second header": (CLEAN + CLEAN.split()[0], "Line 8 repeats", {"skip_lines": [8]}),
    "short year": (dated("%d/%m/%y"), "DAY_FIRST", {"day_first": True}),
    "open quote": (CLEAN + '"Ost,,1,2,no\n', "Line 8.*quotation", {"skip_lines": 8}),
}


@pytest.mark.parametrize("fault", SETTLED)
def test_stops_until_a_setting_settles_it(file, fault):
    content, message, setting = SETTLED[fault]
    with pytest.raises(Problem, match=message):
        read_table(file(content))
    assert_clean(read_table(file(content), **setting))


@pytest.mark.parametrize(
    "content, options, message",
    [
        ("", {}, "empty"),
        (",,\n,,\n", {}, "empty"),
        ("a,b\n", {}, "no rows"),
        ("a\n1\n2\n", {}, "single column"),
        (CLEAN, {"separator": ";"}, "single column"),
        (CLEAN.split("\n", 1)[1], {}, "looks like data"),
        (CLEAN.replace("5.5", "5,5"), {"separator": ","}, "Line 3 has 6 cells"),
        (CLEAN.replace("-3.5", "(3.5)"), {}, "line 4"),
        (CLEAN.replace("5.5", "inf"), {}, "line 3"),
        (CLEAN.replace("5.5", '"5,5"'), {}, "line 3"),
        (CLEAN.replace("5.5", '"5,500"'), {}, "DECIMAL"),
        (CLEAN.replace("2024-03-15", "2024-15-03"), {}, "line 3"),
        (dated("%d/%m/%Y").replace("15/03", "03/15"), {}, "mixes date orders"),
        (CLEAN + ",,1294.75,31.625,\n", {}, "Line 8 holds the totals"),
        (CLEAN, {"exclude": "rian"}, "Did you mean 'rain'"),
        (CLEAN, {"encoding": "klingon"}, "ENCODING"),
        (CLEAN, {"encoding": "ascii"}, "ENCODING"),
        (CLEAN, {"skip_lines": "2"}, "SKIP_LINES"),
        (CLEAN, {"header_line": 99}, "HEADER_LINE"),
        (b"PK\x03\x04 cut short", {}, "damaged"),
        (bytes(range(256)), {}, "not text"),
    ],
)
def test_names_the_cause(file, content, options, message):
    with pytest.raises(Problem, match=message):
        read_table(file(content), **options)


def test_asks_about_an_ambiguous_date_order(file):
    path = file("day,v\n01/02/2024,1\n03/04/2024,2\n")
    with pytest.raises(Problem, match="DAY_FIRST"):
        read_table(path)
    assert read_table(path, day_first=True).day.dt.month.tolist() == [2, 4]
    assert read_table(path, day_first=False).day.dt.month.tolist() == [1, 3]


def test_months_are_not_taken_for_decimals(file):
    table = read_table(file("month;v\n11.2021;1.2021\n12.2021;2.5\n01.2022;3\n"))
    assert table.month.tolist() == [
        datetime(2021, 11, 1),
        datetime(2021, 12, 1),
        datetime(2022, 1, 1),
    ]
    assert table.v.tolist() == [1.2021, 2.5, 3]


def test_thousands_inferred_from_another_column_go_on_the_record(file):
    reading = read(file("mass;ph\n1.234;5,5\n987;6\n"))
    assert dict(reading.changes)["mass"].startswith("'1.234' read as 1234")


def test_asks_about_an_ambiguous_decimal_mark(file):
    path = file("plot;mass\na;1.234\nb;12\n")
    with pytest.raises(Problem, match="DECIMAL"):
        read_table(path)
    assert read_table(path, decimal=",").mass.tolist() == [1234, 12]
    assert read_table(path, decimal=".").mass.tolist() == [1.234, 12]


@pytest.mark.parametrize(
    "word, encoding",
    [("São João", "cp1252"), ("Łódź", "cp1250"), ("Plzeň", "cp1250"), ("Поле", "cp1251")],
)
def test_a_windows_encoding_is_right_or_asked_about(file, word, encoding):
    path = file(CLEAN.replace("Müller", word).replace("Süd", "Sud").encode(encoding))
    assert read_table(path, encoding=encoding).field[0] == word
    try:
        assert read_table(path).field[0] == word
    except Problem as problem:
        assert f'ENCODING = "{encoding}" gives' in str(problem)


def test_labels_keep_what_tells_them_apart(file):
    path = file("plot,zip,gene,spray\n1.1,01234,AA,None\n1.10,20095,Aa,NA\n1.2,04109,aa,copper\n")
    table = read_table(path, group="plot", text="gene")
    assert table["plot"].tolist() == ["1.1", "1.10", "1.2"]
    assert table.zip.tolist() == ["01234", "20095", "04109"]
    assert table.gene.tolist() == ["AA", "Aa", "aa"]
    assert table.spray.isna().tolist() == [False, True, False]


def test_spellings_of_a_number_are_one_group(file):
    table = read_table(file("plot,v\n7,1\n07,2\n7.0,3\n70,4\n"), group="plot")
    assert table["plot"].tolist() == ["7", "7", "7", "70"]


def test_a_shared_unit_is_removed(file):
    table = read_table(file("a,b,c\n5%,$1.50,3 kg\n7.5%,-$2,4 kg\n"))
    assert table.to_numpy().tolist() == [[5, 1.5, 3], [7.5, -2, 4]]


def test_missing_codes_match_by_value_and_by_column(file):
    path = file("a;b\n-999,0;0\n1,5;-999\n0;2\n")
    assert read_table(path, missing=-999).isna().sum().tolist() == [1, 1]
    assert read_table(path, missing={"B": 0}).isna().sum().tolist() == [0, 1]


def test_every_line_is_accounted_for(file):
    reading = read(file("Trial\n\n" + CLEAN + "oops\nTotal,,1,2,\n"), skip_lines=10, exclude="PH")
    assert reading.table.index.tolist() == [4, 5, 6, 7, 8, 9]
    assert dict(reading.left_out) == {
        "Above the header": "line 1: 'Trial'",
        "Lines without values": "line 2",
        "Listed in SKIP_LINES": "line 10",
        "Totals and other summaries": "line 11",
        "Listed in EXCLUDE": "'ph'",
    }
    assert dict(reading.how)["Accented text"] == "'Müller', 'Süd'"


def test_a_missing_file_suggests_its_neighbour(file):
    with pytest.raises(Problem, match="Did you mean 'table.csv'"):
        read_table(file(CLEAN).with_name("tabel.csv"))


@pytest.mark.parametrize("limit, value", [("MAX_MEGABYTES", 1e-4), ("MAX_ROWS", 5)])
def test_refuses_past_a_limit(file, monkeypatch, limit, value):
    monkeypatch.setattr(files, limit, value)
    with pytest.raises(Problem, match="over the limit"):
        read_table(file(CLEAN))


@pytest.fixture
def workbook(tmp_path):
    path = tmp_path / "table.xlsx"
    pd.DataFrame(EXPECTED).to_excel(path, index=False, startrow=2, startcol=1)
    book = openpyxl.load_workbook(path)
    book.active["A1"] = "Trial of 2024"
    return book, path


def test_workbook_with_a_title_and_merged_cells(workbook):
    book, path = workbook
    book.active.merge_cells("B4:B5")
    book.save(path)
    assert_clean(read_table(path))
    assert_clean(read_table(path, decimal=","))


def test_workbook_with_two_sheets_asks_which(workbook):
    book, path = workbook
    book.create_sheet("Notes", 0)["A1"] = "Read me"
    book.save(path)
    with pytest.raises(Problem, match="SHEET"):
        read_table(path)
    assert_clean(read_table(path, sheet="sheet1"))


def test_a_formula_without_a_result_is_not_a_gap(workbook):
    book, path = workbook
    book.active["D5"] = "=D4*2"
    book.save(path)
    with pytest.raises(Problem, match="Cell D5"):
        read_table(path)
