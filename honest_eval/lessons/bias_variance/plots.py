"""Lesson 04: fans of fitted curves, and errors stacked from their parts."""

from collections.abc import Callable, Mapping, Sequence

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from helpers import colours
from helpers.bill_chart import BillChart
from helpers.bills import against
from helpers.figures import panels
from helpers.plotting import key, log_axis

# Bias goes on top: beside a huge variance it is mostly Monte Carlo error, and is cut off first.
PARTS = {"noise": colours.FAINT, "variance": colours.VARIANCE, "bias²": colours.BIAS}
FAN_KEY = {
    "single fits": f"{colours.VARIANCE} -",
    "average fit": f"{colours.MODEL} -",
    "truth": f"{colours.INK} --",
    "bias": colours.BIAS,
}
TOO_TALL_STYLE = f"{colours.INK} ^"
DOSE, YIELD = "Nitrogen dose (scaled)", "Yield above the usual (t/ha)"
MSE = "Mean squared error, (t/ha)²"


def response_axes(ax: Axes, y_limit: float = 1.0) -> None:
    ax.set(xlim=(-1, 1), ylim=(-y_limit, y_limit), xticks=[-1, 0, 1], xlabel=DOSE, ylabel=YIELD)


def draw_thin_curves(ax: Axes, x: np.ndarray, curves: np.ndarray) -> None:
    """Draw many thin curves, as one broken line for speed."""
    broken = np.c_[curves, np.full(len(curves), np.nan)].ravel()
    ax.plot(np.tile(np.r_[x, np.nan], len(curves)), broken, color=colours.VARIANCE, linewidth=0.8)


def fan(ax: Axes, doses: np.ndarray, curves: np.ndarray, true: np.ndarray, shown: int = 30) -> None:
    """Draw the first few fits, the average of all of them, and its distance from the truth."""
    average = curves.mean(axis=0)
    draw_thin_curves(ax, doses, curves[:shown])
    ax.fill_between(doses, average, true, color=colours.BIAS, alpha=0.55, linewidth=0, zorder=3)
    ax.plot(doses, average, color=colours.MODEL, zorder=4)
    ax.plot(doses, true, "--", color=colours.INK, linewidth=1.6, zorder=5)


def fans(doses: np.ndarray, curves: Mapping[str, np.ndarray], true: np.ndarray) -> Figure:
    """Return a figure with a fan for each titled set of curves."""
    figure, axes = panels(len(curves), height=3.9, sharey=True)
    for ax, (title, fits) in zip(axes, curves.items(), strict=True):
        response_axes(ax)
        fan(ax, doses, fits, true)
        ax.set_title(title)
        ax.label_outer()
    key(axes[len(axes) // 2], FAN_KEY)
    return figure


THREE_FANS_ALT = (
    "Lines agree but miss the bends. Cubics hug the truth. Degree 10 flies off at the ends."
)


def three_fans(doses: np.ndarray, curves: Mapping[int, np.ndarray], true: np.ndarray) -> Figure:
    """Return the fans of degrees 1, 3 and 10.

    Their titles are here because in the lesson's cell they would give the answer away.
    """
    verdicts = {1: "steady, and wrong", 3: "right on average", 10: "never the same"}
    return fans(doses, {f"Degree {d}: {text}": curves[d] for d, text in verdicts.items()}, true)


def draw_trial(ax: Axes, doses: np.ndarray, true: np.ndarray, x: np.ndarray, y: np.ndarray) -> None:
    """Draw the plots of one trial around the truth."""
    response_axes(ax, 1.3)
    ax.plot(x, y, "o", color=colours.BASELINE, markersize=5, label="plots")
    ax.plot(doses, true, "--", color=colours.INK, linewidth=1.6, label="truth")


def first_trial(truth: Callable[[np.ndarray], np.ndarray], x: np.ndarray, y: np.ndarray) -> Figure:
    figure, ax = panels(height=3.3)
    doses = np.linspace(-1, 1, 200)
    draw_trial(ax, doses, truth(doses), x, y)
    ax.set_title("The first trial. A model sees the dots, and never the curve")
    ax.legend(loc="upper left")
    return figure


def unlucky(errors: np.ndarray, doses: np.ndarray, true: np.ndarray, *worst: np.ndarray) -> Figure:
    """Return a histogram of every trial's error, beside the worst trial.

    `worst` holds that trial's doses, yields and fitted curve.
    """
    figure, (spread, ax) = panels(2, height=3.7)
    spread.hist(errors, np.geomspace(errors.min(), errors.max(), 36), color=colours.DELIVERED)
    spread.axvline(np.median(errors), color=colours.INK, linestyle=":", label="median")
    spread.axvline(errors.mean(), color=colours.INK, linewidth=1.5, label="mean")
    log_axis(spread, "x", [t for t in 10.0 ** np.arange(-1, 6) if t < errors.max()])
    spread.set(xlabel="Test error, (t/ha)² (log scale)", ylabel="Trials")
    spread.set_title("A few trials raise the mean")
    spread.legend()
    x, y, fit = worst
    draw_trial(ax, doses, true, x, y)
    ax.plot(doses, fit, color=colours.MODEL, label="fit")
    ax.set_title("The worst fit goes wild where the plots end")
    ax.legend(loc="upper center", ncols=3, columnspacing=1, handlelength=1.4)
    return figure


def draw_error_parts(ax: Axes, terms: pd.DataFrame, top: float, width: float) -> None:
    """Draw a stack of `PARTS` for each degree, `width` points wide.

    An arrow marks a stack that is cut off at `top`.
    """
    edges = np.c_[np.zeros(len(terms)), terms[list(PARTS)].to_numpy().cumsum(axis=1)]
    cut = edges.clip(max=top)
    for part, colour in enumerate(PARTS.values()):
        ax.vlines(terms.index, cut[:, part], cut[:, part + 1], color=colour, linewidth=width)
    over = terms.index[edges[:, -1] > top]
    ax.plot(over, np.full(len(over), 0.96 * top), "^", color=colours.INK, mec="white", ms=9)


def u_curve(table: pd.DataFrame) -> Figure:
    """Return a figure of the three parts stacked under the measured test error."""
    figure, ax = panels(height=3.9)
    error, top = table["test error"], 2.5 * table["test error"].min()
    draw_error_parts(ax, table, top, width=42)
    ax.plot(error.where(error < top), "o-", color=colours.DELIVERED, linewidth=1.5)
    ax.set(xlim=(0.4, 10.6), ylim=(0, top), xticks=table.index, xlabel="Degree", ylabel=MSE)
    ax.set_title("The parts add up to the test error. Bias falls first, and then variance grows")
    key(ax, PARTS | {"test error": f"{colours.DELIVERED} o", "too tall to show": TOO_TALL_STYLE})
    return figure


class TradeOffView:
    """The fan of one degree, beside the error of every degree."""

    def __init__(self) -> None:
        self.figure, (self.fits, self.errors) = panels(2, height=4.7)
        response_axes(self.fits, 1.3)
        self.fits.set_title("Thirty fits, and one trial's plots")
        key(self.fits, FAN_KEY)
        self.errors.set(xlim=(0.4, 10.6), ylim=(0, 1), xticks=range(1, 11), xlabel="Degree")
        self.errors.set(title="What each error is made of", ylabel=MSE)
        self.errors.set_yticks([0], ["0.000"], alpha=0)  # keeps room for a scale that moves
        key(self.errors, PARTS | {"best": f"{colours.HONEST} *", "too tall": TOO_TALL_STYLE})

    def draw_fits(
        self, doses: np.ndarray, curves: np.ndarray, true: np.ndarray, x: np.ndarray, y: np.ndarray
    ) -> None:
        fan(self.fits, doses, curves, true)
        self.fits.plot(x, y, "o", color=colours.BASELINE, markersize=3.5)

    def draw_errors(self, terms: pd.DataFrame, degree: int) -> None:
        total = terms.sum(axis=1)
        # Every column up to the best is whole: cut short, it would lose its bias, which is on top.
        top = max(2.5 * total.min(), 1.1 * total.loc[: max(3, int(total.idxmin()))].max())
        draw_error_parts(self.errors, terms / top, 1, width=21)
        for tick in MaxNLocator(4, steps=[1, 2, 5, 10]).tick_values(0, top):
            if tick <= top:
                self.errors.text(0.2, tick / top, f"{tick:g}", ha="right", va="center")
        star = total.min() / top + 0.05
        self.errors.plot(total.idxmin(), star, "*", color=colours.HONEST, markersize=14)
        self.errors.axvspan(degree - 0.47, degree + 0.47, fill=False, color=colours.INK, zorder=3)


class DressingView:
    """The bills of top-dressing by degrees 1, 3 and 10, between those of never and always."""

    def __init__(self) -> None:
        methods = ("Degree 1", "Degree 3", "Degree 10")
        rows = {"Never top-dress": [colours.BASELINE]}
        rows |= {name: [colours.DELIVERED] for name in methods}
        self.chart = BillChart(rows | {"Always top-dress": [colours.BASELINE]})
        self.figure = self.chart.figure

    def draw(self, never: float, bills: Sequence[float], always: float) -> str:
        """Draw the five bills, and return the headline."""
        self.chart.draw([never, *bills, always])
        line, cubic, ten = (round(bill) for bill in bills)
        return (
            f"Degree 3 costs {cubic:,}. With no model the bill is {min(never, always):,.0f}\n"
            f"Degree 1 costs {against(line - cubic)} degree 3. "
            f"Degree 10 costs {against(ten - cubic)} degree 3"
        )


def day_fans(hours: np.ndarray, actual: np.ndarray, refits: Mapping[str, np.ndarray]) -> Figure:
    """Return a figure of each titled model's refits, predicting the rentals of one day."""
    figure, axes = panels(len(refits), height=3.8, sharey=True)
    for ax, (title, predictions) in zip(axes, refits.items(), strict=True):
        draw_thin_curves(ax, hours, predictions)
        ax.plot(hours, predictions.mean(axis=0), color=colours.MODEL)
        ax.plot(hours, actual, "o", color=colours.INK, markersize=4)
        ax.set(title=title, xlabel="Hour of the day", xticks=[0, 6, 12, 18])
    axes[0].set(ylabel="Rentals an hour", ylim=(0, None))
    entries = dict(list(FAN_KEY.items())[:2]) | {"what happened": f"{colours.INK} o"}
    key(axes[len(axes) // 2], entries)
    return figure
