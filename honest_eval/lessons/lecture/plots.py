"""The lecture: a slide's words, and the lessons' figures made fit for the back row."""

import html
import textwrap
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd
from IPython.display import display
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.text import Text

from helpers import classifier_plots, colours
from helpers.figures import panels
from helpers.plotting import key
from helpers.style import drawing
from honest_eval.lessons.bias_variance import plots as bias_variance
from honest_eval.lessons.calibration import plots as calibration
from honest_eval.lessons.leakage import plots as leakage
from honest_eval.lessons.model_families import plots as model_families
from honest_eval.lessons.overfitting import plots as overfitting
from honest_eval.lessons.rare_classes import plots as rare_classes
from honest_eval.lessons.splitting import plots as splitting
from honest_eval.lessons.threshold import plots as threshold

# Inches. A slide stretches a figure to its width, so a smaller figure has larger labels.
WIDTH, HEIGHT = 8, 3.2


def say(markdown: str) -> None:
    """Display Markdown on a slide, so that its words can quote what its cell has computed."""
    display({"text/markdown": markdown, "text/plain": markdown}, raw=True)


def bars(values: Mapping[str, float], palette: Sequence[str], text: str = "{:.2f}") -> None:
    """Display a few bars from zero as HTML, which is small and takes the slide's type size."""
    longest, rows, lines = max(values.values()), [], []
    for (name, value), colour in zip(values.items(), palette, strict=True):
        length = f"width: {13 * value / longest:.2f}em; height: 1.8em; background-color: {colour}"
        rows.append(
            '<div style="display: flex; align-items: center; margin: 0.8em 0">'
            f'<div style="width: 11em">{html.escape(name)}</div>'
            f'<div style="{length}; margin-right: 0.5em"></div><b>{text.format(value)}</b></div>'
        )
        lines.append(f"{name}: {text.format(value)}")
    display({"text/html": "".join(rows), "text/plain": "\n".join(lines)}, raw=True)


def four_cells(counts: np.ndarray) -> Figure:
    """Return the confusion matrix alone, large enough to be read from the back row."""
    figure, ax = panels(height=3.5, width=7)
    classifier_plots.matrix_backdrop(ax)
    classifier_plots.matrix_counts(ax, counts)
    return larger(figure)


def larger(figure: Figure, points: float = 14) -> Figure:
    """Enlarge every text of the figure to at least `points`, and return the figure."""
    for text in figure.findobj(Text):
        text.set_fontsize(max(points, float(text.get_fontsize())))
    for ax in figure.axes:
        ax.tick_params(labelsize=points)
    return figure


def for_slide(figure: Figure, height: float = HEIGHT) -> Figure:
    """Give the figure the shape that a slide leaves for it, and return it."""
    figure.set_size_inches(WIDTH, height)
    return figure


def _keep_only(figure: Figure, widths: Mapping[Axes, float]) -> None:
    """Set these panels in one row, and remove the others."""
    for ax in [ax for ax in figure.axes if ax not in widths]:
        ax.remove()
    row = figure.add_gridspec(1, len(widths), width_ratios=list(widths.values()))
    for column, ax in enumerate(widths):
        ax.set_subplotspec(row[column])


@drawing()
def _with_key_beside(figure: Figure) -> Figure:
    """Shape the figure for a slide, with its keys on the right, where there is room."""
    entries: dict[str, Any] = {}
    for legend in filter(None, [ax.get_legend() for ax in figure.axes]):
        for text, handle in zip(legend.get_texts(), legend.legend_handles, strict=True):
            entries[textwrap.fill(text.get_text(), 16)] = handle
        legend.remove()
    figure.legend(entries.values(), entries, loc="outside right center", handlelength=1.4)
    return for_slide(figure)


def two_splits(
    rows: pd.DataFrame, tested: np.ndarray, scores: pd.DataFrame, per_field: pd.DataFrame
) -> Figure:
    """Return lesson 03's main figure without its title, which would answer the last vote."""
    figure = larger(leakage.two_splits(rows, tested, scores, per_field))
    figure.suptitle("").set_in_layout(False)
    figure.set_size_inches(10.4, 5)
    return figure


def curve_view() -> overfitting.CurveView:
    view = overfitting.CurveView()
    view.errors.set_xlabel("Degree")
    _with_key_beside(view.figure)
    return view


def luck_view() -> splitting.LuckView:
    view = splitting.LuckView()
    _with_key_beside(view.figure)
    return view


def split_view(survey: pd.DataFrame) -> leakage.SplitView:
    view = leakage.SplitView(survey)
    view.map.set_xlabel("In colour: test points")
    for_slide(view.figure)
    return view


def fan_figure() -> tuple[Figure, Axes]:
    """Return the backdrop for one large `bias_variance.fan`."""
    figure, ax = panels()
    bias_variance.response_axes(ax)
    ax.set_ylabel("Extra yield (t/ha)")
    key(ax, bias_variance.FAN_KEY)
    return _with_key_beside(figure), ax


def trade_off_view() -> bias_variance.TradeOffView:
    """Return lesson 04's view without its fan, for `draw_errors` alone."""
    view = bias_variance.TradeOffView()
    _keep_only(view.figure, {view.errors: 1})
    view.errors.set(title="", ylabel="Squared error, (t/ha)²")
    _with_key_beside(view.figure)
    return view


def ladder(errors: pd.Series, steps: pd.DataFrame, price: float, champion: str) -> Figure:
    """Return lesson 05's ladder, with a line at the price of switching."""
    title = f"We choose: {champion}. The dotted line is the price of switching"
    figure = model_families.ladder(errors, steps, "t/ha", title)
    figure.axes[1].axvline(price, color=colours.INK, linewidth=1.4, linestyle=":")
    return for_slide(figure, 3.7)


def cutoff_view() -> rare_classes.CutoffView:
    """Return lesson 07's view without its histograms, for `draw_curves` and `draw_cells`."""
    view = rare_classes.CutoffView()
    _keep_only(view.figure, {view.matrix: 1.2, view.roc: 1, view.pr: 1})
    view.figure.texts[0].remove()  # the histograms' caption
    view.pr.set_title("PR")
    for_slide(view.figure)
    return view


class PromiseView:
    """A model's ROC curve over that of the plain model, beside its reliability curve."""

    def __init__(self, false_alarm_rate: np.ndarray, recall: np.ndarray) -> None:
        self.figure, (self.roc, self.curve) = panels(2)
        classifier_plots.roc_backdrop(self.roc)
        self.roc.plot(false_alarm_rate, recall, color=colours.MODEL, linewidth=5)
        self.roc.set_title("The ranking")
        key(self.roc, {"plain": f"{colours.MODEL} -", "this model": f"{colours.RIVAL} -"})
        classifier_plots.reliability_backdrop(self.curve)
        self.curve.set(title="The promise", ylabel="Share diseased")
        _with_key_beside(self.figure)

    def draw(self, false_alarm_rate: np.ndarray, recall: np.ndarray, table: pd.DataFrame) -> None:
        self.roc.plot(false_alarm_rate, recall, color=colours.RIVAL, linewidth=1.8)
        calibration.reliability_curve(self.curve, table, colours.RIVAL)


class BillView(threshold.BillView):
    """Lesson 10's view without its confusion matrix."""

    def __init__(self) -> None:
        super().__init__()
        _keep_only(self.figure, {self.scores: 1, self.curve: 1.7})
        self.scores.set_ylabel("")
        _with_key_beside(self.figure)

    def draw_scores(self, healthy: np.ndarray, diseased: np.ndarray, cutoff: float) -> None:
        classifier_plots.class_histograms(self.scores, healthy, diseased)
        classifier_plots.cutoff_line(self.scores, cutoff, shade=True)
