"""Keeping the committed outputs of a cell that has only been run again.

A picture's bytes and a timing differ between machines. Stored anew, they would collide in git
with somebody else's real change.
"""

import base64
import io
import json
import re
import subprocess
from pathlib import Path

import matplotlib
import nbformat
import numpy as np
from matplotlib import ft2font
from nbformat import NotebookNode
from PIL import Image

from helpers import release

PICTURE = re.compile(r"iVBORw0KGgo[\w+/=]+")  # a PNG in base64
UNSTEADY = re.compile(rf'{PICTURE.pattern}|(width|height)(": |=\\")\d+| +\d+ ms\b')
# The side of the squares whose mean colours are compared, in pixels, and the most that they differ.
FINE, COARSE = (3, 24), (40, 24)


def keep_committed_outputs(path: Path, notebook: NotebookNode) -> None:
    """Give each cell its outputs from git's HEAD, if the new ones look the same."""
    before = {cell.id: cell.get("outputs", []) for cell in _committed(path)}
    grain = FINE if _draws_as_released() else COARSE
    for cell in notebook.cells:
        if cell.get("outputs") and alike(before.get(cell.id, []), cell.outputs, grain):
            cell.outputs = before[cell.id]


def alike(old: list[NotebookNode], new: list[NotebookNode], grain: tuple[int, int]) -> bool:
    """Return whether two cells' outputs have the same words, and pictures that look the same."""
    texts = [json.dumps(outputs, sort_keys=True) for outputs in (old, new)]
    if UNSTEADY.sub("#", texts[0]) != UNSTEADY.sub("#", texts[1]):
        return False
    pairs = zip(PICTURE.findall(texts[0]), PICTURE.findall(texts[1]), strict=True)
    return all(_look_alike(pair, *grain) for pair in pairs)


def _look_alike(pair: tuple[str, str], square: int, most: int) -> bool:
    old, new = (Image.open(io.BytesIO(base64.b64decode(each))).convert("RGB") for each in pair)
    if np.abs(np.subtract(old.size, new.size)).max() >= square:
        return False
    size = (max(1, old.width // square), max(1, old.height // square))
    a, b = (np.asarray(each.resize(size, Image.Resampling.BOX), int) for each in (old, new))
    return bool(np.abs(a - b).max() <= most)


def _draws_as_released() -> bool:
    """With another matplotlib or FreeType every letter moves, so only large changes can count."""
    pins = release.ROOT / "pins.txt"
    pinned = pins.exists() and f"matplotlib=={matplotlib.__version__}" in pins.read_text().split()
    return pinned and ft2font.__freetype_build_type__ == "local"


def _committed(path: Path) -> list[NotebookNode]:
    """Return the cells at HEAD. The file will not do, since JupyterLab saves its own outputs."""
    try:
        command = ["git", "show", f"HEAD:./{path.name}"]
        shown = subprocess.run(command, cwd=path.parent, capture_output=True).stdout
        return nbformat.reads(shown.decode(), 4).cells
    except (OSError, ValueError):  # no git, a new lesson, or one that was committed broken
        return []
