"""A Jupyter server extension with one address, which leads to where the student stopped.

The server's own start page cannot name a cell: it would put its token after the `#`.
"""

import json
from contextlib import suppress
from pathlib import Path
from typing import Any

from jupyter_server.base.handlers import JupyterHandler
from jupyter_server.utils import url_path_join
from jupyterlab.commands import get_workspaces_dir
from jupyterlab_server.workspaces_handler import WorkspacesManager
from tornado import web

from helpers import release
from honest_eval.workspace import copies

ADDRESS = "/course"
FILE_BROWSER = {"current": "filebrowser", "widgets": ["filebrowser"]}


def where_stopped(folder: Path) -> str:
    """The lesson and cell that the student last worked in, or else the first lesson."""
    stops = []
    for lesson in release.notebooks():
        try:
            stop = copies.stopped_at(copies.read(folder / lesson.name), folder / lesson.name)
        except Exception:  # the update has named it as damaged
            continue
        stops += [(stop[0], f"{lesson.name}#cell-id={stop[1]}")] if stop else []
    return max(stops)[1] if stops else release.notebooks()[0].name


def _put_in_front(lesson: str) -> None:
    """JupyterLab goes to the cell in an address only if it restores that notebook in front."""
    saved, tab = WorkspacesManager(get_workspaces_dir()), f"notebook:{lesson}"
    with suppress(OSError, ValueError, KeyError):
        tabs = saved.load("default")
        layout = tabs["data"].setdefault("layout-restorer:data", {"left": FILE_BROWSER})
        if layout.get("main", {}).get("current") != tab:
            dock = {"type": "tab-area", "currentIndex": 0, "widgets": [tab]}
            layout["main"] = {"dock": dock, "current": tab}
            tabs["data"][tab] = {"data": {"path": lesson, "factory": "Notebook"}}
            saved.save("default", json.dumps(tabs))


class Resume(JupyterHandler):
    @web.authenticated
    def get(self) -> None:
        page = where_stopped(Path(self.settings["server_root_dir"]).expanduser())
        _put_in_front(page.partition("#")[0])
        self.redirect(url_path_join(self.base_url, "lab/tree", page))


def _load_jupyter_server_extension(server: Any) -> None:
    server.web_app.add_handlers(".*$", [(url_path_join(server.base_url, ADDRESS), Resume)])
