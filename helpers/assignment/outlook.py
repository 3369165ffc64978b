"""What lessons 14 and 16 add to a report: the worst slice, more data, and one prediction."""

from collections.abc import Iterator
from functools import lru_cache

import numpy as np

from helpers.assignment import ranges
from helpers.assignment.result import Result
from helpers.assignment.slices import slices
from helpers.assignment.words import METRICS, MODELS, written
from helpers.tables.messages import Note, counted, number


@lru_cache(1)  # the report shows it again
def outlook(result: Result) -> list[Note]:
    return [*_worst_slice(result), *_more_data(result), *_one_prediction(result)]


def _worst_slice(result: Result) -> Iterator[Note]:
    if not (found := slices(result)):
        return
    name, rows, ratio, line = found[0]
    tried = f"We tried {counted(len(found), 'slice')} of the features."
    if ratio <= 1:
        yield Note("The worst slice", f"{tried} None has a larger error than all rows together.")
        return
    errors = {m: e[result.plan.scored][rows].mean() for m, e in result.row_errors.items()}
    facts = (
        f"{tried} In the {counted(rows.sum(), 'row')} where {name}, the {METRICS[result.error]} "
        f"of {MODELS[result.quoted]} is {number(errors[result.quoted])}, or "
        f"{written(ratio, 'ratio')} times that of all rows. The baseline's there is "
        f"{number(errors['baseline'])}."
    )
    luck = f"{written(line, 'ratio')} times"
    if np.isnan(line):
        lead, text = "is hard to judge", f"Too few {result.plural} hold such rows to rule out luck."
    elif ratio > line:
        lead, text = "is more than luck", f"Luck would seldom pass {luck}."
        if result.task.classes:
            text += " But the model need not be at fault: evenly mixed classes are always harder."
    else:
        lead, text = "could be luck", f"Among so many slices, luck alone could reach {luck}."
    yield Note(f"The worst slice {lead}", f"{facts} {text}")


def _more_data(result: Result) -> Iterator[Note]:
    metric, lead = result.error, "To halve the interval"
    if np.isnan(result.interval("honest", result.quoted, metric).low):
        return
    if result.task.timed:
        text = (
            "No number of rows can promise that. The interval is for the next period, and that "
            "period's own luck remains."
        )
    else:
        noun, now = result.noun("group"), result.plan.scored_groups
        more = int(float(f"{result.groups_to_halve() - now:.2g}"))
        text = (
            f"You have {counted(now, noun)}. About {more:,} more of the same sort and size would "
            f"make the interval of the {METRICS[metric]} half as wide."
        )
    yield Note(lead, text)


def _one_prediction(result: Result) -> Iterator[Note]:
    if result.task.classes:
        return
    lead, found = "A range for one new prediction", ranges.for_one_prediction(result)
    if found is None:
        yield Note(lead, "Too few rows were scored to set a range on some, and test it on others.")
        return
    reach = f"{number(found.reach)} {result.task.unit}".strip()
    others = "earlier periods" if result.task.timed else "the other folds"
    yield Note(
        lead,
        f"Give the prediction ± {reach}, which aims to cover {ranges.PROMISE:.0%} of new rows. "
        f"To test that, we set each fold's range from the errors of {others}. Those ranges "
        f"covered {found.coverage:.0%} of the rows, and {found.worst_fold:.0%} in the worst fold.",
    )
