import numpy as np
import pandas as pd
import pytest
from scipy.stats import bootstrap
from sklearn.linear_model import Ridge
from sklearn.model_selection import cross_val_predict

from tests import course


def beats(winner, loser):
    return lambda result: (result[0].loc[winner] < result[0].loc[loser]).all()


CLAIMS = {
    "feature_or_family": {
        "linear with the heat sum beats boosting without temperatures": beats(
            "linear, heat sum", "boosting, soil only"
        ),
        "given the mean temperature, boosting beats the soil-only line": beats(
            "boosting, mean temperature", "linear, soil only"
        ),
        "the line with the heat sum stays ahead of that boosting": beats(
            "linear, heat sum", "boosting, mean temperature"
        ),
        "on soil alone, the line delivers a lower error than boosting": lambda result: (
            result[0].delivered["linear, soil only"] < result[0].delivered["boosting, soil only"]
        ),
        "only models with temperatures pass the soil-only floor": lambda result: all(
            (error > result[1]["floor, soil only"]) == name.endswith("soil only")
            for name, error in result[0].delivered.items()
        ),
    },
    "bent_truth": {
        "with a bend, boosting on the mean temperature beats the line on the heat sum": (
            lambda errors: errors["boosting"] < errors["linear"]
        ),
    },
}

WRONG = {
    "decision": {
        "all of this interval": lambda low, high, worth: (
            "climb" if low > worth else "stay" if high < worth else "cannot tell"
        ),
        "the high end pays": lambda low, high, worth: (
            "climb" if low >= worth else "stay" if high <= worth else "cannot tell"
        ),
        "too small to pay": lambda low, high, worth: (
            "climb" if low > 0 else "stay" if high < 0 else "cannot tell"
        ),
        "both sides": lambda low, high, worth: "climb" if (low + high) / 2 > worth else "stay",
        "one of the strings": lambda low, high, worth: low > worth,
    },
    "heat": {
        "Cold days": lambda celsius, base, cap: (np.minimum(celsius, cap) - base).sum(axis=1),
        "Hot days": lambda celsius, base, cap: (celsius - base).clip(0).sum(axis=1),
        "is a temperature": lambda celsius, base, cap: (celsius - base).clip(0, cap).sum(axis=1),
        "each field": lambda celsius, base, cap: (celsius.clip(base, cap) - base).sum(),
    },
}


@pytest.fixture
def lesson():
    return course.definitions("05_model_families")


@pytest.mark.parametrize("seed", range(6))
def test_held_out_errors_agree_with_scikit_learn(lesson, seed):
    survey, _ = lesson["region"](seed, n_fields=7 + seed)
    X, y, splits = survey[lesson["SOIL"]], survey["yield"], lesson["by_field"](survey)
    assert not any(set(survey.field[train]) & set(survey.field[test]) for train, test in splits)
    theirs = np.abs(y - cross_val_predict(Ridge(), X, y, cv=splits))
    assert np.allclose(lesson["held_out_errors"](Ridge(), X, y, splits), theirs)


@pytest.mark.parametrize("seed", range(6))
def test_interval_agrees_with_scipy_on_unequal_groups(lesson, seed):
    rng = np.random.default_rng(seed)
    groups = np.arange(40).repeat(rng.integers(1, 9, 40))
    values = pd.Series(rng.integers(-2, 3, 40)[groups] + rng.integers(0, 2, len(groups)))
    theirs = bootstrap(
        (np.bincount(groups, values), np.bincount(groups)),
        lambda sums, sizes, axis: sums.sum(axis) / sizes.sum(axis),
        paired=True,
        method="percentile",
        rng=seed,
    ).confidence_interval
    assert lesson["interval"](values, groups) == pytest.approx((values.mean(), *theirs), abs=0.06)


def test_climb_keeps_the_simpler_model_on_a_tie(lesson):
    errors = pd.DataFrame({"a": 3.0, "b": 2.0, "tie": 2.0, "c": 2.5}, index=range(8))
    champion, steps = lesson["climb"](errors, errors.index // 2)
    assert champion == "b"
    assert list(steps.verdict) == ["better", "cannot tell", "worse"]
    assert list(steps.against) == ["a", "b", "b"]
