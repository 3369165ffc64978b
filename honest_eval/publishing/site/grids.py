"""Which positions of an explorer's controls get a frame.

Each control keeps its ends, its default and what the text names, and then as many evenly spaced
positions as the budget allows. Every combination of them is drawn.
"""

import math
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from numbers import Real
from typing import Any, NamedTuple

import ipywidgets as widgets

from helpers.player import positions

STRIDES = (1000, 500, 200, 100, 50, 25, 20, 10, 5, 4, 2, 1)  # these land on round numbers
STEPPED_THROUGH = 16  # a reader visits every position of a first control this short
BOX_FACTORS = (0.1, 0.25, 0.5, 0.75, 1, 1.5, 2, 4, 10)
NUMBER = re.compile(r"(?<![\w.])[-−]?(?:\d{1,3}(?:,\d{3})+|\d+)(?:\.\d+)?%?")
NO_POSITION = re.compile(r"\]\([^)]*\)|[Ll]essons? \d\d|^[> ]*\d+\. |· .* until \d:\d\d", re.M)


class Stop(NamedTuple):
    readout: str
    value: Any


@dataclass(frozen=True)
class Axis:
    label: str
    kind: str  # on the page: "slider", "choice" or "switch"
    stops: list[Stop]
    default: Stop

    def named_in(self, text: str) -> list[Stop]:
        """The stops that `text` gives, as the readout shows them or as a plain number."""
        said = numbers(text)

        def named(stop: Stop) -> bool:
            plain = {_tidy(stop.value)} if isinstance(stop.value, Real) else set()
            shown = numbers(stop.readout.rpartition(":")[2])  # 1:18 is also called 18
            spelt = rf"(?<!\w){re.escape(stop.readout)}(?!\w)"
            return bool(said & (plain | shown) or (not shown and re.search(spelt, text, re.I)))

        return list(filter(named, self.stops))

    def thinned(self, stride: int, named: list[Stop]) -> "Axis":
        if self.kind != "slider":
            return self
        kept = [*self.stops[::stride], self.stops[-1], self.default, *named]
        readouts = {stop.readout for stop in kept}
        return replace(self, stops=[stop for stop in self.stops if stop.readout in readouts])


def numbers(text: str) -> set[float]:
    found = (n.replace(",", "").replace("−", "-") for n in NUMBER.findall(text))
    return {_tidy(float(n.rstrip("%")) / (100 if "%" in n else 1)) for n in found}


def axis(control: widgets.Widget, text: str = "") -> Axis:
    """Every position of a control. A box has no list of them, so it gets some around its value."""
    kind, start = positions.kind(control), control.value
    if kind == "switch":
        stops = [Stop("off", False), Stop("on", True)]
        return Axis(control.description, "switch", stops, stops[start])
    if kind == "choice":
        labels = enumerate(control._options_labels)
        stops = [Stop(label, positions.value(control, k)) for k, label in labels]
        look = "slider" if isinstance(control, widgets.SelectionSlider) else "choice"
        return Axis(control.description, look, stops, stops[control.index])
    values: Iterable[float]
    if kind == "slider":
        count = int(_tidy((control.max - control.min) / control.step)) + 1
        values, style = (
            (control.min + k * control.step for k in range(count)),
            control.readout_format,
        )
    else:
        near = [n for n in numbers(text) if n == 0 or start / 100 <= n <= start * 100]
        values, style = [*near, *(start * factor for factor in BOX_FACTORS)], ",.10g"
    exact = sorted({type(start)(_tidy(value)) for value in (*values, start)})
    stops = [Stop(format(value, style), value) for value in exact]
    return Axis(control.description, "slider", stops, stops[exact.index(_tidy(start))])


def grid(controls: Mapping[str, widgets.Widget], text: str, budget: int) -> dict[str, Axis]:
    """At most `budget` combinations, unless those that must be kept are more."""
    text = NO_POSITION.sub(" ", text)
    whole = {name: axis(control, text) for name, control in controls.items()}
    named = {name: each.named_in(text) for name, each in whole.items()}
    finer = {name: [each.thinned(s, named[name]) for s in STRIDES] for name, each in whole.items()}
    kept = {name: levels.pop(0) for name, levels in finer.items()}
    leading = next(iter(kept))  # the one that is dragged most
    share = math.inf if len(whole[leading].stops) <= STEPPED_THROUGH else 2
    while waiting := [name for name in finer if finer[name]]:
        name = min(waiting, key=lambda n: len(kept[n].stops) / (share if n == leading else 1))
        candidate = kept | {name: finer[name].pop(0)}
        if size(candidate) <= budget:
            kept = candidate
    return kept


def size(axes: Mapping[str, Axis]) -> int:
    return math.prod(len(each.stops) for each in axes.values())


def _tidy(number: Any) -> float:
    """Steps of 0.1 do not add up exactly."""
    return round(float(number), 10) + 0.0
