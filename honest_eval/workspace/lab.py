"""Opening JupyterLab on a folder of lessons."""

import os
from pathlib import Path

from helpers import release, storage
from honest_eval.workspace import copies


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


def open_lab(folder: Path, page: str, options: list[str]) -> None:
    """Our settings are defaults, below the user's own."""
    places = [os.environ.get("JUPYTER_CONFIG_PATH"), str(Path(__file__).with_name("jupyter"))]
    os.environ["JUPYTER_CONFIG_PATH"] = os.pathsep.join(filter(None, places))
    if (folder / storage.PRIVATE).is_dir():  # each copy remembers its own tabs
        tabs = folder.resolve() / storage.PRIVATE / "tabs"
        os.environ.setdefault("JUPYTERLAB_WORKSPACES_DIR", str(tabs))
    os.chdir(folder)

    from jupyterlab.labapp import main as jupyterlab  # slow to import

    jupyterlab([f"--LabApp.default_url=/lab/tree/{page}", *options])
