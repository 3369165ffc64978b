"""Lesson 11's figures draw the numbers that they are given."""

import numpy as np
import pandas as pd
from pytest import approx

from helpers import colours
from honest_eval.lessons.drift import plots
from tests.figures.artists import panel, read


def peak(points):
    return points.x[np.argmax(points.y)]


def test_confidence_accuracy_and_the_leaves_that_are_called_wrongly():
    view, diseased = plots.LightView(boundary=0.5), np.arange(plots.SHOWN) % 2
    view.draw_leaves(np.zeros((plots.SHOWN, 2, 2, 3)), diseased, np.arange(plots.SHOWN) == 1)
    view.draw_scores(0.45 + 0.1 * diseased, diseased, confidence=0.97, accuracy=0.62)
    assert list(read(view.gallery, style="x").by_tick("x")) == ["diseased"]
    assert read(view.scores).by_tick("x") == {"confidence": [97], "accuracy": [62]}
    assert read(view.scores, colour=colours.DELIVERED).y == [62]
    found = [peak(read(view.scale, name)) for name in ("healthy", "diseased")]
    assert found == approx([0.45, 0.55], abs=0.005)


def test_the_monitor_and_the_bills():
    view = plots.MonitorView(pd.Series([-2.0]))
    view.draw(pd.Series([3.0]), np.array([0.001, 0.2, 0.3, 0.4]), 0.01, [300, 500, 400, 700])
    found = [peak(read(view.readings, name)) for name in ("training", "new")]
    assert found == approx([-2, 3], abs=0.4)
    assert read(view.tests, style="o").by_tick("y")["leaf\nwetness"] == [0.001]
    assert max(read(view.tests, style="area").x) == 0.01
    bills = {"claimed": [300], "delivered": [500], "oracle": [400], "no\nmodel": [700]}
    assert read(view.bills).by_tick("x") == bills
    assert read(view.bills, colour=colours.DELIVERED).y == [500]


def test_the_plain_and_the_weighted_line():
    old, new = (np.array([50, 60]), np.array([5, 6])), (np.array([100, 200]), np.array([7, 8]))
    lines = [np.array([4, 9]), np.array([7.5, 8.5])]
    seasons = (dict.fromkeys(["near", "far"], part) for part in (new, np.array([1, 3]), lines))
    ax = panel(plots.reweighting(old, *seasons), "Far")
    assert read(ax, "old plots, sized by weight").along("Nitrogen") == [50, 60]
    assert read(ax, "new plots").along("Yield") == [7, 8]
    light, heavy = ax.collections[0].get_sizes()
    assert light < heavy
    assert read(ax, "plain line").xy.tolist() == [[100, 4], [200, 9]]
    assert read(ax, "weighted line").xy.tolist() == [[100, 7.5], [200, 8.5]]


def test_each_month_in_rentals_and_in_percent():
    errors = pd.DataFrame({"frozen": [50, 60], "retrained": [41, 42], "window": [33, 34]}, [6, 7])
    rentals, shares = plots.by_month(errors, 20, errors / 10, 3).axes
    assert {name: read(rentals, name).along("rentals") for name in errors} == errors.to_dict("list")
    assert read(shares, "frozen").along("%") == [5, 6]
    assert (read(rentals, "claimed").y, read(shares, "claimed").y) == ([20, 20], [3, 3])


def test_the_replay_of_the_game_and_its_totals():
    bills = {"claimed": [100, 110], "delivered": [300, 310], "audited": [250, 260]}
    events = {"input_alarm": [True, False], "retrained": [False, True], "accepted": False}
    view = plots.GameView({"new strain": range(2, 3)}, ["never", "yours"])
    view.draw_replay(pd.DataFrame(bills | events, [1, 2]), oracle=[200, 210])
    found = [read(view.replay, e).y for e in ("claimed", "delivered", "audit arrives", "oracle")]
    assert found == [*bills.values(), [200, 210]]
    assert read(view.replay, style="D").by_tick("y") == {"input alarm": [1]}
    assert read(view.replay, colour="white", style="^").by_tick("y") == {"retrained": [2]}
    assert read(view.replay, colour=colours.RIVAL).x == []  # it was turned down, so stays hollow
    parts = {"fees": [0, 5], "labels": [0, 15], "crop": [200, 100]}
    view.draw_totals(pd.DataFrame(parts, ["never", "yours"]))
    ends = {part: read(view.totals, part).x[-1] for part in parts}
    assert ends == {"crop": 50, "labels": 57.5, "fees": 60}
    words = [(text.get_text(), text.get_weight()) for text in view.totals.texts]
    assert words == [("never: 200", "normal"), ("yours: 120", "bold")]
