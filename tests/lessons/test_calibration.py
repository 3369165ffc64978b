import numpy as np
import pytest
from scipy.special import logit
from sklearn.calibration import calibration_curve

from helpers import Farm
from helpers.plots import calibration as plots
from tests import course

REPAIRS = ["prior correction", "sigmoid", "isotonic"]

CLAIMS = {
    "break_and_repair": {
        "the two ROC-AUCs are within 0.01": lambda card: (
            abs(card["ROC-AUC"]["balanced"] - card["ROC-AUC"]["plain"]) < 0.01
        ),
        "balancing makes ECE at least 10 times worse": lambda card: (
            card.ECE["balanced"] >= 10 * card.ECE["plain"]
        ),
        "each repair removes over three quarters of it": lambda card: (
            card.ECE[REPAIRS].max() < card.ECE["balanced"] / 4
        ),
        "each repair lowers the bill": lambda card: (
            card.bill[REPAIRS].max() < card.bill["balanced"]
        ),
        "balanced calibration rows repair next to nothing": lambda card: (
            card.ECE["sigmoid, balanced rows"] > 0.8 * card.ECE["balanced"]
        ),
    }
}


def scaled_odds(p, factor):
    return factor * p / (factor * p + 1 - p)


def brier(y, p):
    return np.mean((p - y) ** 2)


WRONG = {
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
        "log-odds": lambda p, old, new: logit(p) - logit(old) + logit(new),
        "scaled the probabilities": lambda p, old, new: p * new / old,
        "two shares": lambda p, old, new: scaled_odds(p, new / old),
    },
}


@pytest.mark.slow
def test_claims_also_hold_at_a_prevalence_of_11_percent():
    experiment = course.definitions("09_calibration")["break_and_repair"]
    cards = [experiment(seed, prevalence=0.11) for seed in range(20)]
    held = {text: sum(map(holds, cards)) for text, holds in CLAIMS["break_and_repair"].items()}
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
    assert table.rows.sum() == 60 and (table.low < table.high).all()
    assert lesson["ece"](y, p, bins) == pytest.approx(abs(happened - promised) @ table.rows / 60)


def test_intervals_cover_the_true_share_about_95_times_in_100():
    reliability = course.definitions("09_calibration")["reliability"]
    samples = (Farm(seed).plots(2_000, "coverage") for seed in range(60))
    tables = [reliability(rows.diseased, rows.p_true) for rows in samples]
    covered = np.concatenate([table.promised.between(table.low, table.high) for table in tables])
    assert 0.92 < covered.mean() < 0.98


def test_prior_correction_matches_the_worked_example_and_keeps_the_ends():
    undo_balancing = course.definitions("09_calibration")["undo_balancing"]
    assert undo_balancing(np.array([0, 0.5, 1]), 0.146) == pytest.approx([0, 0.146, 1])
    assert undo_balancing(0.7, 1 / 7) == pytest.approx(7 / 25)


def test_a_curve_can_be_drawn_from_one_bin_without_intervals():
    table = course.definitions("09_calibration")["reliability"](np.zeros(3), np.zeros(3))
    figure = plots.reliability({"model": table.drop(columns=["low", "high"])}, "One bin")
    figure.canvas.draw()
    assert figure.axes[0].lines[-1].get_xydata().tolist() == [[0, 0]]


@pytest.mark.slow
def test_the_balanced_model_scores_worse_than_a_constant_and_decides_better():
    lesson, held = course.definitions("09_calibration"), 0
    for seed in range(20):
        train, fresh = Farm(seed).plots(2_000, "train"), Farm(seed).plots(20_000, "fresh")
        balanced = lesson["risk"](lesson["fit"](lesson["halved"](train, seed)), fresh)
        constant = np.full(len(fresh), train.diseased.mean())
        card = lesson["compare"](fresh.diseased, {"balanced": balanced, "constant": constant})
        excess = card.loc["balanced"] - card.loc["constant"]
        held += excess.Brier > 0 > excess.bill and card.ECE.constant < 0.03
    assert held >= 18
