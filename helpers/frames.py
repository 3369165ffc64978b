"""Drawing an explorer's frames: a backdrop drawn once, and moving parts on top."""

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

import numpy as np
from matplotlib.artist import Artist
from matplotlib.figure import Figure
from matplotlib.layout_engine import ConstrainedLayoutEngine

from helpers.figures import png
from helpers.style import drawing

HEADLINE: dict[str, Any] = {"va": "top", "size": 12, "weight": "bold", "parse_math": False}
HEADLINE_INCHES = 0.55  # room for two lines


class Frame(NamedTuple):
    headline: str
    png: bytes


class Frames:
    """Knows nothing of controls or pages, so a frame can be drawn for any values, at any time."""

    @drawing()
    def __init__(self, figure: Figure, draw: Callable[..., str]) -> None:
        self.figure, self.draw = figure, draw
        canvas: Any = figure.canvas
        layout = figure.get_layout_engine()
        if isinstance(layout, ConstrainedLayoutEngine):  # no longer, if it was explored before
            layout.set(rect=(0, 0, 1, 1 - HEADLINE_INCHES / figure.get_figheight()))
        canvas.draw()
        figure.set_layout_engine("none")
        for ax in figure.axes:
            ax.set_autoscale_on(False)
        self._backdrop = canvas.copy_from_bbox(figure.bbox)
        self._fixed = set(self._artists())
        self._limits = self._limits_and_titles()

    @drawing()
    def at(self, values: Mapping[str, Any]) -> Frame:
        return Frame(self._paint(values, headed=True), png(self.figure))

    @drawing()
    def pixels(self, values: Mapping[str, Any]) -> tuple[str, np.ndarray]:
        """The headline, and the RGBA picture without it, for a page that sets it as text."""
        canvas: Any = self.figure.canvas
        return self._paint(values, headed=False), np.array(canvas.buffer_rgba())

    @drawing()
    def backdrop(self) -> np.ndarray:
        canvas: Any = self.figure.canvas
        canvas.restore_region(self._backdrop)
        return np.array(canvas.buffer_rgba())

    def _paint(self, values: Mapping[str, Any], headed: bool) -> str:
        canvas: Any = self.figure.canvas
        try:
            headline = self.draw(**values)
            if self._limits_and_titles() != self._limits:
                raise ValueError("Set limits and titles before explore(): they are the backdrop.")
            text = self.figure.text(0.008, 0.985, headline, visible=headed, **HEADLINE)
            canvas.restore_region(self._backdrop)
            for artist in sorted(self.moving(), key=Artist.get_zorder):
                self.figure.draw_artist(artist)
        finally:
            for artist in self.moving():
                artist.remove()
            for ax in self.figure.axes:
                ax.containers.clear()
        return text.get_text()

    def moving(self) -> list[Artist]:
        return [artist for artist in self._artists() if artist not in self._fixed]

    def _artists(self) -> list[Artist]:
        return [a for parent in (*self.figure.axes, self.figure) for a in parent.get_children()]

    def _limits_and_titles(self) -> list[tuple[Any, ...]]:
        return [(ax.get_xlim(), ax.get_ylim(), ax.get_title("left")) for ax in self.figure.axes]
