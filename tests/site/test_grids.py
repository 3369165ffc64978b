import pytest

from helpers import controls
from honest_eval.publishing.site import grids


def closing():
    return {
        "cutoff": controls.cutoff(),
        "ratio": controls.cost_ratio(),
        "noise": controls.noise_level(),
    }


def readouts(given, text="", budget=0):
    axes = grids.grid(given, text, budget)
    return {name: [stop.readout for stop in axis.stops] for name, axis in axes.items()}


def test_with_no_budget_the_ends_and_the_default_remain():
    assert readouts(closing()) == {
        "cutoff": ["0.00", "0.50", "1.00"],
        "ratio": ["0.2", "18", "100"],
        "noise": ["0.50", "1.00", "3.00"],
    }


@pytest.mark.parametrize(
    ("control", "text", "kept"),
    [
        (controls.cutoff, "Drag it to 0.07.", "0.07"),
        (controls.cutoff, "Spray from 7%, then stop", "0.07"),
        (controls.cost_ratio, "at prices of 1:45", "45"),
        (controls.noise_level, "(2.35)", "2.35"),
        (controls.prevalence, "Set it to 0.3%", "0.3%"),
        (lambda: controls.slider("Score", 0.0, -3, 3, 0.1), "Try −1.3", "-1.3"),
        (lambda: controls.steps("Plots", 5, [5, 2_000, 9_000]), "Try 2,000, then", "2,000"),
        (
            lambda: controls.steps("Depth", "low", ["low", "middle", "top"], "{}"),
            "Middle",
            "middle",
        ),
        (lambda: controls.price("Miss", 240_000), "Type 31,000.", "31,000"),
    ],
)
def test_a_position_that_the_text_names_is_kept(control, text, kept):
    assert kept in readouts({"x": control()}, text)["x"]
    assert kept not in readouts({"x": control()})["x"]


def test_numbers_that_are_no_advice_keep_nothing():
    text = "3. See [lesson 05](05_model_families.ipynb).\n> **Notes** · 8 min · until 0:12"
    assert readouts(closing(), text) == readouts(closing())


@pytest.mark.parametrize("budget", [60, 200, 500, 3_000])
def test_the_budget_is_kept_and_mostly_used(budget):
    assert 0.6 * budget <= grids.size(grids.grid(closing(), "Try 0.05.", budget)) <= budget


def test_a_small_explorer_is_kept_whole_with_its_types():
    given = {"k": controls.slider("K", 2, 1, 5), "x": controls.slider("X", 0.1, 0, 0.3, 0.1)}
    axes = grids.grid(given, "", 500)
    assert repr([[stop.value for stop in axis.stops] for axis in axes.values()]) == (
        "[[1, 2, 3, 4, 5], [0.0, 0.1, 0.2, 0.3]]"
    )


def test_a_short_first_slider_can_be_stepped_through():
    given = {"degree": controls.slider("Degree", 1, 1, 15)} | closing()
    assert len(readouts(given, budget=500)["degree"]) == 15


def test_choices_and_switches_are_never_thinned():
    given = {"choice": controls.choice("Split", "abcde"), "switch": controls.switch("Heat")}
    assert readouts(given) == {"choice": list("abcde"), "switch": ["off", "on"]}
