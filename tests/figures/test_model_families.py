"""Lesson 05's figures draw the numbers that they are given."""

import numpy as np
import pandas as pd

from honest_eval.lessons.model_families import plots
from tests.figures.artists import panel, read

TRAIN = pd.DataFrame({"nitrogen": [20, 90], "harvest": [4, 7]})


def test_each_rung_has_its_error_its_verdict_and_its_champion():
    errors = pd.Series({"baseline": 2.0, "linear": 1.2, "tree": 1.6, "forest": 1.1})
    steps = pd.DataFrame(
        [
            ("baseline", 0.8, 0.6, 0.9, "better"),
            ("linear", -0.4, -0.5, -0.2, "worse"),
            ("linear", 0.1, -0.1, 0.3, "cannot tell"),
        ],
        columns=["against", "gain", "low", "high", "verdict"],
    )
    view = plots.LadderView(list(errors.index), "t/ha")
    view.floor_backdrop()
    view.draw(errors, steps)
    view.draw_truth(errors + 0.05, floor=0.7)
    assert read(view.errors, style="bar").by_tick("y") == {k: [v] for k, v in errors.items()}
    assert read(view.errors, "delivered").by_tick("y")["linear"] == [1.25]
    assert read(view.errors, "floor").x == [0.7, 0.7]
    for row, step in enumerate(steps.itertuples(), start=1):
        assert read(view.gains, step.verdict).xy.tolist() == [[step.gain, row]]
        colour = plots.VERDICTS[step.verdict]
        assert read(view.gains, colour=colour, style="-").along("Gain") == [step.low, step.high]
    champions = [(text.get_position()[1], text.get_text()) for text in view.gains.texts]
    assert champions == [(1, "vs baseline"), (2, "vs linear"), (3, "vs linear")]


def test_each_family_has_its_own_shape():
    curves = {name: np.full(len(plots.DOSES), k) for k, name in enumerate("abcdef")}
    figure = plots.shapes(TRAIN[["nitrogen"]], TRAIN.harvest, curves)
    assert [set(read(panel(figure, name), style="-").y) for name in "af"] == [{0}, {5}]
    assert "Fertiliser" in figure.get_supxlabel() and "Yield" in figure.get_supylabel()
    assert read(figure.axes[0], style="o").xy.tolist() == [[20, 4], [90, 7]]


def test_each_model_in_each_period():
    names = ["tree", "linear, told", "linear", "baseline"]
    errors = pd.DataFrame(np.arange(8).reshape(2, 4), columns=names)
    [ax] = plots.periods(errors).axes
    assert {name: read(ax, name).along("MAE") for name in names} == errors.to_dict("list")


def test_the_farms_that_switch_and_what_each_rule_saves():
    view = plots.SwitchView()
    view.draw_farms(pd.DataFrame({"gain": [0.1, 0.5], "true_gain": [0.3, 0.4]}), 0.2, price=0.1)
    view.draw_savings(pd.Series({0.0: 0.05, 0.2: 0.11}), 0.2, proved=0.06, always=0.03)
    assert read(view.farms, "switches").xy.tolist() == [[0.5, 0.4]]
    assert read(view.farms, "stays").along("Measured") == [0.1]
    assert read(view.farms, "cutoff").along("Measured") == [0.2, 0.2]
    assert read(view.farms, "price").along("True") == [0.1, 0.1]
    assert read(view.savings, "by cutoff").xy.tolist() == [[0, 0.05], [0.2, 0.11]]
    assert [read(view.savings, rule).y[0] for rule in ("if proved", "always")] == [0.06, 0.03]
