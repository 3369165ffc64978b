import os
from pathlib import Path

import nbformat
import pytest
from traitlets.config.loader import PyFileConfigLoader

from honest_eval.workspace import copies
from tests import course

pytestmark = pytest.mark.skipif(os.name == "nt", reason="JupyterHub does not run on Windows")
LESSON = "10_threshold.ipynb"


def test_the_hub_faces_the_network_only_with_a_certificate(teach, tmp_path):
    def config():
        return PyFileConfigLoader("jupyterhub_config.py", str(tmp_path / "hub")).load_config()

    assert "Start the hub as root" in teach("hub", tmp_path / "hub")
    assert (tmp_path / "hub").stat().st_mode & 0o077 == 0
    assert config().JupyterHub.bind_url == "http://127.0.0.1:8000"
    (tmp_path / "hub" / "certificate.pem").touch()
    assert config().JupyterHub.bind_url.startswith("https:") and config().JupyterHub.ssl_key


def test_an_edited_configuration_is_left_alone(teach, tmp_path):
    (tmp_path / "jupyterhub_config.py").write_text("mine")
    assert "Left" in teach("hub", tmp_path)
    assert (tmp_path / "jupyterhub_config.py").read_text() == "mine"


def test_the_hubs_folder_must_be_private(teach, tmp_path):
    (tmp_path / "open").mkdir()
    (tmp_path / "open").chmod(0o755)
    assert "Others can enter" in teach("hub", tmp_path / "open", refused=True)


@pytest.fixture(scope="module")
def running(request):
    """The hub's address, and the passwords of three students and of an outsider."""
    if not request.config.getoption("--make-accounts", default=False):
        pytest.skip("a real hub is tested only with --make-accounts: see docs/hub.md")
    from tests.classroom import room

    assert room.obstacles() == []
    with room.accounts(3, outsiders=1) as (group, passwords), room.hub(group) as (address, _):
        yield address, passwords
    assert group not in Path("/etc/passwd").read_text() + Path("/etc/group").read_text()


def visitor(running, k, password_of=None):
    from tests.classroom import room

    address, passwords = running
    student = room.Visitor(address, list(passwords)[k])
    return student, student.log_in(list(passwords.values())[password_of or k])


@pytest.mark.slow
def test_only_a_student_with_their_own_password_gets_in(running):
    assert visitor(running, 0)[1]
    assert not visitor(running, 0, password_of=1)[1]
    assert not visitor(running, 3)[1]


@pytest.mark.slow
def test_no_student_can_read_anothers_files(running):
    from tests.classroom import room

    (owner, _), (other, _) = visitor(running, 0), visitor(running, 1)
    assert owner.start().endswith(f"/user/{owner.name}/lab/tree/00_start_here.ipynb")
    other.start()
    owner.api("PUT", "contents/notes.txt", type="file", format="text", content="my answer")
    own, others = room.Kernel(owner, LESSON), room.Kernel(other, LESSON)
    notes = Path(own.run("import os; print(os.getcwd(), end='')"), "notes.txt")
    reading = f"print(open({str(notes)!r}).read(), end='')"
    assert own.run(reading) == "my answer"
    with pytest.raises(RuntimeError, match="PermissionError"):
        others.run(reading)
    assert notes.parent.parent.stat().st_mode & 0o077 == notes.stat().st_mode & 0o077 == 0

    for path in ("files/notes.txt", "api/contents/notes.txt"):
        assert "my answer" in owner.request("GET", f"/user/{owner.name}/{path}").text
        for stranger in (other, room.Visitor(owner.address, "nobody")):
            reply = stranger.request("GET", f"/user/{owner.name}/{path}")
            assert "my answer" not in reply.text
            assert reply.status_code == 403 or "/hub/login" in reply.url

    socket = own.run("k = get_ipython().kernel.parent; print(k.transport, k.ip, end='')").split()
    assert socket[0] == "ipc" and Path(socket[1]).parent.stat().st_mode & 0o077 == 0


@pytest.mark.slow
def test_each_start_updates_the_lessons_and_keeps_the_students_work(running):
    student, _ = visitor(running, 2)
    student.start()
    student.stop()
    path = Path(f"~{student.name}/honest-evaluation/{LESSON}").expanduser()
    older = course.stored(path.stem)
    older.cells[0].source = "An older opening."
    older.metadata[copies.KEY]["revision"] -= 1
    older = copies.fresh(older)
    older.cells.append(nbformat.v4.new_code_cell("my_own_cell = 1"))
    nbformat.write(older, path)

    student.start()
    cells = [c["source"] for c in student.api("GET", f"contents/{LESSON}")["content"]["cells"]]
    assert cells[0] == course.stored(path.stem).cells[0].source and "my_own_cell = 1" in cells
