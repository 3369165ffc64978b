"""The assignment's figures."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from matplotlib import font_manager
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from helpers import colours
from helpers.assignment import blocks
from helpers.assignment.plan import Plan
from helpers.assignment.result import SHARES, Result
from helpers.assignment.task import Task
from helpers.assignment.words import METRICS, MODELS, short_name, written
from helpers.figures import panels
from helpers.plots import calibration, common
from helpers.plots.common import heading
from helpers.tables.messages import counted, number

SPLITS = {"random": colours.CLAIMED, "honest": colours.HONEST}
LOWEST_R2, WIDEST = -2, 2.5  # a wild interval would squeeze the rest of its panel into a line


class Picture(NamedTuple):
    figure: Figure
    caption: str


def drawable(text: str, otherwise: str, most: int = 28) -> str:
    """A student's words, cut to fit, unless the font cannot draw them."""
    font = font_manager.get_font(font_manager.findfont(font_manager.FontProperties()))
    if not text or not all(font.get_char_index(ord(letter)) for letter in text):
        return otherwise
    return text if len(text) <= most else f"{text[: most - 1]}…"


def label(text: str, otherwise: str, most: int = 28) -> str:
    """The same for an axis, where dollar signs would start a formula."""
    return drawable(text, otherwise, most).replace("$", r"\$")


def thinned(n: int, most: int = 3_000) -> np.ndarray:
    """Evenly spread positions, few enough to draw quickly."""
    return np.linspace(0, n - 1, min(n, most)).astype(int)


def folds(plan: Plan) -> list[Picture]:
    """Which rows train and which test, and for coordinates the same on the map."""
    task, n = plan.task, len(plan.groups)
    figure, axes = panels(2, height=max(3.2, 0.15 * len(plan.splits["honest"]) + 1), sharey=True)
    order = np.lexsort((plan.fold, plan.periods) if task.timed else (plan.groups,))
    order = order[thinned(n, 450)]
    edges = np.linspace(0, n, len(order) + 1)
    whole = {"group": "group", "place": "block"}.get(task.kind)
    by = "period" if task.timed else whole or "line"
    for ax, (split, rounds) in zip(axes, plan.splits.items(), strict=True):
        for k, fold in enumerate(rounds, 1):
            for rows, colour in zip(fold, (colours.FAINT, SPLITS[split]), strict=True):
                tops = k - 0.4 + 0.8 * np.isin(order, rows)
                ax.stairs(tops, edges, baseline=k - 0.4, fill=True, color=colour, linewidth=0)
        ax.set(xlabel=f"Rows, sorted by {by}", xlim=(0, n))
        common.key(ax, {"training": colours.FAINT, "test": SPLITS[split]})
    axes[0].set(title="Random: test rows sit among training rows", ylabel="Fold")
    axes[0].set(yticks=range(1, len(rounds) + 1, 1 + len(rounds) // 11))
    axes[0].set(ylim=(len(rounds) + 0.6, 0.4))
    honest = f"whole {whole}s are held out" if whole else "the same, as rows are independent"
    if task.timed:
        honest = f"new {whole}s, at a later time" if whole else "the past trains, the future tests"
    axes[1].set(title=f"Honest: {honest}")
    pictures = [Picture(figure, "The training rows and the test rows of each fold, by split.")]
    return pictures + ([_map(plan)] if task.kind == "place" else [])


def _on_map(task: Task) -> np.ndarray:
    near = np.flatnonzero(~blocks.far_out(task.places))
    return near[thinned(len(near))]


def _map_backdrop(ax: Axes, task: Task, shown: np.ndarray) -> None:
    east, north = task.keys.columns[:2]
    ax.plot(*task.places[shown].T, ".", ms=4, color=colours.FAINT)
    ax.set(xlabel=label(east, "East"), ylabel=label(north, "North"))
    shrink = np.cos(np.radians(np.median(task.places[:, 1]))) if task.degrees else 1
    ax.set_aspect(1 / shrink, adjustable="datalim")
    ax.locator_params(nbins=4)
    ax.ticklabel_format(style="plain", useOffset=False)


def _map(plan: Plan) -> Picture:
    task, shown = plan.task, _on_map(plan.task)
    figure, axes = panels(2, height=4.2)
    for ax, (split, [(_, test), *_]) in zip(axes, plan.splits.items(), strict=True):
        _map_backdrop(ax, task, shown)
        ax.plot(*task.places[np.intersect1d(test, shown)].T, ".", ms=5, color=SPLITS[split])
        ax.set(title=f"The test rows of the first {split} fold")
    return Picture(figure, "The first fold of each split, on the map of the rows.")


def two_splits(result: Result) -> Picture:
    """Each model's scores under both splits, with their intervals."""
    task, models = result.task, result.models
    metrics = ["brier", "accuracy", "balanced_accuracy"] if task.classes else ["mae", "r2"]
    metrics = ["brier", "roc_auc", "cost"] if task.two_class else metrics
    figure, axes = panels(len(metrics), height=2.1 + 0.7 * len(models), sharey=True)
    for ax, metric in zip(axes, metrics, strict=True):
        scores = result.scores[result.scores.metric == metric].dropna(subset="value")
        left, right = 0.0, 1.0
        if metric == "r2":
            left = min(0, max(scores[["value", "low"]].min().min(), LOWEST_R2))
        elif metric not in SHARES:
            usual = result.values["honest", "baseline", metric]
            reach = max(WIDEST * usual, 1.1 * min(scores.value.max(), 10 * usual))
            right = min(scores[["value", "high"]].max().max(), reach) or 1
        for _, split, model, _, value, low, high in scores.itertuples():
            y = models.index(model) + (0.24 if split == "honest" else -0.14)
            x, colour = np.clip(value, left, right), SPLITS[split]
            ax.plot(np.clip([low, high], left, right), [y, y], color=colour)
            for end, arrow, beyond in (
                (left, "<", min(value, low) < left),
                (right, ">", max(value, high) > right),
            ):
                if beyond:
                    ax.plot(end, y, arrow, color=colour)
            if x == value:
                ax.plot(x, y, "o", ms=8, color=colour)
            ax.text(x, y - 0.09, written(value, metric), ha="center", size=9.5)
        pad = 0.08 * (right - left)
        unit = label(task.unit, "") if metric in ("mae", "cost") else ""
        better = "Higher" if metric in ("r2", *SHARES) else "Lower"
        ax.set(xlim=(left - pad, right + pad), title=f"{better} is better")
        ax.set(xlabel=METRICS[metric] + (f"\n({unit})" if unit else ""))
        ax.axvline(0.5 if metric == "roc_auc" else 0, color=colours.FAINT, linewidth=1, zorder=0)
        ax.xaxis.set_major_locator(MaxNLocator(5, steps=[1, 2, 2.5, 5, 10]))
        ax.tick_params(axis="y", length=0)
    names = [short_name(model).replace(" ", "\n") for model in models]
    axes[0].set(yticks=range(len(models)), yticklabels=names, ylim=(len(models) - 0.5, -0.6))
    handles = [axes[0].plot([], [], "o-", color=colour)[0] for colour in SPLITS.values()]
    figure.legend(handles, [f"{s} split" for s in SPLITS], loc="outside lower center", ncols=2)
    heading(figure, "The same models and the same rows, under two splits")
    lines = "" if result.withheld else " Lines are 95% intervals; an arrow means that one goes on."
    return Picture(figure, f"Each model under the random and the honest split.{lines}")


def reliability(result: Result, curves: Mapping[str, pd.DataFrame]) -> Picture:
    titles = {f"{split.capitalize()} split": curve for split, curve in curves.items()}
    palette = [SPLITS[split] for split in curves]
    figure = calibration.reliability(titles, "Kept promises lie on the diagonal", palette)
    whose = MODELS[result.quoted]
    return Picture(figure, f"The probabilities of {whose} against the share of cases.")


def drift(result: Result, periods: Mapping[str, Any]) -> Picture:
    """`periods` has the "errors" by model, the target's "level" and the "inputs", by period."""
    task, numbers, inputs = result.task, result.plan.periods, periods["inputs"]
    figure, axes = panels(2 if inputs.empty else 3, height=4.4, sharex=True)
    for model, colour in ((result.quoted, colours.HONEST), ("baseline", colours.BASELINE)):
        axes[0].plot(periods["errors"][model], "o-", color=colour, label=short_name(model))
    top = 1.35 * periods["errors"].max().max() or 1
    axes[0].set(title="The honest error", ylabel=METRICS[result.error], ylim=(0, top))
    axes[0].legend(loc="upper left", ncols=2, handlelength=1, columnspacing=1)
    level = f"Mean of {label(task.target, 'the target')}"
    if task.classes:
        shown = task.classes[1 if task.two_class else np.bincount(task.y).argmax()]
        level = f"Share of {label(repr(shown), 'one class')}"
    axes[1].plot(periods["level"], "o-", color=colours.INK)
    axes[1].set(title="The target's level", ylabel=level)
    if task.classes:
        axes[1].set(ylim=(-0.02, min(1, 1.3 * periods["level"].max()) + 0.02))
    else:  # room for the rows' own spread, so that a small move looks small
        spread = task.y.std()
        axes[1].set(ylim=(periods["level"].min() - spread, periods["level"].max() + spread))
    if not inputs.empty:
        most = inputs.abs().max().fillna(0).sort_values(ascending=False, kind="stable").index
        axes[2].plot(inputs[most[:100]], color=colours.FAINT, linewidth=1)
        styles = zip(most, (colours.MODEL, colours.RIVAL), strict=False)
        lines = [axes[2].plot(inputs[name], "o-", color=colour)[0] for name, colour in styles]
        axes[2].legend(lines, [label(name, "an input", 18) for name in most[:2]], handlelength=1)
        reach = max(1, 1.3 * inputs[most[0]].abs().max())
        axes[2].set(title="The numeric inputs", ylabel="Shift (standard deviations)")
        axes[2].set(ylim=(-reach, reach))
    ticks = periods["level"].index
    starts = [task.period(np.flatnonzero(numbers == k)).partition(" to ")[0] for k in ticks]
    for ax in axes:
        ax.set_xticks(ticks, [label(s, "", 16) for s in starts], rotation=40, ha="right", size=9)
        ax.set(xlabel="Start of the period")
    heading(figure, "Does the error move with the target, or with an input?")
    return Picture(figure, "The error, the target's level and the inputs, period by period.")


class FoldView:
    """One model's predictions under both splits, with one honest fold's rows picked out."""

    def __init__(self, result: Result, model: str) -> None:
        task, scored = result.task, np.flatnonzero(result.plan.scored)
        self.figure, self.axes = panels(2, height=4.4, sharex=True, sharey=True)
        self.predicted = {split: result.fits.predicted[split, model] for split in SPLITS}
        rows, many = np.arange(len(task.y)), len(task.classes) > 2
        if many:
            self.predicted = {split: p[rows, task.y] for split, p in self.predicted.items()}
        # Classes would fall on lines, so they are spread out a little.
        self.truth = task.y + bool(task.classes) * 0.4 * (rows * 0.618034 % 1 - 0.5)
        name, unit = label(task.target, "target"), label(task.unit, "")
        for ax, split in zip(self.axes, SPLITS, strict=True):
            self._points(ax, split, scored, colours.FAINT)
            ax.set(title=f"{split.capitalize()} split")
            if task.classes:
                names = [label(text, f"class {k}", 14) for k, text in enumerate(task.classes)]
                ax.set_yticks(range(len(names)), names, size=min(11, 200 / len(names)))
                ax.set(xlim=(-0.02, 1.02))
                ax.set(xlabel=f"Predicted probability of {'the true class' if many else 'a case'}")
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
    """One fold of blocks on the map, beside the errors that this block size gives."""

    def __init__(self, result: Result) -> None:
        task, model, metric = result.task, result.fitted, result.error
        self.places, self.shown = task.places, _on_map(task)
        self.sizes = sorted({*blocks.sizes(task.places, task.degrees), task.block_size})
        self.figure, (self.map, self.bars) = panels(2, height=4.4, width_ratios=[3, 2])
        _map_backdrop(self.map, task, self.shown)
        self.map.set(title="The test rows of the first fold")
        self.top = 1.7 * max(result.values["honest", m, metric] for m in (model, "baseline"))
        self.bars.set(xlim=(-0.6, 2.6), ylim=(0, self.top), ylabel=METRICS[metric])
        self.bars.set(title=f"The error of {MODELS[model]}")
        self.bars.set_xticks([0, 1, 2], ["random\n(report)", "blocks", "baseline\non blocks"])
        self._bar(0, result.values["random", model, metric], colours.CLAIMED)

    def draw(self, test: np.ndarray, error: float, baseline_error: float) -> None:
        shown = np.intersect1d(test, self.shown)
        self.map.plot(*self.places[shown].T, ".", ms=5, color=colours.HONEST)
        self._bar(1, error, colours.HONEST)
        self._bar(2, baseline_error, colours.BASELINE)

    def _bar(self, x: int, error: float, colour: str) -> None:
        self.bars.bar(x, error, 0.6, color=colour)
        y = min(error, 0.92 * self.top) + 0.015 * self.top
        self.bars.text(x, y, number(error), ha="center")


def fold_name(task: Task, fold: int, test: np.ndarray) -> str:
    """Such as "Fold 2: 250 rows, field BB.250"."""
    parts = [f"Fold {fold}: {counted(len(test), 'row')}"]
    held = task.keys[task.group_columns].iloc[test].drop_duplicates()
    if task.kind == "group" and len(held) == 1:
        group = ", ".join(f"{key} {value}" for key, value in held.iloc[0].items())
        parts.append(drawable(group, "one group"))
    if task.timed:
        parts.append(drawable(task.period(test), "one period", 40))
    return ", ".join(parts)
