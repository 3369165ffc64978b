import numpy as np
import pandas as pd
import pytest
from scipy.special import expit, logit
from scipy.stats import ks_2samp

from helpers import Farm
from helpers.answers.drift import moved_cutoff
from helpers.plots import drift as plots
from helpers.simulations.drift import shifted_plots
from helpers.simulations.farm import READINGS
from tests import course

NEAR, FAR = "a little more nitrogen", "far more nitrogen"
LARGE, SMALL = "large change, 500 labels", "small change, 50 labels"


def no_model(table):
    return table[["never spray", "always spray"]].min(axis=1)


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
        "uncorrected, it is worse than no model": lambda t: (t.bill > no_model(t))["label shift"],
        "the correction saves a quarter against no model": lambda t: (
            t["corrected bill"] < 0.75 * no_model(t)
        )["label shift"],
        "wrong when uncalibrated": lambda t: off_by(t, "label shift, timid model") > 10,
        "wrong under covariate shift": lambda t: off_by(t, "covariate shift") > 10,
        "the correction then does harm": lambda t: bill_ratio(t, "covariate shift") > 1.25,
        "wrong under concept drift": lambda t: off_by(t, "a strain with no symptoms") > 10,
    },
    "new_labels": {
        "new labels save a quarter against no model": lambda b: (
            b["new only"][LARGE] < 0.75 * no_model(b)[LARGE]
        ),
        "the old model is worse than none": lambda b: b["old plots"][LARGE] > no_model(b)[LARGE],
        "so is one on old and new": lambda b: b["old and new"][LARGE] > no_model(b)[LARGE],
        "old plots help a few new ones": lambda b: b["old and new"][SMALL] < b["new only"][SMALL],
    },
    "rematch": {
        "the audit beats the simple plans": lambda t: t["our prices"].idxmin() == "audit",
        "every season wins when free": lambda t: t["free"].idxmin() == "retrain every season",
        "no retraining pays when dear": lambda t: t["dear"].idxmin().startswith("never"),
        "a stale model is about as good as none": lambda t: (
            abs(t.free["never retrain"] / t.free["never spray"] - 1) < 0.1
        ),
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


def test_without_overlap_the_weighted_line_cannot_be_relied_on(lesson):
    errors = pd.DataFrame([lesson["reweighting"](seed)["weighted line"] for seed in range(20)])
    spread = errors.max() / errors.min()
    assert spread[NEAR] < 2 and spread[FAR] > 5


def test_each_bill_and_each_month_is_drawn_under_its_own_name():
    view = plots.MonitorView(pd.Series([0.0, 1.0]))
    view.draw(pd.Series([0.0]), np.ones(4), 0.01, [10, 40, 20, 30])
    names = [label.get_text() for label in view.bills.get_xticklabels()]
    drawn = {names[round(bar.get_center()[0])]: bar.get_height() for bar in view.bills.patches}
    assert drawn == {"claimed": 10, "delivered": 40, "oracle": 20, "no\nmodel": 30}

    errors = pd.DataFrame({"a": [1, 2], "b": [3, 4], "c": [5, 6]}, ["April", "May"])
    for ax, scale in zip(plots.by_month(errors, 7, 10 * errors, 70).axes, (1, 10), strict=True):
        lines = {line.get_label(): list(line.get_ydata()) for line in ax.lines}
        assert lines == (scale * errors.assign(claimed=7)).to_dict("list")
        assert ("%" in ax.get_ylabel()) == (scale == 10)
