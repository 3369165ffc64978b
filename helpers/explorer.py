"""The one mechanism behind every slider: a backdrop drawn once, and moving parts on top."""

import gc
import html
from collections.abc import Callable
from typing import Any

import ipywidgets as widgets
from IPython.display import DisplayHandle
from matplotlib.artist import Artist
from matplotlib.figure import Figure
from PIL.Image import Image

from helpers.cells import current_cell, frozen
from helpers.controls import show_controls
from helpers.figures import palette_for, picture, png
from helpers.style import drawing

HEADLINE: dict[str, Any] = {"va": "top", "size": 12, "weight": "bold", "parse_math": False}
HEADLINE_INCHES = 0.55  # room for two lines

live: dict[tuple[str, str], "Explorer"] = {}


def explore(
    figure: Figure,
    draw: Callable[..., str],
    *,
    alt: str,
    slow: bool = False,
    **controls: widgets.Widget,
) -> None:
    """Call `draw` with the controls' values whenever one moves, and show the result.

    What is on `figure` already is the backdrop: limits, labels, titles and legends stay fixed.
    `draw` adds the moving parts with ordinary `ax` calls and returns a headline of one or two
    lines. With `slow`, it runs when a slider is released, and the explorer says it is busy.
    """
    Explorer(figure, frozen(draw), alt, slow, controls).register(live)


class Explorer:
    def __init__(
        self,
        figure: Figure,
        draw: Callable[..., str],
        alt: str,
        slow: bool,
        controls: dict[str, widgets.Widget],
    ) -> None:
        self.figure, self.draw, self.alt = figure, draw, alt
        self.slow, self.controls = slow, controls
        self.error: Exception | None = None
        self._palette: Image | None = None
        self.status = widgets.HTML(layout={"min_height": "28px" if slow else "0", "margin": "0"})
        row = widgets.Box(list(controls.values()), layout={"flex_flow": "row wrap"})
        self.box = widgets.VBox([row, self.status])
        self.output = DisplayHandle()
        with drawing():
            self._draw_backdrop()
            first = self._render()
        show_controls(self.box)
        self.output.display(first["data"], metadata=first["metadata"], raw=True)
        for control in controls.values():
            if slow and control.has_trait("continuous_update"):
                control.continuous_update = False
            control.observe(self._update, "value")

    def register(self, registry: dict[tuple[str, str], "Explorer"]) -> None:
        """Take the place of the explorer that an earlier run of this cell left in `registry`."""
        key = (current_cell(), self.alt)
        if key in registry:
            registry.pop(key).close()
            gc.collect()  # figures hold reference cycles and megabytes of pixels
        registry[key] = self

    def close(self) -> None:
        for widget in (*self.controls.values(), *self.box.children, self.box):
            widget.unobserve_all()
            for part in (widget.layout, getattr(widget, "style", None), widget):
                if part is not None:
                    part.close()

    def _draw_backdrop(self) -> None:
        canvas: Any = self.figure.canvas
        layout: Any = self.figure.get_layout_engine()
        layout.set(rect=(0, 0, 1, 1 - HEADLINE_INCHES / self.figure.get_figheight()))
        canvas.draw()
        self.figure.set_layout_engine("none")
        for ax in self.figure.axes:
            ax.set_autoscale_on(False)
        self._backdrop = canvas.copy_from_bbox(self.figure.bbox)
        self._fixed = set(self._artists())
        self._frames = self._axes_frames()

    def _artists(self) -> list[Artist]:
        return [a for parent in (*self.figure.axes, self.figure) for a in parent.get_children()]

    def _axes_frames(self) -> list[tuple[Any, ...]]:
        return [(ax.get_xlim(), ax.get_ylim(), ax.get_title("left")) for ax in self.figure.axes]

    def _moving(self) -> list[Artist]:
        return [artist for artist in self._artists() if artist not in self._fixed]

    def _render(self) -> dict[str, Any]:
        canvas: Any = self.figure.canvas
        try:
            self.headline = self.draw(**{name: c.value for name, c in self.controls.items()})
            if self._axes_frames() != self._frames:
                raise ValueError("Set limits and titles before explore(): they are the backdrop.")
            self.figure.text(0.008, 0.985, self.headline, **HEADLINE)
            canvas.restore_region(self._backdrop)
            for artist in sorted(self._moving(), key=Artist.get_zorder):
                self.figure.draw_artist(artist)
            if any(ax.images for ax in self.figure.axes):
                self._palette = None  # photographs and shaded maps need every colour
            elif self._palette is None:
                self._palette = palette_for(self.figure)
        finally:
            for artist in self._moving():
                artist.remove()
            for ax in self.figure.axes:
                ax.containers.clear()
        self.image = png(self.figure, self._palette)
        return picture(self.figure, self.image, f"{self.alt} {self.headline}")

    def _update(self, _change: object) -> None:
        with drawing():
            if self.slow:
                self.status.value = "Computing…"
            try:
                frame = self._render()
            except Exception as error:  # ipywidgets would show nothing in the cell
                self.error = error
                reason = html.escape(f"{type(error).__name__}: {error}")
                self.status.value = f"<b role=alert>The picture is out of date. {reason}</b>"
            else:
                self.output.update(frame["data"], metadata=frame["metadata"], raw=True)
                self.error, self.status.value = None, ""
