"""A control's position, which is what the page knows of it, and the value that it stands for."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import ipywidgets as widgets

SLIDERS = (widgets.IntSlider, widgets.FloatSlider)
CHOICES = (widgets.SelectionSlider, widgets.Dropdown, widgets.RadioButtons, widgets.ToggleButtons)
SWITCHES = (widgets.Checkbox, widgets.ToggleButton)
BOXES = (widgets.FloatText, widgets.IntText, widgets.BoundedFloatText, widgets.BoundedIntText)
KINDS = {SLIDERS: "slider", CHOICES: "choice", SWITCHES: "switch", BOXES: "box"}


class Stop(NamedTuple):
    """A place where a control can stand."""

    position: Any
    value: Any
    readout: str


def kind(control: widgets.Widget) -> str | None:
    """None for a control whose value only the kernel can work out."""
    return next((name for classes, name in KINDS.items() if isinstance(control, classes)), None)


def position(control: widgets.Widget) -> Any:
    return control.index if kind(control) == "choice" else control.value


def value(control: widgets.Widget, position: Any) -> Any:
    if kind(control) != "choice":
        return type(control.value)(position)  # JavaScript sends 1.0 as 1
    if position is None:
        return None
    options = control.options
    options = list(options.items() if isinstance(options, Mapping) else options)
    labelled = all(isinstance(option, list | tuple) and len(option) == 2 for option in options)
    return options[position][1] if labelled else options[position]


def stops(control: widgets.Widget) -> list[Stop]:
    """Return every stop of a slider, a choice or a switch, in order."""
    if kind(control) == "switch":
        return [Stop(False, False, "off"), Stop(True, True, "on")]
    if kind(control) == "choice":
        return [Stop(k, value(control, k), text) for k, text in enumerate(control._options_labels)]
    count = int(_tidy((control.max - control.min) / control.step)) + 1
    values = [value(control, _tidy(control.min + k * control.step)) for k in range(count)]
    return [Stop(each, each, format(each, control.readout_format)) for each in values]


def stop_at(control: widgets.Widget, wanted: Any) -> Stop | None:
    """Return the stop that has this value, or None if the control has no such stop."""
    if kind(control) == "box" or not getattr(control, "step", 1):  # it can take any value
        return Stop(wanted, value(control, wanted), f"{wanted:,.10g}")
    return next((stop for stop in stops(control) if _tidy(stop.value) == _tidy(wanted)), None)


def _tidy(value: Any) -> Any:
    """Round a float, since steps of 0.1 do not add up exactly."""
    return round(value, 10) + 0.0 if isinstance(value, float) else value
