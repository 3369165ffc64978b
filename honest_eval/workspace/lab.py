"""Opening JupyterLab on a folder of lessons."""

import os
from pathlib import Path

from helpers import storage


def open_lab(folder: Path, address: str, options: list[str]) -> None:
    """Our settings are defaults, below the user's own."""
    places = [os.environ.get("JUPYTER_CONFIG_PATH"), str(Path(__file__).with_name("jupyter"))]
    os.environ["JUPYTER_CONFIG_PATH"] = os.pathsep.join(filter(None, places))
    if (folder / storage.PRIVATE).is_dir():  # each copy remembers its own tabs
        tabs = folder.resolve() / storage.PRIVATE / "tabs"
        os.environ.setdefault("JUPYTERLAB_WORKSPACES_DIR", str(tabs))
    os.chdir(folder)

    from jupyterlab.labapp import main as jupyterlab  # slow to import

    jupyterlab([f"--LabApp.default_url={address}", *options])
