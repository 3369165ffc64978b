"""What is said under a traceback."""

from types import SimpleNamespace

import nbformat
import pytest

from honest_eval.workspace import hints

CELLS = {"rule": "mine = 1", "replay": "logs = [mine]", "own": "logs[3]"}


@pytest.fixture
def run(tmp_path, monkeypatch):
    cells = [nbformat.v4.new_code_cell(source, id=id) for id, source in CELLS.items()]
    cells[-1].metadata.tags = [hints.CARRIED]
    nbformat.write(nbformat.v4.new_notebook(cells=cells), tmp_path / "lesson.ipynb")
    monkeypatch.setenv("JPY_SESSION_NAME", "lesson.ipynb")
    failed = set()

    def run(id, error=None):
        said, info = [], SimpleNamespace(cell_id=id)
        monkeypatch.setattr(hints, "_say", lambda lead, *_: said.append(lead))
        result = SimpleNamespace(info=info, error_before_exec=None, error_in_exec=error)
        hints._explain(tmp_path, failed, result)
        return "".join(said)

    return run


def test_a_forgotten_name_is_told_from_a_misspelt_one(run):
    assert run("replay", NameError(name="mine")) == "Run the cells above first."
    assert run("own", NameError(name="logs")) == "Run the cells above first."
    assert run("replay", NameError(name="mien")) == ""


def test_a_name_whose_cell_failed_points_to_that_error_until_it_is_mended(run):
    assert run("rule", ValueError()) == ""
    assert run("replay", NameError(name="mine")) == "Mend the error above first."
    run("rule")
    assert run("replay", NameError(name="mine")) == "Run the cells above first."


def test_an_error_in_carried_code_points_to_the_update(run):
    assert run("own", IndexError()) == "This cell holds code from your earlier copy."
    assert run("own") == ""
