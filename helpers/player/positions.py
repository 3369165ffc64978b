"""A control's position, which is what the page knows of it, and the value that it stands for."""

from collections.abc import Mapping
from typing import Any

import ipywidgets as widgets

SLIDERS = (widgets.IntSlider, widgets.FloatSlider)
CHOICES = (widgets.SelectionSlider, widgets.Dropdown, widgets.RadioButtons, widgets.ToggleButtons)
SWITCHES = (widgets.Checkbox, widgets.ToggleButton)
BOXES = (widgets.FloatText, widgets.IntText, widgets.BoundedFloatText, widgets.BoundedIntText)
KINDS = {SLIDERS: "slider", CHOICES: "choice", SWITCHES: "switch", BOXES: "box"}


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
