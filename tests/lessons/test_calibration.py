import numpy as np
import pandas as pd
import pytest
from imblearn.under_sampling import RandomUnderSampler
from scipy.special import logit
from sklearn.calibration import CalibratedClassifierCV, calibration_curve
from sklearn.frozen import FrozenEstimator
from sklearn.isotonic import IsotonicRegression
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import (
    KFold,
    cross_val_predict,
    cross_val_score,
    train_test_split,
)
from sklearn.naive_bayes import GaussianNB
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.tree import DecisionTreeClassifier

from helpers import Farm
from honest_eval.lessons.calibration import plots
from tests import course

REPAIRS = ["prior correction", "sigmoid", "isotonic"]


CARDS = {}  # several claims read one farm's card, which is slow to make


def scored(holds):
    def check(result):
        farm = result[1].plain.sum()
        if farm not in CARDS:
            CARDS[farm] = course.definitions("09_calibration")["compare"](*result)
        return holds(CARDS[farm])

    return check


def bills(result):
    y, p = result
    return (p >= 0.05).apply(lambda alarm: course.definitions("09_calibration")["bill"](y, alarm))


def promises(result):
    """Each forecast's mean probability, as a multiple of the true share."""
    return result[1].mean() / result[0].mean()


def bars(seen):
    """The five numbers of the closing explorer, by name."""
    numbers = [float(text.replace(",", "")) for text in seen.texts]
    return pd.Series(numbers, ["never", "unrepaired", "corrected", "sigmoid", "always"])


def same_ranking(see):
    return abs(see().numbers[0] - see(share=0.146, distortion=1).numbers[0]) < 0.01


TO_TRY = {
    "Half diseased": lambda see: same_ranking(see) and see().numbers[2] > 2 * see().numbers[3],
    "Too few diseased": lambda see: see().numbers[2] < see().numbers[3] / 2,
    "Too sure": lambda see: same_ranking(see) and see().numbers[1] > see(distortion=1).numbers[1],
    "Fifty bins": lambda see: see().headline == see(bins=10).headline,
    "Cutoff 0.23": lambda see: (
        bars(see()).unrepaired == pytest.approx(bars(see(cutoff=0.05)).corrected, rel=0.03)
    ),
    "Equal prices": lambda see: bars(see()).corrected < bars(see()).never < bars(see()).unrepaired,
    "The forest": lambda see: (
        (found := bars(see())).corrected > max(1.2 * found.unrepaired, 0.95 * found.always)
    ),
}
REPAIRED = {
    "the two ROC-AUCs are within 0.01": lambda card: (
        abs(card["ROC-AUC"]["balanced"] - card["ROC-AUC"]["plain"]) < 0.01
    ),
    "balancing makes ECE at least 10 times worse": lambda card: (
        card.ECE["balanced"] >= 10 * card.ECE["plain"]
    ),
    "each repair removes over three quarters of it": lambda card: (
        card.ECE[REPAIRS].max() < card.ECE["balanced"] / 4
    ),
    "each repair brings the Brier score back": lambda card: (
        card.Brier[REPAIRS].max() < card.Brier["plain"] + 0.005
    ),
    "each repair lowers the bill": lambda card: card.bill[REPAIRS].max() < card.bill["balanced"],
    "balanced calibration rows repair almost nothing": lambda card: (
        card.ECE["sigmoid, balanced rows"] > 0.8 * card.ECE["balanced"]
    ),
}

CLAIMS = {
    "break_and_repair": {text: scored(holds) for text, holds in REPAIRED.items()}
    | {
        "the balanced model pays 20 to 40% more than after prior correction": lambda result: (
            1.2 < bills(result).balanced / bills(result)["prior correction"] < 1.4
        )
    },
    "repair_a_forest": {
        "the forest promises a little too much": lambda result: 1 < promises(result).balanced < 1.4,
        "prior correction promises about half": lambda result: (
            0.35 < promises(result)["prior correction"] < 0.6
        ),
        "and raises the bill by over 15%": lambda result: (
            bills(result)["prior correction"] > 1.15 * bills(result).balanced
        ),
        "the sigmoid is about right": lambda result: 0.85 < promises(result).sigmoid < 1.15,
        "but saves little or nothing": lambda result: (
            bills(result).sigmoid > 0.95 * bills(result).balanced
        ),
    },
}


def scaled_odds(p, factor):
    return factor * p / (factor * p + 1 - p)


def brier(y, p):
    return np.mean((p - y) ** 2)


def frozen(model, X, y):
    repair = CalibratedClassifierCV(FrozenEstimator(model), method="isotonic").fit(X, y)
    return lambda new: repair.predict_proba(new)[:, 1]


def isotonic_by_hand(model, X, y):
    repair = IsotonicRegression(out_of_bounds="clip").fit(model.predict_proba(X)[:, 1], y)
    return lambda new: repair.predict(model.predict_proba(new)[:, 1])


def sigmoid_by_hand(model, X, y):
    repair = LogisticRegression().fit(model.predict_proba(X)[:, 1:], y)
    return lambda new: repair.predict_proba(model.predict_proba(new)[:, 1:])[:, 1]


def yes_or_no_by_hand(model, X, y):
    repair = LogisticRegression().fit(model.predict_proba(X)[:, 1:], y)
    return lambda new: 1.0 * repair.predict(model.predict_proba(new)[:, 1:])


def on_balanced_rows(model, X, y):
    return frozen(model, *RandomUnderSampler().fit_resample(X, y))


def in_parts(
    repair=frozen, fit=0, calibrate=1, test=2, model=GaussianNB, order=np.random.permutation
):
    """Three equal parts in numpy, with each job given to any of them."""

    def attempt(X, spam):
        X, parts = X.to_numpy(), np.array_split(order(len(X)), 3)
        fitted = model().fit(X[parts[fit]], spam[parts[fit]])
        forecast = repair(fitted, X[parts[calibrate]], spam[parts[calibrate]])
        return brier(spam[parts[test]], forecast(X[parts[test]]))

    return attempt


def inner_folds(X, spam, shuffle=True):
    X_train, X_test, y_train, y_test = train_test_split(X, spam, shuffle=shuffle)
    model = CalibratedClassifierCV(make_pipeline(StandardScaler(), GaussianNB()), cv=2)
    return round(brier(y_test, model.fit(X_train, y_train).predict_proba(X_test)[:, 1]), 3)


def nested_folds(X, spam):
    model, folds = CalibratedClassifierCV(GaussianNB(), cv=2), KFold(3, shuffle=True)
    return -cross_val_score(model, X, spam, cv=folds, scoring="neg_brier_score").mean()


def folds_by_hand(X, spam):
    X_train, X_test, y_train, y_test = train_test_split(X, spam)
    p = cross_val_predict(GaussianNB(), X_train, y_train, method="predict_proba")[:, 1]
    repair = IsotonicRegression(out_of_bounds="clip").fit(p, y_train)
    model = GaussianNB().fit(X_train, y_train)
    return brier(y_test, repair.predict(model.predict_proba(X_test)[:, 1]))


def predicts_every_email(X, spam):
    part = np.random.randint(3, size=len(X))
    model = GaussianNB().fit(X[part == 0], spam[part == 0])
    p = frozen(model, X[part == 1], spam[part == 1])(X)
    return brier(spam[part == 2], p[part == 2])


def scores_the_training_part(X, spam):
    X_train, X_spare, y_train, y_spare = train_test_split(X, spam, test_size=2_000)
    repair = CalibratedClassifierCV(FrozenEstimator(GaussianNB().fit(X_train, y_train)))
    return brier(y_train, repair.fit(X_spare, y_spare).predict_proba(X_train)[:, 1])


RIGHT = [
    in_parts(),
    in_parts(isotonic_by_hand),
    in_parts(sigmoid_by_hand),
    inner_folds,
    nested_folds,
    folds_by_hand,
    in_parts(order=lambda _: np.random.permutation(4_200)),
    in_parts(model=lambda: DecisionTreeClassifier(max_depth=2)),
    predicts_every_email,
]

WRONG = {
    "your_turn": {
        "Did the model?": in_parts(test=0),
        "Did the repair learn from": in_parts(calibrate=2),
        "nearly always beats": in_parts(sigmoid_by_hand, calibrate=2),
        "Score only the test part": scores_the_training_part,
        "made from `spam`": lambda X, spam: inner_folds(X.assign(c=spam), spam),
        "was trained on": in_parts(calibrate=0),
        "its own emails": in_parts(sigmoid_by_hand, calibrate=0),
        "rebalance the calibration": in_parts(on_balanced_rows),
        "or the test emails": lambda *table: inner_folds(
            *RandomUnderSampler().fit_resample(*table)
        ),
        "without calibration": in_parts(lambda model, *_: lambda X: model.predict_proba(X)[:, 1]),
        "not `predict_proba`": in_parts(yes_or_no_by_hand),
        "without shuffling": lambda X, spam: inner_folds(X, spam, shuffle=False),
        "change the sign": lambda X, spam: -nested_folds(X, spam),
        "another score": lambda X, spam: 1 - folds_by_hand(X, spam),
        "does not use": lambda X, spam: 0.08,
    },
    "skill": {
        "Subtract it from 1": lambda y, p: brier(y, p) / brier(y, y.mean()),
        "constant is 0.5": lambda y, p: 1 - brier(y, p) / brier(y, 0.5),
        "mean of `p`": lambda y, p: 1 - brier(y, p) / brier(y, p.mean()),
        "itself": brier,
    },
    "any_share": {
        "one half": lambda p, old, new: scaled_odds(p, new / (1 - new)),
        "wrong direction": lambda p, old, new: scaled_odds(p, old * (1 - new) / (1 - old) / new),
        "Those are odds": lambda p, old, new: p / (1 - p) * new / (1 - new) * (1 - old) / old,
        "logarithms": lambda p, old, new: logit(p) - logit(old) + logit(new),
        "scaled the probabilities": lambda p, old, new: p * new / old,
        "two shares": lambda p, old, new: scaled_odds(p, new / old),
    },
}


@pytest.mark.slow
def test_claims_also_hold_at_a_prevalence_of_11_percent():
    experiment = course.definitions("09_calibration")["break_and_repair"]
    cards = [experiment(seed, prevalence=0.11) for seed in range(20)]
    held = {text: sum(map(scored(holds), cards)) for text, holds in REPAIRED.items()}
    assert min(held.values()) >= 18, held


@pytest.mark.parametrize("seed", range(9))
@pytest.mark.parametrize("bins", [1, 10, 25])
def test_reliability_and_ece_agree_with_scikit_learn(seed, bins):
    lesson, rng = course.definitions("09_calibration"), np.random.default_rng(seed)
    y = (rng.random(60) < [0, 0.3, 1][seed % 3]).astype(int)
    p = rng.integers(0, 11, 60) / 10  # ties, on the bins' edges, with 0 and 1 among them
    table = lesson["reliability"](y, p, bins)
    happened, promised = calibration_curve(y, p, n_bins=bins, pos_label=1)
    assert table.happened.to_numpy() == pytest.approx(happened)
    assert table.promised.to_numpy() == pytest.approx(promised)
    assert table.rows.sum() == 60
    assert lesson["ece"](y, p, bins) == pytest.approx(abs(happened - promised) @ table.rows / 60)


def test_intervals_cover_the_true_share_about_95_times_in_100():
    with_intervals = course.definitions("09_calibration")["with_intervals"]
    samples = (Farm(seed).plots(2_000, "coverage") for seed in range(60))
    tables = [with_intervals(rows.diseased, rows.p_true) for rows in samples]
    covered = np.concatenate([table.promised.between(table.low, table.high) for table in tables])
    assert 0.92 < covered.mean() < 0.98


def test_prior_correction_matches_the_worked_example_and_keeps_the_ends():
    undo_balancing = course.definitions("09_calibration")["undo_balancing"]
    assert undo_balancing(np.array([0, 0.5, 1]), 0.146) == pytest.approx([0, 0.146, 1])
    assert undo_balancing(0.7, 1 / 7) == pytest.approx(7 / 25)


def test_a_curve_can_be_drawn_from_one_bin_without_intervals():
    table = course.definitions("09_calibration")["reliability"](np.zeros(3), np.zeros(3))
    figure = plots.reliability({"model": table}, "One bin")
    figure.canvas.draw()
    assert figure.axes[0].lines[-1].get_xydata().tolist() == [[0, 0]]


@pytest.mark.slow
def test_the_balanced_model_scores_worse_than_a_constant_and_decides_better():
    lesson, held = course.definitions("09_calibration"), 0
    for seed in range(20):
        train, fresh = Farm(seed).plots(2_000, "train"), Farm(seed).plots(20_000, "fresh")
        balanced = lesson["risk"](lesson["fit"](lesson["undersampled"](train)), fresh)
        constant = np.full(len(fresh), train.diseased.mean())
        card = lesson["compare"](fresh.diseased, {"balanced": balanced, "constant": constant})
        excess = card.loc["balanced"] - card.loc["constant"]
        held += excess.Brier > 0 > excess.bill and card.ECE.constant < 0.03
    assert held >= 18
