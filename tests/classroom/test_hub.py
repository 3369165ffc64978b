import asyncio
import os
import socket
import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from types import SimpleNamespace

import nbformat
import psutil
import pytest
from jupyter_client import KernelManager
from jupyter_client.kernelspec import KernelSpecManager
from traitlets.config import Application
from traitlets.config.loader import PyFileConfigLoader

from honest_eval.classroom.hub import setting_up, starting
from honest_eval.workspace import copies
from tests import course
from tests.classroom import room

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="the hub is for Linux")
LESSON = "10_threshold.ipynb"
OLD_CONFIG = """
from honest_eval.classroom.hub.homes import close_home
c.Spawner.pre_spawn_hook = close_home
"""  # the lines of 0.1.0's file that bear on a start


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


@pytest.fixture(params=[setting_up.CONFIG.read_text(), OLD_CONFIG], ids=["today", "0.1.0"])
def config(request, tmp_path, monkeypatch):
    """The configuration as the hub reads it. Every student's home is a folder of the test's."""
    hub = Application()
    monkeypatch.setattr(Application, "instance", lambda: hub)
    monkeypatch.delitem(sys.modules, "honest_eval.classroom.hub.homes", raising=False)
    (tmp_path / "config.py").write_text(request.param)
    hub.load_config_file(str(tmp_path / "config.py"))
    account = SimpleNamespace(pw_dir=tmp_path, pw_uid=os.getuid())
    monkeypatch.setattr("pwd.getpwnam", lambda name: account)
    monkeypatch.setattr(starting, "_turns", asyncio.Semaphore(8))
    return hub.config


def new_spawner():
    return SimpleNamespace(
        user=SimpleNamespace(name="ann"), ip="127.0.0.1", port=0, pending="spawn"
    )


def any_port():
    """A port, picked as JupyterHub picks one for a server that has none."""
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


async def start(config, spawner):
    if waiting := config.Spawner.pre_spawn_hook(spawner):
        await waiting
    return spawner.port or any_port()


def test_nobody_else_is_given_the_port_of_a_server_that_is_slow_to_start(config):
    async def check():
        ports = {await start(config, new_spawner()) for _ in range(8)}
        assert len(ports) == 8 and not ports & {any_port() for _ in range(10_000)}
        for port in ports:
            socket.create_server(("127.0.0.1", port)).close()

    asyncio.run(check())


def test_a_whole_room_gets_in_by_turns(config):
    async def check():
        spawners = [new_spawner() for _ in range(24)]
        starts = [asyncio.create_task(start(config, spawner)) for spawner in spawners]
        for first in (0, 8, 16):
            await asyncio.wait_for(asyncio.gather(*starts[first : first + 8]), 30)
            assert sum(each.done() for each in starts) == first + 8
            for spawner in spawners[first : first + 8]:
                spawner.pending = None

    assert config.JupyterHub.concurrent_spawn_limit == 0
    asyncio.run(check())


@pytest.mark.parametrize(("setting", "gigabytes"), [(None, 2), (4 * 2**30, 4), (2**30, 1.5)])
def test_the_cap_follows_the_hubs_setting_but_leaves_room_for_the_lessons(
    monkeypatch, setting, gigabytes
):
    from honest_eval.classroom.hub import memory

    limits = []
    monkeypatch.setattr(os, "environ", {"MEM_LIMIT": str(setting)} if setting else {})
    monkeypatch.setattr("resource.setrlimit", lambda kind, pair: limits.extend(pair))
    memory.set_cap()
    assert limits == [gigabytes * 2**30] * 2


@pytest.fixture(scope="module")
def kernel():
    """A kernel as a student's server starts it, with a cap that is quick to fill."""
    import resource

    specs = KernelSpecManager(kernel_dirs=[str(setting_up.CONFIG.with_name("kernels"))])
    with TemporaryDirectory() as folder:
        manager = KernelManager(
            kernel_spec_manager=specs, transport="ipc", connection_file=f"{folder}/kernel.json"
        )
        Path(folder, "my_module.py").touch()
        Path(folder, "zmq.py").write_text("raise SystemExit")  # it must not hide the library
        manager.start_kernel(
            cwd=folder,
            env=os.environ | {"JUPYTER_RUNTIME_DIR": folder, "OPENBLAS_NUM_THREADS": "1"},
            preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_DATA, (640 * 2**20,) * 2),
        )
        client = manager.client()
        try:
            client.start_channels()
            client.wait_for_ready(60)
            yield client
        finally:
            client.stop_channels()
            manager.shutdown_kernel(now=True)


def shown(kernel, code):
    """What a cell prints and displays, and the name of its error."""
    outputs = []
    kernel.execute_interactive(code, output_hook=lambda m: outputs.append(m["content"]), timeout=60)
    return "".join(
        each.get("text") or each.get("ename") or each.get("data", {}).get("text/plain", "")
        for each in outputs
    )


def test_a_kernel_listens_on_no_port_even_after_the_debugger_is_asked_for(kernel):
    folder = shown(kernel, "import os; print(os.getcwd(), end='')")
    kernel.control_channel.send(kernel.session.msg("debug_request", room.START_DEBUGGER))
    kernel.get_control_msg(timeout=60)
    # Not by parentage: the debugger's process leaves its parent.
    ours = [p for p in psutil.process_iter(["cwd"]) if p.info["cwd"] == folder]
    assert ours and room.listening_ports(ours) == []
    assert "debugger" not in kernel.kernel_info(reply=True)["content"]["supported_features"]


def test_a_kernel_still_finds_a_students_module_and_shows_what_a_fork_prints(kernel):
    fork = "p = multiprocessing.get_context('fork').Process(target=print, args=['hello'])"
    code = f"import multiprocessing, my_module; {fork}; p.start(); p.join()"
    assert shown(kernel, code) == "hello\n"


@pytest.mark.parametrize(
    "runaway",
    [
        "heap = np.ones(10**8)",
        "for k in range(10**5): heap.append(np.empty(10**3))",
        "for k in range(10**7): heap.append(bytes(400))",
    ],
)
def test_a_runaway_cell_is_stopped_and_the_variables_stay(kernel, runaway):
    shown(kernel, "import numpy as np; kept, heap = 42, []")
    for _ in range(2):  # the second time, the memory may be full from the start
        assert "MemoryErrorThis cell needs too much memory. On this hub" in shown(kernel, runaway)
        assert shown(kernel, "kept") == "42"
    assert shown(kernel, "del heap; np.ones(10**7).size") == "10000000"


def test_a_runaway_function_gives_its_memory_back(kernel):
    grow = "def grow(heap):\n    for k in range(10**4): heap.append(np.empty(10**4))"
    assert "too much memory" in shown(kernel, f"import numpy as np\n{grow}\ngrow([])")
    assert shown(kernel, "np.empty(15 * 10**6).size") == "15000000"


@pytest.fixture(scope="module")
def running(request):
    """The hub's address, and the passwords of three students and of an outsider."""
    if not request.config.getoption("--make-accounts", default=False):
        pytest.skip("a real hub is tested only with --make-accounts: see docs/hub.md")
    assert room.obstacles() == []
    with room.accounts(3, outsiders=1) as (group, passwords), room.hub(group) as (address, _):
        yield address, passwords
    assert group not in Path("/etc/passwd").read_text() + Path("/etc/group").read_text()


def visitor(running, k, password_of=None):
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

    where = own.run("k = get_ipython().kernel.parent; print(k.transport, k.ip, end='')").split()
    assert where[0] == "ipc" and Path(where[1]).parent.stat().st_mode & 0o077 == 0


@pytest.mark.slow
def test_a_students_only_port_asks_for_a_login(running):
    student, _ = visitor(running, 0)
    student.start()
    kernel = room.Kernel(student, LESSON)
    kernel.ask_for_debugger()
    (port,) = room.listening_ports(room.processes_of(student.name))
    stranger = room.Visitor(f"http://127.0.0.1:{port}", student.name)
    assert stranger.request("GET", f"/user/{student.name}/api/kernels").status_code == 403
    assert not student.api("GET", "kernelspecs/python3")["spec"]["metadata"]["debugger"]


@pytest.mark.slow
def test_the_kernel_that_is_started_early_is_warm_and_capped(running):
    student, _ = visitor(running, 1)
    student.start()
    (early,) = (s for s in student.api("GET", "sessions") if s["path"] == "00_start_here.ipynb")
    kernel = room.Kernel(student, early["path"])
    room.until(lambda: kernel.run("import sys; print('anywidget' in sys.modules)") == "True\n")
    with pytest.raises(RuntimeError, match="MemoryError"):
        kernel.run("bytes(2 * 2**30)")
    assert kernel.run("print(len(bytes(2**30)))") == f"{2**30}\n"


@pytest.mark.slow
def test_each_start_updates_the_lessons_and_keeps_the_students_work(running):
    student, _ = visitor(running, 2)
    student.start()
    student.stop()
    path = Path(f"~{student.name}/honest-evaluation/{LESSON}").expanduser()
    older = course.issued(path.stem)
    older.cells[0].source = "An older opening."
    older.metadata[copies.KEY]["revisions"] = ""
    older = copies.fresh(older)
    older.cells.append(nbformat.v4.new_code_cell("my_own_cell = 1"))
    nbformat.write(older, path)

    student.start()
    cells = [c["source"] for c in student.api("GET", f"contents/{LESSON}")["content"]["cells"]]
    assert cells[0] == course.issued(path.stem).cells[0].source and "my_own_cell = 1" in cells
