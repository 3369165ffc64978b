"""A game of tuning against a test set by hand."""

from collections.abc import Callable
from typing import Protocol

import ipywidgets as widgets
import pandas as pd
from matplotlib.figure import Figure

from helpers.cells import frozen
from helpers.explorer import Explorer
from helpers.simulations.trials import CountingTestSet

_live: dict[tuple[str, str], Explorer] = {}  # apart from `explorer.live`, whose pictures repeat


class Board(Protocol):
    """What draws the game."""

    figure: Figure

    def draw(self, history: pd.DataFrame, reveal: bool) -> None: ...


class TuningGame:
    """A button for each channel. Every new selection is scored, and the scores are remembered.

    `attempt(channels, test)` looks at `test` and returns the accuracy there and on fresh plots.
    The picture depends on the past, so this is not an `explore`, whose picture must not.
    """

    def __init__(
        self,
        attempt: Callable[..., tuple[float, float]],
        test: CountingTestSet,
        n_channels: int,
        board: Board,
    ) -> None:
        self.attempt, self.test = frozen(attempt), test
        self.tried: dict[tuple[int, ...], tuple[float, float]] = {}
        self.channels = [
            widgets.ToggleButton(description=str(c), layout={"width": "42px", "padding": "0"})
            for c in range(n_channels)
        ]
        self.reveal = widgets.ToggleButton(
            description="Try my best on fresh plots", button_style="info", layout={"width": "220px"}
        )
        self.board = board
        buttons = {button.description: button for button in (*self.channels, self.reveal)}
        alt = "The test accuracy of every selection of channels tried so far, and the best of them."
        self.view = Explorer(board.figure, self._draw, alt, slow=False, controls=buttons)
        self.view.register(_live)

    def _draw(self, **_buttons: bool) -> str:
        for button in self.channels:  # a pressed button alone is hard to see in a dark theme
            button.button_style = "warning" if button.value else ""
        chosen = tuple(c for c, button in enumerate(self.channels) if button.value)
        if chosen and chosen not in self.tried:
            self.tried[chosen] = self.attempt(list(chosen), self.test)
        history = pd.DataFrame(self.tried.values(), columns=["claimed", "delivered"])
        self.board.draw(history, self.reveal.value)
        if not self.tried:
            return "Looks at the test set: 0. Switch on a channel to take the first"

        claimed, delivered = history.loc[history.claimed.idxmax()]
        now = f"These channels score {self.tried[chosen][0]:.0%}" if chosen else "No channel is on"
        verdict = f". On fresh plots it delivers {delivered:.0%}" if self.reveal.value else ""
        return f"Looks at the test set: {self.test.looks}. {now}\nYour best: {claimed:.0%}{verdict}"
