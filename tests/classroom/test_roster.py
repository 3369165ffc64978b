import openpyxl
import pytest

from honest_eval.classroom.refusal import Refusal
from honest_eval.classroom.roster import read_roster

NAMED = [("007", "Zoë Müller"), ("0420", "José Ñ"), ("7", "")]


@pytest.fixture
def read(tmp_path):
    def read(text, encoding="utf-8"):
        (tmp_path / "roster.csv").write_bytes(text.encode(encoding))
        return read_roster(tmp_path / "roster.csv")

    return read


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize(
    "text",
    [
        "id,name\n007,Zoë Müller\n0420,José Ñ\n7,\n",
        "Soil science;\r\n\r\nNAME;ID\r\nZoë Müller;007\r\nJosé Ñ; 0420 \r\n;7\r\n;\r\n",
        "First name,Last name,ID number,Last access\n"
        "Zoë,Müller,007,01/02/2024\nJosé,Ñ,0420,03/04/2024\n,,7,05/06/2024\n",
        "Student,ID,Quiz (12)\n  Points Possible,,10.00\nZoë Müller,007,<1\nJosé Ñ,0420,3\n,7,4\n",
    ],
)
def test_a_roster_as_people_save_it(read, text, encoding):
    assert read(text, encoding) == NAMED


@pytest.mark.parametrize("text", ["Id\n007\nNA\n1.10\n", 'id;\r\n"007";\r\nNA;\r\n\r\n1.10;'])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_ids_alone(read, text, encoding):
    assert read(text, encoding) == [("007", ""), ("NA", ""), ("1.10", "")]


def test_words_that_mean_a_gap_elsewhere_stay(read):
    assert read("id,name\nNA,Null\nnan,NA\n1e3,None\n") == [
        ("NA", "Null"),
        ("nan", "NA"),
        ("1e3", "None"),
    ]


@pytest.mark.parametrize("columns", [1, 2])
def test_a_workbook(tmp_path, columns):
    book = openpyxl.Workbook()
    for row in [("ID", "Name"), ("007", "Zoë"), (20240001, "Li")]:
        book.active.append(row[:columns])
    book.save(tmp_path / "roster.xlsx")
    assert [student.id for student in read_roster(tmp_path / "roster.xlsx")] == ["007", "20240001"]


@pytest.mark.parametrize(
    ("id", "said"),
    [
        ("a1", "'a1' is repeated"),
        ("A1", "differ only in capitals"),
        ("", "'Li' has no id"),
        ("nul", "on Windows"),
        ("COM1.x", "on Windows"),
        ("1.23457E+11", "lost digits"),
        ("x" * 65, "over 64"),
        *((id, "no safe folder name") for id in ["../b", "a/b", "a\\b", "b.", ".b", "a:b", "=1"]),
    ],
)
def test_a_bad_id_is_named(read, id, said):
    with pytest.raises(Refusal, match=said):
        read(f"id,name\na1,Zoë\n{id},Li\nb2,Sam\n")


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("email,name\na@b,Zoë\n", "needs one column called id. It has 'email', 'name'"),
        ("007\n008\n", "needs one column called id"),
        ("id,name\n", "no rows"),
        ("id\n", "1 to 5,000 students, not 0"),
        ("", "empty"),
        ("name,id\nZoë,a1\nLi,b2\nTotal,c3\n", "line 4 may hold totals or a student"),
    ],
)
def test_a_file_that_is_no_roster(read, text, said):
    with pytest.raises(Refusal, match=said):
        read(text)
