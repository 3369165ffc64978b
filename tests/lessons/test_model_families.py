import numpy as np
import pandas as pd
import pytest
from matplotlib.colors import same_color
from sklearn.linear_model import LinearRegression, Ridge
from sklearn.model_selection import cross_val_predict

from helpers.intervals import LOG, PLAIN, interval
from helpers.plots import model_families as plots
from tests import course


def beats(winner, loser):
    return lambda result: (result[0].loc[winner] < result[0].loc[loser]).all()


BY_FIELDS, BY_ROWS = ["MAE, by fields", "gain, by fields"], ["MAE, by rows", "gain, by rows"]

CLAIMS = {
    "coverage": {
        "from 12 fields up, the jackknife holds the MAE and the gain in 90% or more": (
            lambda shares: shares.loc[BY_FIELDS, "12 fields":].min(axis=None) >= 0.9
        ),
        "with 6 fields it holds the gain in 90%, and the MAE in 80% to 95%": lambda shares: (
            shares["6 fields"]["gain, by fields"] >= 0.9
            and 0.8 <= shares["6 fields"]["MAE, by fields"] < 0.95
        ),
        "with 120 fields it errs on the wide side": lambda shares: (
            shares.loc[BY_FIELDS, "120 fields"].min() > 0.95
        ),
        "counting rows holds the truth in under two surveys of three": lambda shares: (
            shares.loc[BY_ROWS].max(axis=None) < 2 / 3
        ),
    },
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


@pytest.mark.parametrize("log", [False, True])
@pytest.mark.parametrize("seed", range(6))
def test_the_jackknife_is_the_interval_that_later_lessons_call(lesson, seed, log):
    rng, n, folds = np.random.default_rng(seed), 3 + 7 * seed, 2 + seed
    groups = rng.permutation(np.arange(n).repeat(rng.integers(1, 9, n)))
    values = rng.exponential(size=n)[groups] + rng.random(len(groups))
    theirs = interval(lambda kept: values[kept].mean(), groups, folds, LOG if log else PLAIN)
    assert lesson["jackknife"](values, groups, folds, log) == pytest.approx(tuple(theirs))


def test_the_jackknife_gives_the_margin_worked_out_in_the_text(lesson):
    mean, low, high = lesson["jackknife"]([0.1, 0.2, 0.1, 0.0, 0.1], range(5), folds=5)
    assert [mean - low, high - mean] == pytest.approx(2 * [2.78 * 0.00225**0.5], abs=0.001)


def test_the_quick_line_agrees_with_scikit_learn(lesson):
    survey, fresh = lesson["region"](0, n_fields=12)
    soil, y = lesson["SOIL"], fresh["yield"]
    tables = (rows.assign(one=1)[["one", *soil, "yield"]].to_numpy() for rows in (survey, fresh))
    line, gain = lesson["line_and_gain"](*tables)
    fitted = LinearRegression().fit(survey[soil], survey["yield"])
    assert np.allclose(line, abs(y - fitted.predict(fresh[soil])))
    assert np.allclose(line + gain, abs(y - survey["yield"].median()))


@pytest.mark.slow
@pytest.mark.parametrize("n_fields", [12, 120])
def test_the_gain_between_two_close_rungs_is_covered_too(lesson, n_fields):
    held, soil = [], lesson["SOIL"]
    for seed in range(100):
        survey, fresh = lesson["region"](seed, n_fields)
        models = {rung: lesson["ladder"](seed)[rung] for rung in ("linear", "tree")}
        errors = lesson["contest"](
            models, survey[soil], survey["yield"], lesson["by_field"](survey)
        )
        _, low, high = lesson["jackknife"](errors.linear - errors.tree, survey.field, folds=5)
        line, tree = (lesson["delivered"](model, survey, fresh, soil) for model in models.values())
        held.append(low <= line - tree <= high)
    assert np.mean(held) >= 0.9


def test_each_coverage_stands_in_its_own_bar():
    rows = ["MAE, by rows", "MAE, by fields", "gain, by rows", "gain, by fields"]
    shares = pd.DataFrame(np.arange(1, 9).reshape(4, 2) / 10, rows, ["few", "many"])
    for ax, score in zip(plots.coverage(shares).axes, ("MAE", "gain"), strict=True):
        assert score in ax.get_title("left")
        legend = ax.get_legend()
        for text, handle in list(zip(legend.texts, legend.legend_handles, strict=True))[:2]:
            bars = [bar for bar in ax.patches if same_color(bar.get_fc(), handle.get_color())]
            assert [bar.get_height() for bar in bars] == list(
                shares.loc[f"{score}, {text.get_text()}"]
            )


def test_climb_keeps_the_simpler_model_on_a_tie(lesson):
    errors = pd.DataFrame({"a": 3.0, "b": 2.0, "tie": 2.0, "c": 2.5}, index=range(8))
    champion, steps = lesson["climb"](errors, errors.index // 2, folds=4)
    assert champion == "b"
    assert list(steps.verdict) == ["better", "cannot tell", "worse"]
    assert list(steps.against) == ["a", "b", "b"]


def test_an_interval_that_runs_off_the_chart_ends_in_an_arrow():
    steps = pd.DataFrame({"low": [-3, -0.5], "high": [0.5, 2]})
    view = plots.LadderView(["a", "b", "c"], "t/ha", most=2, gains=(-1, 1))
    view.draw(pd.Series([1, 1, 1]), steps.assign(gain=0, against="a", verdict="cannot tell"))
    arrows = [line for line in view.gains.lines if line.get_marker() in ("<", ">")]
    assert [tuple(arrow.get_xydata()[0]) for arrow in arrows] == [(-1, 1), (1, 2)]
