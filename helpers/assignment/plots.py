"""The assignment's figures."""

from collections.abc import Mapping

import numpy as np
from matplotlib import font_manager
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from helpers import colours
from helpers.assignment.findings import Result, written
from helpers.assignment.pages import METRICS
from helpers.assignment.task import Task
from helpers.figures import panels
from helpers.plots import common
from helpers.plots.common import heading
from helpers.tables.messages import counted, number

SPLITS = {"random": colours.CLAIMED, "honest": colours.HONEST}
LOWEST_R2 = -2  # a wild interval would squeeze the rest of the panel into a line

Fold = tuple[np.ndarray, np.ndarray]


def label(text: str, otherwise: str) -> str:
    """A student's words, cut to fit, unless the font cannot draw them."""
    font = font_manager.get_font(font_manager.findfont(font_manager.FontProperties()))
    if not text or not all(font.get_char_index(ord(letter)) for letter in text):
        return otherwise
    return text if len(text) <= 28 else f"{text[:27]}…"


def thinned(n: int, most: int = 3_000) -> np.ndarray:
    """Evenly spread positions, few enough to draw quickly."""
    return np.linspace(0, n - 1, min(n, most)).astype(int)


def folds_figure(task: Task, groups: np.ndarray, splits: Mapping[str, list[Fold]]) -> Figure:
    figure, axes = panels(2, height=3.2, sharey=True)
    order = np.argsort(groups, kind="stable")
    order = order[thinned(len(order), 450)]
    edges = np.linspace(0, len(groups), len(order) + 1)
    by = {"group": "group", "time": "time", "place": "block"}[task.kind]
    for ax, (split, folds) in zip(axes, splits.items(), strict=True):
        for k, fold in enumerate(folds, 1):
            for rows, colour in zip(fold, (colours.FAINT, SPLITS[split]), strict=True):
                tops = k - 0.4 + 0.8 * np.isin(order, rows)
                ax.stairs(tops, edges, baseline=k - 0.4, fill=True, color=colour, linewidth=0)
        ax.set(xlabel=f"Rows, sorted by {by}", xlim=(0, len(groups)))
        common.key(ax, {"training": colours.FAINT, "test": SPLITS[split]})
    axes[0].set(title="Random: test rows sit among training rows", ylabel="Fold")
    axes[0].set(yticks=range(1, len(folds) + 1), ylim=(len(folds) + 0.6, 0.4))
    honest = "the past trains, the future tests" if by == "time" else f"whole {by}s are held out"
    axes[1].set(title=f"Honest: {honest}")
    return figure


def _map_backdrop(ax: Axes, task: Task) -> None:
    east, north = task.keys
    ax.plot(*task.keys.to_numpy()[thinned(len(task.y))].T, ".", ms=4, color=colours.FAINT)
    ax.set(xlabel=label(east, "East"), ylabel=label(north, "North"))
    ax.set_aspect("equal", adjustable="datalim")
    ax.locator_params(nbins=4)
    ax.ticklabel_format(style="plain", useOffset=False)


def _map_rows(ax: Axes, task: Task, rows: np.ndarray, colour: str) -> None:
    shown = np.intersect1d(rows, thinned(len(task.y)))
    ax.plot(*task.keys.to_numpy()[shown].T, ".", ms=5, color=colour)


def map_figure(task: Task, splits: Mapping[str, list[Fold]]) -> Figure:
    figure, axes = panels(2, height=4.2)
    for ax, (split, folds) in zip(axes, splits.items(), strict=True):
        _map_backdrop(ax, task)
        _map_rows(ax, task, folds[0][1], SPLITS[split])
        ax.set(title=f"The test rows of the first {split} fold")
    return figure


def two_splits(result: Result) -> Figure:
    """Each model's scores under both splits, with their intervals."""
    task = result.task
    metrics = ["brier", "roc_auc", "cost"] if task.two_class else ["mae", "r2"]
    models = list(result.scores.model.unique())
    figure, axes = panels(len(metrics), height=4.2, sharey=True)
    for ax, metric in zip(axes, metrics, strict=True):
        scores = result.scores[result.scores.metric == metric]
        left, right = 0.0, 1.0
        if metric == "r2":
            left = min(0, max(scores[["value", "low"]].min().min(), LOWEST_R2))
        elif metric != "roc_auc":
            right = scores[["value", "high"]].max().max() or 1
        for _, split, model, _, value, low, high in scores.itertuples():
            y = models.index(model) + (0.24 if split == "honest" else -0.14)
            x, colour = max(value, left), SPLITS[split]
            ax.plot([max(low, left), max(high, left)], [y, y], color=colour)
            if min(value, low) < left:
                ax.plot(left, y, "<", color=colour)
            if value >= left:
                ax.plot(x, y, "o", ms=8, color=colour)
            ax.text(x, y - 0.09, written(value, metric), ha="center", size=9.5)
        pad = 0.08 * (right - left)
        unit = label(task.unit, "") if metric in ("mae", "cost") else ""
        better = "Higher" if metric in ("r2", "roc_auc") else "Lower"
        ax.set(xlim=(left - pad, right + pad), title=f"{better} is better")
        ax.set(xlabel=METRICS[metric] + (f"\n({unit})" if unit else ""))
        ax.axvline(0.5 if metric == "roc_auc" else 0, color=colours.FAINT, linewidth=1, zorder=0)
        ax.xaxis.set_major_locator(MaxNLocator(5, steps=[1, 2, 2.5, 5, 10]))
        ax.tick_params(axis="y", length=0)
    axes[0].set(yticks=range(len(models)), yticklabels=models, ylim=(len(models) - 0.5, -0.6))
    handles = [axes[0].plot([], [], "o-", color=colour)[0] for colour in SPLITS.values()]
    figure.legend(handles, [f"{s} split" for s in SPLITS], loc="outside lower center", ncols=2)
    heading(figure, "The same models and the same rows, under two splits")
    return figure


class FoldView:
    """The forest's predictions under both splits, with one honest fold's rows picked out."""

    def __init__(self, task: Task, predicted: Mapping[str, np.ndarray], scored: np.ndarray) -> None:
        self.figure, self.axes = panels(2, height=4.4, sharex=True, sharey=True)
        self.predicted = predicted
        # Two classes would fall on two lines, so they are spread out a little.
        self.truth = task.y + task.two_class * 0.4 * (np.arange(len(task.y)) * 0.618034 % 1 - 0.5)
        name, unit = label(task.target, "target"), label(task.unit, "")
        for ax, split in zip(self.axes, SPLITS, strict=True):
            self._points(ax, split, scored, colours.FAINT)
            ax.set(title=f"{split.capitalize()} split")
            if task.two_class:
                ax.set(xlim=(-0.02, 1.02), xlabel="Predicted probability")
                ax.set_yticks([0, 1], ["other", "case"])
            else:
                ends = [task.y[scored].min(), task.y[scored].max()]
                ax.plot(ends, ends, ":", color=colours.INK, linewidth=1.5)
                ax.set(xlabel=f"Predicted ({unit})" if unit else "Predicted")
        self.axes[0].set(ylabel=f"True {name}")

    def draw(self, rows: np.ndarray) -> None:
        for ax, (split, colour) in zip(self.axes, SPLITS.items(), strict=True):
            self._points(ax, split, rows, colour)

    def _points(self, ax: Axes, split: str, rows: np.ndarray, colour: str) -> None:
        rows = rows[thinned(len(rows))]
        ax.plot(self.predicted[split][rows], self.truth[rows], ".", ms=5, color=colour)


class BlockView:
    """One fold of blocks on the map, beside the error that this block size gives."""

    def __init__(self, task: Task, random_error: float, baseline_error: float) -> None:
        self.task = task
        self.figure, (self.map, self.bars) = panels(2, height=4.4, width_ratios=[3, 2])
        _map_backdrop(self.map, task)
        self.map.set(title="The test rows of the first fold")
        self.top = 1.7 * max(random_error, baseline_error)
        self.bars.set(xlim=(-0.6, 2.6), ylim=(0, self.top), title="A small forest's error")
        self.bars.set(ylabel=METRICS["brier" if task.two_class else "mae"])
        self.bars.set_xticks([0, 1, 2], ["random", "blocks", "baseline"])
        self._bar(0, random_error, colours.CLAIMED)
        self._bar(2, baseline_error, colours.BASELINE)

    def draw(self, test: np.ndarray, error: float) -> None:
        _map_rows(self.map, self.task, test, colours.HONEST)
        self._bar(1, error, colours.HONEST)

    def _bar(self, x: int, error: float, colour: str) -> None:
        self.bars.bar(x, error, 0.6, color=colour)
        y = min(error, 0.92 * self.top) + 0.015 * self.top
        self.bars.text(x, y, number(error), ha="center")


def fold_name(task: Task, fold: int, test: np.ndarray) -> str:
    """Such as "Fold 2: 250 rows, field BB.250"."""
    name, held = f"Fold {fold}: {counted(len(test), 'row')}", task.keys.iloc[test].drop_duplicates()
    if task.kind == "time":
        times = held.iloc[:, 0]
        form = "{:%Y-%m-%d}" if times.dtype.kind == "M" else "{:.10g}"
        span = " to ".join(dict.fromkeys(map(form.format, (times.min(), times.max()))))
        return f"{name}, {label(times.name, 'time')} {span}"
    if len(held) > 1:
        return name
    group = ", ".join(f"{key} {value}" for key, value in held.iloc[0].items())
    return f"{name}, {label(group, 'one group')}"
