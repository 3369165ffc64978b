"""Lesson 14's figures draw the numbers that they are given."""

import pandas as pd
import pytest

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


def test_the_bell_curves_have_the_areas_that_they_say():
    [ax] = plots.bells().axes
    for name, centre, share in (("useless sensor", 0, 0.025), ("good sensor", 2.8, 0.8)):
        x, y = read(ax, name).xy.T
        assert x[y.argmax()] == pytest.approx(centre, abs=0.03)
        assert y[x > 1.96].sum() / y.sum() == pytest.approx(share, abs=0.005)
    assert {"80% win", "2.5% win", "1.96", "0.84"} <= {text.get_text() for text in ax.texts}


def test_the_buyers_claim_and_what_they_get():
    farms = pd.DataFrame({"gain": [90, -20, 30, 0], "delivered": [24, 28, 4, 4]})
    view = plots.OfferView(price=12)
    view.draw(farms.assign(works=farms.delivered > 4, buys=farms.gain > 12))
    assert list(read(view.ax, "buys", style="o").by_tick("y").values()) == [[90], [30]]
    assert read(view.ax, "price").x == [12, 12]
    assert read(view.ax, style="bar").by_tick("y") == {
        "Buyers claim": [60],
        "Buyers get": [14],
        "If all buy, they get": [15],
    }


def test_a_slice_is_a_suspect_outside_the_luck_line_or_below_the_baseline():
    view = plots.SlicesView()
    scores = pd.DataFrame({"excess": [1, -4, 12], "gain": [-0.2, -0.05, 0.1], "margin": 0.1})
    view.draw(scores, line=3)
    assert read(view.excess, "a slice").y == [1]
    assert read(view.excess, "a suspect").y == [-4, view.MOST]
    assert [text.get_text() for text in view.excess.texts] == ["12"]
    assert set(read(view.excess, "luck line").y) == {-3, 3}
    assert read(view.gains, "a suspect").y == [-0.2]
