"""Lesson 09: a probability is a promise."""

import numpy as np

from helpers.exercises import Answer, Exercise, expect
from helpers.questions import Option, Question

seventy = Question(
    "Take all the fresh plots to which the balanced model gives about 70%. How many in ten are "
    "really diseased?",
    [
        Option(
            "About nine",
            "A model that has learnt from fewer rows might be too timid. But this one grew up "
            "where every other plot was diseased. Which way would that push it? Run the next cell.",
            id="a",
        ),
        Option(
            "About seven",
            "That is what 70% ought to mean, and the good ROC-AUC seems to vouch for it. But "
            "ROC-AUC looks only at the order of the plots. Run the next cell.",
            id="b",
        ),
        Option(
            "About three",
            "Seven in ten is right for the half-diseased world it was trained in. The farm has "
            "far more healthy plots with the same readings. Run the next cell.",
            right=True,
            id="c",
        ),
    ],
    prediction=True,
    id="calibration.seventy",
)

spray_above = Question(
    "A supplier's model was trained on a balanced sample and has an excellent ROC-AUC. The manual "
    "says: 'Spray above 70%, and at least seven in ten sprayed plots will be diseased.' Disease "
    "is rare on your farm. What is wrong?",
    [
        Option(
            "Nothing, if the ROC-AUC was measured on held-out plots.",
            "An honest ROC-AUC shows that the ranking is good. It would be the same if every "
            "probability were halved, so it cannot vouch for the number 70.",
            id="a",
        ),
        Option(
            "Its 70% overstates the risk on your farm.",
            "The probabilities describe a world where half the plots are diseased. Recalibrate "
            "at your prevalence first. Then choose the cutoff from your own prices.",
            right=True,
            id="b",
        ),
        Option(
            "The model will rank your plots badly, since your prevalence differs.",
            "Prevalence is the culprit, but it multiplies all the odds alike. The order of the "
            "plots survives, and the meaning of the numbers does not.",
            id="c",
        ),
        Option(
            "A balanced model should be read at 50%, not at 70%.",
            "That is the natural midpoint of a balanced sample. But its 50% is no more a true "
            "50% than its 70% is a true 70%.",
            id="d",
        ),
    ],
    id="calibration.spray_above",
)

lazy_forecast = Question(
    "A lazy forecast ignores the sensors and gives every plot the same probability: the share of "
    "disease in the training data. What will its ECE be on fresh plots?",
    [
        Option(
            "Close to zero.",
            "All plots land in one bin, where the promise is the prevalence and so is the "
            "outcome. It keeps its promise by promising very little. Run the next cell.",
            right=True,
            id="a",
        ),
        Option(
            "Between those of the plain and the balanced model.",
            "It feels as if knowing nothing should cost something. It does, in the Brier score. "
            "But ECE asks only whether each bin's promise comes true. Run the next cell.",
            id="b",
        ),
        Option(
            "The worst of the three, since it is wrong about every plot.",
            "Plot by plot it is always off. But ECE averages within a bin before it measures "
            "the gap, and there the errors cancel. Run the next cell.",
            id="c",
        ),
    ],
    prediction=True,
    id="calibration.perfect_ece",
)

which_rows = Question(
    "You are about to fit a sigmoid repair to the balanced model. Which rows should it learn from?",
    [
        Option(
            "The model's own balanced training rows.",
            "They are at hand, and the repair has only two numbers to fit. But on those rows the "
            "model's promises already come true, so it would find nothing to repair.",
            id="a",
        ),
        Option(
            "New rows, balanced in the same way as the training rows.",
            "New rows are the right instinct. But a repair learns what happens in the rows it is "
            "given, and in these, half the plots are diseased again.",
            id="b",
        ),
        Option(
            "The test rows, since they have the natural prevalence.",
            "The prevalence is right, and the repair would work. But it is a fitted model too, "
            "and you would have no untouched rows left to show that it does.",
            id="c",
        ),
        Option(
            "New rows as they come, kept apart from the test rows.",
            "Unseen by the model, at the prevalence it will meet, and not the rows you report "
            "on. The next experiment shows what happens otherwise.",
            right=True,
            id="d",
        ),
    ],
    id="calibration.which_rows",
)


def brier_skill(y: np.ndarray, p: np.ndarray) -> float:
    return 1 - np.mean((p - y) ** 2) / np.mean((y.mean() - y) ** 2)


def _check_skill(answer: Answer) -> None:
    rng = np.random.default_rng(0)
    for name, plots, power in (
        ("inflated probabilities", 400, 0.3),
        ("calibrated probabilities", 60, 1),
    ):
        risk = rng.beta(0.5, 2.5, plots)
        y, p = (rng.random(plots) < risk).astype(int), risk**power
        brier, lazy = np.mean((p - y) ** 2), y.var()
        mistakes = {
            "That is the ratio of the two scores. Subtract it from 1.": brier / lazy,
            "That is the difference of the two scores. Divide it by the constant's.": lazy - brier,
            "The ratio is upside down: the constant's score goes underneath.": 1 - lazy / brier,
            "Your constant is 0.5. Use the share of cases in `y`.": 1 - brier / 0.25,
            "Your constant is the mean of `p`, which may itself be off. Use the share of cases "
            "in `y`.": 1 - brier / np.mean((p.mean() - y) ** 2),
            "That is the Brier score itself. Now compare it with the constant's.": brier,
        }
        expect(answer(y, p), brier_skill(y, p), name, mistakes)


skill = Exercise(
    _check_skill,
    brier_skill,
    [
        "You need two Brier scores: that of `p`, and that of the constant `y.mean()`.",
        "Each is `np.mean((forecast - y) ** 2)`. The skill is 1 minus the first over the second.",
    ],
    "This is R² for probabilities. Try it on `p_balanced`: below zero is worse than the constant.",
    id="calibration.skill",
    passes="`y` and `p` are numpy arrays of equal length.",
)


def correct_prior(p: np.ndarray, trained_at: float, prevalence: float) -> np.ndarray:
    factor = (prevalence / (1 - prevalence)) / (trained_at / (1 - trained_at))
    # The odds p / (1 - p) times the factor, written so that p = 1 divides by no zero.
    return factor * p / (factor * p + 1 - p)


def _check_prior(answer: Answer) -> None:
    for trained_at, prevalence in ((0.35, 0.03), (0.5, 0.146), (0.1, 0.3)):
        p = np.array([0.7, 0.02, trained_at, 0.2, 0.95, 0.55])
        wanted, ratio = correct_prior(p, trained_at, prevalence), prevalence / trained_at
        mistakes = {
            "That assumes a training share of one half. Divide by the odds of "
            "`trained_at`.": correct_prior(p, 0.5, prevalence),
            "That corrects in the wrong direction: the odds of `prevalence` go on "
            "top.": correct_prior(p, prevalence, trained_at),
            "Those are odds. Turn them back with `odds / (1 + odds)`.": wanted / (1 - wanted),
            "Those are log-odds. Turn them back with `expit`.": np.log(wanted / (1 - wanted)),
            "You scaled the probabilities. It is their odds that change by one factor.": p * ratio,
            "The factor is a ratio of two odds, not of two shares.": (
                ratio * p / (ratio * p + 1 - p)
            ),
        }
        given = f"a training share of {trained_at} and a prevalence of {prevalence}"
        expect(answer(p, trained_at, prevalence), wanted, given, mistakes)


any_share = Exercise(
    _check_prior,
    correct_prior,
    [
        "As a check, a plot with `p` equal to `trained_at` is an average plot. It should come "
        "out at `prevalence`.",
        "Turn `p` into odds. Divide by the odds of `trained_at`, multiply by the odds of "
        "`prevalence`, and turn the result back into a probability.",
    ],
    "The same function moves a model to a season with more disease, or less.",
    id="calibration.any_share",
    passes="`p` is a numpy array. `trained_at` and `prevalence` are numbers between 0 and 1.",
)
