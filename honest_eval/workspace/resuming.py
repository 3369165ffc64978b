"""A Jupyter server extension that knows where the student stopped.

`/course` leads to their latest lesson. In the page, place.js then asks for the cell,
and for the kernel to be got ready.
"""

from contextlib import suppress
from pathlib import Path
from typing import Any

from jupyter_server.base.handlers import JupyterHandler
from jupyter_server.utils import url_path_join
from tornado import web
from tornado.ioloop import IOLoop

from helpers import release, storage
from honest_eval.workspace import copies, warming

ADDRESS = "/course"


def stopped_at(folder: Path, lesson: str) -> tuple[float, str] | None:
    """Return when the student last worked in a lesson of their copy, and the cell reached."""
    if not (folder / storage.PRIVATE).is_dir():
        return None
    try:
        return copies.stopped_at(copies.read(folder / lesson), folder / lesson)
    except Exception:  # the update has named it as damaged
        return None


def is_lesson(name: str) -> bool:
    return name in [lesson.name for lesson in release.notebooks()]


def latest_lesson(folder: Path) -> str:
    """Return the lesson that the student last worked in, or else the first."""
    names = [lesson.name for lesson in release.notebooks()]
    stops = [(stop[0], name) for name in names if (stop := stopped_at(folder, name))]
    return max(stops)[1] if stops else names[0]


class CourseHandler(JupyterHandler):
    @property
    def folder(self) -> Path:
        return Path(self.settings["server_root_dir"]).expanduser()

    def warm(self, lesson: str) -> None:
        IOLoop.current().spawn_callback(warming.import_libraries, self.session_manager, lesson)


class Resume(CourseHandler):
    @web.authenticated
    async def get(self) -> None:
        lesson = latest_lesson(self.folder)
        with suppress(Exception):  # JupyterLab will say what is wrong with the lesson or its kernel
            kernel = copies.read(self.folder / lesson).metadata.kernelspec.name
            await warming.start_kernel(self.session_manager, lesson, kernel)
        self.warm(lesson)
        self.redirect(url_path_join(self.base_url, "lab/tree", lesson))


class Place(CourseHandler):
    @web.authenticated
    def get(self, name: str) -> None:
        stop = stopped_at(self.folder, name) if is_lesson(name) else None
        self.finish({"cell": stop and stop[1]})


class Warm(CourseHandler):
    @web.authenticated
    def get(self, name: str) -> None:
        if is_lesson(name):
            self.warm(name)


def _load_jupyter_server_extension(server: Any) -> None:
    address = url_path_join(server.base_url, ADDRESS)
    handlers = {address: Resume, f"{address}/place/(.+)": Place, f"{address}/warm/(.+)": Warm}
    server.web_app.add_handlers(".*$", list(handlers.items()))
