import numpy as np
import pandas as pd
import pytest
from sklearn.ensemble import RandomForestRegressor
from sklearn.linear_model import Ridge
from sklearn.model_selection import (
    GridSearchCV,
    GroupKFold,
    GroupShuffleSplit,
    KFold,
    LeaveOneGroupOut,
    cross_val_predict,
    cross_val_score,
)
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.tree import DecisionTreeRegressor

from helpers import SOIL, Farm, datasets
from helpers.simulations.farm import PREVALENCE
from helpers.simulations.outbreaks import disease_survey
from honest_eval.lessons.leakage.checks import leaks, track_record
from tests import course


def nearer(errors, honest, other):
    return abs(errors[honest] - errors["delivered"]) < abs(errors[other] - errors["delivered"])


def bills(tables):
    return [course.definitions("03_leakage")["three_bills"](rows, 0.05, 18) for rows in tables]


CLAIMS = {
    "two_tests": {
        "the same fields choose the forest, and other fields always spraying": lambda tables: (
            [each.idxmin() for each in bills(tables)[:2]] == ["follow the forest", "always spray"]
        ),
        "and the forest then costs more": lambda tables: (
            bills(tables)[2].idxmin() == "always spray"
        ),
    },
    "two_splits": {
        "blocked MAE is at least 3 times the random one": lambda result: (
            result[1].MAE.blocked >= 3 * result[1].MAE.random
        ),
        "on fresh fields the forest is little or no better than the mean": lambda result: (
            result[1]["R²"].delivered < 0.1
        ),
        "blocked MAE is nearer to that on fresh fields": lambda result: nearer(
            result[1].MAE, "blocked", "random"
        ),
    },
    "filling_in": {
        "for filling in the random split is within 15%": lambda errors: (
            abs(errors.forest.random / errors.forest.delivered - 1) < 0.15
        ),
        "for filling in blocking at least doubles the error": lambda errors: (
            errors.forest.blocked > 2 * errors.forest.delivered
        ),
    },
    "placebo_test": {
        "the random split predicts pure luck": lambda r2: r2.random > 0.9,
        "the blocked split does not": lambda r2: r2.blocked < 0.2,
    },
    "time_leak": {
        "the forward split is nearer to the future": lambda e: nearer(e, "repaired", "leaky"),
        "on known fields the tree beats the baseline": lambda e: e.delivered < e.baseline,
    },
    "target_leak": {
        "dropping the straw is nearer to the truth": lambda e: nearer(e, "repaired", "leaky")
    },
    "preprocessing_leaks": {
        "selecting first hides at least a quarter of the error": lambda errors: (
            errors.leaky.selecting < 0.75 * errors.repaired.selecting
        ),
        "scaling or imputing first moves it under 2%": lambda errors: (
            (errors.leaky / errors.repaired - 1)[["scaling", "imputing"]].abs().max() < 0.02
        ),
    },
}


def moved(see, **before):
    """How far the claimed and the delivered error have moved."""
    return np.abs(np.subtract(see().numbers, see(**before).numbers))[:2]


TO_TRY = {
    "No field effect": lambda see: (
        (both := moved(see, field_effect=2))[1] > 4 * both[0] and see().numbers[2] > 1.2
    ),
    "Noisy points": lambda see: see().numbers[0] > 1 and see().numbers[2] > 1.5,
    "No coordinates": lambda see: see().numbers[2] > 3,
    "Split by field": lambda see: (both := moved(see, split="random"))[0] > 1 and both[1] == 0,
    "Good sensors": lambda see: see().headline.count("follow the forest") == 2,
    "Very poor sensors": lambda see: (paid := see().numbers)[0] < paid[2] < paid[1] / 1.3,
}


def in_folds(cv, scoring="neg_mean_absolute_error", sign=-1, scale_first=False):
    def attempt(X, carbon, field):
        X = StandardScaler().fit_transform(X) if scale_first else X
        groups = None if isinstance(cv, KFold) else field
        model = make_pipeline(StandardScaler(), Ridge())
        return (
            sign * cross_val_score(model, X, carbon, cv=cv, groups=groups, scoring=scoring).mean()
        )

    return attempt


def by_hand(X, carbon, field):
    X, carbon, errors = X.to_numpy(), carbon.to_numpy(), []
    for name in set(field):
        new = (field == name).to_numpy()
        scaler = StandardScaler().fit(X[~new])
        model = Ridge().fit(scaler.transform(X[~new]), carbon[~new])
        errors.extend(abs(carbon[new] - model.predict(scaler.transform(X[new]))))
    return round(np.mean(errors), 3)


def searched(X, carbon, field):
    train, test = next(GroupShuffleSplit(test_size=2).split(X, groups=field))
    search = GridSearchCV(Ridge(), {"alpha": [1, 100]}, cv=GroupKFold(2))
    search.fit(X.iloc[train], carbon[train], groups=field[train])
    return (carbon[test] - search.predict(X.iloc[test])).abs().mean()


def deep_tree_on_one_field(X, carbon, field):
    train, test = next(GroupShuffleSplit(test_size=1, random_state=1).split(X, groups=field))
    tree = DecisionTreeRegressor().fit(X.iloc[train], carbon[train])
    return abs(carbon[test] - tree.predict(X.iloc[test])).mean()


def pooled_forest(X, carbon, field):
    predicted = cross_val_predict(
        RandomForestRegressor(3), X, carbon, cv=GroupKFold(3), groups=field
    )
    return np.mean(abs(carbon - predicted))


def scaled_in_numpy(X, carbon, field):
    values, guess = X.to_numpy(), np.zeros(len(X))
    for name in field.unique():
        new = (field == name).to_numpy()
        scaled = (values - values[~new].mean(axis=0)) / values[~new].std(axis=0)
        guess[new] = Ridge().fit(scaled[~new], carbon[~new]).predict(scaled)[new]
    return round(np.mean(abs(carbon - guess)), 2)


def scores(X, carbon, field):
    how = {"groups": field, "cv": LeaveOneGroupOut(), "scoring": "neg_mean_absolute_error"}
    return cross_val_score(Ridge(100), X, carbon, **how)


def another_table():
    soil = datasets.soil_fields()
    return soil.select_dtypes("number"), soil.organic_carbon, soil.field


RIGHT = [
    in_folds(LeaveOneGroupOut()),
    in_folds(LeaveOneGroupOut(), scale_first=True),  # too small a leak to change the number
    by_hand,
    scaled_in_numpy,
    searched,
    pooled_forest,
    deep_tree_on_one_field,
]

WRONG = {
    "your_turn": {
        "both sides of your split": in_folds(KFold(5, shuffle=True)),
        "Hold out whole fields": in_folds(KFold(5)),
        "was fitted on": lambda X, y, _: abs(y - Ridge().fit(X, y).predict(X)).mean(),
        "made from `carbon`": lambda X, y, field: by_hand(X.assign(c=y), y, field),
        "a column from": lambda X, y, f: by_hand(X.assign(c=y.groupby(f).transform("mean")), y, f),
        "the best field": lambda X, y, field: -scores(X, y, field).max(),
        "does not use the `X`": lambda X, y, field: by_hand(*another_table()),
        "does not use": lambda X, carbon, field: 0.4,
        "change the sign": in_folds(LeaveOneGroupOut(), sign=1),
        "Is it R²": in_folds(LeaveOneGroupOut(), scoring=None, sign=1),
        "root of a squared": in_folds(LeaveOneGroupOut(), "neg_root_mean_squared_error"),
        "Is it a squared": in_folds(LeaveOneGroupOut(), "neg_mean_squared_error"),
        "the same samples": lambda X, y, field: by_hand(X.sample(frac=1), y, field),
        "the median error": in_folds(LeaveOneGroupOut(), "neg_median_absolute_error"),
        "Return one number": lambda X, y, field: -scores(X, y, field),
    },
    "record": {
        "position 6": lambda yields: pd.Series(yields).rolling(5, 1).mean().shift(),
        "own yield": lambda yields: yields.cumsum() / np.arange(1, len(yields) + 1),
        "all seasons": lambda yields: np.full(len(yields), yields.mean()),
        "later seasons are still": lambda yields: (yields.sum() - yields) / (len(yields) - 1),
        "only the last": lambda yields: np.r_[np.nan, yields[:-1]],
        "no past": lambda yields: np.nan_to_num(track_record(yields)),
        "one value for each": lambda yields: track_record(yields)[1:],
    },
    "hunt": {
        "Look at A": lambda: leaks() | {"A": "clean"},
        "Look at C": lambda: leaks() | {"C": "preprocessing"},
        "Look at D": lambda: leaks() | {"D": "time"},
        "use one of": lambda: leaks() | {"B": "shuffle"},
        "five keys": lambda: list(leaks().values()),
    },
}


@pytest.mark.slow
@pytest.mark.parametrize(
    "attempt, every_field",
    [(by_hand, True), (searched, False), (lambda *table: -scores(*table)[-1], False)],
)
def test_only_an_mae_over_every_field_is_set_beside_the_baseline(attempt, every_field):
    state, message = course.quiz("03_leakage").your_turn.judge(attempt)
    assert state == "right"
    assert ("others' mean" in message) == ("did not count" not in message) == every_field


def test_outbreaks_keep_the_prevalence_and_the_land_tells_only_the_field():
    survey = disease_survey(Farm(0), 4_000, "any")
    fields = survey.groupby("field")
    assert survey.diseased.mean() == pytest.approx(PREVALENCE, abs=0.015)
    assert fields.diseased.mean().var() > 0.4 * survey.diseased.var()
    for column in ("elevation", "clay"):
        assert fields[column].std().mean() < 0.05 * survey[column].std()
        assert abs(survey[column].corr(survey.diseased)) < 0.05


@pytest.mark.slow
def test_the_forest_does_about_as_badly_on_fresh_fields_that_lie_on_the_map():
    lesson, ratios = course.definitions("03_leakage"), []
    for seed in range(20):
        survey, far = Farm(seed).fields(9, "survey"), Farm(seed).fields(200, "fresh", points=5)
        near = far.assign(x=far.x / 5, y=far.y / 5)
        assert near[["x", "y"]].max(axis=None) < 1_800
        model = lesson["forest"](seed).fit(survey[lesson["FEATURES"]], survey["yield"])
        errors = [
            abs(r["yield"] - model.predict(r[lesson["FEATURES"]])).mean() for r in (near, far)
        ]
        ratios.append(errors[0] / errors[1])
    assert np.sum(np.abs(np.log(ratios)) < np.log(1.35)) >= 18, ratios


def test_the_gap_is_small_for_a_linear_model_on_many_fields():
    for seed in range(5):
        rows = Farm(seed).fields(100, "survey", points=10)
        table = rows[["x", "y", *SOIL]].to_numpy(), rows["yield"], rows.field
        random = in_folds(KFold(5, shuffle=True, random_state=seed))(*table)
        assert in_folds(GroupKFold(5))(*table) < 1.15 * random


@pytest.mark.slow
def test_nine_fields_make_the_blocked_r2_swing():
    two_splits = course.definitions("03_leakage")["two_splits"]
    r2 = np.array([two_splits(seed, trees=10)[1]["R²"] for seed in range(20)])
    for ten_farms in (r2[:10], r2[10:]):
        random, blocked, _ = np.ptp(ten_farms, axis=0)
        assert blocked > 1 and random < 0.2


@pytest.mark.slow
@pytest.mark.parametrize("field_effect", [0, 2])
def test_in_the_explorer_the_blocked_split_errs_to_either_side(field_effect):
    lesson = course.definitions("03_leakage")
    explored, errors = lesson["claimed_and_delivered"], []
    for seed in range(20):
        farm, settings = Farm(seed), {"columns": lesson["FEATURES"], "field_effect": field_effect}
        rows = farm.fields(9, "survey")
        by_field = list(LeaveOneGroupOut().split(rows, groups=rows.field))
        random = explored(farm, lesson["shuffled"](seed), **settings)[2]
        errors.append((random, *explored(farm, by_field, **settings)[2:]))
    random, blocked, delivered = np.transpose(errors)
    assert (random < delivered).all() and 5 <= (blocked > delivered).sum() <= 15
    assert blocked.mean() == pytest.approx(delivered.mean(), rel=0.1)
