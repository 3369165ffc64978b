"""Lesson 00: one question and one exercise, to show how they work."""

import numpy as np

from helpers.exercises import Answer, Exercise, expect
from helpers.questions import Option, Question

which_to_trust = Question(
    "Three models come with excellent scores. One claims an error of zero, one explains nearly "
    "all the variation in yield, and one is right about 99 plots in 100. How many will be useful "
    "on new data?",
    [
        Option(
            "All three: the scores were computed correctly.",
            "They were, and that is the problem. Correct arithmetic can answer the wrong "
            "question. Run the next cell.",
            id="a",
        ),
        Option(
            "Two: only the error of zero is suspicious.",
            "Zero is the easiest to doubt. The other two look like ordinary good news, which "
            "makes them more dangerous. Run the next cell.",
            id="b",
        ),
        Option(
            "The scores alone cannot tell us.",
            "A score means little until you know which rows it was measured on, and what a "
            "model that knows nothing would get. Run the next cell.",
            right=True,
            id="c",
        ),
    ],
    prediction=True,
    id="start_here.which_to_trust",
)


def share_right(truth: np.ndarray, predicted: np.ndarray) -> float:
    return np.mean(truth == predicted)


def _check_share_right(answer: Answer) -> None:
    for truth, predicted in (
        ([0, 0, 1, 1], [0, 0, 1, 0]),
        ([1, 0, 0, 0, 0], [0, 1, 0, 0, 1]),
        ([1, 1, 0, 1, 0, 1, 1], [1, 0, 0, 1, 1, 1, 1]),
    ):
        share = share_right(np.array(truth), np.array(predicted))
        mistakes = {
            "That is the count. Divide it by the number of plots.": share * len(truth),
            "That is the share that is wrong. Count where the two agree.": 1 - share,
            "That is one answer for each plot. Take their mean.": np.equal(truth, predicted),
            "That is a percentage. Return a share between 0 and 1.": 100 * share,
            "That counts only the places where both are 1. Two zeros agree too.": np.mean(
                np.logical_and(truth, predicted)
            ),
        }
        got = answer(np.array(truth), np.array(predicted))
        expect(got, share, f"{truth} and {predicted}", mistakes)


warm_up = Exercise(
    _check_share_right,
    share_right,
    [
        "`truth == predicted` is an array of `True` and `False`.",
        "numpy counts `True` as 1 and `False` as 0, so the mean of that array is a share.",
    ],
    "That share is called accuracy. You will soon have reasons to distrust it.",
    id="start_here.warm_up",
    passes="`truth` and `predicted` are numpy arrays of zeros and ones, of equal length.",
)
