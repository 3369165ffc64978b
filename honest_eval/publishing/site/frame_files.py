"""An explorer as files: its backdrop, and the moving parts of each frame to lay over it."""

import io
import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image

from helpers.explorer import Explorer
from helpers.figures import DPI, PAGE_DPI
from helpers.frames import HEADLINE_INCHES
from honest_eval.publishing.site import grids
from honest_eval.publishing.site.folder import write

# For each explorer. These set the size of the site and the time of its build.
MOST_BYTES = 3_000_000
FEWEST_FRAMES, MOST_FRAMES = 180, 360
DISK_BYTES = 2_000  # what a small file wastes of its last block
ABOUT = "frames.json"


def webp(image: Image.Image) -> bytes:
    content = io.BytesIO()
    image.save(content, "webp", lossless=True, method=2, quality=20)  # more effort gains little
    return content.getvalue()


class FrameRenderer:
    """Draws an explorer's frames without the headline, which as text can wrap on a phone."""

    def __init__(self, explorer: Explorer) -> None:
        self.frames = explorer.frames
        backdrop = self.frames.backdrop()
        blank_rows = int(np.argmax((backdrop != 255).any(axis=(1, 2))))
        self.top = min(blank_rows, int(HEADLINE_INCHES * DPI))
        self.backdrop = backdrop[self.top :]

    def render(self, values: Mapping[str, Any]) -> tuple[str, bytes]:
        headline, pixels = self.frames.pixels(values)
        return headline, webp(Image.fromarray(pixels[self.top :]))

    def render_moving(self, values: Mapping[str, Any]) -> tuple[str, bytes]:
        """Return the headline, and a picture that is transparent wherever the backdrop shows."""
        headline, pixels = self.frames.pixels(values)
        colours = pixels[self.top :].view(np.uint32)
        colours[colours == self.backdrop.view(np.uint32)] = 0
        return headline, webp(Image.fromarray(colours.view(np.uint8)))


def choose_grid(explorer: Explorer) -> grids.Grid:
    """Choose the positions to draw, by three frames' size and never by time, so builds agree."""
    least = grids.grid(explorer.controls, explorer.to_try, 0)
    if explorer.player.about["slow"]:
        return least
    renderer, samples = (
        FrameRenderer(explorer),
        (least.anchors[0], least.places[0], least.places[-1]),
    )
    sizes = [len(renderer.render_moving(least.values(place))[1]) for place in samples]
    budget = np.clip(MOST_BYTES // (DISK_BYTES + np.mean(sizes)), FEWEST_FRAMES, MOST_FRAMES)
    return grids.grid(explorer.controls, explorer.to_try, int(budget))


def write_frames(
    explorer: Explorer, grid: grids.Grid, printed: int, folder: Path
) -> dict[str, Any]:
    """Fill `folder`, unless an earlier build did, and return what a page must know of it.

    `printed` is the number of the thing to try that paper shows, or 0 for the defaults.
    """
    if (folder / ABOUT).exists():
        return json.loads((folder / ABOUT).read_bytes())
    renderer = FrameRenderer(explorer)
    headlines: list[str] = []
    write(folder / "backdrop.webp", webp(Image.fromarray(renderer.backdrop)))
    write(folder / "default.webp", renderer.render(grid.values(grid.anchors[0]))[1])
    if printed:
        write(folder / "printed.webp", renderer.render(grid.values(grid.anchors[printed]))[1])
    for place in grid.places:
        headline, picture = renderer.render_moving(grid.values(place))
        (folder / f"{len(headlines)}.webp").write_bytes(picture)
        headlines.append(headline)

    height, width, _ = renderer.backdrop.shape
    about = {"width": width * PAGE_DPI / DPI, "height": height * PAGE_DPI / DPI}
    write(folder / ABOUT, json.dumps(about | {"headlines": headlines}))
    return about | {"headlines": headlines}


def described(explorer: Explorer, grid: grids.Grid) -> dict[str, Any]:
    """Return what a page must know of the controls and the things to try."""
    controls = [
        {"name": name, "label": label, "kind": kind, "coarse": coarse}
        | {"readouts": [stop.readout for stop in stops]}
        for (name, label, kind, stops), coarse in zip(grid.axes, grid.coarse, strict=True)
    ]
    presets = [
        {"label": each.label, "question": each.question, "position": place}
        for each, place in zip(explorer.to_try, grid.anchors[1:], strict=True)
    ]
    return {
        "controls": controls,
        "presets": presets,
        "start": grid.anchors[0],
        "places": grid.places,
    }
