import numpy as np
import pandas as pd
import pytest
from scipy.special import expit, logit
from scipy.stats import ks_2samp

from helpers import Farm
from helpers.answers.drift import moved_cutoff
from helpers.simulations.drift import shifted_plots, twenty_seasons
from helpers.simulations.farm import READINGS
from tests import course

NEAR, FAR = "a little more nitrogen", "far more nitrogen"


def off_by(table, row):
    return abs(table.loc[row, "estimated %"] - table.loc[row, "true %"])


def bill_ratio(table, row):
    return table.loc[row, "corrected bill"] / table.loc[row, "bill"]


CLAIMS = {
    "two_lights": {
        "accuracy falls by 15 points": lambda t: t.accuracy["16:00"] < t.accuracy.noon - 0.15,
        "confidence holds": lambda t: t.confidence["16:00"] > t.confidence.noon - 0.03,
    },
    "alarms": {
        "quiet with no change": lambda fired: not fired["no change"],
        "fires on half a standard deviation": lambda fired: fired["covariate shift"],
        "fires on label shift": lambda fired: fired["label shift"],
        "quiet on concept drift": lambda fired: not fired["concept drift"],
        "quiet on scattered points": lambda fired: not fired["no change, 500 points in 500 fields"],
        "fires on a few new fields": lambda fired: fired["no change, 500 points in 5 fields"],
    },
    "reweighting": {
        "weights halve a line's error": lambda t: t["weighted line"][NEAR] < t.line[NEAR] / 2,
        "weights do nothing for a tree": lambda t: t["weighted tree"][NEAR] > 0.95 * t.tree[NEAR],
        "no rescue without overlap": lambda t: t["weighted tree"][FAR] > 3 * t.tree[NEAR],
        "a handful of plots then count": lambda t: t["effective plots"][FAR] < 10,
    },
    "prevalence_without_labels": {
        "right under label shift": lambda t: off_by(t, "label shift") < 5,
        "the correction saves a quarter": lambda t: bill_ratio(t, "label shift") < 0.75,
        "wrong when uncalibrated": lambda t: off_by(t, "label shift, timid model") > 10,
        "wrong under covariate shift": lambda t: off_by(t, "covariate shift") > 10,
        "the correction then does harm": lambda t: bill_ratio(t, "covariate shift") > 1.25,
        "wrong under concept drift": lambda t: off_by(t, "a strain with no symptoms") > 10,
    },
    "new_labels": {
        "new labels save a third": lambda b: b["new plots only"] < 2 / 3 * b["old plots"],
        "stale labels spoil them": lambda b: b["new plots only"] < 0.75 * b["old and new"],
    },
    "contest": {
        "the audit beats both simple plans": lambda t: t["our prices"].idxmin() == "audit",
        "every season wins when free": lambda t: t["free"].idxmin() == "every season",
        "never wins when dear": lambda t: t["dear"].idxmin() == "never",
    },
}


def odds(p):
    return p / (1 - p)


def averaging(last=3, wait=3, margin=1.25, average=np.mean):
    return lambda known: (
        len(known.audits) >= wait and average(known.audits[-last:]) > margin * known.claimed
    )


WRONG = {
    "cutoff_instead": {
        "wrong way": lambda cutoff, old, new: expit(logit(cutoff) + logit(new) - logit(old)),
        "acts on odds": lambda cutoff, old, new: cutoff * old / new,
        "into odds first": lambda cutoff, old, new: cutoff * odds(old) / odds(new),
        "ratio of odds": lambda cutoff, old, new: expit(logit(cutoff) + np.log(old / new)),
        "back into a probability": lambda cutoff, old, new: odds(cutoff) * odds(old) / odds(new),
    },
    "steady": {
        "Wait until": averaging(wait=1),
        "last audit alone": averaging(last=1),
        "all the audits": averaging(last=99),
        "[720, 240, 240, 240]": averaging(last=4),
        "[216, 216, 360]": averaging(average=max),
        "[384, 384, 240]": averaging(average=min),
        "[240, 240, 480]": averaging(average=np.median),
        "above the claim at all": averaging(margin=1),
        "1.26 times the claim": averaging(margin=1.3),
        "use `>`": averaging(margin=1.25 - 1e-9),
        "True or False": lambda known: np.mean(known.audits),
    },
}


@pytest.fixture(scope="module")
def lesson():
    return course.definitions("11_drift")


@pytest.mark.parametrize("seed", range(8))
def test_largest_gap_agrees_with_scipy_despite_ties(lesson, seed):
    rng = np.random.default_rng(seed)
    old, new = rng.integers(0, 6, 30), rng.integers(seed, seed + 4, 11)
    assert lesson["largest_gap"](old, new) == pytest.approx(ks_2samp(old, new).statistic)


@pytest.mark.parametrize("new", [0.02, 0.146, 0.6])
def test_correction_gives_the_true_probability_and_matches_a_moved_cutoff(lesson, new):
    plots = Farm(0).plots(20_000, "any", prevalence=new)
    p = expit(logit(plots.p_true) - logit(new) + logit(0.146))
    ours = lesson["corrected"](p, 0.146, new)
    np.testing.assert_allclose(ours, plots.p_true)
    np.testing.assert_array_equal(ours >= 0.25, p >= moved_cutoff(0.25, 0.146, new))
    assert lesson["estimate_prevalence"](p, 0.146) == pytest.approx(new, abs=0.015)


def test_each_shift_leaves_its_partner_alone():
    farm = Farm(0)
    usual = farm.plots(20_000, "new")
    wet = shifted_plots(farm, 20_000, "new", "covariate shift")
    strain = shifted_plots(farm, 20_000, "new", "concept drift")

    moved = (wet[READINGS].mean() - usual[READINGS].mean()) / usual[READINGS].std()
    np.testing.assert_allclose(moved, [0.5, 0, 0, 0], atol=0.01)
    rules = [
        np.linalg.lstsq(plots[READINGS].assign(one=1), logit(plots.p_true), rcond=None)[0]
        for plots in (usual, wet)
    ]
    np.testing.assert_allclose(*rules, atol=1e-6)

    np.testing.assert_allclose(strain[READINGS], usual[READINGS])
    assert strain.p_true.mean() == pytest.approx(usual.p_true.mean())


def test_the_rule_learns_of_a_label_two_seasons_late(lesson):
    seasons, _ = twenty_seasons(Farm(0))
    flipped = {
        now: plots.assign(diseased=1 - plots.diseased) if now >= 10 else plots
        for now, plots in seasons.items()
    }

    def watch(world):
        seen = []

        def rule(known):
            seen.append(vars(known))
            return known.season % 3 == 1

        return seen, lesson["play"](world, rule, audit=200, window=5, trial=True)

    (seen, log), (seen_flipped, log_flipped) = watch(seasons), watch(flipped)
    assert seen[:11] == seen_flipped[:11] and seen[11] != seen_flipped[11]
    pd.testing.assert_series_equal(log.accepted.loc[:11], log_flipped.accepted.loc[:11])

    paid = lesson["accounts"]({"plan": log}, label_price=2, fee=30).loc["plan"]
    assert (paid.labels, paid.fees) == (2 * (20 * 200 + 7 * 500), 7 * 30)
