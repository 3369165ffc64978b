"""The report's figures."""

from typing import NamedTuple

import numpy as np
import pandas as pd
from matplotlib import font_manager
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator
from sklearn.calibration import calibration_curve

from helpers import colours, plotting
from helpers.figures import panels
from helpers.plotting import heading
from helpers.tables.messages import quoted
from honest_eval.report import blocks
from honest_eval.report.result import SHARES, Result
from honest_eval.report.splitting import Plan
from honest_eval.report.task import Task
from honest_eval.report.words import METRICS, MODELS, format_score, short_name

SPLITS = {"random": colours.CLAIMED, "honest": colours.HONEST}
LOWEST_R2, WIDEST = -2, 2.5  # a wild interval would squeeze the rest of its panel into a line


class Picture(NamedTuple):
    figure: Figure
    caption: str


class MainPictures(NamedTuple):
    folds: list[Picture]
    scores: Picture


def drawable(text: str, otherwise: str, most: int = 28) -> str:
    """Return a student's words cut to fit, or `otherwise` if the font cannot draw them."""
    font = font_manager.get_font(font_manager.findfont(font_manager.FontProperties()))
    if not text or not all(font.get_char_index(ord(letter)) for letter in text):
        return otherwise
    return text if len(text) <= most else f"{text[: most - 1]}…"


def label(text: str, otherwise: str, most: int = 28) -> str:
    """Return `drawable` text for an axis, where a bare dollar sign would start a formula."""
    return drawable(text, otherwise, most).replace("$", r"\$")


def sample_positions(n: int, most: int = 3_000) -> np.ndarray:
    """Return evenly spread positions, few enough to draw quickly."""
    return np.linspace(0, n - 1, min(n, most)).astype(int)


def folds(plan: Plan) -> list[Picture]:
    """Return a picture of each fold's training and test rows, and for coordinates a map too."""
    task, n = plan.task, len(plan.groups)
    figure, axes = panels(2, height=max(3.2, 0.15 * len(plan.splits["honest"]) + 1), sharey=True)
    order = np.lexsort((plan.fold, plan.periods) if task.timed else (plan.groups,))
    order = order[sample_positions(n, 450)]
    edges = np.linspace(0, n, len(order) + 1)
    whole = {"group": "group", "place": "block"}.get(task.kind)
    by = "period" if task.timed else whole or "line"
    for ax, (split, rounds) in zip(axes, plan.splits.items(), strict=True):
        for k, fold in enumerate(rounds, 1):
            for rows, colour in zip(fold, (colours.FAINT, SPLITS[split]), strict=True):
                tops = k - 0.4 + 0.8 * np.isin(order, rows)
                ax.fill_between(edges, k - 0.4, [*tops, k], step="post", color=colour, linewidth=0)
        ax.set(xlabel=f"Rows, sorted by {by}", xlim=(0, n))
        plotting.key(ax, {"training": colours.FAINT, "test": SPLITS[split]})
    axes[0].set(title="Random: test rows sit among training rows", ylabel="Fold")
    axes[0].set(yticks=range(1, len(rounds) + 1, 1 + len(rounds) // 11))
    axes[0].set(ylim=(len(rounds) + 0.6, 0.4))
    honest = f"whole {whole}s are held out" if whole else "the same, as rows are independent"
    if task.timed:
        honest = f"new {whole}s, at a later time" if whole else "the past trains, the future tests"
    axes[1].set(title=f"Honest: {honest}")
    pictures = [Picture(figure, "The training rows and the test rows of each fold, by split.")]
    return pictures + ([_map(plan)] if task.kind == "place" else [])


def rows_on_map(task: Task) -> np.ndarray:
    near = np.flatnonzero(~blocks.far_out(task.places))
    return near[sample_positions(len(near))]


def map_backdrop(ax: Axes, task: Task, shown: np.ndarray) -> None:
    east, north = task.keys.columns[:2]
    ax.plot(*task.places[shown].T, ".", ms=4, color=colours.FAINT)
    ax.set(xlabel=label(east, "East"), ylabel=label(north, "North"))
    shrink = np.cos(np.radians(np.median(task.places[:, 1]))) if task.degrees else 1
    ax.set_aspect(1 / shrink, adjustable="datalim")
    ax.locator_params(nbins=4)
    ax.ticklabel_format(style="plain", useOffset=False)


def _map(plan: Plan) -> Picture:
    task, shown = plan.task, rows_on_map(plan.task)
    figure, axes = panels(2, height=4.2)
    for ax, (split, [(_, test), *_]) in zip(axes, plan.splits.items(), strict=True):
        map_backdrop(ax, task, shown)
        ax.plot(*task.places[np.intersect1d(test, shown)].T, ".", ms=5, color=SPLITS[split])
        ax.set(title=f"The test rows of the first {split} fold")
    return Picture(figure, "The first fold of each split, on the map of the rows.")


def two_splits(result: Result) -> Picture:
    """Return a picture of each model's scores under both splits, with their intervals."""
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
            ax.text(x, y - 0.09, format_score(value, metric), ha="center", size=9.5)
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


def checks(result: Result) -> list[Picture]:
    """Return those of the further pictures that suit this result."""
    suits = {
        random_splits: result.repeats,
        reliability: result.task.two_class,
        drift: result.task.timed,
    }
    return [draw(result) for draw, wanted in suits.items() if wanted]


def random_splits(result: Result) -> Picture:
    """Return a picture of the error under each random split, beside the honest one."""
    model, metric = result.fitted, result.error
    claimed, honest = result.random_scores(model, metric), result.values["honest", model, metric]
    figure, ax = panels(height=2.4)
    ax.plot(claimed, np.linspace(-0.3, 0.3, len(claimed)), "o", color=SPLITS["random"])
    ax.plot(honest, 1, "o", ms=9, color=SPLITS["honest"])
    unit = label(result.task.unit, "") if metric == "mae" else ""
    ax.set_yticks([0, 1], [f"{len(claimed)} random splits", "the honest split"])
    ax.set(xlim=(0, 1.15 * max(honest, claimed.max()) or 1), ylim=(1.5, -0.6))
    ax.set(xlabel=f"{METRICS[metric]} of {MODELS[model]}" + f" ({unit})" * bool(unit))
    ax.set(title="Could the luck of splitting move an orange dot as far as the green one?")
    return Picture(figure, "One dot for each random split, and one for the honest split.")


def reliability(result: Result) -> Picture:
    figure, ax = panels(height=4.4, width=6.4)
    scored = result.plan.scored
    bins = {"n_bins": min(10, 2 + scored.sum() // 30), "strategy": "quantile"}
    ax.plot([0, 1], [0, 1], ":", color=colours.INK, linewidth=1.5)
    for split, p in result.quoted_predictions.items():
        shares, promised = calibration_curve(result.task.y[scored], p[scored], **bins)
        ax.plot(promised, shares, "o-", color=SPLITS[split], label=f"{split} split")
    ax.legend(loc="upper left")
    ax.set(xlabel="Predicted probability of a case", ylabel="Share of rows that are cases")
    ax.set(title="Good probabilities lie on the diagonal", xlim=(-0.02, 1.02), ylim=(-0.02, 1.02))
    caption = (
        f"The probabilities of {MODELS[result.quoted]} against the share of cases. Each dot "
        "stands for a bin of rows with similar probabilities."
    )
    return Picture(figure, caption)


def _shifts(task: Task, periods: np.ndarray) -> pd.DataFrame:
    """Return how far each numeric input's mean has moved by each period, in standard deviations."""
    inputs = task.X.select_dtypes("number")
    means = inputs.groupby(periods).mean()
    return (means - means.bfill().iloc[0]) / inputs.std()


def drift(result: Result) -> Picture:
    """Return a picture of the error, the target's level and the inputs, period by period."""
    task, numbers = result.task, result.plan.periods
    inputs, caption = (
        _shifts(task, numbers),
        "The error, the target's level and the inputs, period by period.",
    )
    target = task.y == np.bincount(task.y).argmax() if len(task.classes) > 2 else task.y
    levels = pd.Series(target).groupby(numbers).mean()
    errors = pd.DataFrame(
        {
            model: {
                k: scores["honest", model, result.error] for k, scores in result.by_period.items()
            }
            for model in (result.quoted, "baseline")
        }
    )
    figure, axes = panels(2 if inputs.empty else 3, height=4.4, sharex=True)
    for model, colour in ((result.quoted, colours.HONEST), ("baseline", colours.BASELINE)):
        axes[0].plot(errors[model], "o-", color=colour, label=short_name(model))
    top = 1.35 * errors.max().max() or 1
    axes[0].set(title="The honest error", ylabel=METRICS[result.error], ylim=(0, top))
    axes[0].legend(loc="upper left", ncols=2, handlelength=1, columnspacing=1)
    level = f"Mean of {label(task.target, 'the target')}"
    if task.classes:
        shown = task.classes[1 if task.two_class else np.bincount(task.y).argmax()]
        level = f"Share of {label(repr(shown), 'one class')}"
    axes[1].plot(levels, "o-", color=colours.INK)
    axes[1].set(title="The target's level", ylabel=level)
    if task.classes:
        axes[1].set(ylim=(-0.02, min(1, 1.3 * levels.max()) + 0.02))
    else:  # room for the rows' own spread, so that a small move looks small
        spread = task.y.std()
        low = max(levels.min() - spread, task.y.min() - spread / 10)
        axes[1].set(ylim=(low, levels.max() + spread))
    if not inputs.empty:
        most = inputs.abs().max().fillna(0).sort_values(ascending=False, kind="stable").index
        axes[2].plot(inputs[most[:100]], color=colours.FAINT, linewidth=1)
        styles = zip(most, (colours.MODEL, colours.RIVAL), strict=False)
        lines = [axes[2].plot(inputs[name], "o-", color=colour)[0] for name, colour in styles]
        names = [label(name, f"input {k}", 18) for k, name in enumerate(most[:2], 1)]
        axes[2].legend(lines, names, handlelength=1)
        moved = (f"input {k} is {quoted([name])}" for k, name in enumerate(most[:2], 1))
        caption += f" Of those that moved most, {' and '.join(moved)}."
        reach = max(1, 1.3 * inputs[most[0]].abs().max())
        axes[2].set(title="The numeric inputs", ylabel="Shift (standard deviations)")
        axes[2].set(ylim=(-reach, reach))
    ticks = levels.index
    starts = [task.period(np.flatnonzero(numbers == k)).partition(" to ")[0] for k in ticks]
    for ax in axes:
        ax.set_xticks(ticks, [label(s, "", 16) for s in starts], rotation=40, ha="right", size=9)
        ax.set(xlabel="Start of the period")
    heading(figure, "Does the error move with the target, or with an input?")
    return Picture(figure, caption)
