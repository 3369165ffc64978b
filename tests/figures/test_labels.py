"""Lesson 15's figures draw the numbers that they are given."""

import numpy as np
import pandas as pd

from honest_eval.lessons.labels import plots
from tests.figures.artists import read

ORDER = np.arange(10)[::-1]


ROWS = pd.DataFrame({"leaf_wetness": ORDER, "survey": ORDER, "inspected": ORDER >= 7})


ROWS = ROWS.assign(diseased=ORDER >= 5, recorded=ORDER >= 8)


def test_the_records_beside_the_truth():
    view = plots.RecordsView()
    view.draw_plots(ROWS)
    view.draw_bills("recorded", {"survey": 600, "archive": 300})
    view.draw_bills("diseased", {"survey": 700, "archive": 1200})
    assert read(view.land, "recorded").by_tick("x") == {
        "driest": [0] * 5,
        "wettest": [0, 0, 0, 1, 1],
    }
    assert read(view.land, "true").y == [0] * 5 + [1] * 5
    assert read(view.land, "inspected").x == [0.7, 1]
    assert read(view.bills, "by the records").by_tick("x") == {"archive": [300], "survey": [600]}
    assert read(view.bills, "by the truth").by_tick("x") == {"archive": [1200], "survey": [700]}


def test_what_the_spray_hides():
    view = plots.SprayingView()
    view.draw(ROWS, ORDER == 5, seen=0.55, audits=pd.Series([0.8, 0.9]), true=0.85)
    assert read(view.land, "at harvest").y == [0] * 5 + [1] + [0] * 4
    assert read(view.land, "with no spraying").y == [0] * 5 + [1] * 5
    assert read(view.scores, "with no spraying").y == [0.85, 0.85]
    assert read(view.land, "with no spraying").by_tick("x")["highest"] == [1] * 5
    assert read(view.scores, style="o").by_tick("x") == {
        "all plots at harvest": [0.55],
        "control plots, 20 audits": [0.8, 0.9],
    }


def test_a_suspect_has_its_label_and_the_models_guess():
    figure = plots.suspects(np.zeros((2, 2, 2)), np.array([3, 4]), np.array([8, 9]))
    assert [ax.get_title() for ax in figure.axes] == ["label 3\nmodel 8", "label 4\nmodel 9"]
