"""The exam's figures, in black and white. A value that must be read lies on a grid line."""

import io
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MultipleLocator

from helpers import style

LINES: list[dict[str, Any]] = [
    {"marker": "o", "markersize": 8, "markerfacecolor": "white", "linestyle": "--"},
    {"marker": "s", "markersize": 4, "linestyle": "-"},
]
BARS = ["white", "0.6", "black"]


@dataclass
class Chart:
    """Lines and bars have a value for each x in each series. Dots and intervals have a series
    for each x: any number of dots, or an interval's low end, middle and high end."""

    kind: Literal["lines", "bars", "dots", "intervals"]
    x: Sequence[Any]
    series: Sequence[Sequence[float]]
    step: float  # between grid lines; every second one has a number
    limits: tuple[float, float]
    reference: tuple[float, float] | None = None  # a line's height at the left and right edges
    words: dict[str, Any] = field(default_factory=dict)  # the question's `figure`


@style.drawing()
def png(chart: Chart) -> bytes:
    """Draw a chart."""
    figure = Figure((4.8, 3.5))
    ax = figure.add_axes((0.15, 0.15, 0.82, 0.73))
    if chart.kind == "lines":
        _lines(ax, chart)
    else:
        _columns(ax, chart)
    if chart.reference:
        ax.plot(ax.get_xlim(), chart.reference, "k:", linewidth=2, scalex=False)
    ax.set(xlabel=chart.words.get("x"), ylabel=chart.words["y"], ylim=chart.limits)
    ax.yaxis.set_major_locator(MultipleLocator(2 * chart.step))
    ax.yaxis.set_minor_locator(MultipleLocator(chart.step))
    ax.grid(axis="y", which="major", color="0.55", linewidth=0.7)
    ax.grid(axis="y", which="minor", color="0.75", linewidth=0.5)
    if names := chart.words.get("series"):
        figure.legend(names, loc="upper right", ncols=2, borderpad=0, labelspacing=0.1)
    figure.savefig(picture := io.BytesIO(), format="png", dpi=150, metadata={"Software": None})
    return picture.getvalue()


def _lines(ax: Axes, chart: Chart) -> None:
    for values, look in zip(chart.series, LINES[-len(chart.series) :], strict=True):
        ax.plot(chart.x, values, color="black", linewidth=1.3, clip_on=False, **look)
    ax.set_xticks(chart.x)
    ax.grid(axis="x", color="0.75", linewidth=0.5)
    if chart.reference:
        ax.set_xlim(chart.reference)


def _columns(ax: Axes, chart: Chart) -> None:
    places, count = np.arange(len(chart.x)), len(chart.series)
    for k, values in enumerate(chart.series):
        if chart.kind == "bars":
            shift = (k - (count - 1) / 2) * 0.24
            ax.bar(places + shift, values, 0.24, color=BARS[k], edgecolor="black")
        elif chart.kind == "dots":
            ax.plot(k + np.linspace(-0.2, 0.2, len(values)), values, "ko", markersize=5)
        else:
            low, middle, high = values
            ax.errorbar(k, middle, [[middle - low], [high - middle]], fmt="ko", capsize=6)
    ax.set_xticks(places, chart.x)
    ax.set_xlim(-0.5, len(places) - 0.5)
    if chart.kind == "dots":
        ax.vlines(places[1:] - 0.5, *chart.limits, color="black", linewidth=0.8)
