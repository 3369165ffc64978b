"""Lesson 10: bills, and where they are smallest."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from helpers import classifier_plots, colours
from helpers.figures import panels
from helpers.plotting import bars, key, log_axis

ON_WHITE: dict[str, Any] = {"bbox": {"facecolor": "white", "edgecolor": "none", "pad": 1}}


class BillView:
    """The plots' probabilities, the four cells and the bill, all at one cutoff."""

    def __init__(self) -> None:
        self.figure, axes = panels(3, height=4.3, width_ratios=[1, 1.08, 2.1])
        self.scores, self.matrix, self.curve = axes
        classifier_plots.histograms_backdrop(self.scores)
        self.scores.set_title("Grey is sprayed")
        classifier_plots.matrix_backdrop(self.matrix)
        self.matrix.set_title("Plots in each cell")
        self._curve_backdrop()

    def _curve_backdrop(self) -> None:
        # The size of a step on the y axis follows the prices, so `draw_bills` writes the numbers.
        ax, grey = self.curve, colours.BASELINE
        ax.set(xlim=(-0.02, 1.02), ylim=(0, 3.1), xlabel="Cutoff", title="The bill at every cutoff")
        ax.set_yticks(range(4), [""] * 4)
        ax.set_ylabel("Bill per 1,000 plots", labelpad=36)
        key(ax, {"never": f"{grey} -", "always": f"{grey} :", "formula": f"{colours.INK} ^"})

    def draw_plots(
        self, healthy: np.ndarray, diseased: np.ndarray, cutoff: float, cells: np.ndarray
    ) -> None:
        classifier_plots.class_histograms(self.scores, healthy, diseased)
        classifier_plots.cutoff_line(self.scores, cutoff, shade=True)
        classifier_plots.matrix_counts(self.matrix, cells)

    def draw_bills(
        self, cutoffs: np.ndarray, bills: np.ndarray, cutoff: float, formula: float, never: float
    ) -> None:
        """Draw the bill at every cutoff, beside those of never and always spraying.

        `cutoffs` rise from 0, so the first of the `bills` is that of always spraying.
        """
        ax, always = self.curve, bills[0]
        to_beat = min(never, always)
        step = next((size for size in (20, 50, 100, 200, 500) if size >= to_beat), 1000)
        for tick in range(4):
            ax.text(-0.05, tick, f"{tick * step:,}", ha="right", va="center", size=10.5)
        ax.axhline(never / step, color=colours.BASELINE, linewidth=1.5)
        ax.axhline(always / step, color=colours.BASELINE, linewidth=1.5, linestyle=":")
        valley = np.minimum(bills, to_beat) / step
        ax.fill_between(cutoffs, valley, to_beat / step, color=colours.MODEL, alpha=0.2, lw=0)
        ax.plot(cutoffs, bills / step, color=colours.MODEL)
        ax.plot(formula, 0.07, "^", color=colours.INK, markersize=10)
        classifier_plots.cutoff_line(ax, cutoff)
        bill = np.interp(cutoff, cutoffs, bills)
        ax.plot(cutoff, bill / step, "o", color=colours.INK, markersize=8)
        words = f"{bill:,.0f}" + " ↑" * int(bill / step > 3.1)
        x, side = (cutoff + 0.03, "left") if cutoff < 0.8 else (cutoff - 0.03, "right")
        below = (bills.min() if bill <= to_beat else bill) / step - 0.2  # clear of the valley
        y = min(below, 2.9) if below > 0.2 else bill / step + 0.25
        ax.text(x, y, words, ha=side, va="center", weight="bold", zorder=5, **ON_WHITE)


class DecisionView:
    """A decision curve: what each way of deciding saves against never spraying, at each price."""

    LINES = (
        ("the formula's cutoff", colours.MODEL, "-"),
        ("your cutoff", colours.RIVAL, "-"),
        ("always spray", colours.BASELINE, ":"),
    )

    def __init__(self, cost_ratios: Sequence[float]) -> None:
        self.figure, self.ax = panels(height=4.4)
        log_axis(self.ax, "x", [0.3, 1, 3, 10, 30, 100])
        self.ax.set(xlim=(0.95 * min(cost_ratios), 1.08 * max(cost_ratios)), ylim=(-30, 150))
        self.ax.set(xlabel="Cost ratio (log scale)", ylabel="Crops saved per 1,000 plots")
        self.ax.axhline(0, color=colours.BASELINE, linewidth=1.5)
        entries = {name: f"{colour} {style}" for name, colour, style in self.LINES}
        key(self.ax, entries | {"never spray": f"{colours.BASELINE} -"})

    def draw(self, savings: pd.DataFrame, cost_ratio: float) -> str:
        """Draw a column of `savings` for each line, by cost ratio, and read them at one ratio."""
        ratios = savings.index.to_numpy()
        fine = np.geomspace(ratios[0], ratios[-1], 300)  # so that the shade reaches into the corner
        formula, _, always = (
            np.interp(np.log(fine), np.log(ratios), savings[name]) for name, _, _ in self.LINES
        )
        to_beat = np.maximum(always, 0)
        tint: dict[str, Any] = {"color": colours.MODEL, "alpha": 0.12, "linewidth": 0}
        self.ax.fill_between(fine, to_beat, np.maximum(formula, to_beat), **tint)
        classifier_plots.cutoff_line(self.ax, cost_ratio)
        here = savings.loc[cost_ratio]
        for name, colour, style in self.LINES:
            self.ax.plot(ratios, savings[name], style, color=colour, linewidth=2.2)
            self.ax.plot(cost_ratio, here[name], "o", color=colour, ms=9, mec="white", zorder=5)
        best, yours, sprayed = (round(here[name]) for name, _, _ in self.LINES)
        return (
            f"At a cost ratio of {cost_ratio:g}, the formula's cutoff saves {best:,} crops\n"
            f"Your cutoff saves {yours:,}, and always spraying saves {sprayed:,}"
        ).replace("-", "−")


def two_actions(cost_ratio: float, cutoff: float) -> Figure:
    """Return a figure of the expected cost of spraying and of waiting, for one plot."""
    figure, ax = panels(height=3.4)
    p = np.array([0, min(4 * cutoff, 1)])
    ax.plot(p, cost_ratio * p, color=colours.CASE, label=f"wait: p × {cost_ratio:g}")
    ax.plot(p, 1 - p, color=colours.NON_CASE, label="spray: (1 − p) × 1")
    classifier_plots.cutoff_line(ax, cutoff)
    ax.set(xlim=p, ylim=(0, None), xlabel="Probability p that the plot is diseased")
    ax.set(
        ylabel="Expected cost (sprays)",
        title="To the right of the crossing, spraying is cheaper than waiting",
    )
    ax.legend(loc="upper left", bbox_to_anchor=(0.27, 1))  # right of the cutoff's line
    return figure


def three_bills(bills: Mapping[str, float]) -> Figure:
    """Return bars of the bill on validation plots, on test plots, and as delivered."""
    figure, ax = panels(height=2.4)
    bars(ax, bills, [colours.CLAIMED, colours.HONEST, colours.DELIVERED], "{:.0f}")
    ax.set(title="A cutoff looks too cheap on the plots that chose it")
    ax.set(xlabel="Mean bill per 1,000 plots")
    return figure


def roc_figure(false_alarm_rate: np.ndarray, recall: np.ndarray) -> tuple[Figure, Axes]:
    figure, ax = panels(height=4.6, width=7.5)
    classifier_plots.roc_backdrop(ax)
    ax.plot(false_alarm_rate, recall, color=colours.MODEL)
    lines = {"ROC curve": colours.MODEL, "lowest bill": colours.INK, "higher bills": colours.FAINT}
    key(ax, {label: f"{colour} -" for label, colour in lines.items()})
    return figure, ax


def equal_cost_lines(ax: Axes, false_alarm_rate: float, recall: float, slope: float) -> None:
    """Draw the line of equal bills through one point of a ROC curve, and higher ones below it."""
    x = np.array([0, 1])
    spacing = 0.14 * np.hypot(1, slope)
    for step in range(5):
        line = recall - step * spacing + slope * (x - false_alarm_rate)
        ax.plot(x, line, color=colours.FAINT if step else colours.INK, linewidth=1.6, zorder=1)
    ax.plot(false_alarm_rate, recall, "o", color=colours.INK, markersize=9)


class PriceView:
    """Where two prices put the cutoff."""

    def __init__(self) -> None:
        self.figure, self.ax = panels(height=2)
        log_axis(self.ax, "x", [0.001, 0.003, 0.01, 0.03, 0.1, 0.3, 1])
        self.ax.set(xlim=(0.001, 1), ylim=(0, 1), yticks=[])
        self.ax.set_xlabel("Probability that the plot is diseased (log scale)")
        self.ax.spines["left"].set_visible(False)
        self.ax.set_title("Wait on the white side, spray on the grey")

    def draw(self, cutoff: float) -> None:
        edge = np.clip(cutoff, 0.001, 1)
        self.ax.axvspan(edge, 1, color=colours.FAINT, linewidth=0)
        classifier_plots.cutoff_line(self.ax, edge)
