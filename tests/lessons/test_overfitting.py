import numpy as np
import pandas as pd
import pytest
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LinearRegression
from sklearn.metrics import r2_score, root_mean_squared_error
from sklearn.model_selection import train_test_split
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import PolynomialFeatures

from helpers import Farm, datasets
from helpers.answers.overfitting import r_squared
from helpers.simulations.trials import blight_survey, nitrogen_trial, true_yield
from tests import course


def gap(curves, tree, plots):
    return curves.test[tree, plots] - curves.training[tree, plots]


CLAIMS = {
    "degree_sweep": {
        "training error falls with every degree": lambda sweep: (
            sweep[2].training.is_monotonic_decreasing
        ),
        "test error falls, then turns up": lambda sweep: (
            sweep[2].test[[1, 15]].min() > 1.5 * sweep[2].test.min()
        ),
    },
    "learning_curves": {
        "at depth 3 the gap closes": lambda curves: (
            gap(curves, "depth 3", 3200) < gap(curves, "depth 3", 25) / 5
        ),
        "at depth 3 the training error rises": lambda curves: (
            curves.training["depth 3", 3200] > curves.training["depth 3", 25]
        ),
        "an unpruned tree's gap stays": lambda curves: (
            gap(curves, "no limit on depth", 3200) > 0.9 * gap(curves, "no limit on depth", 25)
        ),
    },
    "cures": {
        "every cure claims worse and delivers better": lambda table: (
            table.claimed.argmin() == 0 and table.delivered.iloc[1:].max() < table.delivered.iloc[0]
        ),
    },
}

WRONG = {
    "score": {
        "Subtract it from 1": lambda y, predicted: 1 - r2_score(y, predicted),
        "plays no part": lambda y, predicted: r2_score(predicted, y),
        "squared correlation": lambda y, predicted: np.corrcoef(y, predicted)[0, 1] ** 2,
        "without taking roots": lambda y, predicted: (
            1 - root_mean_squared_error(y, predicted) / y.std()
        ),
        "subtracts the mean error": lambda y, predicted: 1 - np.var(y - predicted) / np.var(y),
        "n - 1": lambda y, predicted: 1 - np.mean((y - predicted) ** 2) / pd.Series(y).var(),
        "Do not stop at zero": lambda y, predicted: max(0, r2_score(y, predicted)),
    },
    "diagnosis": {
        "A training error equal": lambda training, test, goal: (
            "fine" if test <= goal else "underfits" if training >= goal else "overfits"
        ),
        "A test error equal": lambda training, test, goal: (
            "fine" if test < goal else "underfits" if training > goal else "overfits"
        ),
        "one of the words": lambda training, test, goal: "overfitting",
        "even on the rows": lambda training, test, goal: "overfits" if test > goal else "fine",
        "A gap alone": lambda training, test, goal: (
            "overfits" if test > 2 * training else "underfits" if test > goal else "fine"
        ),
    },
}


@pytest.mark.slow
def test_the_perfect_model_finishes_behind_the_baseline():
    lesson, behind = course.definitions("01_overfitting"), 0
    for farm in map(Farm, range(20)):
        train, fresh = nitrogen_trial(farm, 16, "train"), nitrogen_trial(farm, 2_000, "fresh")
        perfect = np.mean(abs(fresh.harvest - lesson["fit_curve"](train, 15)(fresh)))
        behind += perfect > np.mean(abs(fresh.harvest - train.harvest.mean()))
    assert behind >= 18


@pytest.mark.parametrize("seed", range(6))
def test_curve_and_scores_agree_with_scikit_learn(seed):
    lesson, degree = course.definitions("01_overfitting"), seed + 1
    train, fresh = (nitrogen_trial(Farm(seed), 30, batch) for batch in ("train", "fresh"))
    theirs = make_pipeline(PolynomialFeatures(degree), LinearRegression())
    theirs.fit(train[["nitrogen"]] / 100 - 1, train.harvest)
    predicted, ours = (
        theirs.predict(fresh[["nitrogen"]] / 100 - 1),
        lesson["fit_curve"](train, degree),
    )
    assert ours(fresh) == pytest.approx(predicted)
    assert lesson["rmse"](fresh, ours) == pytest.approx(
        root_mean_squared_error(fresh.harvest, predicted)
    )
    assert r_squared(fresh.harvest, predicted) == pytest.approx(r2_score(fresh.harvest, predicted))


@pytest.mark.parametrize("seed", range(6))
def test_votes_agree_with_scikit_learn(seed):
    train, fresh = (blight_survey(Farm(seed), 40, batch).to_numpy() for batch in ("train", "fresh"))
    X, y, ks = train[:, :2], train[:, 2], np.array([1, 4, 15, 40])
    nearest = KNeighborsClassifier(40).fit(X, y).kneighbors(fresh[:, :2])[1]
    shares = course.definitions("01_overfitting")["vote"](y, nearest, ks)
    for k, ours in zip(ks, shares.T, strict=True):
        assert ours == pytest.approx(
            KNeighborsClassifier(k).fit(X, y).predict_proba(fresh[:, :2])[:, 1]
        )


@pytest.mark.parametrize("study", [nitrogen_trial, blight_survey])
def test_a_larger_study_keeps_the_smaller_one(study):
    pd.testing.assert_frame_equal(study(Farm(), 50, "a").head(10), study(Farm(), 10, "a"))


def test_the_noise_level_is_a_standard_deviation():
    rows = nitrogen_trial(Farm(), 20_000, "a", noise=0.4)
    assert (rows.harvest - true_yield(rows.nitrogen)).std() == pytest.approx(0.4, rel=0.02)


@pytest.mark.slow
def test_closing_the_forests_gap_makes_it_worse_on_20_splits_of_the_emails():
    emails = datasets.spam().drop_duplicates()
    X, y = emails.drop(columns="type").to_numpy(), (emails.type == "spam").to_numpy()
    for seed in range(20):
        X_train, X_test, y_train, y_test = train_test_split(X, y, test_size=0.3, random_state=seed)
        errors = {}
        for depth in (None, 4):
            forest = RandomForestClassifier(50, max_depth=depth, random_state=seed)
            forest.fit(X_train, y_train)
            errors[depth] = 1 - forest.score(X_train, y_train), 1 - forest.score(X_test, y_test)
        assert np.diff(errors[4]) < np.diff(errors[None]) and errors[4][1] > errors[None][1]
