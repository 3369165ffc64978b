"""Lesson 00's figures draw the numbers that they are given."""

import numpy as np

from helpers import colours
from honest_eval.lessons.start_here import plots
from tests.figures.artists import read


def test_each_plot_is_in_its_row_and_the_grey_side_is_above_the_cutoff():
    view = plots.SprayView(np.array([0, 1, 0]), np.array([0.1, 0.8, 0.3]))
    view.draw(0.4)
    assert read(view.ax, style="o").by_tick("y") == {"healthy": [0.1, 0.3], "diseased": [0.8]}
    assert read(view.ax, colour=colours.CASE).along("Probability") == [0.8]
    assert read(view.ax, style="area").x == [0.4, 1.01]
