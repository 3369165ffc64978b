"""Lesson 13's exercise accepts right ways, and names wrong ones."""

import inspect

import numpy as np
import pandas as pd
import pytest
from sklearn.dummy import DummyRegressor
from sklearn.linear_model import LinearRegression
from sklearn.metrics import mean_absolute_error, mean_squared_error, median_absolute_error, r2_score
from sklearn.model_selection import (
    GroupKFold,
    GroupShuffleSplit,
    KFold,
    LeaveOneGroupOut,
    ShuffleSplit,
    cross_val_predict,
    cross_val_score,
)
from sklearn.neighbors import KNeighborsRegressor
from sklearn.tree import DecisionTreeRegressor

from helpers import datasets
from tests import course

SOLUTION = course.checks("13_your_own_data").two_errors
SHUFFLED, BY_FIELD, TREE = KFold(4, shuffle=True), GroupKFold(3), DecisionTreeRegressor()
pytestmark = [
    pytest.mark.slow,
    pytest.mark.filterwarnings("ignore:The groups parameter is ignored"),
]


def pooled(splits=(SHUFFLED, BY_FIELD), model=TREE, error=mean_absolute_error):
    def attempt(X, y, groups):
        return [error(y, cross_val_predict(model, X, y, cv=cv, groups=groups)) for cv in splits]

    return attempt


def by_fold(splits=(SHUFFLED, BY_FIELD), sign=-1):
    def attempt(X, y, groups):
        options = {"groups": groups, "scoring": "neg_mean_absolute_error"}
        return tuple(sign * cross_val_score(TREE, X, y, cv=cv, **options).mean() for cv in splits)

    return attempt


def edited(*changes):
    """The worked solution with a quick model, and with some of its text replaced."""
    source = inspect.getsource(SOLUTION)
    quick = ('RandomForestRegressor(10, max_features="sqrt", random_state=0)', "TREE")
    for old, new in (quick, *changes):
        assert old in source
        source = source.replace(old, new)
    names = {"np": np, "pd": pd, "TREE": TREE, "soil": datasets.soil_fields()}
    exec(source, names)
    return names["two_errors"]


def in_lists(X, y, groups):
    def error(folds):
        misses = []
        for k in set(folds):
            model = LinearRegression().fit(X.loc[folds != k], y.loc[folds != k])
            misses.extend(abs(y.loc[folds == k] - model.predict(X.loc[folds == k])))
        return sum(misses) / len(misses)

    return {"random": error(np.random.randint(5, size=len(y))), "honest": error(groups)}


RIGHT = [
    SOLUTION,
    in_lists,
    edited(("np.zeros(len(y))", "y.copy()"), ("np.unique(groups)", "groups.unique()[::-1]")),
    pooled((SHUFFLED, LeaveOneGroupOut()), KNeighborsRegressor()),
    by_fold(),
    by_fold((ShuffleSplit(1, test_size=0.3), BY_FIELD)),
]
WRONG = [
    ("2 numbers", lambda *table: pooled()(*table)[0]),
    ("change the sign", by_fold(sign=1)),
    ("not a mean absolute error", pooled(error=mean_squared_error)),
    ("not a mean absolute error", pooled(error=r2_score)),
    ("not a mean absolute error", pooled(error=median_absolute_error)),
    ("the model was fitted on", edited(("~test", "test"))),
    ("hold out whole fields", pooled((SHUFFLED, SHUFFLED))),
    ("random MAE first", edited(("random_mae, honest_mae", "honest_mae, random_mae"))),
    ("folds shuffled", edited(("test = shuffled ==", "test = groups =="))),
    ("folds shuffled", pooled((KFold(7), BY_FIELD))),
    ("learn from `X`", pooled(model=DummyRegressor())),
    ("belong to the same rows", edited(("(y, honest)", "(y, np.sort(honest))"))),
    ("every row get a prediction", edited(("np.unique(groups)", "np.unique(groups)[:1]"))),
    (
        "every field tested",
        edited(("(y, honest)", "(y[groups == field], honest[groups == field])")),
    ),
    ("every field tested", by_fold((SHUFFLED, GroupShuffleSplit(1, test_size=1, random_state=0)))),
    ("only whole numbers", edited(("np.zeros(len(y))", "np.array([0] * len(y))"))),
    ("not on all the others", edited(("groups == field", "groups != field"))),
    ("does not use the `groups`", edited(("    model =", "    groups = soil.field\n    model ="))),
]


@pytest.mark.parametrize("attempt", RIGHT)
def test_right_ways_are_accepted(attempt):
    state, message = course.quiz("13_your_own_data").your_turn.judge(attempt)
    assert state == "right", message


@pytest.mark.parametrize("phrase, attempt", WRONG)
def test_mistakes_are_named(phrase, attempt):
    state, message = course.quiz("13_your_own_data").your_turn.judge(attempt)
    assert state == "wrong" and phrase in message, message
