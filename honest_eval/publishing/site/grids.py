"""Which positions of an explorer's controls get a frame.

A line is the frames that one control passes while the others stand still. Fine lines run through
the defaults and through each thing to try. A coarse grid fills the rest, as the budget allows.
"""

import itertools
import math
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

import ipywidgets as widgets
import numpy as np

from helpers.player import positions
from helpers.player.positions import Stop
from helpers.presets import Preset

STRIDES = (1000, 500, 200, 100, 50, 25, 20, 10, 5, 2.5, 2, 1)  # these land on round numbers
SMOOTH = 40  # the first slider has at least so many stops, or all of its own
MOST_STOPS = 11  # of any other slider
LARGEST_CORE = 130  # frames of the coarsest grid. Controls past that stay at their defaults in it
BOX_FACTORS = (0.1, 0.25, 0.5, 0.75, 1, 1.5, 2, 4, 10)

Place = tuple[int, ...]  # for each control, the number of one of its axis's stops


class Axis(NamedTuple):
    name: str
    label: str
    kind: str  # on the page: "slider", "choice" or "switch"
    stops: list[Stop]


class Grid(NamedTuple):
    axes: list[Axis]
    anchors: list[Place]  # the defaults, then each thing to try
    places: list[Place]  # of every frame
    coarse: list[int]  # for each control, the fewest frames that make a line

    def values(self, place: Place) -> dict[str, Any]:
        return {axis.name: axis.stops[k].value for axis, k in zip(self.axes, place, strict=True)}


def grid(controls: Mapping[str, widgets.Widget], to_try: Sequence[Preset], budget: int) -> Grid:
    """Choose at most `budget` frames, unless the lines and the coarsest grid are more.

    The first control changes fastest. A lesson puts the controls that refit last, so its own cache
    then saves most of the fits.
    """
    settings = [each.stops(controls) for each in (Preset("", "", {}), *to_try)]
    first = next((name for name, control in controls.items() if _kind(control) == "slider"), None)
    axes = [
        _axis(name, control, [each[name] for each in settings], smooth=name == first)
        for name, control in controls.items()
    ]
    anchors = [tuple(axis.stops.index(each[axis.name]) for axis in axes) for each in settings]
    lines = {
        (*anchor[:k], stop, *anchor[k + 1 :])
        for anchor in anchors
        for k, axis in enumerate(axes)
        for stop in range(len(axis.stops))
    }

    def places(counts: Sequence[int]) -> set[Place]:
        return lines.union(itertools.product(*map(_spread, axes, anchors[0], counts)))

    least = [
        min(len(axis.stops), 7 if axis.name == first else 3)
        if axis.kind == "slider"
        else len(axis.stops)
        for axis in axes
    ]
    growing = [k for k in range(len(axes)) if math.prod(least[: k + 1]) <= LARGEST_CORE]
    counts = [count if k in growing else 1 for k, count in enumerate(least)]
    while growing:
        k = min(growing, key=lambda k: counts[k] / (2.5 if axes[k].name == first else 1))
        finer = [count + (j == k) for j, count in enumerate(counts)]
        if finer[k] <= len(axes[k].stops) and len(places(finer)) <= budget:
            counts = finer
        else:
            growing.remove(k)
    coarse = list(map(max, counts, least))
    return Grid(axes, anchors, sorted(places(counts), key=lambda place: place[::-1]), coarse)


def _kind(control: widgets.Widget) -> str:
    kind = positions.kind(control)
    sliding = kind == "box" or isinstance(control, widgets.SelectionSlider)
    return "slider" if sliding else str(kind)


def _axis(name: str, control: widgets.Widget, needed: list[Stop], smooth: bool) -> Axis:
    """Return the stops that the page offers: the ends, those `needed`, and evenly spaced ones."""
    stops = _around(control) if positions.kind(control) == "box" else positions.stops(control)
    if _kind(control) == "slider":
        evenly = (np.arange(0, len(stops) - 1, stride).astype(int) for stride in STRIDES)
        thinned = [[*(stops[k] for k in each), stops[-1]] for each in evenly]
        if smooth:
            stops = next((each for each in thinned if len(each) >= SMOOTH), stops)
        else:
            stops = [each for each in thinned if len(each) <= MOST_STOPS][-1]
    kept = {stop.position: stop for stop in (*stops, *needed)}
    return Axis(name, control.description, _kind(control), [kept[key] for key in sorted(kept)])


def _around(box: widgets.Widget) -> list[Stop]:
    """A box has no list of stops, so it gets some around its value."""
    found = (positions.stop_at(box, round(box.value * factor, 10)) for factor in BOX_FACTORS)
    return list(filter(None, found))


def _spread(axis: Axis, default: int, count: int) -> Iterable[int]:
    """Return `count` stops, from end to end by way of the default."""
    if count == 1:
        return [default]
    last = len(axis.stops) - 1
    even = [math.floor(k * last / (count - 1) + 0.5) for k in range(count)]
    if default not in even:
        even.remove(min(even[1:-1], key=lambda stop: abs(stop - default)))
    return {*even, default}
