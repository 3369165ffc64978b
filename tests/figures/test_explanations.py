"""Lesson 12's figures draw the numbers that they are given."""

import pandas as pd

from helpers import colours
from honest_eval.lessons.explanations import plots
from tests.figures.artists import panel, read, texts

RISES = pd.DataFrame(
    {"built-in": [0.3, 0.2], "shuffled": [0.5, 0.4], "dropped": [0.06, 0.01]}, ["moisture", "radar"]
)


def named_bars(ax, colour):
    names = [label.get_text() for label in ax.get_yticklabels()]
    return {names[round(y)]: x for x, y in read(ax, colour=colour, style="bar").xy}


def test_only_held_out_rows_have_the_honest_colour():
    figure = plots.three_rankings(RISES)
    assert read(panel(figure, "built-in")).along("Share of all improvements") == [0.3, 0.2]
    assert named_bars(panel(figure, "shuffled"), colours.CLAIMED) == RISES.shuffled.to_dict()
    assert named_bars(panel(figure, "dropped"), colours.HONEST) == RISES.dropped.to_dict()


def test_three_verdicts_on_near_copies():
    view, real = plots.TwinView(), pd.DataFrame({"radar": [21], "moisture": [20]})
    view.draw(real, real.assign(moisture=35), RISES)
    assert read(view.cloud, "real").along("moisture") == [20]
    assert read(view.cloud, "after shuffling").along("moisture") == [35]
    assert read(view.share).by_tick("y") == {"moisture": [0.3], "radar": [0.2]}
    assert read(view.rise, "shuffled").by_tick("y") == {"moisture": [0.5], "radar": [0.4]}
    assert read(view.rise, "dropped").by_tick("y") == {"moisture": [0.06], "radar": [0.01]}


def test_the_waterfall_steps_from_the_average_to_the_plot():
    view = plots.Waterfall(["clay", "rain"], (6, 12))
    view.draw(8, pd.Series({"clay": 1.5, "rain": -0.4}), pd.Series({"rain": 300, "clay": 25}))
    assert read(view.ax, style="bar").by_tick("y") == {"clay": [9.5], "rain": [9.1]}
    assert list(read(view.ax, colour=colours.MODEL).by_tick("y")) == ["clay"]  # a rise is filled
    assert texts(view.ax, "y") == {
        "average": ["8.00"],
        "clay": ["+1.50", "= 25"],
        "rain": ["-0.40", "= 300"],
        "this plot": ["9.10"],
    }


def test_the_effects_of_spraying():
    effects = pd.Series({"records": -0.5, "model": -0.2, "experiment": 0.4, "farm": 0.45})
    [ax] = plots.effects(effects).axes
    assert named_bars(ax, colours.CLAIMED) == {"records": -0.5, "model": -0.2}
    assert named_bars(ax, colours.HONEST) == {"experiment": 0.4}


def test_altitude_names_the_field():
    soil = pd.DataFrame({"field": [0, 1], "altitude": [200, 400], "clay": [15, 30]})
    left, right = plots.name_tag(pd.Series({"ph": 1, "altitude": 6}), soil).axes
    assert list(named_bars(left, colours.CLAIMED).items()) == [("altitude", 6), ("ph", 1)]
    assert read(right, style="o").along("Altitude") == [200, 400]
