"""What is said under a traceback."""

import runpy
from pathlib import Path
from types import ModuleType, SimpleNamespace
from unittest.mock import Mock, patch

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

    def run(id, error=None, source=""):
        said, info = [], SimpleNamespace(cell_id=id, raw_cell=source)
        monkeypatch.setattr(hints, "say", lambda *parts: said.extend(parts))
        result = SimpleNamespace(info=info, error_before_exec=None, error_in_exec=error)
        hints._explain(tmp_path, failed, result)
        run.said = " ".join(said)
        return said[0] if said else ""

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


@pytest.mark.parametrize("id", [None, "vscode-notebook-cell:/lesson.ipynb#W1sZmlsZQ=="])
@pytest.mark.parametrize("session", [False, True])
def test_another_editor_gets_advice_with_no_menu_or_button(run, monkeypatch, id, session):
    run("replay", NameError(name="mine"))
    assert "Run ▸" in run.said and "<button" in run.said
    if not session:
        monkeypatch.delenv("JPY_SESSION_NAME")
    assert run(id, NameError(name="mine")) == "Have you run the cells above?"
    assert "`mine`" in run.said and "▸" not in run.said and "button" not in run.said
    assert run(id, ValueError()) == ""


@pytest.mark.parametrize(
    "source, advised",
    [
        (r'DATA_FILE = "C:\Users\me\trial.csv"', True),
        (r'open("data\trial.csv")', True),
        ('open("data/trial.csv")', False),
        ('DATA_FILE = "trial.csv', False),
    ],
)
def test_a_backslash_in_a_path_gets_advice_to_write_a_slash(run, source, advised):
    with pytest.raises((SyntaxError, OSError)) as raised:
        exec(source)
    assert run("rule", raised.value, source) == "Write a path with `/`." * advised


@pytest.mark.parametrize("left_behind", [False, True])
@pytest.mark.parametrize(
    "old, advice",
    [
        (
            "from helpers.answers import labels as quiz",
            "```python\nfrom honest_eval.lessons.labels",
        ),
        ("from helpers import assignment; assignment.judge", "copy the values of your settings"),
        ("from helpers.answers import x\nfrom helpers.assignment.task import y", "cannot mend it"),
    ],
)
def test_an_old_import_gets_advice_that_works(run, tmp_path, monkeypatch, left_behind, old, advice):
    """`git pull` leaves each `__pycache__`, and so an empty package."""
    helpers = ModuleType("helpers")
    helpers.__path__ = [str(tmp_path)]
    for name in ("answers", "assignment") * left_behind:
        (tmp_path / name / "__pycache__").mkdir(parents=True)
    with patch.dict("sys.modules", helpers=helpers), pytest.raises(Exception) as raised:
        exec(old, {})
    assert run("rule", raised.value, old).endswith("from an earlier release.")
    assert advice in run.said and ("Paste" in run.said) == ("assignment" not in old)
    assert run("rule", ImportError(), "from helpers import exploer") == ""


@pytest.mark.parametrize("place, loads", [("copy", 1), ("copy/previous-versions", 1), ("other", 0)])
def test_hints_load_anywhere_in_a_copy_and_nowhere_else(tmp_path, monkeypatch, place, loads):
    for folder in ("copy/.honest-eval", "copy/previous-versions", "other"):
        (tmp_path / folder).mkdir(parents=True)
    monkeypatch.chdir(tmp_path / place)
    shell = Mock()
    monkeypatch.setattr("IPython.get_ipython", lambda: shell)
    left = runpy.run_path(Path(hints.__file__).with_name("ipython_startup.py"))
    assert shell.run_line_magic.call_count == loads
    assert [name for name in left if not name.startswith("__")] == []
