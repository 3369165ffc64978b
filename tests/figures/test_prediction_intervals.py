"""Lesson 16's figures draw the numbers that they are given."""

import pandas as pd

from helpers import colours
from honest_eval.lessons.prediction_intervals import plots
from tests.figures.artists import panel, read, texts


def test_errors_within_the_reach_and_beyond_it():
    [ax] = plots.sorted_errors(pd.Series([4, 1, 3, 2]), reach=3).axes
    assert set(read(ax, colour=colours.MODEL).along("Size")) == {0, 1, 2, 3}
    assert set(read(ax, colour=colours.CASE).along("Size")) == {0, 3, 4}
    assert read(ax, style="--").y == [3, 3]


def test_errors_inside_the_range_and_outside():
    view = plots.RangesView(["by row", "by field"])
    view.draw("by field", pd.Series([1, -5, 4]), pd.Series([0, 1, 2]), reach=2)
    ax = panel(view.figure, "by field")
    assert (read(ax, "inside").y, read(ax, "outside").y) == ([1], [-5, 4])
    assert set(read(ax, "the range", colour=colours.HONEST).y) == {-2, 2}


def test_the_coverage_of_each_class():
    shares = {"diseased": [0.4, 0.89], "healthy": [0.96, 0.92], "all plots": [0.9, 0.91]}
    view = plots.SetsView(["one reach", "classes apart"])
    view.draw(pd.DataFrame(shares, ["one reach", "classes apart"]), promise=0.85)
    ax = panel(view.figure, "One reach")
    bars = {"all plots": [90], "healthy": [96], "diseased": [40]}
    assert read(ax, style="bar").by_tick("x") == bars and read(ax, "the promise").y == [85, 85]
    assert texts(panel(view.figure, "Classes apart"), "x")["diseased"] == ["89%"]
    assert read(ax, colour=colours.CASE).y == [40]
