"""A real hub on loopback, throwaway accounts, and students who use it as a browser would."""

import json
import os
import secrets
import socket
import subprocess
import sys
import time
import uuid
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

import psutil
import requests
import websocket

from honest_eval.classroom.hub import setting_up

PATIENCE = 600  # seconds
START_DEBUGGER = {
    "type": "request",
    "seq": 1,
    "command": "initialize",
    "arguments": {"adapterID": ""},
}


def obstacles():
    is_root = os.name != "nt" and os.geteuid() == 0
    return setting_up.obstacles() if is_root else ["Making accounts needs root, on Linux."]


def _call(*command, **options):
    subprocess.run(command, check=True, capture_output=True, text=True, **options)


def processes_of(name):
    return [p for p in psutil.process_iter(["username"]) if p.info["username"] == name]


def listening_ports(processes):
    """Every TCP port that the processes listen on, and every UDP port that they have."""
    sockets = [each for process in processes for each in process.net_connections()]
    return [each.laddr.port for each in sockets if each.status in ("LISTEN", "NONE")]


@contextmanager
def accounts(students, outsiders=0):
    """Yields a new group, and passwords by name. The outsiders come last, and are not in it."""
    group, passwords = f"he-{secrets.token_hex(4)}", {}
    with ExitStack() as undo:
        homes = Path(undo.enter_context(TemporaryDirectory(prefix="homes-")))
        homes.chmod(0o755)
        _call("groupadd", group)
        undo.callback(_call, "groupdel", group)
        for k in range(students + outsiders):
            name, member = f"{group}-{k}", ["--groups", group] * (k < students)
            _call("useradd", "--create-home", "--base-dir", homes, *member, name)
            undo.callback(_remove, name)
            (homes / name).chmod(0o755)  # as many systems leave it
            passwords[name] = secrets.token_urlsafe(16)
            _call("chpasswd", input=f"{name}:{passwords[name]}")
        yield group, passwords


def _remove(name):
    left = processes_of(name)
    for process in left:
        with suppress(psutil.NoSuchProcess):
            process.kill()
    psutil.wait_procs(left, timeout=10)
    _call("userdel", "--force", name)


def _free_ports(count):
    with ExitStack() as held:
        probes = [held.enter_context(socket.create_server(("127.0.0.1", 0))) for _ in range(count)]
        return [probe.getsockname()[1] for probe in probes]


@contextmanager
def hub(group):
    """Yields the address and the process. Only the group and the ports are not as shipped."""
    public, private, proxy = _free_ports(3)
    with TemporaryDirectory() as scratch, Path(scratch, "log").open("w") as log:
        setting_up.set_up(Path(scratch))
        config = Path(scratch, setting_up.CONFIG.name)
        text = config.read_text().replace("honest-students", group).replace(":8000", f":{public}")
        config.write_text(
            f"{text}c.JupyterHub.hub_port = {private}\n"
            f"c.ConfigurableHTTPProxy.api_url = 'http://127.0.0.1:{proxy}'\n"
        )
        command = [sys.executable, "-m", "jupyterhub", "-f", config]
        process = subprocess.Popen(command, cwd=scratch, stdout=log, stderr=log)
        address = f"http://127.0.0.1:{public}"
        try:
            until(lambda: process.poll() is not None or _answers(f"{address}/hub/health"))
            if process.poll() is not None:
                raise RuntimeError("The hub did not start.")
            yield address, process
        except BaseException:
            print(Path(log.name).read_text()[-6000:], file=sys.stderr)
            raise
        finally:
            process.terminate()
            process.wait(PATIENCE)


def _session():
    session = requests.Session()
    session.trust_env = False  # no proxy stands between us and loopback
    return session


def _answers(address):
    with suppress(requests.ConnectionError), _session() as session:
        return session.get(address, timeout=PATIENCE).ok


def until(condition):
    deadline = time.monotonic() + PATIENCE
    while not condition():
        if time.monotonic() > deadline:
            raise TimeoutError
        time.sleep(0.25)


class Visitor:
    def __init__(self, address, name):
        self.address, self.name, self.web = address, name, _session()

    def request(self, method, path, **options):
        tokens = [c for c in self.web.cookies if c.name == "_xsrf" and path.startswith(c.path)]
        headers = {"X-XSRFToken": tokens[0].value} if tokens else {}
        return self.web.request(
            method, self.address + path, headers=headers, timeout=PATIENCE, **options
        )

    def api(self, method, path, /, **body):
        reply = self.request(method, f"/user/{self.name}/api/{path}", json=body or None)
        reply.raise_for_status()
        return reply.json()

    def log_in(self, password):
        """Whether the hub lets them in."""
        self.request("GET", "/hub/login")
        form = {"username": self.name, "password": password}
        return self.request("POST", "/hub/login", data=form, allow_redirects=False).is_redirect

    def _server(self):
        return self.request("GET", "/hub/api/user").json()["servers"].get("")

    def start(self):
        """Returns the address at which they arrive."""
        self.request("GET", "/hub/spawn").raise_for_status()
        self.request("GET", f"/hub/api/users/{self.name}/server/progress")  # ends with the start
        arrival = self.request("GET", "/hub/")
        arrival.raise_for_status()
        return arrival.url

    def stop(self):
        self.request("DELETE", f"/hub/api/users/{self.name}/server").raise_for_status()
        until(lambda: not self._server())


class Kernel:
    """`widgets` has the first state of each widget, by its id."""

    def __init__(self, visitor, notebook):
        started = visitor.api("POST", "sessions", path=notebook, type="notebook", kernel={})
        path = f"/user/{visitor.name}/api/kernels/{started['kernel']['id']}/channels"
        cookies = [f"{c.name}={c.value}" for c in visitor.web.cookies if path.startswith(c.path)]
        self.socket = websocket.create_connection(
            visitor.address.replace("http", "ws") + path,
            cookie="; ".join(cookies),
            timeout=PATIENCE,
            http_no_proxy=["127.0.0.1"],
            skip_utf8_validation=True,
        )
        self.widgets, self.session = {}, uuid.uuid4().hex
        self.run("")

    def _exchange(self, kind, content, channel="shell"):
        """Sends a message, and returns what the kernel publishes until it is idle again."""
        header = {"msg_id": uuid.uuid4().hex, "msg_type": kind, "session": self.session}
        message = {"header": header | {"version": "5.3"}, "parent_header": {}, "metadata": {}}
        self.socket.send(json.dumps(message | {"content": content, "channel": channel}))
        published = []
        while True:
            reply = json.loads(self.socket.recv())
            if reply["parent_header"].get("msg_id") == header["msg_id"]:
                if reply["content"].get("execution_state") == "idle":
                    return published
                published.append((reply["header"]["msg_type"], reply["content"]))

    def run(self, code):
        """Returns what the code printed, or raises its error."""
        published = self._exchange("execute_request", {"code": code, "silent": False})
        for kind, content in published:
            if kind == "error":
                raise RuntimeError(f"{content['ename']}: {content['evalue']}")
            if kind == "comm_open":
                self.widgets[content["comm_id"]] = content["data"]["state"]
        return "".join(content["text"] for kind, content in published if kind == "stream")

    def ask_for_debugger(self):
        self._exchange("debug_request", START_DEBUGGER, "control")

    def frame(self, player, position):
        """Asks for a picture, as the player's page does."""
        request = {"position": position}
        data = {"method": "custom", "content": request}
        published = self._exchange("comm_msg", {"comm_id": player, "data": data})
        replies = [c["data"].get("content") for kind, c in published if kind == "comm_msg"]
        (frame,) = filter(None, replies)
        if "error" in frame:
            raise RuntimeError(frame["error"])
        return frame
