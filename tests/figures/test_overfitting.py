"""Lesson 01's figures draw the numbers that they are given."""

import numpy as np
import pandas as pd
from pytest import approx
from sklearn.model_selection import LearningCurveDisplay, ValidationCurveDisplay

from helpers import colours
from helpers.simulations import trials
from honest_eval.lessons.overfitting import plots
from tests.figures.artists import panel, read, texts

TRAIN = pd.DataFrame({"nitrogen": [20, 90], "harvest": [4, 7]})


WEATHER = pd.DataFrame({"temperature": [12, 21], "wet_hours": [3, 14], "diseased": [0, 1]})


ERRORS = pd.DataFrame({"training": [0.2, 0.1], "test": [0.3, 0.5]}, [1, 3])


def test_each_degree_has_its_own_curve_beside_the_plots_and_the_truth():
    fits = {degree: lambda x, degree=degree: np.full(len(x), degree) for degree in (0, 1, 3)}
    figure = plots.three_fits(TRAIN, fits)
    assert [set(read(panel(figure, f"degree {d}"), "model").y) for d in (1, 3)] == [{1}, {3}]
    dots, truth = (read(figure.axes[0], entry) for entry in ("training plots", "truth"))
    assert (dots.along("Nitrogen"), dots.along("Yield")) == ([20, 90], [4, 7])
    assert truth.y == approx(trials.true_yield(np.array(truth.x)), abs=1e-5)


def test_the_two_errors_and_the_noise_level():
    view = plots.CurveView()
    view.draw(TRAIN, np.zeros(len(plots.DOSES)), ERRORS, 3, noise=0.6)
    assert read(view.errors, "training error").along("RMSE") == [0.2, 0.1]
    assert read(view.errors, "test error").along("RMSE") == [0.3, 0.5]
    assert read(view.errors, style="o").xy.tolist() == [[3, 0.1], [3, 0.5]]
    assert read(view.errors, "noise level").y == [0.6, 0.6]


def test_the_map_holds_the_plots_and_is_red_where_disease_is_likely():
    hours = plots.WEATHER.wet_hours.to_numpy()
    ax = plots.boundaries(WEATHER, {1: hours / 20, None: hours / 12}).axes[0]
    diseased = read(ax, "diseased")
    assert (diseased.along("Temperature"), diseased.along("Wet leaves")) == ([21], [14])
    assert read(ax, "healthy").x == [12]
    dry, wet = ax.images[0].get_array()[[0, -1], 0]
    assert ax.images[0].origin == "lower" and dry[2] > dry[0] and wet[0] > wet[2]  # blue, red


def test_each_depth_has_its_own_map():
    hours = plots.WEATHER.wet_hours.to_numpy()
    figure = plots.boundaries(WEATHER, {1: hours / 20, None: hours / 12})
    for title, crossing in (("depth 1", 10), ("no limit", 6)):
        assert panel(figure, title).collections[0].get_paths()[0].vertices[:, 1] == approx(crossing)


SCORES = {"train_scores": np.array([[0.1], [0.2]]), "test_scores": np.array([[0.9], [0.7]])}


def test_learning_curves():
    ax = plots.depth_panels((3, None))[3]
    drawn = LearningCurveDisplay(train_sizes=np.array([10, 40]), **SCORES).plot(ax)
    plots.learning_curves({3: drawn}, noise=0.6)
    found = [read(ax, entry).y for entry in ("training error", "test error", "noise level")]
    assert found == [[0.1, 0.2], [0.9, 0.7], [0.6, 0.6]]
    assert read(ax, "test error").along("Training plots") == [10, 40]


def test_accuracy_by_depth():
    ax = plots.panel()
    drawn = ValidationCurveDisplay(param_name="", param_range=np.array([1, 4]), **SCORES).plot(ax)
    plots.depth_curves(drawn)
    assert read(ax, "training emails").along("Accuracy") == [0.1, 0.2]
    assert read(ax, "test emails").along("Accuracy") == [0.9, 0.7]


def test_each_depths_bills_are_shares_of_no_model():
    view = plots.BillView([1, 4, 50])
    headline = view.draw([360, 200, 0], [380, 300, 1_600], no_model=400)
    assert read(view.ax, colour=colours.CLAIMED).by_tick("x") == {"1": [90], "4": [50], "50": [0]}
    assert read(view.ax, "delivered", style="-").y == [95, 75, 250]
    assert read(view.ax, style="^").x == [2]
    assert texts(view.ax, "x") == {"1": ["380"], "4": ["300"], "50": ["1,600"]}
    assert "Depth 50 claims the least, 0, and delivers 1,600\nDepth 4 delivers" in headline
