"""Which files an update touches, and what it leaves after an accident."""

import errno
import json
import os
import shutil
import socket
import stat
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import nbformat
import pytest

from helpers import release, storage, syllabus
from honest_eval.workspace import copies, left_overs
from honest_eval.workspace.resuming import latest_lesson, stopped_at
from tests.workspace.desk import NAME, notebook
from tests.workspace.in_use import held_open


@pytest.fixture(autouse=True)
def first_copy(desk):
    desk.release()
    desk.launch()


def run_up_to(desk, id):
    with desk.working() as copy:
        for cell in copy.cells[: [cell.id for cell in copy.cells].index(id) + 1]:
            if cell.cell_type == "code":
                cell.update(execution_count=1, outputs=[nbformat.v4.new_output("stream", text="1")])


def test_a_lesson_whose_text_has_not_changed_is_left_alone(desk, monkeypatch):
    desk.edit("exercise", "...", "2 * x")
    run_up_to(desk, "end")
    before = desk.files()
    monkeypatch.setattr(copies, "this_version", lambda: "9.0")
    assert "nothing changed" in desk.launch() and desk.files() == before


def test_an_untouched_lesson_is_replaced_and_a_deleted_one_comes_back(desk):
    desk.release(prose="## New")
    assert "updated 00_trial." in desk.launch()
    assert desk.cells()["prose"].source == "## New" and desk.previous() == []
    clean = desk.path.read_bytes()
    desk.path.unlink()
    assert "added 00_trial" in desk.launch() and desk.path.read_bytes() == clean


def test_it_opens_at_the_furthest_cell_run_also_after_updates(desk):
    assert (latest_lesson(desk.folder), stopped_at(desk.folder, NAME)) == (NAME, None)
    run_up_to(desk, "rows")
    ran = desk.path.read_bytes()
    assert stopped_at(desk.folder, NAME)[1] == "rows"
    for changes, cell in (({"title": "# New"}, "rows"), ({"rows": None}, "prose")):
        desk.release(**changes)
        desk.launch()
        assert stopped_at(desk.folder, NAME)[1] == cell
    assert not any(cell.get("outputs") for cell in desk.cells().values())
    assert desk.previous() == [ran]


def test_it_opens_the_lesson_worked_in_last(desk):
    run_up_to(desk, "rows")
    for folder in (release.NOTEBOOKS, desk.folder):
        shutil.copy(folder / NAME, folder / "01_next.ipynb")
    for age, opened in ((100, NAME), (-100, "01_next.ipynb")):
        os.utime(desk.path, (0, (desk.folder / "01_next.ipynb").stat().st_mtime + age))
        assert latest_lesson(desk.folder) == opened


def test_each_update_keeps_its_own_previous_file(desk):
    kept = []
    for turn in range(2):
        desk.add("end", f"turn = {turn}")
        kept.append(desk.path.read_bytes())
        desk.release(title=f"# Title {turn}")
        desk.launch()
    assert desk.previous() == kept


@pytest.mark.parametrize("version", ["0.2.0.dev0", "0.2.0.dev7+gabc", "5.0"])
def test_a_newer_copy_is_never_downgraded_whatever_the_version(desk, monkeypatch, version):
    older = {path: path.read_bytes() for path in release.NOTEBOOKS.iterdir()}
    desk.release(title="# Newer")
    desk.launch()
    before = desk.files()
    for path, content in older.items():
        path.write_bytes(content)
    (release.NOTEBOOKS / "glossary.md").write_text("older")
    monkeypatch.setattr(copies, "this_version", lambda: version)
    assert "from a newer release" in desk.launch() and desk.files() == before


@pytest.mark.parametrize(
    "version, updates",
    [("0.2.0.dev8+gf", False), ("0.2.0.dev9+ga", True), ("0.3", True), ("0.2.0.dev0", True)],
)
def test_two_texts_of_one_revision_go_by_git_unless_from_a_zip(desk, monkeypatch, version, updates):
    with desk.working() as copy:
        copy.metadata.honest_eval.version = "0.2.0.dev9+gb"
    lesson = release.NOTEBOOKS / NAME
    lesson.write_text(lesson.read_text().replace("First words", "Other words"))
    monkeypatch.setattr(copies, "this_version", lambda: version)
    desk.launch()
    assert ("Other words" in desk.cells()["title"].source) == updates


def test_an_instructors_lesson_is_left_alone_by_the_stock_course(desk, monkeypatch):
    stock = {path: path.read_bytes() for path in release.NOTEBOOKS.iterdir()}
    with monkeypatch.context() as fork:
        fork.delenv(syllabus.VARIABLE)
        for term, title in enumerate(["Ours", "Renamed"]):
            (release.ROOT / syllabus.FILE).write_text(f'title = "{title}"')
            desk.release(prose=f"## Term {term}")
            assert "updated 00_trial" in desk.launch()
    edited = [desk.path.read_bytes(), (release.NOTEBOOKS / NAME).read_bytes()]
    for path, content in stock.items():
        path.write_bytes(content)
    for fix in range(4):  # also once the stock course has made more changes than the fork
        for content in edited:
            desk.path.write_bytes(content)
            assert f"{NAME} (from an instructor's edited course" in desk.launch()
            assert desk.path.read_bytes() == content
        desk.release(title=f"# Fix {fix}")


def test_todays_settings_are_never_taken_for_the_old_examples():
    settings = 'DATA_FILE = "mine.csv"\nUNIT = "percentage points"'
    old = notebook({"parameters": settings})
    assert "UNIT = None" in left_overs.remove("13_", old).cells[0].source
    assert left_overs.remove("13_", copies.fresh(old)).cells[0].source == settings


def test_a_fork_that_lacks_a_fix_does_not_undo_it(desk, monkeypatch):
    stock = {path: path.read_bytes() for path in release.NOTEBOOKS.iterdir()}
    desk.release(title="# Fixed")
    desk.launch()
    for path, content in stock.items():
        path.write_bytes(content)
    monkeypatch.delenv(syllabus.VARIABLE)
    (release.ROOT / syllabus.FILE).touch()
    for edit in range(2):
        desk.release(prose=f"## Edit {edit}")
    assert "from a newer release" in desk.launch()


@pytest.mark.parametrize("content", [b"", b'{"cells": [{"source": "mine', b"\xff", b"[]", b"{}"])
def test_a_damaged_notebook_is_named_and_kept(desk, content):
    desk.path.write_bytes(content)
    desk.release(title="# New")
    assert f"{NAME} (not readable" in desk.launch() and desk.path.read_bytes() == content
    assert (latest_lesson(desk.folder), stopped_at(desk.folder, NAME)) == (NAME, None)


def test_their_own_files_are_never_touched_even_under_our_names(desk):
    nbformat.write(notebook({"mine": "x = 1"}), desk.path)
    for name in ("glossary.md", "my-progress.md", "table.csv", "01_trial-Copy1.ipynb"):
        (desk.folder / name).write_text("mine")
    before = desk.files()
    assert f"{NAME}, glossary.md, my-progress.md (a file of your own" in desk.launch()
    assert desk.files() == before


def test_notes_in_the_glossary_stay_until_it_changes_and_are_then_kept(desk):
    page = desk.folder / "glossary.md"
    page.write_bytes(noted := page.read_bytes() + b"my word")
    desk.launch()
    assert page.read_bytes() == noted
    (release.NOTEBOOKS / "glossary.md").write_text("new words")
    desk.launch()
    assert page.read_text().endswith("new words") and desk.previous() == [noted]


@pytest.mark.parametrize("accident", [OSError(errno.ENOSPC, "No space left"), KeyboardInterrupt()])
@pytest.mark.parametrize("at_write", [1, 2])
def test_a_full_disk_or_a_kill_half_way_loses_nothing(desk, monkeypatch, accident, at_write):
    desk.edit("exercise", "...", "2 * x")
    before, writes = desk.path.read_bytes(), []
    desk.release(title="# New")

    def fsync(descriptor):
        writes.append(descriptor)
        if len(writes) == at_write:
            os.ftruncate(descriptor, 10)
            raise accident

    monkeypatch.setattr(os, "fsync", fsync)
    with pytest.raises((SystemExit, KeyboardInterrupt)):
        desk.launch()
    assert desk.path.read_bytes() == before and desk.previous() == [before][: at_write - 1]
    desk.launch()
    assert desk.run()["checked"] == 4 and desk.previous() == [before]


def announce_server(port, root):
    runtime = Path(os.environ["JUPYTER_RUNTIME_DIR"])
    runtime.mkdir()
    about = {"pid": os.getpid(), "url": f"http://127.0.0.1:{port}/", "token": "t", "root_dir": root}
    (runtime / "jpserver-1.json").write_text(json.dumps(about, default=str))


@pytest.mark.parametrize(
    "status, open_there, left_alone",
    [(200, f"my lessons/{NAME}", True), (200, NAME, False), (403, NAME, True)],
)
def test_a_lesson_that_a_server_has_open_is_left_alone(desk, status, open_there, left_alone):
    class Sessions(BaseHTTPRequestHandler):
        def do_GET(self):
            assert (self.path, self.headers["Authorization"]) == ("/api/sessions", "token t")
            self.send_response(status)
            self.end_headers()
            self.wfile.write(json.dumps([{"path": open_there}]).encode())

    desk.release(title="# New")
    with HTTPServer(("127.0.0.1", 0), Sessions) as server:
        threading.Thread(target=server.handle_request, daemon=True).start()
        announce_server(server.server_port, desk.folder.parent)
        assert ("open in a running" in desk.launch()) == left_alone
    assert (desk.cells()["title"].source != "# New") == left_alone


def test_a_server_that_crashed_holds_nothing_open(desk):
    desk.release(title="# New")
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        announce_server(deaf.getsockname()[1], desk.folder)
        assert "updated 00_trial" in desk.launch()


def test_our_own_pages_are_never_called_the_students(desk):
    for _ in range(2):
        assert "Left alone" not in desk.launch()
        (release.NOTEBOOKS / "glossary.md").write_text("new words")


@pytest.mark.parametrize("name", [NAME, "glossary.md"])
def test_a_read_only_file_in_use_is_named_and_updated_once_free(desk, monkeypatch, name):
    monkeypatch.setattr(storage, "RETRY_PAUSES", [0])
    desk.release(title="# New")
    (release.NOTEBOOKS / "glossary.md").write_text("# New")
    path, files = desk.folder / name, set(desk.folder.rglob("*"))
    path.chmod(stat.S_IREAD)
    mode = path.stat().st_mode
    with held_open(path):
        assert f"Left alone: {name} (open in another program" in desk.launch()
    changed = {each.name for each in desk.files() if b"# New" in each.read_bytes()}
    assert changed == {NAME, "glossary.md"} - {name}
    assert "Left alone" not in desk.launch() and b"# New" in path.read_bytes()
    assert path.stat().st_mode == mode and set(desk.folder.rglob("*")) == files


def test_a_lesson_that_cannot_be_opened_is_not_called_damaged(desk, monkeypatch):
    def read(path, read=copies.read):
        if path == desk.path:
            raise PermissionError(errno.EACCES, "Permission denied", str(path))
        return read(path)

    monkeypatch.setattr(copies, "read", read)
    assert f"{NAME} (open in another program" in desk.launch()
