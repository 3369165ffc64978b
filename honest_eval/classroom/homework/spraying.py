"""Marking the decisions and the claimed bill, in homeworks 2 and 3."""

from typing import Any

import numpy as np

from honest_eval.classroom.homework import disease, rule
from honest_eval.classroom.homework.paper import Key, Mistake

NEAR = 0.1  # a cutoff within this share of another is taken for it, rounded
BLIND, SIGHTED = 0.02, 0.08  # recall less the false-alarm rate
NOT_HELD_OUT = rule.not_held_out(
    "Predict each plot with a model that was fitted, and calibrated, without it.", "02"
)


class Spraying:
    """What a student's probabilities and cutoff deliver on the new plots."""

    def __init__(self, answers: dict[str, Any], key: Key, *rivals: np.ndarray) -> None:
        """`rivals` are decisions that count for the baseline, beside never and always spraying."""
        self.answers, self.key = answers, key
        self.p, self.cutoff = np.array(answers["probability"]), answers["cutoff"]
        self.spray = self.p >= self.cutoff
        self.delivered = disease.bill(self.spray, key)
        blind = disease.bill(0, key), disease.bill(1, key)
        self.baseline = min(*blind, *(disease.bill(spray, key) for spray in rivals))
        self.best = disease.bill(key["true"] >= disease.cutoff(key), key)
        self.gained = rule.gain(self.delivered, self.baseline, self.best)
        reachable = rule.gain(disease.at_best_cutoff(self.p, key), self.baseline, self.best)
        self.potential = max(self.gained, reachable)

    @property
    def bills(self) -> tuple[float, float, float, float]:
        return self.answers["claimed_bill"], self.delivered, self.baseline, self.best

    def decisions(self, weak: Mistake) -> rule.Part:
        """Mark the gain, and a cutoff other than the prices' own by what it throws away."""
        share, fact = rule.usefulness(self.gained), rule.gain_fact(self.gained)
        mistakes = [weak] if rule.usefulness(self.potential) < 1 else []
        kept = max(self.gained, 0) / self.potential if self.potential > 0 else 1
        fit = rule.ramp(kept, rule.CUTOFF_NONE, rule.CUTOFF_FULL)
        if not self._near(disease.cutoff(self.key)):
            if fit < share:
                share = fit
                fact += f" Your cutoff keeps {kept:.0%} of what your probabilities could save."
            if fit < 1 or not mistakes:
                mistakes.append(self._wrong_cutoff())
        elif not mistakes:
            advice = (
                "Your cutoff fits your prices, but the formula needs probabilities that keep their "
                "promises near the cutoff. Yours would save more at another one. Calibrate them on "
                "rows that the model has not seen, or search for the cutoff on held-out plots."
            )
            mistakes.append(Mistake("probabilities not calibrated", advice, "09"))
        off = abs(self.answers["second_cutoff"] - disease.cutoff(self.key, "second_alarm"))
        if off > rule.SECOND_WITHIN:
            mistakes = [*(mistakes if share < 1 else []), self._wrong_second_cutoff()]
            share *= rule.SECOND_MISSED
            fact += " Your cutoff for the second spray is wrong."
        return rule.Part(share, fact, mistakes)

    def _wrong_second_cutoff(self) -> Mistake:
        advice = (
            f"You gave {self.answers['second_cutoff']:.3g}. With the second spray, a plot is "
            f"worth spraying from a risk of {self._formula('second_alarm')}."
        )
        return Mistake("wrong cutoff for the second spray", advice, "10")

    def _formula(self, price: str) -> str:
        alarm, miss = self.key[price], self.key["miss"]
        return f"{alarm} / ({alarm} + {miss}) = {disease.cutoff(self.key, price):.3f}"

    def _near(self, cutoff: float) -> bool:
        return abs(self.cutoff - cutoff) <= NEAR * cutoff

    def _wrong_cutoff(self) -> Mistake:
        key, name, cause = self.key, "cutoff does not fit the prices", ""
        if self.cutoff == 0.5:
            name, cause = "cutoff of 0.5", "It suits equal prices only. "
        elif self._near(key["true"].mean()):
            name = "cutoff near the prevalence"
            cause = "That is about the share of diseased plots, which says nothing of prices. "
        advice = (
            f"Your cutoff was {self.cutoff:.3g}. {cause}At your prices, a plot is worth spraying "
            f"from a risk of {self._formula('false_alarm')}, if the probabilities are calibrated."
        )
        return Mistake(name, advice, "10")

    def claim(self, diseased: np.ndarray, tainted: Mistake | None, too_low: Mistake) -> rule.Part:
        """Mark the claim. `diseased` has the labels of the plots behind it."""
        alarms = np.array(self.answers["held_out"]) >= self.cutoff
        measured, true = disease.bill(alarms, self.key, diseased), self.key["true"]
        # A wrong cutoff has cost its marks already, so the gain that counts here is at the best.
        share, fact, mistakes = rule.claim(
            self.answers["claimed_bill"], measured, self.delivered, self.potential, tainted, too_low
        )
        sight = np.average(self.spray, weights=true) - np.average(self.spray, weights=1 - true)
        if (counts := rule.ramp(sight, BLIND, SIGHTED)) < 1:
            fact += " It counts for less, because you treat diseased and healthy plots much alike."
            advice = (
                f"You sprayed {self.spray.mean():.0%} of the plots, and diseased ones hardly more "
                "often than healthy ones. The bill for that needs no model, and no test."
            )
            mistakes.append(Mistake("decisions that need no model", advice, "10"))
        return rule.Part(share * counts, fact, mistakes)
