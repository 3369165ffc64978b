"""Any table, saved in any of the usual ways, is read back as it was."""

import csv
from datetime import date

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from helpers import read_table

pytestmark = pytest.mark.slow

WORDS = ["Ost", "Süd", "żółć", "κριθάρι", "小麦", "a, b", "x;y", 'the "old" one', "O'Neil", "=A1"]
CELLS = [
    st.integers(-(10**7), 10**7).map(lambda n: n / 100),
    st.integers(0, 10**9).map(float),
    st.sampled_from(WORDS),
    st.dates(date(1901, 1, 1), date(2090, 1, 1)).map(pd.Timestamp),
]
SEEDED = settings(derandomize=True, database=None, deadline=None, max_examples=60)


@st.composite
def tables(draw):
    n = draw(st.integers(3, 4))  # in more rows, the last could be the total of the others
    columns = {"plot": [f"p{k}" for k in range(n)]}
    for k, cell in enumerate(draw(st.lists(st.sampled_from(CELLS), min_size=1, max_size=5))):
        rest = st.lists(st.none() | cell, min_size=n - 1, max_size=n - 1)
        columns[f"größe {k}"] = [draw(cell), *draw(rest)]
    # Past a hundred rows, a column is no longer judged whole before it is converted.
    return pd.concat([pd.DataFrame(columns)] * draw(st.sampled_from([1, 40])), ignore_index=True)


def cells(table):
    return table.astype(object).where(table.notna(), None).to_dict("list")


@SEEDED
@given(
    table=tables(),
    marks=st.sampled_from([",.", ";,", ";.", "\t.", "\t,", "|.", ",,"]),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
    ending=st.sampled_from(["\n", "\r\n", "\r"]),
    quoting=st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    missing=st.sampled_from(["", "NA", "#N/A"]),
    dates=st.sampled_from(["%Y-%m-%d", "%d %b %Y", "%B %d, %Y"]),
    title=st.sampled_from(["", "Field trial\n\n"]),
)
def test_text(tmp_path_factory, table, marks, encoding, ending, quoting, missing, dates, title):
    text = table.to_csv(
        index=False,
        sep=marks[0],
        decimal=marks[1],
        lineterminator="\n",
        quoting=quoting,
        na_rep=missing,
        date_format=dates,
    )
    path = tmp_path_factory.getbasetemp() / "round_trip.csv"
    path.write_bytes((title + text).replace("\n", ending).encode(encoding))
    assert cells(read_table(path)) == cells(table)


@settings(SEEDED, max_examples=25)
@given(table=tables(), row=st.integers(0, 3), column=st.integers(0, 2))
def test_workbook(tmp_path_factory, table, row, column):
    table = table.replace("=A1", "A1")  # which would be written as a formula
    path = tmp_path_factory.getbasetemp() / "round_trip.xlsx"
    table.to_excel(path, index=False, startrow=row, startcol=column)
    assert cells(read_table(path)) == cells(table)
