import numpy as np
import pandas as pd
import pytest
from imblearn.over_sampling import SMOTE, RandomOverSampler
from imblearn.pipeline import make_pipeline
from imblearn.under_sampling import RandomUnderSampler
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import make_scorer, precision_score
from sklearn.model_selection import (
    GroupKFold,
    GroupShuffleSplit,
    cross_val_predict,
    cross_val_score,
    train_test_split,
)
from sklearn.naive_bayes import GaussianNB
from sklearn.preprocessing import StandardScaler
from sklearn.tree import DecisionTreeClassifier

from helpers import READINGS, Farm
from helpers.bills import Bills
from tests import course

REMEDIES = ["undersampling", "oversampling", "SMOTE", "class weights"]
ALWAYS = 1000 * (1 - 0.146)  # the bill of spraying every plot


def every_remedy(holds):
    """A claim about each remedy's scorecard, the plain model's, and that of its moved cutoff."""
    return lambda cards: all(
        holds(*(cards.loc[row] for row in (name, "plain", "plain, cutoff moved")))
        for name in REMEDIES
    )


def excess(cards, way="before the split"):
    return cards.loc[way] - cards.loc["delivered"]


def pipeline_is_honest(cards):
    off = excess(cards, "in a pipeline").abs()
    return off["ROC-AUC"] < 0.05 and off.precision < 0.1


def bills(ways):
    return pd.Series(course.bills("08_resampling", ways, 0.5))


def bars(seen):
    """The six numbers of the closing explorer, by name."""
    return Bills(*(float(text.replace(",", "")) for text in seen.texts))


def on_one_curve(seen):
    """Whether the plain and the rebalanced model have about the same recall and precision."""
    return seen.numbers[1:3] == pytest.approx(seen.numbers[5:7], abs=3)


TO_TRY = {
    "Rebalance less": lambda see: on_one_curve(see()) and see().numbers[1] < 60,
    "Raise the cutoff": lambda see: (
        see().numbers[5:7] == pytest.approx(see(share=0.2, cutoff=0.5).numbers[5:7], abs=3)
    ),
    "SMOTE at its best": lambda see: (
        see().numbers[7] == pytest.approx(see().numbers[3], rel=0.03)
        and see().numbers[7] < see(cutoff=0.5).numbers[7]
    ),
    "Lower the cutoff": lambda see: (
        (found := bars(see())).repair_delivered < found.always_spray
        and abs(found.repair_claimed - found.repair_delivered) < see().numbers[0]
    ),
    "Poor sensors": lambda see: (
        (found := bars(see())).mistake_claimed
        < found.always_spray
        < min(found.repair_claimed, found.repair_delivered)
    ),
    "One neighbour": lambda see: see().numbers[0] == 0,
    "Six neighbours": lambda see: see().numbers[0] > see(k=5).numbers[0] == 0,
}
CLAIMS = {
    "compare_remedies": {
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
        "oversampling leaks": lambda cards: excess(cards)["ROC-AUC"] > 0.05,
        "and inflates precision": lambda cards: excess(cards).precision > 0.25,
        "a pipeline does neither": pipeline_is_honest,
        "the forest's recall stays far below 0.8": lambda cards: cards.recall["delivered"] < 0.6,
    },
    "mistake_and_repair": {
        "the mistake claims under half the bill of always spraying": lambda ways: (
            bills(ways).mistake_claimed < bills(ways).always_spray / 2
        ),
        "the forest delivers more than always spraying, as the repair says": lambda ways: (
            bills(ways)[["repair_claimed", "repair_delivered"]].min() > bills(ways).always_spray
        ),
        "the mistake's test rows have the farm's prevalence": lambda ways: (
            abs(ways[0]["claimed"][0].mean() - 0.146) < 0.03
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


def priced(y, alarm):
    return course.definitions("08_resampling")["bill"](y, alarm)


def tree(**settings):
    return DecisionTreeClassifier(max_depth=4, random_state=0, **settings)


def with_pandas(copy):
    """Balance a table by hand, with copies of the high rows or by dropping others."""

    def balance(table):
        high, others = table[table.high], table[~table.high]
        if copy:
            return pd.concat([high.sample(len(others), replace=True, random_state=0), others])
        return pd.concat([high, others.sample(len(high), random_state=0)])

    return balance


def with_sampler(sampler):
    return lambda table: sampler.fit_resample(table, table.high)[0]


def by_cow(table):
    return table[table.cow % 3 != 0], table[table.cow % 3 == 0]


def steps(first=None, split=by_cow, training=None, testing=None, model=tree):
    """An attempt that may rebalance the whole table, its training rows or its test rows."""

    def attempt(X, high, cow):
        table = X.assign(high=high, cow=cow)
        train, test = split(table.pipe(first) if first else table)
        train = train.pipe(training) if training else train
        test = test.pipe(testing) if testing else test
        fitted = model().fit(train[X.columns], train.high)
        return priced(test.high, fitted.predict(test[X.columns]))

    return attempt


def scaled_in_numpy(X, high, cow):
    train, test = next(GroupShuffleSplit(test_size=0.4).split(X, groups=cow))
    X = X.to_numpy()
    scaler = StandardScaler().fit(X[train])
    model = LogisticRegression().fit(*SMOTE().fit_resample(scaler.transform(X[train]), high[train]))
    return round(priced(high[test], model.predict_proba(scaler.transform(X[test]))[:, 1] >= 0.5))


def mean_of_folds(X, high, cow):
    model, scorer = make_pipeline(SMOTE(), tree()), make_scorer(priced)
    scores = cross_val_score(model, X, high, groups=cow, cv=GroupKFold(3), scoring=scorer)
    return scores.mean()


def pooled_loop(X, high, cow):
    alarm = np.zeros(len(high))
    for train, test in GroupKFold(3).split(X, groups=cow):
        model = tree().fit(*SMOTE().fit_resample(X.iloc[train], high[train]))
        alarm[test] = model.predict(X.iloc[test])
    return priced(high, alarm)


def balanced_then_folds(X, high, cow):
    X, y = RandomOverSampler().fit_resample(X, high)
    return priced(y, cross_val_predict(tree(), X, y, cv=3))


def invented_from_all(X, high, cow):
    X, y = SMOTE().fit_resample(X, high)
    test = np.flatnonzero(cow % 3 == 0)
    model = tree().fit(X.drop(index=test), np.delete(y, test))
    return priced(high[test], model.predict(X.iloc[test]))


def predicts_all(X, high, cow):
    test = cow >= 150
    model = make_pipeline(RandomUnderSampler(), DecisionTreeClassifier(min_samples_leaf=45))
    return priced(high[test], model.fit(X[~test], high[~test]).predict(X)[test])


RIGHT = [
    steps(training=with_pandas(copy=True)),
    steps(training=with_pandas(copy=False)),
    steps(training=with_sampler(SMOTE(sampling_strategy=0.25))),
    steps(model=lambda: tree(class_weight="balanced")),
    scaled_in_numpy,
    mean_of_folds,
    pooled_loop,
    predicts_all,
    steps(),  # without a sampler, the bill is still honest
]


def bills_probabilities(X, high, cow):
    test = cow % 3 == 0
    model = make_pipeline(RandomUnderSampler(random_state=0), GaussianNB())
    p = model.fit(X[~test], high[~test]).predict_proba(X[test])[:, 1]
    return 1000 * np.mean(((p == 1) & ~high[test]) + 18 * ((p == 0) & high[test]))


WRONG = {
    "your_turn": {
        "not probabilities": bills_probabilities,
        "resample before the split": steps(with_sampler(RandomOverSampler()), train_test_split),
        "before the split,": steps(with_pandas(copy=True)),
        "Did you resample": balanced_then_folds,
        "you resample before": steps(with_sampler(SMOTE()), train_test_split),
        "before the split": steps(with_sampler(RandomUnderSampler(sampling_strategy=0.2))),
        "resample before": steps(with_pandas(copy=False)),
        "the rows that you score": steps(testing=with_pandas(copy=False)),
        "sampler see the test rows": invented_from_all,
        "both sides": steps(split=train_test_split, training=with_pandas(copy=False)),
        "does not use the `cow`": lambda X, high, _: pooled_loop(X, high, np.arange(len(X))),
        "was fitted on": steps(split=lambda t: (t, by_cow(t)[1]), training=with_pandas(True)),
        "made from `high`": lambda X, high, cow: pooled_loop(X.assign(c=high), high, cow),
        "per 1,000": lambda *given: mean_of_folds(*given) / 1000,
    },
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


@pytest.mark.slow
def test_the_verdict_says_when_a_model_acts_like_a_plain_one():
    judge = course.quiz("08_resampling").your_turn.judge
    assert "acts like a plain model" in judge(steps())[1]
    assert "acts like a plain model" not in judge(steps(training=with_pandas(copy=True)))[1]


def test_the_mean_over_the_folds_is_an_honest_precision_too():
    def attempt(sampler, model, X, y, folds):
        pipeline = make_pipeline(sampler, model)
        return cross_val_score(pipeline, X, y, cv=folds, scoring="precision").mean()

    assert course.quiz("08_resampling").repair.judge(attempt)[0] == "right"


@pytest.mark.slow
@pytest.mark.parametrize("remedy, leaks", [("SMOTE", True), ("undersampling", False)])
def test_other_samplers_before_the_split_inflate_precision_and_only_smote_leaks(remedy, leaks):
    experiment, held = course.definitions("08_resampling")["before_or_inside"], 0
    for cards in (experiment(seed, remedy) for seed in range(20)):
        too_high = excess(cards)
        leaked = abs(too_high["ROC-AUC"]) > 0.05
        held += leaked == leaks and too_high.precision > 0.25 and pipeline_is_honest(cards)
    assert held >= 18


@pytest.mark.parametrize("seed", range(5))
def test_class_weights_multiply_the_odds_by_the_ratio_of_the_classes(seed):
    lesson, train = course.definitions("08_resampling"), Farm(seed).plots(2_000, "train")
    plain = LogisticRegression().fit(train[READINGS], train.diseased)
    models, odds = [lesson["rebalanced"]("class weights", train), plain], lesson["odds"]
    new, old = (odds(model.predict_proba(train[READINGS])[:, 1]) for model in models)
    assert np.median(new / old) == pytest.approx(1 / odds(train.diseased.mean()), rel=0.15)


@pytest.mark.parametrize("remedy", REMEDIES)
@pytest.mark.parametrize("share", [0.2, 0.35, 0.5])
def test_each_remedy_reaches_its_share_and_the_matching_cutoff_undoes_it(remedy, share):
    lesson, train = course.definitions("08_resampling"), Farm(1).plots(2_000, "train")
    model, y = lesson["rebalanced"](remedy, train, share), train.diseased
    if remedy == "class weights":
        reached = np.average(y, weights=y.map({0: 1} | model.class_weight))
    else:
        reached = model[0].fit_resample(train, y)[1].mean()
    assert reached == pytest.approx(share, abs=0.001)
    matching = lesson["matching_cutoff"](np.array([0, share, 1]), share, 0.1)
    assert matching == pytest.approx([0, 0.1, 1])


@pytest.mark.parametrize("rows", [lambda table, at: table[at], lambda table, at: table.iloc[at]])
def test_a_loop_may_take_its_rows_from_arrays_or_from_tables(rows):
    def attempt(sampler, model, X, y, folds):
        alarm = np.zeros(len(y))
        for train, test in folds.split(X, y):
            model.fit(*sampler.fit_resample(rows(X, train), rows(y, train)))
            alarm[test] = model.predict(rows(X, test))
        return precision_score(y, alarm)

    assert course.quiz("08_resampling").repair.judge(attempt)[0] == "right"


def test_a_slip_in_a_loop_over_arrays_is_not_retried_on_tables():
    def attempt(sampler, model, X, y, folds):
        train, _ = next(folds.split(X, y))
        return model.fit(X[train], y[train]).predcit(X)

    assert "predcit" in course.quiz("08_resampling").repair.judge(attempt)[1].split("raised")[1]


@pytest.mark.parametrize(
    "savings, said",
    [([3, 90, 20], "resampling wins"), ([-90, -3, -20], "cutoff wins")]
    + [(savings, "neither") for savings in ([-3, 90, 20], [3, 90, -1], [0, 90, 20])],
)
def test_the_verdict_needs_the_whole_interval_and_every_refit(savings, said):
    assert said in course.definitions("08_resampling")["verdict"](savings)
