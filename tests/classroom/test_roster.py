import io

import openpyxl
import pytest

from honest_eval.classroom.roster import read_roster
from honest_eval.refusal import Refusal

NAMED = [("007", "Zoë Müller"), ("0420", "José Ñ"), ("7", "")]


@pytest.fixture
def read(tmp_path):
    def read(text, encoding="utf-8"):
        (tmp_path / "roster.csv").write_bytes(text.encode(encoding))
        return read_roster(tmp_path / "roster.csv").students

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


@pytest.mark.parametrize("name", ["Max", "Min", "Total", "Sum"])
def test_a_last_student_whose_name_is_a_statistic(read, name):
    assert read(f"First name,ID\nZoë,a1\nLi,b2\n{name},c3\n")[-1] == ("c3", name)
    assert read(f"id,name\na1,Zoë\nmax,{name}\n")[-1] == ("max", name)


def test_a_last_id_that_is_the_sum_of_the_others(read):
    assert len(read("id,name\n1,A\n2,B\n3,C\n4,D\n10,E\n")) == 5


def test_an_id_that_an_export_wrote_as_a_formula(read):
    assert read('id,name\n="007",Zoë\n"=""008""",Li\n') == [("007", "Zoë"), ("008", "Li")]


def test_one_column_with_spaces_in_it(read):
    assert read("Student ID\nAG 007\nAG 008\n") == [("AG 007", ""), ("AG 008", "")]


@pytest.mark.parametrize(
    "text",
    [
        'Student,ID\n"Müller, Zoë",007\n"Li, Wei",008\n',
        "Student;ID\nMüller, Zoë;007\nLi, Wei;008\n",
        "Student\tID\nMüller, Zoë\t007\nLi, Wei\t008\n",
        'ID:,AGR 101,\nNo,Student,ID\n1,"Müller, Zoë",007\n2,"Li, Wei",008\n',
    ],
)
def test_names_with_commas(read, text):
    assert read(text) == [("007", "Müller, Zoë"), ("008", "Li, Wei")]


def test_words_that_mean_a_gap_elsewhere_stay(read):
    assert read("id,name\nNA,Null\nnan,NA\n1e3,None\n") == [
        ("NA", "Null"),
        ("nan", "NA"),
        ("1e3", "None"),
    ]


@pytest.mark.parametrize("columns", [1, 2])
def test_a_workbook(tmp_path, columns):
    book = openpyxl.Workbook()
    for row in [("ID", "Name"), ("007", "Zoë"), (20240001, "Li"), (731, "Ann")]:
        book.active.append(row[:columns])
    book.active["A4"].number_format = "00000"
    book.save(tmp_path / "roster.xlsx")
    ids = [student.id for student in read_roster(tmp_path / "roster.xlsx").students]
    assert ids == ["007", "20240001", "00731"]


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
        ("login,name\nab,Zoë\n", "needs one column called id. It has 'login', 'name'"),
        ("007\n008\n", "needs one column called id"),
        ("id,name\n", "1 to 5,000 students, not 0"),
        ("id\n", "1 to 5,000 students, not 0"),
        ("", "empty"),
        ("id,name\na1,Zoë\nb2,Li\nTotal,2\n", "looks like a total"),
        ("name,id\nZoë,a1\nLi,b2\nTotal,2\n", "looks like a total"),
        ("name,id\nZoë,a1\nLi, Wei,b2\nSam,c3\n", "Line 3 .* has 3 cells"),
        ("name,id,mail\nZoë,a1,z@x\nLi,l@x\nSam,c3,s@x\n", "Line 3 .* has 2 cells"),
        ("id,ID\na1,b1\n", "needs one column called id"),
        pytest.param("id,name\n" + "a,b\n" * 10_001, "far more", id="huge"),
    ],
)
def test_a_file_that_is_no_roster(read, text, said):
    with pytest.raises(Refusal, match=said):
        read(text)


def test_a_roster_in_a_windows_code_page(read):
    assert read("id;name\na1;Жанна Щукина\n", "cp1251") == [("a1", "Жанна Щукина")]


def two_sheets():
    book, saved = openpyxl.Workbook(), io.BytesIO()
    for sheet in (book.active, book.create_sheet("Sem. 2")):
        sheet.append(["id"])
    book.save(saved)
    return saved.getvalue()


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        pytest.param(two_sheets(), "sheets 'Sheet', 'Sem. 2'.", id="sheets"),
        pytest.param(b'id,name\na1,"Li\nb2,Sam\n', "never closed.", id="quotation"),
        pytest.param(bytes(range(256)), "a known encoding.", id="binary"),
    ],
)
def test_an_unreadable_roster_gets_its_cause_and_advice_that_can_be_followed(
    tmp_path, content, cause
):
    (tmp_path / "roster").write_bytes(content)
    with pytest.raises(Refusal) as refusal:
        read_roster(tmp_path / "roster")
    first, advice = str(refusal.value).splitlines()
    assert first.endswith(cause) and "new workbook of one sheet" in advice
