"""Lesson 05: the ladder of model families, and how sure each step up is."""

from collections.abc import Mapping

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from helpers import colours
from helpers.figures import panels
from helpers.plots.common import heading, key

VERDICTS = {"better": colours.MODEL, "worse": colours.RIVAL, "cannot tell": colours.BASELINE}


class LadderView:
    """Each rung's error, and its gain over the champion below it. Limits left out fit the data."""

    def __init__(
        self,
        rungs: list[str],
        unit: str,
        most: float | None = None,
        gains: tuple[float, float] | None = None,
    ) -> None:
        self.figure, (self.errors, self.gains) = panels(2, height=4.2, width_ratios=[1, 1.15])
        for ax in (self.errors, self.gains):
            ax.set(ylim=(-0.6, len(rungs) - 0.4), yticks=[])
            ax.tick_params(axis="y", length=0)
        self.errors.set_yticks(range(len(rungs)), rungs)
        self.errors.set(title="Held-out error", xlabel=f"MAE ({unit})", xmargin=0.15)
        self.gains.set(
            title="Against the champion so far", xlabel=f"Gain in MAE ({unit}), 95% interval"
        )
        self.gains.yaxis.tick_right()
        self.gains.set_yticks([0], ["vs baseline"], alpha=0)  # keeps room for the champions' names
        self.gains.tick_params(axis="y", length=0, pad=8)
        self.gains.axvline(0, color=colours.INK, linewidth=1)
        self.gains.spines["left"].set_visible(False)
        key(self.gains, {verdict: f"{colour} o" for verdict, colour in VERDICTS.items()})
        self.gains.locator_params(axis="x", nbins=5)
        self.left, self.right = gains or (-np.inf, np.inf)
        if most and gains:
            self.errors.set_xlim(0, most)
            self.gains.set_xlim(gains)

    def draw(self, errors: pd.Series, steps: pd.DataFrame) -> None:
        """`steps` has a row for each rung but the lowest: against, gain, low, high and verdict."""
        self.errors.barh(range(len(errors)), errors, 0.6, color=colours.HONEST)
        for row, step in enumerate(steps.itertuples(), start=1):
            colour = VERDICTS[step.verdict]
            self.gains.plot([step.low, step.high], [row, row], color=colour, linewidth=3)
            self.gains.plot(step.gain, row, "o", color=colour, markersize=7)
            if step.low < self.left:  # an arrow marks an interval that runs off the chart
                self.gains.plot(self.left, row, "<", color=colour, markersize=9, clip_on=False)
            if step.high > self.right:
                self.gains.plot(self.right, row, ">", color=colour, markersize=9, clip_on=False)
            place = self.gains.get_yaxis_transform()
            self.gains.text(1.02, row, f"vs {step.against}", transform=place, va="center")

    def floor_backdrop(self) -> None:
        key(self.errors, {"delivered": f"{colours.DELIVERED} D", "floor": f"{colours.INK} --"})

    def draw_truth(self, delivered: pd.Series, floor: float) -> None:
        self.errors.plot(
            delivered, range(len(delivered)), "D", color=colours.DELIVERED, mec="white", ms=8
        )
        self.errors.axvline(floor, color=colours.INK, linewidth=1.6, linestyle="--")


def ladder(errors: pd.Series, steps: pd.DataFrame, unit: str, title: str) -> Figure:
    view = LadderView(list(errors.index), unit)
    view.draw(errors, steps)
    heading(view.figure, title)
    return view.figure


def shapes(
    x: np.ndarray, y: np.ndarray, grid: np.ndarray, curves: Mapping[str, np.ndarray]
) -> Figure:
    """What each family makes of the same points."""
    figure, axes = panels(3, 2, height=4.4, sharex=True, sharey=True)
    for ax, (name, curve) in zip(axes.flat, curves.items(), strict=True):
        ax.plot(x, y, "o", color=colours.FAINT, markersize=4)
        ax.plot(grid, curve, color=colours.MODEL)
        ax.set_title(name)
    heading(figure, "Each family has its own handwriting")
    figure.supxlabel("Fertiliser (kg/ha)", size=11)
    figure.supylabel("Yield (t/ha)", size=11)
    return figure


def pairing(per_field: pd.DataFrame) -> Figure:
    """Two models' errors in each field, against each other."""
    figure, ax = panels(height=4.2, width=5.6)
    first, second = per_field.columns
    most = 1.05 * per_field.max(axis=None)
    ax.plot([0, most], [0, most], color=colours.INK, linewidth=0.8)
    ax.plot(per_field[first], per_field[second], "o", color=colours.MODEL, markersize=5, alpha=0.55)
    ax.text(0.04, 0.93, f"{first} wins", transform=ax.transAxes)
    ax.text(0.96, 0.05, f"{second} wins", transform=ax.transAxes, ha="right")
    ax.set(xlim=(0, most), ylim=(0, most), title="A hard field is hard for both")
    ax.set(xlabel=f"MAE in each field, {first} (t/ha)", ylabel=f"MAE, {second} (t/ha)")
    return figure


def coverage(shares: pd.DataFrame) -> Figure:
    """A column for each size of survey, and rows named like "gain, by fields"."""
    figure, axes = panels(2, height=3.6, sharey=True)
    places = np.arange(shares.shape[1])
    ways = {"by rows": colours.CLAIMED, "by fields": colours.HONEST}
    for ax, score in zip(axes, ("MAE", "gain"), strict=True):
        for shift, (way, colour) in zip((-0.19, 0.19), ways.items(), strict=True):
            ax.bar(places + shift, shares.loc[f"{score}, {way}"], 0.36, color=colour)
        ax.axhline(0.95, color=colours.INK, linewidth=1.4, linestyle="--")
        ax.set_xticks(places, shares.columns)
        ax.set(ylim=(0, 1.02), title=f"The line's {score}", xlabel="Size of the survey")
        ax.yaxis.set_major_formatter("{x:.0%}")
        key(ax, ways | {"claimed: 95%": f"{colours.INK} --"})
    axes[0].set_ylabel("Coverage")
    heading(figure, "Counting rows promises far more than it delivers")
    return figure


def stretches(errors: pd.DataFrame) -> Figure:
    """Each rung's MAE in each stretch of time. The three highest are drawn alike."""
    figure, ax = panels(height=3.8)
    named = {"baseline": colours.BASELINE, "linear": colours.MODEL, "tree": colours.RIVAL}
    higher = errors.drop(columns=list(named))
    for rung in higher:
        ax.plot(higher[rung], ":", color=colours.INK, linewidth=1.2, label=rung)
    for rung, colour in named.items():
        ax.plot(errors[rung], "o-", color=colour, label=rung)
    ax.set(ylim=(0, None), xticks=errors.index, ylabel="MAE (bikes an hour)")
    ax.set(xlabel="Stretch of four weeks, from late May to December")
    ax.set_title("Here the line is not enough")
    lines = {rung: f"{colour} -" for rung, colour in named.items()}
    key(ax, lines | {", ".join(higher): f"{colours.INK} :"})
    return figure


def heat(days: pd.Series, base: float, heat_sums: pd.Series, left_over: pd.Series) -> Figure:
    """One field's heat sum as an area, and every field's against what a model left unexplained."""
    figure, (season, effect) = panels(2, height=3.4)
    season.plot(days, color=colours.INK, linewidth=1)
    season.fill_between(days.index, base, days.clip(lower=base), color=colours.RIVAL, linewidth=0)
    season.axhline(base, color=colours.BASELINE, linewidth=1)
    season.set(title="One field's heat sum is the shaded area", xlabel="Day of the season")
    season.set(ylabel="Daily mean (°C)")
    effect.axhline(0, color=colours.BASELINE, linewidth=1)
    effect.plot(heat_sums, left_over, "o", color=colours.RIVAL, markersize=5)
    effect.set(title="Warm fields beat the prediction", xlabel="A field's heat sum (degree-days)")
    effect.set(ylabel="Measured − predicted (t/ha)")
    return figure


def contenders(errors: pd.DataFrame, floors: pd.Series) -> Figure:
    """Claimed and delivered MAE of each contender, and the floors without and with temperatures."""
    figure, ax = panels(height=3.9)
    rows = np.arange(len(errors))
    ax.barh(rows - 0.19, errors.claimed, 0.36, color=colours.HONEST)
    ax.barh(rows + 0.19, errors.delivered, 0.36, color=colours.DELIVERED)
    for name, floor in floors.items():
        ax.axvline(floor, color=colours.INK, linewidth=1.4, linestyle="--")
        ax.text(floor - 0.005, -0.62, name, ha="right", size=10)
    ax.set_yticks(rows, errors.index)
    ax.tick_params(axis="y", length=0)
    ax.set(ylim=(len(rows) - 0.5, -0.95), xlabel="MAE (t/ha)")
    ax.set_title("A family can only approach its floor. New information lowers the floor")
    key(
        ax,
        {"estimated on the survey": colours.HONEST, "delivered on fresh fields": colours.DELIVERED},
    )
    return figure
