"""Lesson 08: what rebalancing does to the rows and to the probabilities."""

from collections.abc import Mapping

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from helpers import classifier_plots, colours
from helpers.figures import panels
from helpers.plotting import heading, key

Rows = tuple[np.ndarray, np.ndarray]  # two features, and labels
Curve = tuple[np.ndarray, np.ndarray, np.ndarray]  # as `precision_recall_curve` returns it


def _scatter_classes(ax: Axes, X: np.ndarray, y: np.ndarray) -> None:
    """Scatter both classes. A dot's area counts the copies of its row."""
    for label, colour in enumerate((colours.NON_CASE, colours.CASE)):
        points, copies = np.unique(X[y == label], axis=0, return_counts=True)
        ax.scatter(points[:, 0], points[:, 1], 22 * copies, colour, alpha=0.85, linewidths=0)


def samples(collected: Rows, resampled: Mapping[str, Rows]) -> Figure:
    """Return a figure of one training set in several versions, by leaf wetness and greenness."""
    versions = {"as collected": collected, **resampled}
    figure, axes = panels(len(versions), height=3.6, sharex=True, sharey=True)
    for ax, (name, (X, y)) in zip(axes, versions.items(), strict=True):
        _scatter_classes(ax, np.asarray(X), np.asarray(y))
        ax.set_title(f"{name}\n{np.sum(y == 0)} healthy, {np.sum(y)} diseased", size=11)
        ax.set_xlabel("Leaf wetness (hours)")
    axes[0].set_ylabel("Greenness (points)")
    heading(figure, "Drop, copy or invent: no sampler measures a new plot")
    return figure


class SmoteView:
    """Real plots, the lines from each case to its neighbours, and the cases invented on them."""

    def __init__(self, X: np.ndarray, y: np.ndarray) -> None:
        self.figure, self.ax = panels(height=4.5)
        self.cases = X[y == 1]
        _scatter_classes(self.ax, X, y)
        self.ax.set(xlabel="Leaf wetness (hours from the norm)", ylabel="Canopy heat (°C)")
        entries = {"healthy": colours.NON_CASE, "diseased": colours.CASE}
        entries = {label: f"{colour} o" for label, colour in entries.items()}
        entries |= {"invented": f"{colours.INK} x", "neighbours": f"{colours.BASELINE} -"}
        key(self.ax, entries)

    def draw(self, neighbours: np.ndarray, invented: np.ndarray) -> None:
        """Draw the invented cases, and the lines from each real case to its neighbours.

        `neighbours` holds a row for each case: the positions of its nearest other cases.
        """
        starts = self.cases.repeat(neighbours.shape[1], axis=0)
        path = np.stack([starts, self.cases[neighbours.ravel()], starts * np.nan], axis=1)
        self.ax.plot(*path.reshape(-1, 2).T, color=colours.BASELINE, linewidth=0.6)
        self.ax.plot(*invented.T, "x", color=colours.INK, markersize=5)
        self.ax.plot(*self.cases.T, "o", color=colours.CASE, markersize=8)


class TwinView:
    """A plain and a rebalanced model, each at its own cutoff, and their precision-recall curves."""

    def __init__(self, y: np.ndarray, plain: np.ndarray, curve: Curve) -> None:
        self.figure, (self.plain, self.rebalanced, self.curves) = panels(3, height=4.3)
        self.y = y
        for ax, title in ((self.plain, "Plain model"), (self.rebalanced, "Rebalanced model")):
            classifier_plots.histograms_backdrop(ax)
            ax.set_title(title)
        self.rebalanced.set_ylabel("")
        self._histograms(self.plain, plain)
        self.curves.plot(curve[1], curve[0], color=colours.MODEL, linewidth=5)
        self.curves.set(xlim=(-0.06, 1.06), ylim=(0, 1.06), xticks=[0, 0.5, 1])
        self.curves.set(xlabel="Recall", ylabel="Precision", title="One curve, or two?")
        key(self.curves, {"plain": f"{colours.MODEL} o", "rebalanced": f"{colours.RIVAL} o"})

    def _histograms(self, ax: Axes, p: np.ndarray) -> None:
        classifier_plots.class_histograms(ax, np.sort(p[self.y == 0]), np.sort(p[self.y == 1]))

    def draw(self, p: np.ndarray, curve: Curve, cutoff: float, matching: float) -> None:
        """Draw the rebalanced model and both cutoffs. `matching` is the plain model's cutoff."""
        self._histograms(self.rebalanced, p)
        classifier_plots.cutoff_line(self.rebalanced, cutoff, shade=True)
        classifier_plots.cutoff_line(self.plain, matching, shade=True)
        self.curves.plot(curve[1], curve[0], color=colours.RIVAL, linewidth=1.8)

    def mark(self, recall: float, precision: float, plain: bool) -> None:
        colour, size = (colours.MODEL, 17) if plain else (colours.RIVAL, 10)
        self.curves.plot(recall, precision, "o", color=colour, ms=size, mec="white", zorder=5)


def table(cards: Mapping[str, Mapping[str, float]]) -> pd.DataFrame:
    """Return a table with a row for each named scorecard, rounded for reading."""
    return pd.DataFrame(cards).T.round({"bill": 0}).round(3).astype({"bill": int})
