import re

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from sklearn.dummy import DummyRegressor
from sklearn.linear_model import LinearRegression, Ridge
from sklearn.model_selection import GroupKFold, KFold, LeaveOneGroupOut, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from honest_eval.lessons.model_families import plots, quiz
from tests import course


def beats(winner, loser, truth="straight"):
    return lambda table: table[truth].loc[winner] < table[truth].loc[loser]


def saved(farms, switch, cost_ratio):
    return defined("saving")(farms, switch, cost_ratio)


def near_the_best(farms, cost_ratio):
    best = max(saved(farms, farms.gain > cutoff, cost_ratio) for cutoff in plots.CUTOFFS)
    return saved(farms, farms.gain > cost_ratio, cost_ratio) > best - 0.025


CLAIMS = {
    "many_farms": {
        "waiting for proof loses over a third of the gain": lambda farms: (
            saved(farms, farms.low > 0, 0) < 2 / 3 * saved(farms, farms.gain > 0, 0)
        ),
        "always switching beats waiting": lambda farms: (
            saved(farms, True, 0) > saved(farms, farms.low > 0, 0)
        ),
        "most farms that wait keep the worse model": lambda farms: (
            (farms.true_gain[farms.low <= 0] > 0).mean() > 0.5
        ),
        "being ahead makes more false claims than the interval does": lambda farms: (
            sum(farms.true_gain[farms.low > 0] < 0) < sum(farms.true_gain[farms.gain > 0] < 0)
        ),
        "the interval holds the true gain in 90% or more": lambda farms: (
            farms.true_gain.between(farms.low, farms.high).mean() >= 0.9
        ),
        "a cutoff at the price is near the best one, at every price": lambda farms: all(
            near_the_best(farms, cost_ratio) for cost_ratio in (0, 0.1, 0.2, 0.4)
        ),
        "at a price of 0.2 it beats waiting for proof, and always switching": lambda farms: (
            saved(farms, farms.gain > 0.2, 0.2)
            > max(saved(farms, farms.low > 0, 0.2), saved(farms, True, 0.2))
        ),
    },
    "feature_or_family": {
        "linear with the heat sum beats boosting without temperatures": beats(
            ("linear", "heat"), ("boosting", "soil")
        ),
        "given the mean temperature, boosting beats the soil-only line": beats(
            ("boosting", "mean"), ("linear", "soil")
        ),
        "the line with the heat sum stays ahead of that boosting": beats(
            ("linear", "heat"), ("boosting", "mean")
        ),
        "on soil alone, the line delivers a lower error than boosting": beats(
            ("linear", "soil"), ("boosting", "soil")
        ),
        "with a bend, boosting on the mean temperature beats the line on the heat sum": beats(
            ("boosting", "mean"), ("linear", "heat"), "bent"
        ),
    },
}


def drawn(frame, marker):
    [line] = [part for part in frame.parts if getattr(part, "get_marker", str)() == marker]
    return line.get_xdata()


def cannot_tell_but_better(see):
    baseline, linear, *_ = drawn(see(), "D")
    lines = [part for part in see().parts if hasattr(part, "get_marker")]
    verdict = next(line.get_color() for line in lines if line.get_marker() == "o")
    return verdict == plots.VERDICTS["cannot tell"] and linear < baseline - 0.1


def mean_saving(frame):
    return float(re.search(r"saving is (\S+)", frame.headline)[1])


TO_TRY = {
    "Few fields": cannot_tell_but_better,
    "Many fields": lambda see: min(drawn(see(), "D")) > see().numbers[-1],
    "Add the heat sum": lambda see: see().numbers[-1] < 0.6 * see(heat=False).numbers[-1],
    "Free samples": lambda see: all(
        mean_saving(see()) >= mean_saving(see(cutoff=cutoff)) for cutoff in plots.CUTOFFS
    ),
    "Ignore the price": lambda see: mean_saving(see()) < 0 < mean_saving(see(cutoff=0.4)),
    "Larger surveys": lambda see: (
        see().numbers[2] > 0.85 * see().numbers[1]
        and see(n_fields=20).numbers[2] < 0.7 * see(n_fields=20).numbers[1]
    ),
}


def defined(name):
    return course.definitions("05_model_families")[name]


def with_the_lesson(champion, challenger, X, y, site):
    errors = (defined("held_out_errors")(m, X, y, site % 5) for m in (champion, challenger))
    return np.round(defined("mean_interval")(np.subtract(*errors), site, 5), 2)


def in_a_loop(splitter=None, folds=5, by_rows=False, loss=abs, fit_all=False):
    def attempt(champion, challenger, X, y, site):
        X, y, gains = X.to_numpy(), y.to_numpy(), np.zeros(len(y))
        chosen = splitter or GroupKFold(5)
        for train, test in chosen.split(X, groups=None if type(chosen) is KFold else site):
            rows = slice(None) if fit_all else train
            for sign, model in ((1, champion), (-1, challenger)):
                gains[test] += sign * loss(y[test] - model.fit(X[rows], y[rows]).predict(X[test]))
        groups = np.arange(len(y)) if by_rows else site.to_numpy()
        return np.round([gains.mean(), *defined("jackknife")(gains, groups, folds)], 3)

    return attempt


def fold_by_fold(cv):
    def attempt(champion, challenger, X, y, site):
        options = {"groups": site, "cv": cv, "scoring": "neg_mean_absolute_error"}
        old = cross_val_score(champion, X, y, **options)
        new = cross_val_score(make_pipeline(StandardScaler(), challenger), X, y, **options)
        return defined("mean_interval")(new - old, range(len(old)), len(old))

    return attempt


def one_hold_out(champion, challenger, X, y, site):
    new = site % 3 == 0
    errors = [abs(y - m.fit(X[~new], y[~new]).predict(X))[new] for m in (champion, challenger)]
    return t_interval(np.subtract(*errors), site[new])


def t_interval(gains, site):
    means = gains.groupby(site).mean()
    return means.mean(), *stats.t.interval(0.95, len(means) - 1, means.mean(), means.sem())


def forgets_the_folds(champion, challenger, X, y, site):
    errors = (defined("held_out_errors")(m, X, y, site % 5) for m in (champion, challenger))
    return t_interval(np.subtract(*errors), site)


RIGHT = [
    with_the_lesson,
    in_a_loop(LeaveOneGroupOut(), folds=7),
    in_a_loop(GroupKFold(3), folds=3),
    fold_by_fold(LeaveOneGroupOut()),
    one_hold_out,
]

WRONG = {
    "your_turn": {
        "was fitted on": in_a_loop(fit_all=True),
        "Keep whole sites": in_a_loop(KFold(5, shuffle=True)),
        "both sides of your split": in_a_loop(KFold(5)),
        "made from `y`": lambda a, b, X, y, site: with_the_lesson(a, b, X.assign(c=y), y, site),
        "single rows": in_a_loop(by_rows=True),
        "whole folds": lambda a, b, X, y, site: with_the_lesson(a, b, X, y, site % 5),
        "your gain is right": fold_by_fold(GroupKFold(5)),
        "allow for the folds": forgets_the_folds,
        "absolute errors": in_a_loop(loss=np.square),
        "wrong sign": lambda old, new, *data: with_the_lesson(new, old, *data),
        "the `challenger`": lambda old, _, *data: with_the_lesson(old, old, *data),
    },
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


def test_the_towers_confirm_the_linear_model():
    _, message = quiz.your_turn.judge(quiz.your_turn.answer)
    assert "The verdict: better." in message


@pytest.fixture
def lesson():
    return course.definitions("05_model_families")


def test_each_error_comes_from_a_model_of_the_other_folds(lesson):
    survey, _ = lesson["region"](0, n_fields=12)
    X, y, fold = survey[lesson["SOIL"]], survey["yield"], survey.field % 5
    errors = lesson["held_out_errors"](Ridge(), X, y, fold)
    for test in (fold == k for k in range(5)):
        predicted = Ridge().fit(X[~test], y[~test]).predict(X[test])
        assert np.allclose(errors[test], abs(y[test] - predicted))


def test_the_quick_gains_are_those_of_scikit_learn(lesson):
    survey, _ = lesson["region"](0, n_fields=12)
    X, y, fold = survey[lesson["SOIL"]].assign(constant=1), survey["yield"], survey.field % 5
    models = DummyRegressor(strategy="median"), LinearRegression()
    baseline, line = (lesson["held_out_errors"](model, X, y, fold) for model in models)
    gains = lesson["held_out_gains"](X.to_numpy(), y.to_numpy(), fold.to_numpy())
    assert np.allclose(gains, baseline - line)


@pytest.mark.parametrize("seed", range(6))
def test_the_jackknife_is_the_interval_that_later_lessons_call(lesson, seed):
    rng, n, folds = np.random.default_rng(seed), 3 + 7 * seed, 2 + seed
    groups = rng.permutation(np.arange(n).repeat(rng.integers(1, 9, n)))
    values = rng.exponential(size=n)[groups] + rng.random(len(groups))
    _, *theirs = lesson["mean_interval"](values, groups, folds)
    assert lesson["jackknife"](values, groups, folds) == pytest.approx(theirs)


def test_the_jackknife_gives_the_margin_worked_out_in_the_text(lesson):
    low, high = lesson["jackknife"](np.array([0.1, 0.2, 0.1, 0.0, 0.1]), np.arange(5), folds=5)
    assert [0.1 - low, high - 0.1] == pytest.approx(2 * [2.78 * 0.00225**0.5], abs=0.001)


@pytest.mark.slow
@pytest.mark.parametrize("n_fields", [12, 120])
def test_the_gain_between_two_close_rungs_is_covered_too(lesson, n_fields):
    held, soil = [], lesson["SOIL"]
    for seed in range(100):
        survey, fresh = lesson["region"](seed, n_fields)
        X, y = survey[soil].to_numpy(), survey["yield"].to_numpy()
        models = [lesson["ladder"](seed)[rung] for rung in ("linear", "tree")]
        line, tree = (lesson["held_out_errors"](m, X, y, survey.field % 5) for m in models)
        _, low, high = lesson["mean_interval"](line - tree, survey.field, folds=5)
        line, tree = (
            abs(fresh["yield"] - m.fit(X, y).predict(fresh[soil].to_numpy())) for m in models
        )
        held.append(low <= (line - tree).mean() <= high)
    assert np.mean(held) >= 0.9


def test_the_interval_is_the_paired_t_interval_half_as_wide_again(lesson):
    champion, challenger = np.array([[0.4, 1.2, 0.7, 0.3, 0.9], [0.3, 1.0, 0.6, 0.3, 0.8]])
    paired = np.array(stats.ttest_rel(champion, challenger).confidence_interval())
    gain, *ends = lesson["mean_interval"](champion - challenger, range(5), folds=5)
    assert paired.round(2).tolist() == [0.01, 0.19]
    assert ends == pytest.approx(gain + 1.5 * (paired - gain))


def test_climb_chooses_by_the_price_and_claims_by_the_interval(lesson):
    errors = pd.DataFrame({"unsure": [1.0, 3.0] * 4, "tiny": [0.99, 2.99] * 4, "c": 9.0})
    errors.insert(0, "a", [1.0, 3.0] * 3 + [1.0, 5.0])
    champion, steps = lesson["climb"](errors, errors.index, folds=4, price=0.02)
    assert champion == "unsure"
    assert list(steps.verdict) == ["cannot tell", "better", "worse"]
    assert list(steps.against) == ["a", "unsure", "unsure"]
    assert lesson["climb"](errors, errors.index, folds=4, price=0)[0] == "tiny"


def test_an_interval_that_runs_off_the_chart_ends_in_an_arrow():
    steps = pd.DataFrame({"low": [-3, -0.5], "high": [0.5, 2]})
    view = plots.LadderView(["a", "b", "c"], "t/ha", most=2, gains=(-1, 1))
    view.draw(pd.Series([1, 1, 1]), steps.assign(gain=0, against="a", verdict="cannot tell"))
    arrows = [line for line in view.gains.lines if line.get_marker() in ("<", ">")]
    assert [tuple(arrow.get_xydata()[0]) for arrow in arrows] == [(-1, 1), (1, 2)]
