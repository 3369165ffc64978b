"""The marking rule. The notebooks print these numbers, and docs/homework.md tests them."""

import numpy as np

from honest_eval.classroom.homework.paper import Mistake, Verdict

CLAIM_FULL, CLAIM_NONE = 0.15, 0.40  # how far off, as a share of what was delivered
GAIN_NONE, GAIN_FULL = 0.25, 0.70  # of the way from the baseline to the true law
CHANCE = 0.1  # a correlation that 3,000 unrelated rows reach once in 20 million tries


def ramp(value: float, none: float, full: float) -> float:
    return float(np.clip((value - none) / (full - none), 0, 1))


def gain(delivered: float, baseline: float, best: float) -> float:
    return (baseline - delivered) / (baseline - best)


def usefulness(gained: float) -> float:
    return ramp(gained, GAIN_NONE, GAIN_FULL)


def closeness(claimed: float, delivered: float) -> float:
    return ramp(abs(claimed - delivered) / delivered, CLAIM_NONE, CLAIM_FULL)


def claim_share(claimed: float, delivered: float, gained: float) -> float:
    """It is easy to be honest about a model that does nothing, so that earns nothing."""
    return closeness(claimed, delivered) * ramp(gained, 0, GAIN_NONE)


def gain_fact(gained: float, rival: str = "the baseline") -> str:
    if gained <= 0:
        return f"No better than {rival}."
    return f"Gains {min(gained, 1):.0%} of what can be gained over {rival}."


def claim_fact(claimed: float, delivered: float, gained: float) -> str:
    off = abs(claimed - delivered) / delivered
    fact = f"{off:,.0%} {'below' if claimed < delivered else 'above'} what was delivered."
    if off < 0.01:
        fact = "Within 1% of what was delivered."
    if gained < GAIN_NONE:
        fact += f" A claim counts in full only with a gain of {GAIN_NONE:.0%} or more."
    return fact


def follows(answer: np.ndarray, column: np.ndarray) -> bool:
    """Whether an answer rises or falls with a column, by more than luck."""
    return bool(np.ptp(answer) and abs(np.corrcoef(answer, column)[0, 1]) > CHANCE)


def unrelated(verdict: Verdict, lesson: str) -> Verdict:
    """For predictions that show no work on the student's own table."""
    mistake = Mistake(
        "predictions unrelated to the table",
        "Your predictions do not follow your own table, so no part earns marks. They may be the "
        "same for every row, in another order than the rows, or made for another student's table.",
        lesson,
    )
    facts = dict.fromkeys(verdict.facts, "The predictions do not follow your table.")
    return verdict._replace(shares=dict.fromkeys(facts, 0.0), facts=facts, mistakes=[mistake])


def claim_mistakes(claimed: float, delivered: float, too_low: Mistake) -> list[Mistake]:
    if closeness(claimed, delivered) == 1:
        return []
    if claimed < delivered:
        return [too_low]
    advice = (
        "Your model does better than you said. Check that you used the measure and the unit that "
        "the task asks for. Add nothing to be safe: report what you measured on held-out rows, "
        "for the same model that made your predictions."
    )
    return [Mistake("claim too high", advice, "02")]
