"""Lesson 11's figures draw the numbers that they are given."""

import numpy as np
import pandas as pd
from pytest import approx

from helpers import colours
from honest_eval.lessons.drift import plots
from tests.figures.artists import read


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


def test_each_month_under_its_own_name():
    errors = pd.DataFrame({"a": [50, 60], "b": [41, 42], "c": [33, 34], "d": [1, 2]}, [6, 7])
    [ax] = plots.by_month(errors, 20).axes
    lines = {line.get_label(): list(line.get_ydata()) for line in ax.lines}
    assert lines == errors.assign(claimed=20).to_dict("list")
    assert list(ax.lines[0].get_xdata()) == ["Jun", "Jul"]


def test_the_replay_of_the_game_and_its_totals():
    bills = {"claimed": [100, 100], "delivered": [300, 900], "audited": [240, 260], "no_model": 200}
    events = {"alert": [True, False], "retrained": [False, True], "accepted": False}
    view = plots.GameView({"new strain": range(2, 3)}, ["never", "yours"])
    view.draw_replay(pd.DataFrame(bills | events | {"audit_missing": True}, [1, 2]))
    found = [read(view.replay, e).y for e in ("claimed", "delivered", "audit arrives", "no model")]
    assert found == [[50, 50], [150, 200], [120, 130], [100, 100]]
    assert "audit=200" in view.replay.texts[-1].get_text()
    assert read(view.replay, style="D").by_tick("y") == {"alert": [1]}
    assert read(view.replay, colour="white", style="^").by_tick("y") == {"retrained": [2]}
    assert read(view.replay, colour=colours.RIVAL).x == []  # it was turned down, so stays hollow
    parts = {"labels": [0, 20], "crop": [200, 100]}
    view.draw_totals(pd.DataFrame(parts, ["never", "yours"]))
    assert {part: read(view.totals, part).x[-1] for part in parts} == {"crop": 50, "labels": 60}
    words = [(text.get_text(), text.get_weight()) for text in view.totals.texts]
    assert words == [("never: 200", "normal"), ("yours: 120", "bold")]
