import numpy as np
import pytest
from imblearn.pipeline import make_pipeline
from sklearn.metrics import brier_score_loss, precision_score, recall_score
from sklearn.model_selection import cross_val_predict, cross_val_score

from helpers import Farm
from tests import course

REMEDIES = ["undersampling", "oversampling", "SMOTE", "class weights"]
ALWAYS = 1000 * (1 - 0.146)  # the bill of spraying every plot


def every_remedy(holds):
    """A claim about each remedy's scorecard, the plain model's, and that of its moved cutoff."""
    return lambda cards: all(
        holds(cards[name], cards["plain"], cards["plain, cutoff moved"]) for name in REMEDIES
    )


def excess(reports, column, way="before the split"):
    scores = reports[column].unstack()
    return scores[way] - scores["delivered"]


CLAIMS = {
    "trial": {
        "recall at 0.5 rises": every_remedy(lambda new, plain, _: new.recall > plain.recall + 0.2),
        "ROC-AUC moves under 0.01": every_remedy(
            lambda new, plain, _: abs(new["ROC-AUC"] - plain["ROC-AUC"]) < 0.01
        ),
        "the moved cutoff matches recall and precision within 0.03": every_remedy(
            lambda new, _, moved: (new - moved)[["recall", "precision"]].abs().max() < 0.03
        ),
        "the bill about halves, but is within a quarter of always spraying": every_remedy(
            lambda new, plain, _: 0.75 * ALWAYS < new.bill < min(ALWAYS, 0.52 * plain.bill)
        ),
        "the Brier score gets worse": every_remedy(lambda new, plain, _: new.Brier > plain.Brier),
    },
    "before_or_inside": {
        "oversampling and SMOTE leak": lambda reports: (
            excess(reports, "ROC-AUC")[["oversampling", "SMOTE"]].min() > 0.05
        ),
        "undersampling does not": lambda reports: (
            abs(excess(reports, "ROC-AUC")["undersampling"]) < 0.05
        ),
        "every sampler inflates precision": lambda reports: (
            excess(reports, "precision").min() > 0.25
        ),
        "a pipeline does neither": lambda reports: (
            excess(reports, "ROC-AUC", "inside a pipeline").abs().max() < 0.05
            and excess(reports, "precision", "inside a pipeline").abs().max() < 0.1
        ),
    },
}


def thin(count=lambda n, share: n * (1 - share) / share, replace=False, at_random=True, skip=0):
    def attempt(y, share, rng):
        cases, others = np.flatnonzero(y == 1), np.flatnonzero(y == 0)
        n = round(count(len(cases), share))
        return np.r_[cases[skip:], rng.choice(others, n, replace) if at_random else others[:n]]

    return attempt


def thin_by(choose):
    def attempt(y, share, rng):
        n = round(y.sum() * (1 - share) / share)
        return np.r_[np.flatnonzero(y), choose(np.flatnonzero(y == 0), n, rng)]

    return attempt


def resampled_first(sampler, model, X, y, folds):
    X, y = sampler.fit_resample(X, y)
    return precision_score(y, cross_val_predict(model, X, y, cv=folds))


WRONG = {
    "thin_out": {
        "whatever `rng` is": thin_by(lambda others, n, rng: others[-n:]),
        "the same non-cases": thin_by(lambda others, n, rng: rng.permutation(others[:n])),
        "`rng` alone": thin_by(lambda others, n, rng: np.random.permutation(others)[:n]),
        "never drawn": thin_by(lambda others, n, rng: rng.permutation(others[: n + 5])[:n]),
        "share of non-cases": thin(count=lambda n, share: n * share / (1 - share)),
        "cases over non-cases": thin(count=lambda n, share: n / share),
        "one non-case for each": thin(count=lambda n, share: n),
        "twice": thin(replace=True),
        "at random": thin(at_random=False),
        "Keep them all": thin(skip=5),
        "positions": lambda y, share, rng: y[thin()(y, share, rng)],
    },
    "repair": {
        "accuracy": lambda sampler, model, X, y, folds: cross_val_score(
            make_pipeline(sampler, model), X, y, cv=folds
        ).mean(),
        "before they are split": resampled_first,
        "plain model": lambda sampler, model, X, y, folds: precision_score(
            y, cross_val_predict(model, X, y, cv=folds)
        ),
        "trained on": lambda sampler, model, X, y, folds: precision_score(
            y, make_pipeline(sampler, model).fit(X, y).predict(X)
        ),
        "other folds": lambda sampler, model, X, y, folds: precision_score(
            y, cross_val_predict(make_pipeline(sampler, model), X, y)
        ),
    },
}


def test_the_mean_over_the_folds_is_an_honest_precision_too():
    def attempt(sampler, model, X, y, folds):
        pipeline = make_pipeline(sampler, model)
        return cross_val_score(pipeline, X, y, cv=folds, scoring="precision").mean()

    assert course.answers("08_resampling").repair.judge(attempt)[0] == "right"


@pytest.mark.parametrize("seed", range(9))
@pytest.mark.parametrize("cutoff", [0, 0.3, 1])
def test_recall_and_precision_agree_with_scikit_learn(seed, cutoff):
    lesson, rng = course.definitions("08_resampling"), np.random.default_rng(seed)
    y, p = (rng.random(50) < [0, 0.3, 1][seed % 3]).astype(int), rng.integers(0, 10, 50) / 10
    theirs = [f(y, p >= cutoff, zero_division=np.nan) for f in (recall_score, precision_score)]
    assert lesson["recall_and_precision"](y, p >= cutoff) == pytest.approx(theirs, nan_ok=True)
    if 0 < y.mean() < 1:
        assert lesson["scorecard"](y, p, cutoff).Brier == pytest.approx(brier_score_loss(y, p))


@pytest.mark.parametrize("remedy", REMEDIES)
@pytest.mark.parametrize("share", [0.2, 0.35, 0.5])
def test_each_remedy_reaches_its_share_and_the_twin_undoes_it(remedy, share):
    lesson, train = course.definitions("08_resampling"), Farm(1).plots(2_000, "train")
    model, y = lesson["rebalanced"](remedy, train, share), train.diseased
    if remedy == "class weights":
        reached = np.average(y, weights=y.map(model.class_weight))
    else:
        reached = model[0].fit_resample(train, y)[1].mean()
    assert reached == pytest.approx(share, abs=0.001)
    assert lesson["twin"](np.array([0, share, 1]), share, 0.1) == pytest.approx([0, 0.1, 1])


@pytest.mark.parametrize("rows", [lambda table, at: table[at], lambda table, at: table.iloc[at]])
def test_a_loop_may_take_its_rows_from_arrays_or_from_tables(rows):
    def attempt(sampler, model, X, y, folds):
        alarm = np.zeros(len(y))
        for train, test in folds.split(X, y):
            model.fit(*sampler.fit_resample(rows(X, train), rows(y, train)))
            alarm[test] = model.predict(rows(X, test))
        return precision_score(y, alarm)

    assert course.answers("08_resampling").repair.judge(attempt)[0] == "right"


def test_a_slip_in_a_loop_over_arrays_is_not_retried_on_tables():
    def attempt(sampler, model, X, y, folds):
        train, _ = next(folds.split(X, y))
        return model.fit(X[train], y[train]).predcit(X)

    assert "predcit" in course.answers("08_resampling").repair.judge(attempt)[1].split("raised")[1]


@pytest.mark.parametrize(
    "savings, said",
    [([3, 90, 20], "resampling wins"), ([-90, -3, -20], "cutoff wins")]
    + [(savings, "neither") for savings in ([-3, 90, 20], [3, 90, -1], [0, 90, 20])],
)
def test_the_verdict_needs_the_whole_interval_and_every_refit(savings, said):
    assert said in course.definitions("08_resampling")["verdict"](savings)
