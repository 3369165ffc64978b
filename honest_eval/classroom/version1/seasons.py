"""Homework 3: a model in use. A season of odd weather is harmless, and a lasting change is not."""

from typing import Any

import numpy as np
import pandas as pd
from scipy.optimize import brentq
from scipy.special import expit

from helpers.simulations.farm import Farm
from honest_eval.classroom.form import NO_CHANGE, SEASONS
from honest_eval.classroom.homework import rule
from honest_eval.classroom.homework import seasons as today
from honest_eval.classroom.homework.disease import bill, cutoff
from honest_eval.classroom.homework.paper import Key, Mistake, Paper, Verdict
from honest_eval.classroom.version1 import disease, old_rule

PLOTS_A_SEASON, NEW_PLOTS = 3_000, 5_000


def draw(farm: Farm) -> Paper:
    rng = farm.rng("laws")
    world = disease.Disease.on(farm, rng.uniform(0.08, 0.12), noise=rng.uniform(0.8, 0.95))
    prices, usual = disease.prices(rng, 2.5, 3.5), world.prevalence
    change, first = rng.choice(list(today.SIGNS)).item(), int(rng.integers(8, SEASONS - 1))
    odd = int(rng.integers(2, first - 1))
    outbreak, turn = rng.uniform(0.45, 0.55), np.radians(rng.uniform(55, 75))
    sensor_slopes = world.slopes @ world.mixture
    broken = np.abs(sensor_slopes).argmax()
    # It hides disease. A fault that invents some is half mended by any refit, even a blind one.
    fault = world.mixture[:, broken] * -3 / sensor_slopes[broken]

    def season(number: int, n: int) -> tuple[pd.DataFrame, np.ndarray]:
        now = change if number >= first else NO_CHANGE
        prevalence = outbreak if now == "label shift" else usual
        traits = world.traits(n, f"season {number}", prevalence)
        traits[:, disease.WEATHER] += 1.5 * (number == odd)
        true = world.risk(traits, prevalence)
        if now == "concept drift":
            true = _new_strain(world, traits, turn)
        if now == "sensor fault":
            traits += fault
        return world.readings(traits).assign(risk=world.risk(traits, usual).round(3)), true

    past = []
    for number in range(1, SEASONS + 1):
        plots, true = season(number, PLOTS_A_SEASON)
        plots.insert(0, "season", number)
        past.append(plots.assign(diseased=world.outcomes(true, f"season {number}")))
    new, true = season(SEASONS + 1, NEW_PLOTS)
    tables = {"seasons.csv": pd.concat(past, ignore_index=True), "next_season.csv": new}
    key = {"true": true, "old": new.risk.to_numpy(), "change": change, "first": first, "odd": odd}
    words = {"columns": world.meanings, "plots_a_season": PLOTS_A_SEASON, "new_plots": NEW_PLOTS}
    return Paper(tables, words | prices | {"old_rule": old_rule}, key | prices)


def _new_strain(world: disease.Disease, traits: np.ndarray, turn: float) -> np.ndarray:
    """Risks under a rule that is turned towards an idle trait, with disease as common as ever."""
    slopes = np.cos(turn) * world.slopes
    slopes[disease.STRAIN] = np.sin(turn) * np.linalg.norm(world.slopes)
    score = traits @ slopes
    return expit(brentq(lambda b: expit(b + score).mean() - world.prevalence, -20, 20) + score)


def judge(answers: dict[str, Any], key: Key) -> Verdict:
    spray, claimed = np.array(answers["spray"]), answers["claimed_bill"]
    old, ideal = (key[risk] >= cutoff(key) for risk in ("old", "true"))
    delivered, best = bill(spray, key), bill(ideal, key)
    baseline = min(bill(old, key), bill(0, key), bill(1, key))
    gained = rule.gain(delivered, baseline, best)
    season, change = answers["first_season"], answers["change"]
    shares = {
        "when": float(season == key["first"]),
        "what": float(change == key["change"]),
        "repair": old_rule.usefulness(gained),
        "claim": old_rule.claim_share(claimed, delivered, gained),
    }
    facts = {
        "when": f"You named {f'season {season}' if season else 'no season'}. "
        f"It was season {key['first']}.",
        "what": f"You said “{change}”. It was “{key['change']}”.",
        "repair": rule.gain_fact(gained),
        "claim": rule.claim_fact(claimed, delivered, gained),
    }

    mistakes = []
    stale = shares["repair"] < 1 and np.mean((spray == old)[old != ideal]) > 0.25
    if stale:  # it sides with the old model
        advice = (
            f"The world changed in season {key['first']}, and earlier seasons describe a farm that "
            "is gone. Work out the bill season by season. Then fit and test on the seasons since "
            "the change: mixed in, the old plots outvote the new ones. If you did that, check your "
            f"cutoff. Your prices give {cutoff(key):.2f}, and predict uses 0.5."
        )
        mistakes.append(Mistake("drift ignored", advice, "11"))
    elif shares["repair"] < 1:
        advice = (
            "A cheaper repair was within reach. Compare a few on held-out plots from after the "
            f"change, and spray from the cutoff that your prices give: {cutoff(key):.2f}."
        )
        mistakes.append(Mistake("weak repair", advice, "11"))
    if not (stale and change == NO_CHANGE):
        mistakes += today.diagnosis_mistakes(season, change, key)
    if not stale:
        advice = (
            "You paid more than you said. Measure the bill on plots from after the change, which "
            "the repaired model has not trained on."
        )
        too_low = Mistake("claim too low", advice, "11")
        mistakes += disease.bill_mistakes(claimed, delivered, too_low)

    verdict = Verdict(shares, claimed, delivered, baseline, best, facts, mistakes)
    related = rule.follows(spray, key["true"]) or rule.follows(spray, key["old"])
    return verdict if related else rule.unrelated(verdict, "11")


HOMEWORK = today.HOMEWORK._replace(sheet="version1/seasons.md", draw=draw, judge=judge)
