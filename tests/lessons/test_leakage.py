import numpy as np
import pandas as pd
import pytest
from sklearn.model_selection import LeaveOneGroupOut, cross_val_predict
from sklearn.neighbors import KNeighborsRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from helpers import Farm
from helpers.answers.leakage import leaks, track_record
from tests import course


def nearer(errors, honest, other):
    return abs(errors[honest] - errors["delivered"]) < abs(errors[other] - errors["delivered"])


CLAIMS = {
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
    "filling_gaps": {
        "for filling gaps the random split is within 15%": lambda errors: (
            abs(errors.random / errors.delivered - 1) < 0.15
        ),
        "for filling gaps blocking at least doubles the error": lambda errors: (
            errors.blocked > 2 * errors.delivered
        ),
    },
    "time_leak": {
        "the forward split is nearer to the future": lambda e: nearer(e, "repaired", "leaky")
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

WRONG = {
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


@pytest.mark.parametrize("seed", range(8))
def test_copycat_agrees_with_scikit_learn(seed):
    copycat, rng = course.definitions("03_leakage")["copycat"], np.random.default_rng(seed)
    places, y = rng.random((30, 1 + seed % 2)), rng.integers(0, 4, 30).astype(float)
    for fold in (np.arange(30), rng.integers(0, 4, 30)):
        theirs = cross_val_predict(
            KNeighborsRegressor(1), places, y, cv=LeaveOneGroupOut(), groups=fold
        )
        assert copycat(places, y, fold) == pytest.approx(theirs)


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
    model, columns = make_pipeline(StandardScaler(), KNeighborsRegressor(5)), lesson["FEATURES"]
    errors = []
    for seed in range(20):
        rows = Farm(seed).fields(9, "survey", field_effect=field_effect)
        fresh = lesson["fields_nearby"](Farm(seed), field_effect=field_effect)
        X, y = rows[columns], rows["yield"]
        random = lesson["cv_mae"](model, X, y, lesson["shuffled"](seed))
        blocked = lesson["cv_mae"](model, X, y, LeaveOneGroupOut(), rows.field)
        errors.append((random, blocked, lesson["delivered_mae"](model, rows, fresh, columns)))
    random, blocked, delivered = np.transpose(errors)
    assert (random < delivered).all() and 5 <= (blocked > delivered).sum() <= 15
    assert blocked.mean() == pytest.approx(delivered.mean(), rel=0.1)
