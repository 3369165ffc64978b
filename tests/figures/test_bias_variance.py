"""Lesson 04's figures draw the numbers that they are given."""

import numpy as np
import pandas as pd
from pytest import approx

from honest_eval.lessons.bias_variance import plots
from tests.figures.artists import panel, read

DOSES, TRUE = np.array([-1, 1]), np.array([0.7, 0.8])


FITS = np.array([[0.1, 0.2], [0.2, 0.3], [0.6, 1.3]])


TERMS = pd.DataFrame({"bias²": [0.4, 0.05], "variance": [0.2, 0.35], "noise": [0.1, 0.1]}, [1, 2])


def test_each_degree_has_its_own_fan():
    figure = plots.three_fans(DOSES, {1: FITS, 3: FITS + 1, 10: FITS + 2}, TRUE)
    ax = panel(figure, "Degree 1: steady")
    assert read(ax, "single fits").y[:2] == [0.1, 0.2] and read(ax, "truth").y == [0.7, 0.8]
    assert set(read(ax, "bias").y) == {0.3, 0.6, 0.7, 0.8}
    averages = [read(panel(figure, t), "average fit").y for t in ("wrong", "right", "never")]
    assert averages == [[0.3, 0.6], [1.3, 1.6], [2.3, 2.6]]


def test_one_trials_plots_are_at_their_doses():
    dose, harvest, view = np.array([0.2]), np.array([0.9]), plots.TradeOffView()
    view.draw_fits(DOSES, FITS, TRUE, dose, harvest)
    for ax in (view.fits, plots.first_trial(np.cos, dose, harvest).axes[0]):
        dot = read(ax, style="o")
        assert (dot.along("dose"), dot.along("Yield")) == ([0.2], [0.9])


def test_the_parts_stack_up_to_the_test_error():
    [ax] = plots.u_curve(TERMS.assign(**{"test error": [0.71, 0.52]})).axes
    assert read(ax, "noise").by_tick("x") == {"1": [0, 0.1], "2": [0, 0.1]}
    assert read(ax, "variance").by_tick("x") == {"1": [0.1, 0.3], "2": [0.1, 0.45]}
    assert read(ax, "bias²").by_tick("x") == {"1": [0.3, 0.7], "2": [0.45, 0.5]}
    assert read(ax, "test error").y == [0.71, 0.52]


def test_the_star_is_on_the_best_degree_and_the_moving_scale_reads_true():
    view = plots.TradeOffView()
    view.draw_errors(TERMS, degree=1)
    assert read(view.errors, "best").along("Degree") == [2]
    [frame] = view.errors.patches
    assert frame.get_center()[0] == approx(1)
    [one] = [text.get_position()[1] for text in view.errors.texts if text.get_text() == "1"]
    assert np.array(read(view.errors, "bias²").y) / one == approx([0.3, 0.7, 0.45, 0.5])


def test_the_mean_the_median_and_the_worst_trial():
    worst = np.array([0.2]), np.array([0.9]), np.array([-3, 4])
    spread, trial = plots.unlucky(np.array([1, 2, 9]), DOSES, TRUE, *worst).axes
    assert (read(spread, "median").x, read(spread, "mean").x) == ([2, 2], [4, 4])
    assert [read(trial, e).y for e in ("plots", "truth", "fit")] == [[0.9], [0.7, 0.8], [-3, 4]]


def test_refits_of_one_day():
    figure = plots.day_fans(DOSES, TRUE, {"line": FITS, "tree": FITS + 1})
    assert read(panel(figure, "tree"), "average fit").along("Rentals") == [1.3, 1.6]
    assert read(panel(figure, "tree"), "what happened").y == [0.7, 0.8]


def test_the_bills_of_top_dressing():
    view = plots.DressingView()
    headline = view.draw(800, [500, 300, 360], 700)
    assert [t.get_text() for t in view.chart.ax.texts[-5:]] == ["800", "500", "300", "360", "700"]
    assert all(words in headline for words in ("is 700", "1 costs 200 more", "10 costs 60 more"))
