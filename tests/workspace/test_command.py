"""`honest-eval` with the real lessons."""

import hashlib
import io
import os
import re
import subprocess

import nbformat
import pytest

from helpers import release
from honest_eval.publishing import bold, refresh
from honest_eval.workspace import command, copies
from tests import course


@pytest.fixture
def launch(capsys, monkeypatch, tmp_path):
    monkeypatch.setenv("JUPYTER_RUNTIME_DIR", str(tmp_path / "runtime"))

    def launch(folder):
        command.main([str(folder), "--no-launch"])
        return capsys.readouterr().out

    return launch


def test_a_fresh_copy_has_the_text_no_outputs_and_pages_whose_links_work(tmp_path, launch):
    folder = tmp_path / "new" / "my lessons"
    assert launch(folder).count("\n") == 1
    for name in course.NOTEBOOKS:
        copy = refresh.read(folder / f"{name}.ipynb")
        assert copies.text(copy) == copies.text(course.issued(name))
        assert not any(cell.get("outputs") or cell.get("execution_count") for cell in copy.cells)
    for page in ("glossary.md", "my-progress.md"):
        links = re.findall(r"\]\((?!https:)([^)#]+)", (folder / page).read_text("utf-8"))
        assert links and all((folder / link).exists() for link in links)


def test_the_release_is_refused_under_any_name(tmp_path, launch):
    link = release.NOTEBOOKS / ".." / "notebooks"
    if os.name != "nt":  # there, only an administrator may make a link
        (link := tmp_path / "link").symlink_to(release.NOTEBOOKS)
    for name in ("pyproject.toml", "helpers/explorer.py"):
        (tmp_path / "clone" / name).parent.mkdir(exist_ok=True)
        (tmp_path / "clone" / name).touch()
    for folder in (release.ROOT, link, tmp_path / "clone" / "notebooks"):
        with pytest.raises(SystemExit, match="own release"):
            launch(folder)


def test_a_file_in_place_of_the_folder_is_named_and_kept(tmp_path, launch):
    (tmp_path / "notes").write_text("mine")
    with pytest.raises(SystemExit, match="Cannot write the lessons to .*notes"):
        launch(tmp_path / "notes")
    assert (tmp_path / "notes").read_text() == "mine"


def test_their_own_helpers_is_named_at_launch_and_in_the_lesson(tmp_path, launch, monkeypatch):
    monkeypatch.delenv("PYTHONPATH", raising=False)
    (tmp_path / "helpers.py").write_text("mine = 1")
    assert "Your own `helpers.py`" in launch(tmp_path)
    cell = nbformat.v4.new_code_cell("from helpers import Farm")
    cell.metadata.tags = ["raises-exception"]
    refresh.execute(nbformat.v4.new_notebook(cells=[cell]), tmp_path)
    assert "Your own `helpers.py`" in bold.text_output(cell)


def test_git_ignores_the_copy_that_run_opens():
    if not (course.ROOT / ".git").exists():
        pytest.skip("not a clone")
    subprocess.run(["git", "check-ignore", "-q", "my-lessons/a"], cwd=course.ROOT, check=True)


def test_the_text_of_0_1_0_is_whole():
    """That release made each cell's id from its source."""
    assert len(copies.first_release()) == 15
    for cells in copies.first_release().values():
        for k, (id, _, source) in enumerate(cells):
            identity = f"{[cell.source for cell in cells[:k]].count(source)} {source}"
            assert hashlib.sha256(identity.encode()).hexdigest()[:8] == id


def test_a_folder_in_the_home_whose_name_a_pipe_cannot_carry(desk, tmp_path, monkeypatch):
    for variable in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(variable, str(tmp_path))
    monkeypatch.setattr("sys.stdout", io.TextIOWrapper(pipe := io.BytesIO(), "cp1252"))
    desk.release()
    command.main(["~/Łódź", "--no-launch"])
    assert b"\\u0141" in pipe.getvalue() and (tmp_path / "Łódź" / desk.path.name).exists()
