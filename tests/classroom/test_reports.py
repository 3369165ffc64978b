"""`honest-teach reports`. The old report is what commit 0c584e1 wrote, without its pictures."""

import re
from pathlib import Path

import openpyxl
import pandas as pd
import pytest

from helpers import datasets
from honest_eval import evaluate
from honest_eval.classroom.report_sheet import RUBRIC
from tests import course
from tests.classroom.test_marking import zipped

OLD = (Path(__file__).parent / "files" / "report-format-1.html").read_bytes()
USE = (
    "A ministry would forecast the next years, so each fold trains on the past "
    "& tests <later> years."
)
OLD_SCORES = ["0.509", "0.834", "1.36"]
ANSWERS = {
    "use": "=1+1",
    "leaks": "Größe, 大小\x0b!",
    "number": "Half a unit.",
    "gap": "Yields rise.",
    "limits": "One country.",
}


@pytest.fixture(scope="module")
def write(tmp_path_factory):
    """Writes a report on a re-sorted copy of the old report's table."""
    table = pd.read_csv(datasets.path("danish_yields.csv")).iloc[::-1]
    result = evaluate(table, target="crop_yield", independent_rows=True, exclude=["harvest"])

    def write(**words):
        return (result.write(tmp_path_factory.mktemp("r"), **words) / "report.html").read_bytes()

    write.result = result
    return write


@pytest.fixture
def collect(tmp_path, teach):
    def collect(files):
        (tmp_path / "download.zip").write_bytes(zipped(files))
        teach("reports", tmp_path / "download.zip")
        head, *rows = openpyxl.load_workbook(max(tmp_path.glob("*.xlsx"))).active.rows
        return [{h.value: cell for h, cell in zip(head, row, strict=True)} for row in rows]

    return collect


def values(row, *headings):
    return [row[heading].value for heading in headings]


def test_reports_of_both_formats_come_into_one_sheet(write, collect):
    words = {f"answer_{name}": answer for name, answer in ANSWERS.items()}
    new, old, none = collect(
        {
            "a_LATE_1_10_report.html": write(author="A <b>", conclusion="No.", **words),
            "a_LATE_1_11_scores.csv": b"split,model",
            "b_2_12_work.zip": zipped({"1/report.html": OLD, "copy.html": OLD}),
            "c_3_13_report.html": OLD[:-500],
        }
    )
    assert values(new, *ANSWERS) == [answer.replace("\x0b", "") for answer in ANSWERS.values()]
    assert new["use"].data_type == "s" and values(new, "conclusion") == ["No."]
    assert values(new, "student", "name in report", "use /6") == ["a", "A <b>", None]
    scores = write.result.scores.set_index(["split", "model", "metric"]).value
    for heading, model in [("honest", "forest"), ("baseline", "baseline")]:
        shown = float(new[heading].value.split()[0])
        assert shown == pytest.approx(scores["honest", model, "mae"], rel=0.01)
    assert values(new, "flags") == ["late\nsame table as b"]

    assert values(old, "use", "gap", "conclusion") == [USE, None, "Not yet."]
    assert values(old, "table", "model and score") == [
        "danish_yields.csv",
        "forest, MAE",
    ]
    assert [text.split()[0] for text in values(old, "random", "honest", "baseline")] == OLD_SCORES
    assert values(none, "student", "flags") == ["c", "no readable report"]


def test_the_same_words_are_flagged_wherever_they_stand(collect):
    def report(use):
        return OLD.replace(b"A ministry would forecast the next years, so each fold trains", use)

    own = report(b"Our cooperative plans its storage one harvest ahead, and so I rely")
    moved = own.replace(b"I left out harvest.", USE.upper().split("&")[0].encode())
    rows = collect({"a_1_1_r.html": OLD, "b_2_2_r.html": own})
    assert [row["flags"].value for row in rows] == ["same table as b", "same table as a"]
    rows = collect({"a_1_1_r.html": OLD, "b_2_2_r.html": moved})
    assert "same words as a (leaks)" in rows[1]["flags"].value


def test_a_sheet_with_marks_in_it_is_never_replaced(collect, tmp_path):
    (first := tmp_path / "download-marking-1.xlsx").write_bytes(b"marks")
    collect({"report.html": OLD})
    assert first.read_bytes() == b"marks"


def test_a_download_with_no_report_is_refused(tmp_path, teach):
    (tmp_path / "page.html").write_bytes(b"<blockquote>SHA-256" + b"<div>" * 5_000)
    assert "holds no report.html" in teach("reports", tmp_path, refused=True)


def test_the_docs_give_the_sheets_rubric():
    page = (course.ROOT / "docs" / "teaching.md").read_text("utf-8")
    assert {
        n.lower(): int(most) for n, most in re.findall(r"`ANSWER_(\w+)`.*?\| (\d) ", page)
    } == RUBRIC
