"""Lesson 05: the ladder of model families, and how sure each step up is."""

from collections.abc import Mapping

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from helpers import colours
from helpers.figures import panels
from helpers.plotting import heading, key

DOSES = pd.DataFrame({"dose": np.linspace(0, 260, 300)})  # where the fits are drawn
CUTOFFS = [k / 10 for k in range(-2, 9)]  # of the measured gain, in t/ha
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
        """Draw each rung's error, and its gain with the interval.

        `steps` has a row for each rung but the lowest: against, gain, low, high and verdict.
        """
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


class SwitchView:
    """Each farm's measured and true gain, and the mean saving at each cutoff."""

    def __init__(self) -> None:
        self.figure, (self.farms, self.savings) = panels(2, height=4.2)
        self.farms.set(title="Each dot is a farm", xlim=(-0.55, 1.25), ylim=(-0.3, 0.9))
        self.farms.set(xlabel="Measured gain (t/ha)", ylabel="True gain (t/ha)")
        entries = {"switches": f"{colours.MODEL} o", "stays": f"{colours.BASELINE} o"}
        key(self.farms, entries | {"cutoff": f"{colours.INK} -", "price": f"{colours.INK} :"})
        self.savings.set(title="Against never switching", xlim=(-0.25, 0.85), ylim=(-0.35, 0.35))
        self.savings.set(xlabel="Cutoff (t/ha)", ylabel="Mean saving (t/ha)")
        self.savings.axhline(0, color=colours.FAINT, linewidth=1.5)
        entries = {"by cutoff": f"{colours.DELIVERED} -", "if proved": f"{colours.RIVAL} --"}
        key(self.savings, entries | {"always": f"{colours.BASELINE} --"})

    def draw_farms(self, farms: pd.DataFrame, cutoff: float, price: float) -> None:
        switch = farms.gain > cutoff
        for part, colour in ((farms[switch], colours.MODEL), (farms[~switch], colours.BASELINE)):
            self.farms.plot(part.gain, part.true_gain, "o", color=colour, markersize=4.5)
        self.farms.axvline(cutoff, color=colours.INK, linewidth=1.4)
        self.farms.axhline(price, color=colours.INK, linewidth=1.4, linestyle=":")

    def draw_savings(self, curve: pd.Series, cutoff: float, proved: float, always: float) -> None:
        """Draw the saving at each cutoff, with a dot at this one, beside two other rules."""
        self.savings.axhline(proved, color=colours.RIVAL, linewidth=1.6, linestyle="--")
        self.savings.axhline(always, color=colours.BASELINE, linewidth=1.6, linestyle="--")
        self.savings.plot(curve, color=colours.DELIVERED)
        self.savings.plot(cutoff, curve[cutoff], "o", color=colours.INK, markersize=8)


def ladder(errors: pd.Series, steps: pd.DataFrame, unit: str, title: str) -> Figure:
    view = LadderView(list(errors.index), unit)
    view.draw(errors, steps)
    heading(view.figure, title)
    return view.figure


def shapes(x: pd.DataFrame, y: np.ndarray, curves: Mapping[str, np.ndarray]) -> Figure:
    """Return a figure of each family's fit to the same points."""
    figure, axes = panels(3, 2, height=4.4, sharex=True, sharey=True)
    for ax, (name, curve) in zip(axes.flat, curves.items(), strict=True):
        ax.plot(x, y, "o", color=colours.FAINT, markersize=4)
        ax.plot(DOSES, curve, color=colours.MODEL)
        ax.set_title(name)
    heading(figure, "Each family draws its own kind of shape")
    figure.supxlabel("Fertiliser (kg/ha)", size=11)
    figure.supylabel("Yield (t/ha)", size=11)
    return figure


def periods(errors: pd.DataFrame) -> Figure:
    """Return a figure of each model's MAE in each period of time."""
    figure, ax = panels(height=3.8)
    styles = {
        "baseline": f"{colours.BASELINE} -",
        "linear": f"{colours.MODEL} -",
        "linear, told": f"{colours.MODEL} --",
        "tree": f"{colours.RIVAL} -",
    }
    for name, entry in styles.items():
        colour, style = entry.split()
        ax.plot(errors[name], style, color=colour)
    ax.set(ylim=(0, None), xticks=errors.index, ylabel="MAE (rentals an hour)")
    ax.set(xlabel="Period of four weeks, from late May to December")
    ax.set_title("Here the line is not enough")
    key(ax, styles)
    return figure
