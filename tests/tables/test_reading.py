"""A file gives the same table as its clean form, or a message that names the cause."""

import hashlib
import json
import re
import subprocess
import sys
from datetime import datetime
from unittest.mock import Mock

import numpy as np
import pytest

from helpers import read_table
from helpers.tables import files
from helpers.tables.messages import Problem
from helpers.tables.reading import read
from tests import course

OUR_IMPORT = r"(?m)^from (?:helpers|honest_eval)\S* import (?:\([^)]*\)|.*)"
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
    "spaces": CLEAN.replace(",,", ",NA,").replace(",", "  "),
    "Excel's sep line": "sep=;\n" + GERMAN,
    "end-of-file mark": CLEAN + "\x1a",
    "R's row names": '"field","date","rain","ph","sick"\n'
    + "".join(f'"{k}",{line}\n' for k, line in enumerate(CLEAN.split()[1:], 1)),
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
    "cased categories": CLEAN.replace("6,no", "6,NO "),
    "missing word": CLEAN.replace(",,", ",n/a,"),
    "spreadsheet error": CLEAN.replace(",,", ",#DIV/0!,"),
    "day first": dated("%d.%m.%Y"),
    "month first": dated("%m/%d/%Y"),
    "month names": dated("%d %b %Y"),
    "totals": CLEAN + "Total,,1294.75,31.625,\n",
    "summaries": CLEAN + "Mean,,215.8,6.3,\nSD,,483.4,0.7,\n",
    "extremes": CLEAN + "Min,,-3.5,5.5,\nMax,,1200.5,7.25,\n",
    "largest": CLEAN + "Max,,1200,7.25,\n",
    "spread": CLEAN + "SD,,483.4,0.7,\n",
}


@pytest.mark.parametrize("form", SAME)
def test_reads_as_the_clean_file(file, form):
    assert_clean(read_table(file(SAME[form])))


SETTLED = {
    "bad cell": (CLEAN.replace(",,", ",lost,"), "'ph'.*'lost' on line 4", {"missing": "lost"}),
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
        read(file(content))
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
        ('a,b,c\nx,1,2\ny,1,2\n"p,q",1\n', {}, "Line 4 has 2 cells"),
        ('a,b,c\nk,x,"x\ny"z"\nk,"","\nk,x,y\n', {}, "Line 2.*quotation"),
        ("a,b,c\nx,1\n" + "y,1,2\n" * 3, {}, "Line 2 has 2 cells"),
        ("a,b,c\nx,1,2,3\n" + "y,1,2\n" * 3, {}, "Line 2 has 4 cells"),
        ("a,b,c\n" + "y,1,2\n" * 300 + "x,1,2,\nx,1\n", {}, "lines 302 to 303"),
        ("a,b,c\n" + "y,1,2\n" * 3 + '5" x,"1,2\n', {}, "Line 5 has"),
        ("f,g\nx,p\ny,q\nF ,g\nz,r\n", {}, "Line 4 repeats"),
        ("day;mass\n01.04;1.234\n02.04;987\n", {"exclude": "day"}, "DECIMAL"),
        ("a,b\n" + "1,2\n" * 333 + '"1,234",3\n', {}, "DECIMAL"),
        ("a,b\n" + "".join(f"0.{k} mg,1\n" for k in range(9)) + "<1 mg,1\n", {}, "small values"),
        ("id,a,b\n1,2,3,4\n2,5,6,7\n", {}, "header names every column"),
        pytest.param("a,b\n1," + "x" * 200_000, {}, "too long", id="an endless cell"),
        (CLEAN.replace("-3.5", "(3.5)"), {}, "line 4"),
        (CLEAN.replace("5.5", "inf"), {}, "line 3"),
        (CLEAN.replace("5.5", '"5,5"'), {}, "line 3"),
        (CLEAN.replace("5.5", '"5,500"'), {}, "DECIMAL"),
        (CLEAN.replace("2024-03-15", "2024-15-03"), {}, "line 3"),
        (dated("%d/%m/%Y").replace("15/03", "03/15"), {}, "mixes date orders"),
        (CLEAN + ",,1294.75,31.625,\n", {}, "Line 8 holds the totals"),
        (CLEAN, {"exclude": "rian"}, "Did you mean 'rain'"),
        (CLEAN, {"exclude": "Rain, ph"}, r"EXCLUDE = \['rain', 'ph'\]"),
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
        read(file(content), **options)


def test_asks_about_an_ambiguous_date_order(file):
    path = file("day,v\n01/02/2024,1\n03/04/2024,2\n")
    with pytest.raises(Problem, match="day_first[=`]"):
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
    with pytest.raises(Problem, match="decimal[=`]"):
        read_table(path)
    assert read_table(path, decimal=",").mass.tolist() == [1234, 12]
    assert read_table(path, decimal=".").mass.tolist() == [1.234, 12]


@pytest.mark.parametrize(
    "word, encoding",
    [
        *((word, "cp1252") for word in ("São João", "høst", "Århus", "año", "T (°C)")),
        *[("Łódź", "cp1250"), ("Поле", "cp1251"), ("土壤水分", "gb18030"), ("小麦", "cp932")],
    ],
)
def test_a_windows_encoding_is_read_and_its_words_are_shown(file, word, encoding):
    reading = read(file(CLEAN.replace("Müller", word).replace("Süd", "Sud").encode(encoding)))
    assert reading.table.field[2] == word
    assert word.split()[-1] in dict(reading.how)["Accented text"]


def test_a_degree_sign_above_many_plain_lines(file):
    path = file(("n,Temperature(°C),Dew point(°C)\n" + "1,2.5,3\n" * 3_000).encode("cp1252"))
    assert list(read_table(path))[1] == "Temperature(°C)"


def test_the_setting_overrides_the_encoding(file):
    assert_clean(read_table(file(CLEAN.encode("mac-roman")), encoding="mac-roman"))


def test_lines_of_units_get_one_message(file):
    path = file("Trial\n" + CLEAN.replace("sick\n", "sick\n,day,mm,pH,\n,,sum,mean,\n"))
    with pytest.raises(Problem, match=r"^[^\n]*lines 3 to 4.*skip_lines=\[1, 3, 4\][^\n]*$"):
        read_table(path, skip_lines=1)
    assert_clean(read_table(path, skip_lines=[1, 3, 4]))


@pytest.mark.parametrize("missing", ["NA", "-", "n.d."])
def test_a_first_row_of_missing_values_is_no_line_of_units(file, missing):
    path = file(f"plot,a,b\np,{missing},{missing}\n" + "q,1,2\n" * 3)
    assert read_table(path, missing="N.D.").a.isna().tolist() == [True, False, False, False]


@pytest.mark.parametrize(
    "header",
    [
        "plot,Spring,,Autumn,,yield\n,height,mass,height,mass,",
        ",Spring,,Autumn,,\nplot,height,mass,height,mass,yield",
        "Trial\nplot,Spring,Spring,Autumn,Autumn,yield\n,height,mass,height,mass,",
    ],
)
def test_a_header_of_two_lines(file, header):
    table = read_table(file(header + "\na,1,2,3,4,5" * 3))
    seasons = ["Spring height", "Spring mass", "Autumn height", "Autumn mass"]
    assert list(table) == ["plot", *seasons, "yield"] and len(table) == 3


@pytest.mark.parametrize("header", [",a,b,c", "v,flag,w,flag"])
def test_a_title_is_no_part_of_the_names(file, header):
    reading = read(file(f"Exported,today,,\n{header}" + "\na,1,2,3" * 3))
    assert dict(reading.left_out) == {"Above the header": "line 1: 'Exported today'"}


def test_a_note_beside_the_table_is_left_out_and_listed(file):
    reading = read(file(CLEAN.replace("\n", ",\n").replace("6,no,", "6,no,ask Ana")))
    assert_clean(reading.table)
    assert dict(reading.left_out) == {"Notes beside the table": "column 6, line 7: 'ask Ana'"}
    assert list(read_table(file("a,b,\n" + "1,2,x\n2,3,\n" * 3))) == ["a", "b", "column 3"]


FARMS = ["A,1,10,2.5\nA,2,30,4\nA,3,20,5.5\n", "B,1,5,1\nB,2,15,2\nB,3,70,9\n"]
SUBTOTALS = {
    "below": "{0}Subtotal,,60,12\n{1}Subtotal,,90,12\n",
    "above": "Total,,60,12\n{0}Total,,90,12\n{1}",
    "Excel's": "{0}A Total,,60,12\n{1}B Total,,90,12\nGrand Total,,150,24\n",
    "among numbers": "{0}A,total,60,12\n{1}B,total,90,12\n",
    "with a mean": "{0}Total,,60,4\n{1}Total,,90,4\n",
    "several": "{0}Mean,,20,4\nSD,,10,1.5\n{1}Mean,,30,4\nSD,,35,4.4\n",
}


@pytest.mark.parametrize("case", SUBTOTALS)
def test_subtotals_are_left_out_and_listed(file, case):
    reading = read(file("farm,plot,n,crop\n" + SUBTOTALS[case].format(*FARMS)))
    assert reading.table.n.tolist() == [10, 30, 20, 5, 15, 70]
    assert reading.table["plot"].tolist() == [1, 2, 3] * 2
    assert list(dict(reading.left_out)) == ["Totals and other summaries"]


@pytest.mark.parametrize("name", ["Total", "Subtotal", "Average", "Max", "Total Gold"])
@pytest.mark.parametrize(
    "rows", ["{0}{2},4,30,5.5\n{1}", "{0}{2},4,12,3\n{1}{2},4,8,7\n", "{0}{1}{2},4,8,7\n"]
)
def test_a_row_that_is_only_called_like_a_subtotal_stays(file, name, rows):
    body = rows.format(*FARMS, name)
    assert len(read_table(file("farm,plot,n,crop\n" + body))) == body.count("\n")


def test_categories_keep_what_tells_them_apart(file):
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


@pytest.mark.parametrize("name", ["Max", "Min", "SD"])
@pytest.mark.parametrize("foot", ["", "Total,,1314.75,37.925,\n"])
def test_a_last_row_that_is_only_called_like_a_summary_stays(file, name, foot):
    table = read_table(file(f"{CLEAN}{name},2024-06-01,20,6.3,no\n{foot}"))
    assert table.field.tolist() == [*EXPECTED["field"], name]


def test_a_header_far_below_a_preamble(file):
    assert_clean(read_table(file("remark\n" * 150 + CLEAN), header_line=151))


def test_a_missing_file_suggests_its_neighbour(file):
    with pytest.raises(Problem, match="Did you mean 'table.csv'"):
        read_table(file(CLEAN).with_name("tabel.csv"))


@pytest.mark.parametrize("limit, value", [("MAX_MEGABYTES", 1e-4), ("MAX_ROWS", 5)])
def test_refuses_past_a_limit(file, monkeypatch, limit, value):
    monkeypatch.setattr(files, limit, value)
    with pytest.raises(Problem, match="over the limit"):
        read_table(file(CLEAN))


def test_a_lack_of_memory_is_explained(file, monkeypatch):
    monkeypatch.setattr(files.pd, "read_csv", Mock(side_effect=MemoryError))
    with pytest.raises(Problem, match="not enough memory"):
        read_table(file(CLEAN))


def test_too_many_columns_are_refused_before_anything_else(file):
    with pytest.raises(Problem, match="limit of 1,000 columns"):
        read_table(file(("1," * 1_499 + "1\n") * 3))


@pytest.mark.parametrize("word", ["żółć", "κριθάρι", "گندم", "қўй", "é"])
@pytest.mark.parametrize("plain_rows", [0, 40_000])
def test_valid_utf8_is_utf8(file, word, plain_rows):
    table = read_table(file("site,v\n" + "north,1\n" * plain_rows + f"{word},2\n"))
    assert table.site.iloc[-1] == word


@pytest.mark.slow
def test_long_lines_under_wavelengths(file):
    values = np.random.default_rng(0).random((3, 900))
    lines = [["sample", *range(400, 2200, 2)], *(["a", *row] for row in values)]
    table = read_table(file("\n".join(",".join(map(str, line)) for line in lines)))
    np.testing.assert_allclose(table.loc[:, "400":"2198"], values)


@pytest.mark.parametrize("mark", "\t,")
def test_semicolons_inside_a_column_are_no_separator(file, mark):
    table = read_table(file(f"v{mark}lineage\n" + f"1.5{mark}Plantae;Poaceae;Triticum\n" * 9))
    assert table.lineage[0] == "Plantae;Poaceae;Triticum"


@pytest.mark.parametrize("mark", ";\t|")
def test_commas_in_a_title_and_in_numbers_are_no_separator(file, mark):
    text = "Trial, 2024\n\nplot;mass\n91;1,5\n15;6,5\n54;35,25\n".replace(";", mark)
    assert read_table(file(text)).mass.tolist() == [1.5, 6.5, 35.25]


@pytest.mark.parametrize(
    "content, mark",
    [
        ("mass, g;length, cm\n1,5;2,5\n3,5;4,5\n", ";"),
        ("Trial\nmass, g|plot\n1,5|a\n3,5|b\n", "|"),
        ("plot mass site\na 1,5 x\nb 3,5 y\n", " "),
        ("plot mass crop|kind\na 1.5 rye|red\nb 3.5 oat|big\n", " "),
    ],
)
def test_two_separators_that_both_fit_are_asked_about(file, content, mark):
    with pytest.raises(Problem, match=re.escape(f"separator={mark!r}")):
        read_table(file(content))
    assert read_table(file(content), separator=mark).filter(like="mass").iloc[:, 0].tolist() == [
        1.5,
        3.5,
    ]


def test_a_space_in_every_line_is_no_separator(file):
    table = read_table(file("plot name,mass\nNorth 1,1.5\nNorth 2,3.5\n"))
    assert list(table) == ["plot name", "mass"]


def test_a_repeated_name_is_numbered_and_excluded_as_one(file):
    path = file("v,flag,w,flag\n1,0,2,1\n")
    assert list(read_table(path)) == ["v", "flag (column 2)", "w", "flag (column 4)"]
    assert list(read_table(path, exclude="Flag")) == ["v", "w"]


def test_lines_keep_their_numbers_after_a_cell_of_two_lines(file):
    table = read(file('note,v\n"wet,\nwindy",1\n\ndry,2\n')).table
    assert table.note.to_dict() == {2: "wet, windy", 5: "dry"}


def test_quotes_inside_a_cell_join_no_lines(file):
    table = read(file('pot,v\n5" clay,1\n6" clay,2\n"a\nb,c\nd",3\ne,4\n')).table
    assert table.pot.to_dict() == {2: '5" clay', 3: '6" clay', 4: "a b,c d", 7: "e"}


@pytest.mark.parametrize("late, value", [("1.234", 1234), ("2,5", 2.5), ("-", np.nan)])
def test_a_late_cell_is_judged_like_an_early_one(file, late, value):
    table = read_table(file("mass;ph\n" + "987;5,5\n" * 150 + f"{late};6\n"))
    np.testing.assert_equal(table.mass.tolist(), [987] * 150 + [value])


def test_a_late_doubt_about_the_decimal_mark_is_raised(file):
    with pytest.raises(Problem, match="decimal[=`]"):
        read_table(file("mass;n\n" + "987;5\n" * 150 + "1.234;6\n"))


@pytest.mark.slow
def test_text_far_down_a_long_column_spoils_none_of_its_numbers(file):
    """pandas converts a block at a time, and so hands over numbers mixed with text."""
    row = "1,234;" + "0,5;" * 60
    head = ";".join(f"x{k}" for k in range(62))
    table = read_table(file(f"{head}\n" + f"{row}1\n" * 20_000 + f"?{row[5:]}1\n"))
    assert table.x0.value_counts().to_dict() == {1.234: 20_000}


@pytest.mark.parametrize("share", [1, 9])
@pytest.mark.parametrize(
    "cell, advice",
    [("<0.05", "small values.*half the limit, 0.025"), (">200", "large.*limit, 200")],
)
def test_a_value_beyond_a_limit_is_not_called_unknown(file, cell, advice, share):
    with pytest.raises(Problem, match=advice) as stop:
        read_table(file("well,nitrite\na,0.1\nb,0.3\n" + f"c,{cell}\n" * share))
    assert "MISSING" not in str(stop.value)


def categories(file, spellings, **settings):
    content = "kind,v\n" + "".join(f"{kind},1\n" for kind in spellings)
    return read_table(file(content), **settings).kind.tolist()


@pytest.mark.parametrize(
    "spellings", [["Yes", "yes", "YES"], ["no", "No"], ["Süd", "SÜD"], ["McDonald", "mcdonald"]]
)
def test_capitals_in_a_word_are_a_slip(file, spellings):
    assert set(categories(file, spellings)) == {spellings[0]}


@pytest.mark.parametrize(
    "spellings", [["AA", "Aa", "aa"], ["AABB", "aabb"], ["M", "m"], ["NPK", "npk"], ["A/A", "a/a"]]
)
def test_capitals_in_a_code_are_asked_about(file, spellings):
    with pytest.raises(Problem, match=r"text=\['kind'\].*text=\{'kind': 'any case'\}"):
        categories(file, spellings)
    assert categories(file, spellings, text=["kind"]) == spellings
    assert set(categories(file, spellings, text={"kind": "any case"})) == {spellings[0]}


def test_an_answer_about_capitals_keeps_the_earlier_ones(file):
    path = file("sex,gene\nM,AA\nm,aa\n")
    with pytest.raises(Problem, match="text={'sex': 'any case', 'gene': 'exact'}"):
        read_table(path, text={"sex": "any case"})
    table = read_table(path, text={"sex": "any case", "gene": "exact"})
    assert table.nunique().tolist() == [1, 2]


def test_capitals_that_vary_letter_by_letter_are_the_meaning(file):
    codes = [p + k + w + n for p in "Pp" for k in "Kk" for w in "Ww" for n in "12"]
    assert categories(file, codes, group="kind") == codes


def test_all_mistakes_come_together(file):
    path = file(CLEAN.replace("5.5", "lost").replace("80.25", "<1"))
    with pytest.raises(Problem) as stop:
        read(path, decimal="comma", day_first="yes", exclude="feild", time="day", skip_lines=99)
    message = str(stop.value)
    for part in ("DECIMAL must", "DAY_FIRST must", "'feild'", "'day'", "line 99", "'lost'", "'<1'"):
        assert part in message
    assert message.count("The file has") == 1
    assert stop.value.names == list(EXPECTED)


def test_mistakes_come_together_without_a_file_too(tmp_path):
    with pytest.raises(Problem, match="(?s)SEPARATOR must.*There is no file") as stop:
        read(tmp_path / "absent.csv", separator="tab")
    assert stop.value.names is None


def test_the_fingerprint_is_that_of_the_file(file):
    assert read(file(CLEAN)).fingerprint == hashlib.sha256(CLEAN.encode()).hexdigest()


@pytest.mark.parametrize(
    "path", ["data\trial.csv", "data\new.csv", "D:\barley.csv", "data\2024.csv", "data\01.csv"]
)
def test_a_backslash_that_python_took_for_an_escape_gets_advice(path):
    with pytest.raises(Problem, match="backslash.*Write / between the folders"):
        read_table(path)


@pytest.mark.slow
def test_other_lessons_do_not_load_the_readers_libraries():
    imports = {
        line
        for lesson in course.ROOT.glob("notebooks/*.ipynb")
        if not lesson.name.startswith("13_")
        for cell in json.loads(lesson.read_bytes())["cells"]
        if cell["cell_type"] == "code"
        for line in re.findall(OUR_IMPORT, "".join(cell["source"]))
    }
    code = "\n".join([*sorted(imports), "import sys; print(*sys.modules)"])
    loaded = subprocess.check_output([sys.executable, "-c", code], cwd=course.ROOT, text=True)
    assert {"helpers.explorer", "honest_eval.lessons.leakage.plots"} <= set(loaded.split())
    assert not {"chardet", "python_calamine", "openpyxl"} & set(loaded.split())
