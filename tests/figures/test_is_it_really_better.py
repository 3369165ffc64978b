"""Lesson 14's figures draw the numbers that they are given."""

import numpy as np
import pandas as pd

from honest_eval.lessons.is_it_really_better import plots
from tests.figures.artists import panel, read

TESTS = pd.DataFrame({"gain": [0.05, 0.01, 0.01], "margin": 0.03, "wins": [True, False, False]})


def test_the_intervals_of_tests_that_win_and_that_do_not():
    view = plots.IntervalsView(["accuracy", "log loss"])
    view.draw("log loss", TESTS, true_gain=0.02)
    ax = panel(view.figure, "log loss")
    assert read(ax, "wins").along("Gain") == [0.05, 0.02, 0.08]  # the dot, and both ends
    assert read(ax, "does not win", style="o").xy.tolist() == [[2, 0.01], [3, 0.01]]
    assert read(ax, "true gain").y == [0.02, 0.02]


def test_the_winners_measure_too_much():
    [ax] = plots.winners(TESTS, true_gain=0.02).axes
    assert read(ax, "wins").xy.tolist() == [[0.01, 0], [0.05, 1]]
    assert read(ax, "does not win").xy.tolist() == [[0.01, 2], [0.05, 1]]  # on top of the others
    assert read(ax, "true gain").along("Gain") == [0.02, 0.02]


def test_slices_above_and_below_the_luck_line():
    _, ax = plots.slices_figure()
    plots.draw_slices(ax, np.array([0.9, 0.55, 0.7]), pooled=0.8, line=0.6)
    assert (read(ax, "a slice").y, read(ax, "below the line").y) == ([0.9, 0.7], [0.55])
    assert [read(ax, e).y[0] for e in ("all plots", "luck line", "chance")] == [0.8, 0.6, 0.5]
