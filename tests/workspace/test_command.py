import errno
import json

import pytest

from honest_eval.workspace import command as launcher
from tests import course


def copy(folder, capsys):
    launcher.main([str(folder), "--no-launch"])
    return capsys.readouterr().out


def test_copies_every_notebook_and_nothing_else(tmp_path, capsys):
    folder = tmp_path / "new" / "my lessons"
    assert "differ" not in copy(folder, capsys)
    assert sorted(path.stem for path in folder.iterdir()) == course.NOTEBOOKS


def test_second_run_restores_what_is_missing_and_keeps_what_was_changed(tmp_path, capsys):
    copy(tmp_path, capsys)
    deleted, edited, only_run, broken = sorted(tmp_path.iterdir())[:4]
    deleted.unlink()
    broken.write_text("{")
    for path, change in ((edited, {"source": "my notes"}), (only_run, {"metadata": {"a": 1}})):
        notebook = json.loads(path.read_bytes())
        notebook["cells"][0] |= change
        path.write_text(json.dumps(notebook))
    kept = {path: path.read_bytes() for path in (edited, only_run, broken)}

    said = copy(tmp_path, capsys)

    assert deleted.exists() and "Added 1 of" in said
    assert {path: path.read_bytes() for path in kept} == kept
    assert [path.name in said for path in kept] == [True, False, True]
    assert "clean copy" in said


def test_a_file_in_place_of_the_folder_is_named_and_kept(tmp_path):
    (tmp_path / "notes").write_text("mine")
    with pytest.raises(SystemExit, match="Cannot write the lessons to .*notes"):
        launcher.main([str(tmp_path / "notes"), "--no-launch"])
    assert (tmp_path / "notes").read_text() == "mine"


def test_an_unwritable_folder_gets_a_clear_error(tmp_path, monkeypatch):
    def refuse(**_):  # permissions do not bind root, who may be running the tests
        raise PermissionError(errno.EACCES, "Permission denied")

    monkeypatch.setattr(launcher, "TemporaryFile", refuse)
    with pytest.raises(SystemExit, match="Permission denied. Name another folder"):
        launcher.main([str(tmp_path), "--no-launch"])
