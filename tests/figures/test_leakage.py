"""Lesson 03's figures draw the numbers that they are given."""

import numpy as np
import pandas as pd

from helpers import colours
from honest_eval.lessons.leakage import plots
from tests.figures.artists import read, texts

SURVEY = pd.DataFrame(
    {"field": [0, 1, 2], "x": [10, 20, 30], "y": [40, 50, 60], "yield": [5, 6, 7]}
).assign(random=[5.1, 6.1, 7.1], blocked=[6.2, 4.2, 8.2])


def test_claimed_and_delivered():
    view = plots.SplitView(SURVEY)
    view.draw("random", np.array([2]), SURVEY["yield"], SURVEY.random, claimed=0.4, delivered=1.9)
    assert read(view.errors).by_tick("x") == {"claimed": [0.4], "delivered": [1.9]}
    assert read(view.errors, colour=colours.DELIVERED).along("MAE") == [1.9]
    dots = read(view.fit, style="o")
    assert (dots.along("Measured"), dots.along("Predicted")) == ([5, 6, 7], [5.1, 6.1, 7.1])
    assert read(view.map, colour=colours.CLAIMED).xy.tolist() == [[30, 60]]


def test_each_yield_is_where_it_was_measured():
    [dots] = plots.yield_map(SURVEY).axes[0].collections
    assert dots.get_offsets().tolist() == [[10, 40], [20, 50], [30, 60]]
    assert dots.get_array().tolist() == [5, 6, 7]


def test_each_card_of_the_emblem_holds_its_own_split():
    splits = ["random", "blocked", "delivered"]
    scores = pd.DataFrame({"MAE": [0.4, 1.7, 1.9], "R²": [0.93, -0.21, 0.1]}, splits)
    per_field = pd.DataFrame({"random": [0.3], "blocked": [2.5]})
    *cards, ruler = plots.two_splits(SURVEY, np.array([2]), scores, per_field).axes
    for (head, land, fit), split, words, tested in (
        (cards[:3], "random", ["Random split", "R² 0.93"], [30]),
        (cards[3:], "blocked", ["Split by field", "R² −0.21"], [20]),
    ):
        name, r2, question = (text.get_text() for text in head.texts)
        assert [name, r2] == words and ("new field" in question) == (split == "blocked")
        assert read(land, colour=head.texts[0].get_color()).x == tested
        assert read(fit, style="o").along("Predicted") == SURVEY[split].tolist()
    bars = {"Random split": [0.4], "Split by field": [1.7], "Fresh fields": [1.9]}
    assert read(ruler, style="bar").by_tick("y") == bars
    assert texts(ruler, "y") == {name: [f"{mae:.2f}"] for name, [mae] in bars.items()}
    assert read(ruler, style="o").by_tick("y") == {"Random split": [0.3], "Split by field": [2.5]}


THREE = pd.DataFrame([[0.1, 0.2, 0.3], [0.4, 0.5, 0.6]], ["scaler", "copies"])


def test_the_gap_of_each_leak():
    names = "with the leak", "repaired", "delivered"
    [ax] = plots.gaps(THREE, "", names).axes
    for name, (scaler, copies) in zip(names, THREE.T.to_numpy(), strict=True):
        assert read(ax, name).by_tick("y") == {"scaler": [scaler], "copies": [copies]}


def test_r2_on_each_farm():
    assert read(plots.swing(THREE).axes[0], style="o").by_tick("y") == {
        "random split": [0.1, 0.4],
        "split by field": [0.2, 0.5],
        "fresh fields": [0.3, 0.6],
    }


def test_the_farm_pays_on_fresh_fields_for_what_each_test_chose():
    choices, view = ["never spray", "follow the forest", "always spray"], plots.DecisionView()
    bills = [900, 40, 80], [910, 130, 81], [920, 120, 82]
    headline = view.draw(*(pd.Series(each, choices) for each in bills))
    assert [text.get_text() for text in view.chart.ax.texts[-5:]] == [
        "920",
        "40",
        "120",
        "82",
        "82",
    ]
    assert "same fields say “follow the forest”" in headline and "say “always spray”" in headline
