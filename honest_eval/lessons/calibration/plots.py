"""Lesson 09: probabilities against what happened.

A reliability table has a row for each non-empty bin, and the columns `promised` (the mean
probability), `happened` (the share of cases) and `rows`. `low` and `high`, if there, bound
`happened`.
"""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from helpers import classifier_plots, colours
from helpers.bill_chart import BillChart
from helpers.bills import against
from helpers.figures import panels
from helpers.plotting import heading, key, log_axis
from helpers.style import drawing


def reliability_curve(
    ax: Axes, table: pd.DataFrame, colour: str = colours.MODEL, label: str | None = None
) -> None:
    """Draw one curve over `reliability_backdrop`, with bigger dots for fuller bins."""
    if "low" in table:
        ax.vlines(table.promised, table.low, table.high, colour, linewidth=1.8, alpha=0.4)
    ax.plot(table.promised, table.happened, color=colour, linewidth=1.4, label=label)
    sizes = 8 + 150 * np.sqrt(table.rows / table.rows.sum())
    ax.scatter(table.promised, table.happened, sizes, colour, linewidths=0, clip_on=False, zorder=3)


def counts_backdrop(ax: Axes, most: int) -> None:
    log_axis(ax, "y", [1, 100, 10_000] if most > 3_000 else [1, 10, 100, 1_000])
    ax.set(xlim=(-0.02, 1.02), ylim=(0.5, 2.5 * most))
    ax.set(xlabel="Promised probability", ylabel="Rows (log)")


def bin_counts(ax: Axes, table: pd.DataFrame, colour: str = colours.MODEL) -> None:
    ax.plot(table.promised, table.rows, "o:", color=colour, markersize=4, linewidth=1)


def reliability(
    tables: Mapping[str, pd.DataFrame], title: str, palette: Sequence[str] | None = None
) -> Figure:
    """Return a reliability curve for each named table, above the number of rows in its bins."""
    figure, axes = panels(
        len(tables),
        2,
        height=4.7,
        width=min(10, 2 + 3.5 * len(tables)),
        height_ratios=[3.2, 1],
        sharex=True,
        sharey="row",
        squeeze=False,
    )
    palette = palette or [colours.MODEL] + [colours.RIVAL] * (len(tables) - 1)
    most = max(table.rows.max() for table in tables.values())
    for (top, bottom), (name, table), colour in zip(axes.T, tables.items(), palette, strict=True):
        classifier_plots.reliability_backdrop(top)
        reliability_curve(top, table, colour)
        counts_backdrop(bottom, most)
        bin_counts(bottom, table, colour)
        top.set_title(name)
        top.label_outer()
        bottom.label_outer()
    heading(figure, title)
    return figure


class PromiseView:
    """One model's ranking, its reliability curve and its bins, beside a reference ROC curve."""

    def __init__(self, false_alarm_rate: np.ndarray, recall: np.ndarray, most: int) -> None:
        self.figure, (self.roc, self.curve, self.counts) = panels(
            3, height=4.4, width_ratios=[1, 1.25, 0.85]
        )
        classifier_plots.roc_backdrop(self.roc)
        self.roc.plot(false_alarm_rate, recall, color=colours.MODEL, linewidth=5)
        self.roc.set_title("The ranking")
        key(self.roc, {"plain": f"{colours.MODEL} -", "this model": f"{colours.RIVAL} -"})
        classifier_plots.reliability_backdrop(self.curve)
        self.curve.set_title("The promise")
        counts_backdrop(self.counts, most)
        self.counts.set_title("The bins")

    def draw(self, false_alarm_rate: np.ndarray, recall: np.ndarray, table: pd.DataFrame) -> None:
        self.roc.plot(false_alarm_rate, recall, color=colours.RIVAL, linewidth=1.8)
        reliability_curve(self.curve, table, colours.RIVAL)
        bin_counts(self.counts, table, colours.RIVAL)


def repair_maps(p: pd.Series, repaired: pd.DataFrame, table: pd.DataFrame) -> Figure:
    """Return a figure of what each repair turns `p` into, over the curve that it should follow."""
    figure, axes = panels(len(repaired.columns), height=4, sharey=True)
    order = p.sort_values().index
    for ax, (name, new) in zip(axes, repaired.items(), strict=True):
        classifier_plots.reliability_backdrop(ax)
        ax.plot(p[order], new[order], color=colours.MODEL, label="what the repair says instead")
        ax.plot(table.promised, table.happened, "o", color=colours.RIVAL, label="what happened")
        ax.set(title=str(name).capitalize(), xlabel="Probability before repair", ylabel="")
    axes[0].set_ylabel("Probability after repair")
    figure.legend(*axes[0].get_legend_handles_labels(), loc="outside lower center", ncols=2)
    heading(figure, "A repair replaces each promise by what tends to happen")
    return figure


class RepairsView:
    """The bills of a balanced model as it is and after two repairs, between never and always."""

    def __init__(self) -> None:
        ways = dict.fromkeys(["No repair", "Prior correction", "Sigmoid"], (colours.DELIVERED,))
        grey = (colours.BASELINE,)
        self.chart = BillChart({"Never spray": grey, **ways, "Always spray": grey})
        self.figure = self.chart.figure

    def draw(self, bills: Sequence[float]) -> str:
        """Draw the five bills, from the top, and say what each repair changes."""
        self.chart.draw(bills)
        _, unrepaired, corrected, sigmoid, _ = map(round, bills)
        return (
            f"Prior correction costs {against(corrected - unrepaired)} no repair\n"
            f"The sigmoid costs {against(sigmoid - unrepaired)} no repair"
        )


@drawing()
def in_plain_words(ax: Axes, title: str) -> None:
    """Give scikit-learn's `CalibrationDisplay` the lesson's labels."""
    ax.set(title=title, xlabel="Promised probability", ylabel="Share that were diseased")
    ax.legend(loc="upper left")
