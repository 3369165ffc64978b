"""Homework 2: probabilities and decisions for a rare disease, at a student's own prices."""

from typing import Any

import numpy as np

from helpers.simulations.farm import Farm
from honest_eval.classroom.form import NEW_PLOTS
from honest_eval.classroom.homework import disease, rule
from honest_eval.classroom.homework.paper import Homework, Key, Mistake, Paper, Verdict

KNOWN_PLOTS = 30_000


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
    return Paper(tables, {"columns": world.meanings, "known_plots": KNOWN_PLOTS, **prices}, key)


def judge(answers: dict[str, Any], key: Key) -> Verdict:
    p, spray = np.array(answers["probability"]), np.array(answers["spray"])
    true, claimed = key["true"], answers["claimed_bill"]
    delivered, best = disease.bill(spray, key), disease.bill(true >= disease.cutoff(key), key)
    baseline = min(disease.bill(0, key), disease.bill(1, key))
    gained = rule.gain(delivered, baseline, best)
    # The expected Brier score, less the part that no forecast can remove.
    skill = rule.gain(float(np.mean((p - true) ** 2)), true.var(), 0)
    # A wrong cutoff has cost its marks already, and must not also void an honest claim.
    potential = max(gained, rule.gain(_at_best_cutoff(p, key), baseline, best))
    shares = {
        "probabilities": rule.usefulness(skill),
        "decisions": rule.usefulness(gained),
        "claim": rule.claim_share(claimed, delivered, potential),
    }
    facts = {
        "probabilities": rule.gain_fact(skill, "one probability for all plots"),
        "decisions": rule.gain_fact(gained),
        "claim": rule.claim_fact(claimed, delivered, potential),
    }

    mistakes = []
    if shares["probabilities"] < 1:
        mistakes.append(_in_probabilities(p, true))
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


def _at_best_cutoff(p: np.ndarray, key: Key) -> float:
    return min(disease.bill(p >= cutoff, key) for cutoff in np.quantile(p, np.linspace(0, 1, 51)))


def _in_probabilities(p: np.ndarray, true: np.ndarray) -> Mistake:
    if p.mean() > 0.8:
        advice = (
            "Your probabilities are high for the healthy plots. predict_proba gives two columns, "
            "and the second is the one for disease."
        )
        return Mistake("probability of the wrong class", advice, "09")
    if p.mean() > 1.5 * true.mean():
        advice = (
            f"Your probabilities promise disease in {p.mean():.0%} of the plots, and "
            f"{true.mean():.0%} have it. Class weights and resampling do that. Fit without them, "
            "or repair the probabilities afterwards."
        )
        return Mistake("balanced probabilities", advice, "09")
    advice = (
        "Your probabilities are far from the true risks. Draw a reliability curve on held-out "
        "plots, and compare a few models by their Brier score, a simple one too."
    )
    return Mistake("poor probabilities", advice, "09")


def _in_decisions(p: np.ndarray, spray: np.ndarray, key: Key, explained: bool) -> list[Mistake]:
    """`explained`: poor probabilities are named already, and spoil even the right cutoff."""
    wanted = disease.cutoff(key)
    formula = (
        f"At your prices, a plot is worth spraying from a risk of {key['false_alarm']} / "
        f"({key['false_alarm']} + {key['miss']}) = {wanted:.3f}."
    )

    def used(cutoff: float) -> bool:
        return bool(np.sum(spray != (p >= cutoff)) <= 0.1 * spray.sum())

    if used(0.5):
        advice = f"You sprayed from 0.5, as predict does. That suits equal prices only. {formula}"
        return [Mistake("cutoff of 0.5", advice, "10")]
    if not used(wanted):
        advice = f"You sprayed {spray.mean():.0%} of the plots. {formula}"
        return [Mistake("cutoff does not fit the prices", advice, "10")]
    advice = "Your cutoff is right, but a better model was within reach. Compare a few by the bill."
    return [] if explained else [Mistake("weak model", advice, "05")]


HOMEWORK = Homework(
    title="A rare disease, at your own prices",
    sheet="rare_disease.md",
    parts={"probabilities": 30, "decisions": 30, "claim": 40},
    measure="Bill (euros per 1,000 plots)",
    decimals=0,
    rival="the cheaper of never and always spraying",
    draw=draw,
    judge=judge,
)
