import numpy as np
import pandas as pd
import pytest
from numpy.polynomial import Polynomial
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LinearRegression
from sklearn.metrics import accuracy_score, r2_score, root_mean_squared_error, zero_one_loss
from sklearn.model_selection import cross_validate, train_test_split
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import PolynomialFeatures, StandardScaler
from sklearn.tree import DecisionTreeClassifier

from helpers import Farm, datasets
from helpers.simulations.trials import blight_survey, nitrogen_trial, true_yield
from honest_eval.lessons.overfitting.checks import r_squared
from tests import course


def training(drawn):
    return -drawn.train_scores.mean(axis=1)


def distance(drawn):
    return -drawn.test_scores.mean(axis=1) - training(drawn)


def priced(tables):
    """The claimed and delivered bills by depth, as shares of always spraying."""
    lesson = course.definitions("01_overfitting")
    always = lesson["bill"](tables[1].diseased, True, 18)
    return [np.array(lesson["bills"](rows, 0.05, 18)) / always for rows in tables]


CLAIMS = {
    "every_degree": {
        "training error falls with every degree": lambda sweep: (
            sweep[2].training.is_monotonic_decreasing
        ),
        "test error falls, then turns up": lambda sweep: (
            sweep[2].test[[1, 15]].min() > 1.5 * sweep[2].test.min()
        ),
    },
    "learning_curves": {
        "at depth 3 the two errors meet": lambda drawn: (
            distance(drawn[3])[-1] < distance(drawn[3])[0] / 5
        ),
        "at depth 3 the training error rises": lambda drawn: (
            training(drawn[3])[-1] > training(drawn[3])[0]
        ),
        "an unpruned tree's errors stay apart by the noise of two plots": lambda drawn: (
            distance(drawn[None]).min() > 0.9 * 0.6 * 2**0.5
        ),
    },
    "risks_by_depth": {
        "the deepest tree claims a bill of zero": lambda tables: priced(tables)[0][-1] == 0,
        "and costs far more than always spraying": lambda tables: priced(tables)[1][-1] > 1.5,
        "the cheapest lies between the ends, and beats always spraying": lambda tables: (
            (delivered := priced(tables)[1]).min() < min(0.9, delivered[0], delivered[-1])
        ),
    },
}


def by_depth(seen):
    """The delivered bills, as shares of the bill with no model."""
    return np.array([float(text.replace(",", "")) for text in seen.texts]) / seen.numbers[-1]


# The first headlines hold: the setting, its training and test error, the lowest, and its setting.
TO_TRY = {
    "Step by step": lambda see: (
        (training := [see(degree=d).numbers[1] for d in range(1, 16)]) == sorted(training)[::-1]
        and 1 < see().numbers[4] < 9
    ),
    "No noise": lambda see: see().numbers[2] < 0.01,
    "Many plots": lambda see: see().numbers[2] < 0.65 and see(degree=1).numbers[2] > 1.2,
    "Poor sensors": lambda see: by_depth(see()).min() > 0.97 and see().numbers[1] == 0,
    "Good sensors": lambda see: (
        by_depth(see()).max() < 1 and by_depth(see())[-1] > 1.2 * by_depth(see()).min()
    ),
    "Equal prices": lambda see: by_depth(see()).min() < 1 < by_depth(see())[-1],
    "Mild penalty": lambda see: (
        see().numbers[-2] > see(penalty=1e-6).numbers[-2]
        and see().numbers[-1] < see(penalty=1e-6).numbers[-1]
    ),
    "Heavy penalty": lambda see: np.ptp(see().parts[1].get_ydata()) < 1 < min(see().numbers[-2:]),
}


def held_out(fit="train", first="train", second="test", score=zero_one_loss, size=0.3, depth=None):
    """Plain numpy, with each job given to any part of the emails."""

    def attempt(X, y, asked):
        X, y, order = X.to_numpy(), y.to_numpy().astype(int), np.random.permutation(len(y))
        cut = int(size * len(y))
        rows = {"test": order[:cut], "train": order[cut:], "all": order}
        tree = DecisionTreeClassifier(max_depth=depth or asked).fit(X[rows[fit]], y[rows[fit]])
        return [score(y[rows[part]], tree.predict(X[rows[part]])) for part in (first, second)]

    return attempt


def in_folds(X, y, depth):
    tree = DecisionTreeClassifier(max_depth=depth)
    scores = cross_validate(tree, X, y, cv=2, return_train_score=True)
    return 1 - scores["train_score"].mean(), 1 - scores["test_score"].mean()


def one_table_and_a_pipeline(X, y, depth):
    train, test = train_test_split(X.assign(spam=y), stratify=y)
    model = make_pipeline(StandardScaler(), DecisionTreeClassifier(max_depth=depth))
    model.fit(train[X.columns], train.spam)
    return tuple(round(1 - model.score(rows[X.columns], rows.spam), 3) for rows in (train, test))


def unshuffled(X, y, depth):
    tree = DecisionTreeClassifier(max_depth=depth).fit(X[:3_000], y[:3_000])
    return 1 - tree.score(X[:3_000], y[:3_000]), 1 - tree.score(X[3_000:], y[3_000:])


def with_small_leaves(X, y, depth, fit_on_all=False):
    train, test = train_test_split(np.arange(4_210), test_size=1_210, stratify=y)
    tree = DecisionTreeClassifier(max_depth=depth, min_samples_leaf=20)
    tree.fit(*((X, y) if fit_on_all else (X.iloc[train], y[train])))
    wrong = tree.predict(X) != y
    return round(wrong[train].mean(), 2), round(wrong[test].mean(), 2)


def the_lessons_words(X, y, depth):
    return held_out()(datasets.spam().drop_duplicates().drop(columns="type"), y, depth)


RIGHT = [held_out(), held_out(size=0.04), in_folds, one_table_and_a_pipeline, with_small_leaves]

WRONG = {
    "your_turn": {
        "the emails that test it": held_out(fit="all"),
        "training part only": lambda *given: with_small_leaves(*given, fit_on_all=True),
        "Did it learn": held_out(second="train"),
        "score all of `X`": held_out(second="all"),
        "by all its rows": lambda *given: np.multiply(held_out()(*given), [0.7, 0.3]),
        "by all the rows": lambda *given: np.multiply(held_out()(*given), [0.7, 1]),
        "made from `y`": lambda X, y, depth: held_out()(X.assign(c=y), y, depth),
        "wrong order": held_out(first="test", second="train"),
        "the whole of `X`": held_out(first="all"),
        "an accuracy": held_out(score=accuracy_score),
        "a percentage": held_out(score=lambda *pair: 100 * zero_one_loss(*pair)),
        "another score": held_out(score=root_mean_squared_error),
        "max_depth=depth": held_out(depth=8),
        "shuffle the rows": unshuffled,
        "belong together": lambda X, y, depth: held_out()(X.sample(frac=1), y, depth),
        "does not use the `X`": the_lessons_words,
        "2 numbers": lambda *given: held_out()(*given)[1],
    },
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
        "A distance between": lambda training, test, goal: (
            "overfits" if test > 2 * training else "underfits" if test > goal else "fine"
        ),
    },
}


def trial_and_fresh(seed, n=16):
    return nitrogen_trial(Farm(seed), n, "train"), nitrogen_trial(Farm(seed), 2_000, "fresh")


def test_the_perfect_model_finishes_behind_the_baseline():
    behind = 0
    for train, fresh in map(trial_and_fresh, range(20)):
        perfect = Polynomial.fit(train.nitrogen, train.harvest, 15)(fresh.nitrogen)
        baseline = train.harvest.mean()
        behind += abs(fresh.harvest - perfect).mean() > abs(fresh.harvest - baseline).mean()
    assert behind >= 18


def test_each_cure_claims_more_error_and_delivers_less():
    lesson = course.definitions("01_overfitting")
    for seed in range(20):
        train, fresh = trial_and_fresh(seed)
        few, many = (lesson["every_degree"](seed, n)[2] for n in (16, 1_000))
        curve = lesson["penalised_curve"](train, 0.1)
        penalised = [lesson["rmse"](rows, curve) for rows in (train, fresh)]
        for claimed, delivered in (few.loc[3], many.loc[15], penalised):
            assert claimed > few.training[15] and delivered < few.test[15]


@pytest.mark.parametrize("degree", range(1, 7))
def test_curve_and_scores_agree_with_scikit_learn(degree):
    train, fresh = trial_and_fresh(degree, 30)
    theirs = make_pipeline(PolynomialFeatures(degree), LinearRegression())
    theirs.fit(train[["nitrogen"]] / 100 - 1, train.harvest)
    predicted = theirs.predict(fresh[["nitrogen"]] / 100 - 1)
    *_, errors = course.definitions("01_overfitting")["every_degree"](degree, 30)
    assert errors.test[degree] == pytest.approx(root_mean_squared_error(fresh.harvest, predicted))
    assert r_squared(fresh.harvest, predicted) == pytest.approx(r2_score(fresh.harvest, predicted))


@pytest.mark.parametrize("study", [nitrogen_trial, blight_survey])
def test_a_larger_study_keeps_the_smaller_one(study):
    pd.testing.assert_frame_equal(study(Farm(), 50, "a").head(10), study(Farm(), 10, "a"))


def test_the_noise_level_is_a_standard_deviation():
    rows = nitrogen_trial(Farm(), 20_000, "a", noise=0.4)
    assert (rows.harvest - true_yield(rows.nitrogen)).std() == pytest.approx(0.4, rel=0.02)


@pytest.mark.slow
def test_bringing_the_forests_errors_together_makes_it_worse_on_20_splits_of_the_emails():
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
