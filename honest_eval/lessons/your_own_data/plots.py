"""The figures of lesson 13, besides the report's own."""

from collections.abc import Iterable
from dataclasses import replace
from functools import cache

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from helpers import colours, controls, plotting
from helpers.figures import panels
from helpers.presets import Preset, preset
from helpers.tables.messages import counted, number
from honest_eval.lessons.your_own_data.charts import six_charts as six_charts
from honest_eval.lessons.your_own_data.charts import two_drawings as two_drawings
from honest_eval.report import blocks, fitting, scoring
from honest_eval.report.plots import (
    SPLITS,
    drawable,
    label,
    map_backdrop,
    rows_on_map,
    sample_positions,
)
from honest_eval.report.result import Result
from honest_eval.report.splitting import Plan, make_plan
from honest_eval.report.task import Task
from honest_eval.report.words import METRICS, MODELS


def two_errors(random: float, honest: float) -> tuple[Figure, str]:
    figure, ax = panels(height=2.2)
    errors = {"random split": random, "whole fields held out": honest}
    plotting.bars(ax, errors, [colours.CLAIMED, colours.HONEST])
    ax.set(
        title="One model and one table, but two errors", xlabel="MAE (percentage points of carbon)"
    )
    return (
        figure,
        f"The random split gives an MAE of {random:.2f}, and the honest split {honest:.2f}.",
    )


class BillView:
    """The quoted model's bill at each cutoff, under both splits."""

    TOP = 200  # % of the cheaper of never and always raising an alarm

    def __init__(self, result: Result) -> None:
        task, scored = result.task, result.plan.scored
        self.y, self.price = task.y[scored], task.prices[0]
        self.p = {split: p[scored] for split, p in result.quoted_predictions.items()}
        self.cutoff = task.prices[0] / sum(task.prices)
        self.cutoffs = _slider_values(self.cutoff, [k / 100 for k in range(101)], "{:.3g}")
        self.ratios = _slider_values(task.cost_ratio, controls.COST_RATIOS, "{:g}")
        self.curves = cache(self._curves)
        self.figure, (self.curve, self.bars) = panels(2, height=4.2, sharey=True)
        self.colours = {"never": colours.BASELINE, "always": colours.BASELINE} | SPLITS
        self.names = ["never", *self.p, "always"]
        self.curve.set(xlim=(-0.02, 1.02), ylim=(0, self.TOP), xlabel="Cutoff")
        self.curve.set(title=f"The bill of {MODELS[result.quoted]}, at each cutoff")
        self.curve.set(ylabel="% of the cheaper grey bar")
        unit = label(task.unit, "", 14)
        self.bars.set(title="The bill per 1,000 rows" + f" ({unit})" * bool(unit))
        self.bars.set(xlim=(-0.6, len(self.names) - 0.4))
        ticks = [f"{name}\n{'split' if name in SPLITS else 'an alarm'}" for name in self.names]
        self.bars.set_xticks(range(len(ticks)), ticks)
        for ax in (self.curve, self.bars):
            ax.axhline(100, color=colours.BASELINE, linewidth=1.2, linestyle="--")

    def to_try(self) -> list[Preset]:
        # The student's own value may stand in the place of 0.05 or of 18.
        cutoff = min(self.cutoffs, key=lambda value: abs(value - 0.05))
        ratio = min(self.ratios, key=lambda value: abs(value - 18))
        saving = "Compare orange with green. How much of the claimed saving is left?"
        beats = "Does the green bar beat both grey bars?"
        return [
            preset("Your prices", saving),
            preset("Costly misses", beats, cutoff=cutoff, cost_ratio=ratio),
        ]

    def _curves(self, ratio: float) -> dict[str, np.ndarray]:
        return {
            split: np.array([scoring.bill(self.y, p >= cutoff, ratio) for cutoff in self.cutoffs])
            for split, p in self.p.items()
        }

    def draw(self, cutoff: float, cost_ratio: float) -> str:
        never = np.zeros(len(self.y), bool)
        alarms = {"never": never, "always": ~never} | {s: p >= cutoff for s, p in self.p.items()}
        bills = {name: scoring.bill(self.y, alarms[name], cost_ratio) for name in self.names}
        rival = min("never", "always", key=bills.__getitem__)
        percent = 100 / bills[rival]
        for split, curve in self.curves(cost_ratio).items():
            self.curve.plot(self.cutoffs, percent * curve, color=SPLITS[split])
            self.curve.plot(cutoff, percent * bills[split], "o", color=SPLITS[split])
        self.curve.axvline(cutoff, color=colours.INK, linewidth=1)
        for x, (name, paid) in enumerate(bills.items()):
            self.bars.bar(x, percent * paid, 0.6, color=self.colours[name])
            text = number(self.price * paid) + (" ↑" if percent * paid > self.TOP else "")
            y = min(percent * paid + 4, 0.92 * self.TOP)
            white = {"facecolor": "white", "edgecolor": "none", "pad": 1}
            self.bars.text(x, y, text, ha="center", bbox=white)
        shares = ", ".join(f"{percent * bills[s]:,.0f}% under the {s} split" for s in self.p)
        return (
            f"The bill to beat is {number(self.price * bills[rival])}, for {rival} raising an "
            f"alarm\nOf that, the model costs {shares}"
        )


def _slider_values(user_value: float, usual: Iterable[float], text: str) -> list[float]:
    """Return the usual positions, with the student's value in place of any that reads the same."""
    return sorted(
        [user_value, *(value for value in usual if text.format(value) != text.format(user_value))]
    )


class FoldView:
    """One model's predictions under both splits, with one honest fold's rows picked out."""

    def __init__(self, result: Result, model: str) -> None:
        task, scored = result.task, np.flatnonzero(result.plan.scored)
        self.figure, self.axes = panels(2, height=4.4, sharex=True, sharey=True)
        self.result = result
        self.by_split = {split: result.fits.predicted[split, model] for split in SPLITS}
        self.predicted = self.by_split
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

    def to_try(self) -> list[Preset]:
        errors = [self._errors(rows)["honest"] for _, rows in self.result.plan.splits["honest"]]
        why = "What do you know about these rows that the table does not say?"
        luck = "What would you have reported, if this had been your only test?"
        return [
            preset("Worst fold", why, fold=1 + errors.index(max(errors))),
            preset("Best fold", luck, fold=1 + errors.index(min(errors))),
        ]

    def _errors(self, rows: np.ndarray) -> dict[str, float]:
        task = self.result.task
        return {
            split: scoring.row_errors(task, task.y[rows], p[rows]).mean()
            for split, p in self.by_split.items()
        }

    def draw(self, fold: int) -> str:
        _, rows = self.result.plan.splits["honest"][fold - 1]
        errors = self._errors(rows)
        for ax, (split, colour) in zip(self.axes, SPLITS.items(), strict=True):
            self._points(ax, split, rows, colour)
        both = ", ".join(f"{number(error)} {split}" for split, error in errors.items())
        name = fold_name(self.result.task, fold, rows)
        return f"{name}\n{METRICS[self.result.error]} on these rows: {both}"

    def _points(self, ax: Axes, split: str, rows: np.ndarray, colour: str) -> None:
        rows = rows[sample_positions(len(rows))]
        ax.plot(self.predicted[split][rows], self.truth[rows], ".", ms=5, color=colour)


class BlockView:
    """One fold of blocks on the map, beside the errors that this block size gives."""

    def __init__(self, result: Result) -> None:
        task, model, metric = result.task, result.fitted, result.error
        self.result = result
        self.places, self.shown = task.places, rows_on_map(task)
        self.sizes = sorted({*blocks.sizes(task.places, task.degrees), task.block_size})
        self.figure, (self.map, self.bars) = panels(2, height=4.4, width_ratios=[3, 2])
        map_backdrop(self.map, task, self.shown)
        self.map.set(title="The test rows of the first fold")
        self.top = 1.7 * max(result.values["honest", m, metric] for m in (model, "baseline"))
        self.bars.set(xlim=(-0.6, 2.6), ylim=(0, self.top), ylabel=METRICS[metric])
        self.bars.set(title=f"The error of {MODELS[model]}")
        self.bars.set_xticks([0, 1, 2], ["random\n(report)", "blocks", "baseline\non blocks"])
        self._bar(0, result.values["random", model, metric], colours.CLAIMED)

    def draw(self, size: float) -> str:
        plan, errors = errors_with_blocks(self.result, size)
        folds = plan.splits["honest"]
        shown = np.intersect1d(folds[0][1], self.shown)
        self.map.plot(*self.places[shown].T, ".", ms=5, color=colours.HONEST)
        self._bar(1, errors[0], colours.HONEST)
        self._bar(2, errors[1], colours.BASELINE)
        return f"Squares of side {size:,.10g}: {plan.scored_groups:,} blocks in {len(folds)} folds"

    def _bar(self, x: int, error: float, colour: str) -> None:
        self.bars.bar(x, error, 0.6, color=colour)
        y = min(error, 0.92 * self.top) + 0.015 * self.top
        self.bars.text(x, y, number(error), ha="center")


def errors_with_blocks(result: Result, size: float) -> tuple[Plan, list[float]]:
    """Return the plan for another block size, and the errors of the model and the baseline."""
    task, names = replace(result.task, block_size=size), (result.fitted, "baseline")
    if size == result.task.block_size:
        return result.plan, [result.values["honest", name, result.error] for name in names]
    plan, models = make_plan(task), {name: fitting.models_for(task)[name] for name in names}
    predicted = fitting.held_out_predictions(task, models, plan.splits["honest"])
    errors = (scoring.row_errors(task, task.y, predicted[name]) for name in names)
    return plan, [each[plan.scored].mean() for each in errors]


def fold_name(task: Task, fold: int, test: np.ndarray) -> str:
    """Return a fold's description, such as "Fold 2: 250 rows, field BB.250"."""
    parts = [f"Fold {fold}: {counted(len(test), 'row')}"]
    held = task.keys[task.group_columns].iloc[test].drop_duplicates()
    if task.kind == "group" and len(held) == 1:
        group = ", ".join(f"{key} {value}" for key, value in held.iloc[0].items())
        parts.append(drawable(group, "one group"))
    if task.timed:
        parts.append(drawable(task.period(test), "one period", 40))
    return ", ".join(parts)
