"""The committed notebooks read whole without a kernel."""

import copy
import re

import pytest

from helpers import release
from helpers.exercises import Exercise
from helpers.questions import Question
from honest_eval.publishing import bold, refresh
from honest_eval.publishing.folding import unfold
from tests import course


@pytest.mark.parametrize("name", course.NOTEBOOKS)
def test_is_stored_as_refresh_leaves_it(name):
    notebook = course.stored(name)
    path = release.NOTEBOOKS / f"{name}.ipynb"
    assert path.stat().st_size < 700_000
    assert not re.search(r"/(home|tmp|Users|root|work)/\w+/|model_id", path.read_text("utf-8"))
    code = [cell for cell in notebook.cells if cell.cell_type == "code"]
    assert [cell.execution_count for cell in code] == list(range(1, len(code) + 1))
    tidied = copy.deepcopy(notebook)
    refresh.tidy(tidied)
    assert notebook.metadata == tidied.metadata
    assert [(c.id, c.metadata) for c in notebook.cells] == [
        (c.id, c.metadata) for c in tidied.cells
    ]
    assert list(bold.mismatches(notebook)) == []


@pytest.mark.parametrize("name", course.NOTEBOOKS)
def test_every_picture_has_alt_text(name):
    outputs = [out for cell in course.stored(name).cells for out in unfold(cell.get("outputs", []))]
    pictures = [output for output in outputs if "image/png" in output.get("data", {})]
    assert pictures
    assert all(len(picture.metadata["image/png"]["alt"]) > 30 for picture in pictures)


@pytest.mark.parametrize("name", course.NOTEBOOKS)
def test_links_lead_to_lessons_that_exist(name):
    prose = "\n".join(c.source for c in course.stored(name).cells if c.cell_type == "markdown")
    local = set(re.findall(r"\]\((?!https://)([^)#]+)", prose))
    assert local <= {f"{lesson}.ipynb" for lesson in course.NOTEBOOKS}


@pytest.mark.parametrize("name", course.FULL_LESSONS)
def test_has_the_parts_of_a_lesson(name):
    cells = course.stored(name).cells
    source = "\n".join(cell.source for cell in cells)
    questions = course.members(course.answers(name), Question)
    exercises = course.members(course.answers(name), Exercise)
    assert cells[0].source.startswith("# ") and "minutes" in cells[0].source
    assert len(questions) >= 3 and any(question.prediction for question in questions.values())
    assert len(exercises) >= 2
    assert all(f".{question}.ask()" in source for question in questions)
    assert all(f".{exercise}.check(" in source for exercise in exercises)
    assert {"setup", "claim", "reveal", "exercise"} <= set().union(*map(course.tags, cells))
    assert "## What to remember" in source and "Further reading" in source
