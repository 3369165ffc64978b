"""The player in a notebook, where the kernel draws each frame that the page asks for."""

import base64
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

import ipywidgets as widgets
import traitlets
from anywidget import AnyWidget

from helpers.frames import Frame
from helpers.player import ahead, positions
from helpers.presets import Preset


def _text(*names: str) -> str:
    return "\n".join(Path(__file__).with_name(name).read_text("utf-8") for name in names)


def _sendable(frame: Frame) -> dict[str, str]:
    """As text, which a browser turns into a picture sooner than it does bytes."""
    return {"headline": frame.headline, "png": base64.b64encode(frame.png).decode()}


class Player(AnyWidget):
    _esm = _text("player.js", "presets.js", "notebook.js")
    _css = _text("player.css")

    about = traitlets.Dict().tag(sync=True)  # the picture's alt text and size, and the controls
    # The frame to start from. A new one makes the page forget all that it has.
    opening = traitlets.Dict().tag(sync=True)
    just_run = traitlets.Bool(True).tag(sync=True)  # until a page has shown it
    chosen = traitlets.Int(0).tag(sync=True)  # the thing to try that was last clicked, from 1

    def __init__(
        self,
        draw: Callable[[Mapping[str, Any]], Frame],
        controls: Mapping[str, widgets.Widget],
        first: Frame,
        to_try: Sequence[Preset],
        **about: Any,
    ) -> None:
        self._draw, self._controls, self._turn = draw, controls, 0
        kinds = [positions.kind(control) for control in controls.values()]
        self._asks = all(kinds)
        described = [
            {"model": f"anywidget:{control.model_id}", "kind": kind}
            | {"ordered": isinstance(control, (*positions.SLIDERS, widgets.SelectionSlider))}
            for control, kind in zip(controls.values(), kinds, strict=True)
        ]
        presets = [
            {"label": each.label, "question": each.question}
            | {"position": [stop.position for stop in each.stops(controls).values()]}
            for each in to_try
        ]
        start = self._position()
        about |= {"controls": described, "asks": self._asks, "presets": presets, "start": start[1:]}
        super().__init__(about=about, opening=_sendable(first) | {"position": start})
        self.on_msg(self._answer)
        for control in controls.values():
            # A move outdates what is being drawn ahead. In a game, the kernel follows each move.
            control.observe(ahead.stop if self._asks else self.start_again, "value")

    def start_again(self, _change: object = None) -> None:
        self._turn += 1
        position = self._position()
        values = {name: control.value for name, control in self._controls.items()}
        self.opening = self._frame(lambda: values) | {"position": position}

    def _position(self) -> list[Any]:
        places = map(positions.position, self._controls.values()) if self._asks else []
        return [self._turn, *places]

    def _answer(self, _widget: object, request: dict[str, Any], _buffers: object) -> None:
        if "ahead" in request:
            ahead.start(self._send_frame, request["ahead"])
        else:
            self._send_frame(request["position"])

    def _send_frame(self, position: list[Any]) -> None:
        def values() -> dict[str, Any]:
            pairs = zip(self._controls.items(), position[1:], strict=True)
            return {name: positions.value(control, place) for (name, control), place in pairs}

        self.send(self._frame(values) | {"position": position})

    def _frame(self, values: Callable[[], Mapping[str, Any]]) -> dict[str, Any]:
        try:
            return _sendable(self._draw(values()))
        except Exception as error:  # ipywidgets would show nothing in the cell
            return {"error": f"{type(error).__name__}: {error}"}
