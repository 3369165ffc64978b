import numpy as np
import pandas as pd
import pytest
from scipy.special import expit, logit
from scipy.stats import ks_2samp, ttest_ind
from sklearn.metrics import mean_absolute_error, r2_score, root_mean_squared_error

from helpers import Farm
from helpers.simulations.drift import KINDS, shifted_plots
from helpers.simulations.farm import READINGS
from honest_eval.lessons.drift.checks import CONTENTS, monitor_fires, moved_cutoff, real_herds
from tests import course

NEAR, FAR = "a little more", "far more"
OUTBREAK, WET = "label shift", "covariate shift"


def off_by(season):
    return abs(season["estimated %"] - season["true %"])


def totals(logs, label_price=1):
    return course.definitions("11_drift")["accounts"](logs, label_price).sum(axis=1)


CLAIMS = {
    "two_lights": {
        "accuracy falls by 15 points": lambda t: t.accuracy["16:00"] < t.accuracy.noon - 0.15,
        "confidence holds": lambda t: t.confidence["16:00"] > t.confidence.noon - 0.03,
    },
    "alerts": {
        "quiet with no change": lambda fired: not fired["no change"],
        "fires on half a standard deviation": lambda fired: fired["covariate shift"],
        "fires on label shift": lambda fired: fired["label shift"],
        "quiet on concept drift": lambda fired: not fired["concept drift"],
    },
    "rematch": {
        "the audit beats the simple plans": lambda logs: totals(logs).idxmin() == "audit",
        "every season wins when free": lambda logs: totals(logs, 0).idxmin() == "every season",
        "no retraining pays when expensive": lambda logs: (
            totals(logs, 10).idxmin() in ("no model", "never retrain")
        ),
        "a stale model is about as good as none": lambda logs: (
            abs(totals(logs)["never retrain"] / totals(logs)["no model"] - 1) < 0.1
        ),
        "and ends up worse than none": lambda logs: (
            logs["never retrain"].delivered[20] > 1.2 * logs["no model"].delivered[20]
        ),
    },
    "reweighting": {
        "weights halve a line's error": lambda e: e[f"{NEAR}, weighted"] < e[f"{NEAR}, plain"] / 2,
    },
    "prevalence_without_labels": {
        "right under label shift": lambda t: off_by(t[OUTBREAK]) < 5,
        "uncorrected, it is worse than no model": lambda t: (
            t[OUTBREAK].bill > t[OUTBREAK]["no model"]
        ),
        "the correction saves a quarter against no model": lambda t: (
            t[OUTBREAK].corrected < 0.75 * t[OUTBREAK]["no model"]
        ),
        "wrong under covariate shift": lambda t: off_by(t[WET]) > 10,
        "the correction then does harm": lambda t: t[WET].corrected > 1.25 * t[WET].bill,
    },
}


def cheapest(seen):
    return seen.headline.split("\n")[0].removeprefix("Cheapest plan: ")


def harmed_for_two_seasons(see):
    [line] = [p for p in see().parts if getattr(p, "get_drawstyle", str)() == "steps-mid"]
    return np.sum(line.get_ydata() > 90) == 2


TO_TRY = {
    "Noon": lambda see: see().numbers[1] > see(hour=14).numbers[1] > see(hour=16).numbers[1],
    "Evening": lambda see: see().numbers[0] > see(hour=12).numbers[0] and see().numbers[1] < 60,
    "Use the grey card": lambda see: see().numbers == see(hour=12, use_card=False).numbers,
    "A very wet year": lambda see: (
        "fires" in see().headline and see().numbers[0] < 1.03 * see().numbers[1]
    ),
    "A new strain": lambda see: (
        "quiet" in see().headline and see().numbers[0] > int(see().texts[3])
    ),
    "A small outbreak": lambda see: (
        "quiet" in see().headline and "fires" in see(level=0.2).headline
    ),
    "Late labels": harmed_for_two_seasons,
    "Free labels": lambda see: (
        (cheapest(see()), cheapest(see(label_price=10))) == ("every season", "never retrain")
    ),
    "A valuable crop": lambda see: see().numbers[-1] >= 10,
    "Poor sensors": lambda see: cheapest(see()) == "no model",
}


def odds(p):
    return p / (1 - p)


def averaging(last=3, wait=3, margin=1.25, average=np.mean):
    return lambda known: (
        len(known.audits) >= wait and average(known.audits[-last:]) > margin * known.claimed
    )


def cow_means(herd):
    return herd.groupby("cow")[CONTENTS].mean()


def on_records(model, old, new, score=mean_absolute_error):
    return score(new.milk_yield, model.predict(new[CONTENTS]))


def watching(rows=cow_means, monitor=monitor_fires, audit=on_records):
    return lambda model, old, new: (monitor(rows(old), rows(new)), audit(model, old, new))


def p_below(level, test=ks_2samp, pick=min):
    return lambda old, new: pick(test(old[name], new[name]).pvalue for name in old) < level


def audits_if(alert, otherwise):
    def attempt(*given):
        fires, mae = watching()(*given)
        return fires, mae if fires == alert else otherwise

    return attempt


RIGHT = [
    watching(lambda herd: herd.groupby("cow").median().drop(columns="milk_yield")),
    watching(lambda herd: herd.groupby("cow").sample(1)[CONTENTS]),
    watching(monitor=p_below(0.01 / 3)),
    watching(monitor=p_below(0.01 / 3, ttest_ind)),
    watching(audit=lambda model, old, new: round(on_records(model, old, new.sample(200)), 1)),
]

WRONG = {
    "your_turn": {
        "each record as a new cow": watching(lambda herd: herd[CONTENTS]),
        "no more than by luck": watching(lambda herd: herd[CONTENTS].sample(300)),
        "only the columns in": watching(lambda herd: cow_means(herd).reset_index()),
        "has no labels": watching(lambda herd: herd.groupby("cow").mean()),
        "cow's `protein`": watching(lambda herd: cow_means(herd)[["fat"]]),
        "One small p-value": watching(monitor=p_below(0.01 / 3, pick=max)),
        "stayed quiet": watching(lambda herd: cow_means(herd).rank()),
        "divided among": watching(monitor=p_below(0.01)),
        "Do both tables": lambda model, old, new: (
            monitor_fires(cow_means(old), new[CONTENTS]),
            on_records(model, old, new),
        ),
        "on `new`": watching(audit=lambda model, old, new: on_records(model, old, old)),
        "without fitting it again": watching(
            audit=lambda m, old, new: on_records(m.fit(new[CONTENTS], new.milk_yield), old, new)
        ),
        "MAE was 28": watching(
            audit=lambda m, old, new: on_records(m, old, new) - on_records(m, old, old)
        ),
        "0.0 without": audits_if(True, 0),
        "0.0 with an alert": audits_if(False, 0),
        "Audit every herd": audits_if(True, None),
        "in kg": watching(audit=lambda *given: on_records(*given, r2_score)),
        "no squares": watching(audit=lambda *given: on_records(*given, root_mean_squared_error)),
        "each cow's mean": watching(
            audit=lambda model, old, new: on_records(model, old, new.groupby("cow").mean())
        ),
        "does not use the `old`": lambda model, old, new: watching()(model, real_herds()[0], new),
        "first one True or False": lambda *given: watching()(*given)[::-1],
    },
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


@pytest.mark.slow
def test_the_real_herds_show_what_the_task_says_of_them(lesson):
    shown = dict(lesson)
    exec(next(c.source for c in course.stored("11_drift").cells if "def herd" in c.source), shown)
    old, herds = real_herds()
    for name, herd in {"old herd": old, **herds}.items():
        assert herd.equals(shown[name.lower().replace(" ", "_")])
    assert monitor_fires(old[CONTENTS], herds["Similar Holsteins"][CONTENTS])
    attempt = watching(monitor=lesson["monitor_fires"])
    fires, (similar, jerseys, older) = zip(
        *(attempt(shown["milk_model"], old, new) for new in herds.values()), strict=True
    )
    assert fires == (False, True, False) and jerseys < 1.1 * similar and older > 1.3 * similar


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


@pytest.mark.parametrize("noise", [0.5, 1, 3])
@pytest.mark.parametrize("kind", KINDS)
def test_a_shift_of_no_strength_is_the_usual_season_at_any_noise(kind, noise):
    usual = Farm(0).plots(5_000, "new", noise=noise)
    shifted = shifted_plots(Farm(0), 5_000, "new", kind, 0, noise)
    np.testing.assert_allclose(
        shifted[[*READINGS, "p_true"]], usual[[*READINGS, "p_true"]], atol=1e-8
    )


def test_without_overlap_the_weighted_line_cannot_be_relied_on(lesson):
    errors = pd.DataFrame([lesson["reweighting"](seed) for seed in range(20)])
    spread = errors.max() / errors.min()
    assert spread[f"{NEAR}, weighted"] < 2 and spread[f"{FAR}, weighted"] > 5


def test_after_a_small_change_the_old_labels_still_help(lesson):
    def error(seed, keep_old):
        farm = Farm(seed)
        new, fresh = (shifted_plots(farm, n, str(n), "concept drift", 0.03) for n in (1_000, 2_000))
        rows = pd.concat([farm.plots(2_000, "train"), new]) if keep_old else new
        return np.mean(abs(lesson["risk"](lesson["fit"](rows), fresh) - fresh.p_true))

    assert sum(error(seed, True) for seed in range(8)) < sum(
        error(seed, False) for seed in range(8)
    )
