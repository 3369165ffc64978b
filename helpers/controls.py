"""The controls of the explorers, so that a setting looks and behaves alike everywhere."""

from collections.abc import Iterable
from typing import Any

import ipywidgets as widgets

from helpers.presets import preset as preset

COST_RATIOS = (0.2, 0.3, 0.5, 0.7, 1, 1.5, 2, 3, 5, 8, 12, 18, 30, 45, 70, 100)
PREVALENCES = (0.0017, 0.003, 0.005, 0.01, 0.02, 0.03, 0.05, 0.09, 0.146, 0.2, 0.3, 0.4, 0.5)


def _look(label: str) -> dict[str, Any]:
    return {
        "description": label,
        "style": {"description_width": "135px"},
        "layout": {"width": "410px"},
    }


def slider(label: str, value: float, low: float, high: float, step: float = 1) -> widgets.Widget:
    """Evenly spaced values: whole numbers if `step` is an int."""
    scale = {"value": value, "min": low, "max": high, "step": step}
    if isinstance(step, int):
        return widgets.IntSlider(**scale, **_look(label))
    decimals = len(f"{step:g}".partition(".")[2])
    return widgets.FloatSlider(**scale, readout_format=f".{decimals}f", **_look(label))


def steps(label: str, value: Any, values: Iterable[Any], text: str = "{:,}") -> widgets.Widget:
    """A slider over the given values, each shown through the format `text`."""
    options = [(text.format(option), option) for option in values]
    return widgets.SelectionSlider(options=options, value=value, **_look(label))


def choice(label: str, options: Iterable[str], value: str | None = None) -> widgets.Widget:
    """One of a few named options; the first unless `value` says otherwise."""
    options = list(options)
    return widgets.Dropdown(options=options, value=value or options[0], **_look(label))


def switch(label: str, value: bool = False) -> widgets.Widget:
    return widgets.Checkbox(value=value, **_look(label))


class Price(widgets.FloatText):
    """A box that keeps whatever is typed. A bounded one would change it without a word."""

    min, max = 0, 10_000_000  # not limits: the ends for whatever steps through a control


def price(label: str, value: float) -> widgets.Widget:
    """An amount of money. The lesson's `draw` must have an answer for zero and below."""
    return Price(value=value, **_look(label))


def cutoff(value: float = 0.5) -> widgets.Widget:
    """An alarm is raised when p >= cutoff."""
    return slider("Cutoff", value, 0, 1, 0.01)


def cost_ratio(value: float = 18) -> widgets.Widget:
    """The price of a miss over that of a false alarm, in roughly equal steps on a log scale."""
    return steps("Cost ratio (log)", value, sorted({*COST_RATIOS, value}), "{:g}")


def noise_level(value: float = 1.0, low: float = 0.5, high: float = 3.0) -> widgets.Widget:
    """A standard deviation. The defaults suit `Farm.plots`."""
    return slider("Noise level", value, low, high, 0.05)


def prevalence(value: float = 0.146) -> widgets.Widget:
    """The share of rows that are cases."""
    options = [(f"{100 * share:g}%", share) for share in PREVALENCES]
    return widgets.SelectionSlider(options=options, value=value, **_look("Prevalence"))
