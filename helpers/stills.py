"""Showing widgets, and what stands in their place when their kernel is gone.

A saved widget outlives its kernel as an error message. So an ordinary output follows it, which
the widget hides for as long as it lives.
"""

from typing import Any

import ipywidgets as widgets
from IPython.display import display

WAKE = (
    "Run this cell to use the controls. "
    "After a break, first choose Run ▸ Run All Above Selected Cell."
)
# A page that strips styles shows no widget either, and has WAKE as the widget's text instead.
STYLE = (
    "<style>.he-wake { display: block !important; animation: he-wake 2s step-end }"
    "@keyframes he-wake { from { visibility: hidden } }"
    ".jp-OutputArea-output.jupyter-widgets { display: none }"
    ".jp-OutputArea-child:has(+ * .he-wake) > .jp-RenderedText { display: none }</style>"
)
# After a restart the widget stays on the page with its picture, and only WAKE is missing.
HIDING = (
    "<style>.{name}, .{name} img {{ display: none }}"
    ".jp-OutputArea:has(.jupyter-widgets-disconnected) .{name} {{ display: block }}</style>"
)


def show_controls(box: widgets.Box, still: dict[str, Any] | None = None) -> None:
    """`still` is a picture, as `figures.picture` gives it."""
    name = f"he-still-{box.model_id}"
    hiding = widgets.HTML(HIDING.format(name=name), layout={"display": "none"})
    box.children += (hiding,)
    display(box._repr_mimebundle_() | {"text/plain": WAKE}, raw=True)

    data, metadata = (still["data"], still["metadata"]) if still else ({}, {})
    wake = f'<p class="he-wake" style="display: none">{WAKE}</p>'
    page = f'<div class="{name}">{STYLE}{wake}{data.get("text/html", "")}</div>'
    display(data | {"text/html": page}, metadata=metadata | {"still": True}, raw=True)
