"""The lecture's four class questions. Students meet each again in the lesson it comes from."""

from dataclasses import replace

from helpers.answers import calibration, leakage, overfitting, threshold
from helpers.questions import Question


def _answered_by(letter: str, question: Question) -> Question:
    """Move the right option, so that a room which hears all four can find no pattern."""
    options = [option for option in question.options if not option.right]
    options.insert("ABCD".index(letter), next(o for o in question.options if o.right))
    return replace(question, options=options, id="")  # the next class must not see an answer


more_expressive = _answered_by("C", overfitting.more_expressive)
no_coordinates = _answered_by("A", leakage.no_coordinates)
spray_above = _answered_by("D", calibration.spray_above)
two_prices = _answered_by("B", threshold.two_prices)
