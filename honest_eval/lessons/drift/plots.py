"""Lesson 11: detecting a shift, and following a model through a year."""

from calendar import month_abbr
from collections.abc import Sequence

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from helpers import colours
from helpers.cells import newest
from helpers.figures import panels
from helpers.plotting import key, log_axis
from helpers.simulations.farm import READINGS
from honest_eval.lessons.drift.game_plots import GameView
from honest_eval.lessons.drift.leaf_plots import SHOWN, LightView

__all__ = ["SHOWN", "GameView", "LightView", "MonitorView", "by_month", "newest"]

SMALLEST_P = 1e-6
WETNESS_EDGES = np.linspace(-5, 7, 17)


class MonitorView:
    """What an input monitor sees, beside the bills that it cannot see."""

    def __init__(self, old_wetness: pd.Series, highest: float = 1000) -> None:
        self.figure, axes = panels(3, height=4.2, width_ratios=[1, 1, 1.35])
        self.readings, self.tests, self.bills = axes
        self.readings.stairs(
            _histogram_percent(old_wetness), WETNESS_EDGES, fill=True, color=colours.FAINT
        )
        self.readings.set(ylim=(0, 25), title="One of the readings", ylabel="% of plots")
        self.readings.set_xlabel("Leaf wetness (extra hours)")
        key(self.readings, {"training": colours.FAINT, "new": f"{colours.DELIVERED} -"})

        log_axis(self.tests, "x", [SMALLEST_P, 0.001, 1])
        self.tests.set_xticklabels(["≤ 0.000001", "0.001", "1"])
        self.tests.set(xlim=(SMALLEST_P / 3, 10), ylim=(3.5, -0.5), xlabel="p-value (log scale)")
        self.tests.set_yticks(range(4), [name.replace("_", "\n") for name in READINGS])
        self.tests.set_title("Grey side: alert")

        self.bills.set(xlim=(-0.55, 3.55), ylim=(0, highest), ylabel="Bill per 1,000 plots")
        self.bills.set_xticks(range(4), ["claimed", "delivered", "oracle", "no\nmodel"], size=10)
        self.bills.set_title("Unseen without labels")

    def draw(
        self, wetness: pd.Series, p_values: np.ndarray, limit: float, bills: Sequence[float]
    ) -> None:
        """Draw the new readings, their p-values and the bills.

        `bills` are the claimed, the delivered, the oracle's and that of the best blind plan.
        """
        self.readings.stairs(
            _histogram_percent(wetness), WETNESS_EDGES, color=colours.DELIVERED, lw=2.2
        )
        self.tests.axvspan(SMALLEST_P / 3, limit, color=colours.INK, alpha=0.07, linewidth=0)
        self.tests.axvline(limit, color=colours.INK, linewidth=1.6, linestyle="--")
        self.tests.plot(p_values.clip(min=SMALLEST_P), range(4), "o", color=colours.INK, ms=9)
        palette = [colours.CLAIMED, colours.DELIVERED, colours.INK, colours.BASELINE]
        bars = self.bills.bar(range(4), bills, 0.7, color=palette)
        self.bills.bar_label(bars, fmt="{:.0f}", padding=2)


def _histogram_percent(wetness: pd.Series) -> np.ndarray:
    return 100 * np.histogram(wetness, WETNESS_EDGES)[0] / len(wetness)


def by_month(errors: pd.DataFrame, claimed: float) -> Figure:
    """Return each month's MAE of an old model and table, and then of a new model and table.

    Rows are numbered 1 to 12, as months are.
    """
    figure, ax = panels(height=3.9)
    looks = [(colours.MODEL, "-"), (colours.MODEL, ":"), (colours.RIVAL, "-"), (colours.RIVAL, ":")]
    months = [month_abbr[number] for number in errors.index]
    for name, (colour, style) in zip(errors, looks, strict=True):
        ax.plot(months, errors[name], style, color=colour, label=name)
    ax.axhline(claimed, color=colours.CLAIMED, label="claimed")
    ax.set(ylim=(0, None), xlabel="Month of 2011", ylabel="MAE (rentals an hour)")
    ax.set_title("New labels matter more than a clever model")
    figure.legend(loc="outside right center")
    return figure
