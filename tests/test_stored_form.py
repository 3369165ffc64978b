"""The committed notebooks read whole without a kernel."""

import copy
import re
from types import SimpleNamespace

import pytest

from conftest import compare_as_run
from helpers import release
from honest_eval.publishing import bold, ledgers, refresh
from honest_eval.publishing.folding import unfold
from tests import course


@pytest.mark.parametrize("name", course.NOTEBOOKS)
def test_is_stored_as_refresh_leaves_it(name):
    notebook = course.stored(name)
    path = release.NOTEBOOKS / f"{name}.ipynb"
    assert path.stat().st_size < 700_000
    assert not re.search(r"/(home|tmp|Users|root|work)/\w+/|model_id", path.read_text("utf-8"))
    code = [cell for cell in notebook.cells if cell.cell_type == "code"]
    assert {cell.execution_count for cell in code} == {None}
    tidied = copy.deepcopy(notebook)
    refresh.tidy(tidied)
    assert notebook == tidied
    assert list(bold.mismatches(notebook)) == []
    if not course.IS_FORK:  # there, a merge makes texts that nobody has refreshed
        assert refresh.digest(notebook) in ledgers.read(ledgers.REVISIONS, name)
        assert set(bold.pins(notebook)) <= set(ledgers.read(ledgers.BOLD, name))


@pytest.mark.parametrize("name", course.NOTEBOOKS)
def test_every_picture_has_alt_text(name):
    outputs = [out for cell in course.stored(name).cells for out in unfold(cell.get("outputs", []))]
    pictures = [output for output in outputs if "image/png" in output.get("data", {})]
    assert pictures
    assert all(len(picture.metadata["image/png"]["alt"]) > 30 for picture in pictures)


def test_nbval_has_a_count_and_so_compares_outputs():
    cell = next(cell for cell in course.stored("00_start_here").cells if cell.get("outputs"))
    compare_as_run(SimpleNamespace(cell=cell, parent=SimpleNamespace(skip_compare=())))
    assert cell.execution_count is not None


def test_refresh_sees_that_a_borrowed_question_was_reworded(tmp_path):
    lecture = release.NOTEBOOKS / "lecture.ipynb"
    assert not refresh._has_old_questions(lecture)
    words = course.quiz("03_leakage").no_coordinates.options[0].text
    (tmp_path / lecture.name).write_text(lecture.read_text("utf-8").replace(words, "Old"), "utf-8")
    assert refresh._has_old_questions(tmp_path / lecture.name)
