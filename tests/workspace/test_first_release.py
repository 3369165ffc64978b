"""Copies that 0.1.0 made, and that students worked in, update to today's lessons."""

import inspect
import re

import nbformat
import pytest
from nbformat import v4

from honest_eval.publishing import bold, refresh
from honest_eval.workspace import copies
from honest_eval.workspace.updating import Outcome, update
from tests import course
from tests.report.tables import saved, survey

WITH_EXERCISES = [name.removesuffix(".ipynb") for name in sorted(copies.first_release())][:13]


@pytest.fixture(autouse=True)
def no_servers(monkeypatch, tmp_path):
    monkeypatch.setenv("JUPYTER_RUNTIME_DIR", str(tmp_path / "runtime"))


def copy_of(name, folder, edits=(), added=None):
    """Each edit is a pattern and what replaces it."""
    cells = []
    for id, kind, source in copies.first_release()[f"{name}.ipynb"]:
        cell = getattr(v4, f"new_{kind}_cell")(source, id=id)
        if kind == "code":
            cell.update(execution_count=1, outputs=[v4.new_output("stream", text="as released")])
            cell.metadata.tags = ["parameters"] * source.startswith("DATA_FILE")
        cells.append(cell)
    for pattern, new in edits:
        [cell] = [c for c in cells if c.cell_type == "code" and re.search(pattern, c.source)]
        cell.source = re.sub(pattern, new, cell.source)
    cells += [v4.new_code_cell(added)] if added else []
    nbformat.write(v4.new_notebook(cells=cells), folder / f"{name}.ipynb")
    return folder / f"{name}.ipynb"


def printed(path):
    notebook = refresh.read(path)
    refresh.execute(notebook, path.parent)
    code = [cell for cell in notebook.cells if cell.cell_type == "code"]
    assert not [o for cell in code for o in cell.outputs if o.output_type == "error"]
    return "\n".join(map(bold.text_output, code))


def test_untouched_copies_become_fresh_ones(tmp_path):
    for name in copies.first_release():
        copy_of(name.removesuffix(".ipynb"), tmp_path)
    assert len(update(tmp_path)[Outcome.REPLACED]) == 15
    for name in course.NOTEBOOKS:
        assert refresh.read(tmp_path / f"{name}.ipynb") == copies.fresh(course.issued(name))


@pytest.mark.parametrize(
    "name",
    [n if n[:2] == "00" else pytest.param(n, marks=pytest.mark.slow) for n in WITH_EXERCISES],
)
def test_solved_exercises_a_seed_and_an_added_cell_arrive_and_run(name, tmp_path):
    exercises = course.quiz(name).exercises()
    exercises = [exercise for key, exercise in exercises.items() if key != "your_turn"]
    edits = [
        (
            rf"def {e.answer.__name__}\(.*\n    return \.\.\..*",
            lambda _, e=e: inspect.getsource(e.answer),
        )
        for e in exercises
    ]
    path = copy_of(name, tmp_path, [*edits, ("SEED = 0", "SEED = 3")], "print('farm', Farm(SEED))")
    before = path.read_bytes()
    assert update(tmp_path)[Outcome.CARRIED] == [path.name]
    assert [kept.read_bytes() for kept in tmp_path.glob("previous-versions/*")] == [before]
    text = printed(path)
    assert text.count("Right.") == len(exercises) and "Farm(seed=3)" in text


def test_a_retraining_plan_arrives(tmp_path):
    plan = [
        ("return known.input_alarm", "return known.season == 9"),
        ("=0, window=1, trial=False\\)$", "=77)"),
    ]
    path = copy_of("11_drift", tmp_path, plan)
    assert update(tmp_path)[Outcome.CARRIED] == [path.name]
    [cell] = [cell for cell in refresh.read(path).cells if "def my_rule" in cell.source]
    assert "known.season == 9" in cell.source and "my_rule, audit=77)" in cell.source


@pytest.mark.slow
def test_the_assignment_keeps_its_table_and_its_conclusion(tmp_path):
    saved(tmp_path, survey())
    settings = [
        (r"DATA_FILE = .*", 'DATA_FILE = "table.csv"'),
        (r'TARGET = ".*', 'TARGET = "yield"'),
        (r'UNIT = ".*', 'UNIT = "t/ha"'),
        (r"EXCLUDE = \[.*", 'EXCLUDE = ["x", "y"]'),
        (r'CONCLUSION = """', 'CONCLUSION = """In my own words.'),
    ]
    path = copy_of("13_your_own_data", tmp_path, settings)
    assert update(tmp_path)[Outcome.CARRIED] == [path.name]
    printed(path)
    report = (tmp_path / "reports" / "report-001" / "report.html").read_text("utf-8")
    assert "In my own words." in report and "t/ha" in report and "table.csv" in report
