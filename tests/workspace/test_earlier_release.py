"""What users made with commit 0c584e1, when each lesson's code was in `helpers`, still works.

That commit's own commands and kernel wrote the zip, for a scripted student. Left out for size:
the pictures in the lesson, the other lessons but for their import cells, and the homework's tables.
"""

import html
import json
import re
from pathlib import Path
from zipfile import ZipFile

import nbformat
import pandas as pd
import pytest

from helpers import overview, progress
from honest_eval import teach
from honest_eval.names import names
from honest_eval.publishing import bold, refresh
from honest_eval.workspace import old_imports
from honest_eval.workspace.updating import Outcome, update


@pytest.fixture
def made(tmp_path, monkeypatch):
    monkeypatch.setenv("JUPYTER_RUNTIME_DIR", str(tmp_path / "runtime"))
    with ZipFile(Path(__file__).with_name("made_by_0c584e1.zip")) as archive:
        archive.extractall(tmp_path)
    return tmp_path


@pytest.mark.slow
def test_a_worked_in_copy_updates_and_runs(made):
    """The student solved the exercise, set SEED, and wrote old imports in two cells."""
    path = made / "copy" / "00_start_here.ipynb"
    before = path.read_bytes()
    assert update(path.parent)[Outcome.CARRIED] == [path.name]
    assert [kept.read_bytes() for kept in path.parent.glob("previous-versions/*")] == [before]
    notebook = refresh.read(path)
    refresh.execute(notebook, path.parent)
    text = "\n".join(bold.text_output(cell) for cell in notebook.cells if cell.cell_type == "code")
    assert "Right." in text
    assert "Farm(seed=3) leakage.record honest_eval.lessons.leakage.plots helpers.datasets" in text


def test_a_progress_file_is_counted_as_it_was(made):
    """The student answered every question twice, and tried every exercise."""

    def counts(page):
        return re.findall(r"ipynb\) \| (\d) of \d \| (\d) \| (\d?)", page)

    stored = progress.read(made / "copy")
    then = counts((made / "copy" / overview.PAGE).read_text("utf-8"))
    then[13] = (*then[13][:2], "0")  # lesson 13 had no exercise
    assert counts(overview.page(stored)) == then and len(then) == 17

    teach.main(["summary", str(made / "copy")])
    page = (made / "copy" / "summary.html").read_text("utf-8")
    words = " ".join(html.unescape(re.sub("<[^>]+>", " ", page)).split())
    firsts = [entry["first"]["right"] for entry in stored["questions"].values()]
    assert words.count("✓ Right 1") == sum(firsts) > 0
    assert words.count("Commonest misconception:") == firsts.count(False) > 0


def test_a_homework_gets_the_same_marks_and_its_notebook_runs(made, monkeypatch, capsys):
    folder = made / "homework"
    marks = pd.read_csv(folder / "gradebook.csv", dtype=str)
    (folder / "gradebook.csv").unlink()
    teach.main(["mark", str(folder)])
    again = pd.read_csv(folder / "gradebook.csv", dtype=str)
    assert again.iloc[:, : marks.shape[1]].equals(marks) and "drift ignored" in list(marks.why)

    # This writes the missing tables, and refuses unless they are those that were handed out.
    teach.main(["homework", "3", str(made / "roster.csv"), str(folder)])
    monkeypatch.chdir(folder / "hand-out" / "007")
    cells = nbformat.read("homework-3.ipynb", 4).cells
    answers = json.loads((folder / "hand-in" / "homework-3-007.json").read_bytes())["answers"]
    *work, last = [cell.source for cell in cells if cell.cell_type == "code"]
    exec("\n".join(work), variables := {})
    exec(last, variables | answers)
    handed_in = (folder / "hand-in" / "homework-3-007.json").read_bytes()
    assert Path("homework-3-007.json").read_bytes() == handed_in


def test_every_import_cell_runs_with_the_new_lines_and_sets_its_names(made):
    cells = json.loads((made / "import_cells.json").read_bytes())
    sources = [source for source in cells.values() if not old_imports.needs_old_assignment(source)]
    assert len(sources) == len(cells) - 1 == 17
    for source in sources:
        exec(old_imports.rewrite(source), variables := {})
        assert variables.keys() >= names(source).sets and variables["quiz"].questions()


@pytest.mark.parametrize(
    "old, new",
    [
        (
            "from helpers import games, show  # I",
            "from helpers import show\n"
            "from honest_eval.lessons.splitting import game as games  # I",
        ),
        (
            "if é:\n    from helpers.plots import common, leaves as l\nx = 1",
            "if é:\n    from helpers import plotting as common\n"
            "    from honest_eval.lessons.drift import leaf_plots as l\nx = 1",
        ),
        (
            "%time 1\né = 1; import os, helpers.plots.drift as d; x = 2",
            "%time 1\né = 1; import os; from honest_eval.lessons.drift import plots as d; x = 2",
        ),
        (
            "from helpers.answers.leakage import record",
            "from honest_eval.lessons.leakage import quiz as leakage_quiz\n"
            "record = leakage_quiz.record",
        ),
        ("from helpers.plots.labels import *", "from honest_eval.lessons.labels.plots import *"),
        ("from helpers import plotting\n'from helpers import games'\r\n", None),
        ("from helpers.plots import (", None),
    ],
)
def test_only_the_old_imports_are_rewritten(old, new):
    assert old_imports.rewrite(old) == (new or old)
