"""Homework 2: probabilities and decisions for a rare disease, at a student's own prices."""

from typing import Any

import numpy as np

from helpers.simulations.farm import Farm
from honest_eval.classroom.homework import rare_disease as today
from honest_eval.classroom.homework import rule
from honest_eval.classroom.homework.disease import at_best_cutoff, bill, cutoff
from honest_eval.classroom.homework.paper import Key, Mistake, Paper, Verdict
from honest_eval.classroom.version1 import disease, old_rule

KNOWN_PLOTS, NEW_PLOTS = 30_000, 5_000


def draw(farm: Farm) -> Paper:
    rng = farm.rng("laws")
    world = disease.Disease.on(farm, rng.uniform(0.035, 0.06), noise=rng.uniform(0.9, 1.05))
    # Never and always spraying cost about the same, so every student has as much to gain.
    prices = disease.prices(rng, 0.8 / world.prevalence, 1 / world.prevalence)
    known = world.traits(KNOWN_PLOTS, "known", world.prevalence)
    new = world.traits(NEW_PLOTS, "new", world.prevalence)
    diseased = world.outcomes(world.risk(known, world.prevalence), "known")
    tables = {
        "plots.csv": world.readings(known).assign(diseased=diseased),
        "new_plots.csv": world.readings(new),
    }
    key = {"true": world.risk(new, world.prevalence), **prices}
    words = {"columns": world.meanings, "known_plots": KNOWN_PLOTS, "new_plots": NEW_PLOTS}
    return Paper(tables, words | prices | {"old_rule": old_rule}, key)


def judge(answers: dict[str, Any], key: Key) -> Verdict:
    p, spray = np.array(answers["probability"]), np.array(answers["spray"])
    true, claimed = key["true"], answers["claimed_bill"]
    delivered, best = bill(spray, key), bill(true >= cutoff(key), key)
    baseline = min(bill(0, key), bill(1, key))
    gained = rule.gain(delivered, baseline, best)
    # The expected Brier score, less the part that no forecast can remove.
    skill = rule.gain(float(np.mean((p - true) ** 2)), true.var(), 0)
    # A wrong cutoff has cost its marks already, and must not also void an honest claim.
    potential = max(gained, rule.gain(at_best_cutoff(p, key), baseline, best))
    shares = {
        "probabilities": old_rule.usefulness(skill),
        "decisions": old_rule.usefulness(gained),
        "claim": old_rule.claim_share(claimed, delivered, potential),
    }
    facts = {
        "probabilities": rule.gain_fact(skill, "one probability for all plots"),
        "decisions": rule.gain_fact(gained),
        "claim": rule.claim_fact(claimed, delivered, potential),
    }

    mistakes = []
    if shares["probabilities"] < 1:
        mistakes.append(today.probability_mistake(p, true))
    if shares["decisions"] < 1:
        mistakes += _in_decisions(p, spray, key, explained=bool(mistakes))
    advice = (
        "You paid more than you said. Measure the bill at your own prices, on plots that were not "
        "used to fit the model or to choose the cutoff, and with the true share of disease."
    )
    mistakes += disease.bill_mistakes(claimed, delivered, Mistake("claim too low", advice, "10"))

    verdict = Verdict(shares, claimed, delivered, baseline, best, facts, mistakes)
    related = rule.follows(p, true) or rule.follows(spray, true)
    return verdict if related else rule.unrelated(verdict, "09")


def _in_decisions(p: np.ndarray, spray: np.ndarray, key: Key, explained: bool) -> list[Mistake]:
    """`explained`: poor probabilities are named already, and spoil even the right cutoff."""
    wanted = cutoff(key)
    formula = (
        f"At your prices, a plot is worth spraying from a risk of {key['false_alarm']} / "
        f"({key['false_alarm']} + {key['miss']}) = {wanted:.3f}."
    )

    def used(level: float) -> bool:
        return bool(np.sum(spray != (p >= level)) <= 0.1 * spray.sum())

    if used(0.5):
        advice = f"You sprayed from 0.5, as predict does. That suits equal prices only. {formula}"
        return [Mistake("cutoff of 0.5", advice, "10")]
    if not used(wanted):
        advice = f"You sprayed {spray.mean():.0%} of the plots. {formula}"
        return [Mistake("cutoff does not fit the prices", advice, "10")]
    advice = "Your cutoff is right, but a better model was within reach. Compare a few by the bill."
    return [] if explained else [Mistake("weak model", advice, "05")]


HOMEWORK = today.HOMEWORK._replace(sheet="version1/rare_disease.md", draw=draw, judge=judge)
