"""An explorer's things to try: each sets the controls, and asks a question about the picture."""

from collections.abc import Mapping, Sequence
from html import escape
from typing import Any, NamedTuple

import ipywidgets as widgets
from IPython.display import display

from helpers.player import positions
from helpers.records import TO_TRY


class Preset(NamedTuple):
    label: str
    question: str
    values: dict[str, Any]

    def stops(self, controls: Mapping[str, widgets.Widget]) -> dict[str, positions.Stop]:
        """Return where it puts each control. One that it does not name stays where it is."""
        if unknown := self.values.keys() - controls.keys():
            raise ValueError(f"“{self.label}” sets {unknown.pop()}, which is not a control.")
        found = {}
        for name, control in controls.items():
            value = self.values.get(name, control.value)
            if (stop := positions.stop_at(control, value)) is None:
                raise ValueError(f"“{self.label}” needs {name}={value!r}. It has no such position.")
            found[name] = stop
        return found


def preset(label: str, question: str, /, **values: Any) -> Preset:
    """Make a button that sets these controls to these values, and the others to their defaults."""
    return Preset(label, question, values)


def show_as_text(presets: Sequence[Preset], controls: Mapping[str, widgets.Widget]) -> None:
    """Display the list that a saved notebook shows. A live player hides it, and has buttons."""
    steps = []
    for each in presets:
        stops = each.stops(controls)
        settings = ", ".join(f"{controls[n].description}: {stops[n].readout}" for n in each.values)
        steps.append((f"{each.label} ({settings})" if settings else each.label, each.question))
    items = "".join(f"<li><em>{escape(start)}.</em> {escape(rest)}</li>" for start, rest in steps)
    data = {
        "text/html": f'<div class="he-to-try-list"><p>Try these:</p><ol>{items}</ol></div>',
        "text/plain": "\n".join(f"{each.label}. {each.question}" for each in presets),
    }
    display(data, metadata={TO_TRY: True}, raw=True)
