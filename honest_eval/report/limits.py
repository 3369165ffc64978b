"""What lessons 14 and 16 add to a report: the worst slice, more data, and one prediction."""

from collections.abc import Iterator

import numpy as np

from helpers.tables.messages import Note, counted, number
from honest_eval.report import ranges
from honest_eval.report.result import Result
from honest_eval.report.slices import slices
from honest_eval.report.words import METRICS, MODELS, format_score


def limits(result: Result) -> list[Note]:
    return [*_worst_slice(result), *_more_data(result), *_one_prediction(result)]


def _worst_slice(result: Result) -> Iterator[Note]:
    if not (found := slices(result)):
        text = "No feature cuts the scored rows into parts that are large enough."
        yield Note("No slices to compare", text)
        return
    name, rows, ratio, line = found[0]
    tried = f"We tried {counted(len(found), 'slice')} of the features."
    if ratio <= 1:
        yield Note("The worst slice", f"{tried} None has a larger error than all rows together.")
        return
    errors = {m: e[result.plan.scored][rows].mean() for m, e in result.row_errors.items()}
    facts = (
        f"{tried} In the {counted(rows.sum(), 'row')} where {name}, the {METRICS[result.error]} "
        f"of the baseline is {number(errors['baseline'])}, and that of {MODELS[result.quoted]} is "
        f"{number(errors[result.quoted])}. So the error of {MODELS[result.quoted]} is "
        f"{format_score(ratio, 'ratio')} times as large here as on all rows."
    )
    luck = f"{format_score(line, 'ratio')} times as large"
    if np.isnan(line):
        lead, text = "is hard to judge", f"Too few {result.plural} hold such rows to rule out luck."
    elif ratio > line:
        lead = "is more than luck"
        text = f"Luck seldom makes it over {luck}. But such rows may be harder for any model."
        if any(other.ratio > ratio for other in found):
            text += " Another slice looks even worse, but that could be luck."
    elif line * rows.mean() >= 1:  # not even all of the error would take the slice past its line
        lead, text = "is hard to judge", "This table holds too little evidence to rule out luck."
    else:
        lead, text = "could be luck", f"Among so many slices, luck alone could make it {luck}."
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
        if not more:  # every group has the same error
            return
        alike = "sort" if noun == "row" else "sort and size"
        text = (
            f"You have {counted(now, noun)}. About {more:,} more of the same {alike} would make "
            f"the interval of the {METRICS[metric]} half as wide."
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
    text = f"Give the prediction ± {reach}, which aims to cover {ranges.PROMISE:.0%} of new rows. "
    if result.task.timed:
        text += (
            "To test that, we set each period's range from the errors of earlier periods. Those "
            f"ranges covered {found.coverage:.0%} of the test rows, and {found.worst_fold:.0%} in "
            "the worst fold."
        )
        warning = "That is too few" if found.coverage < ranges.FAR_SHORT else ""
    else:
        (low, high), groups = ranges.possible_coverage(result), result.plan.scored_groups
        text += f"In the worst fold, a range from the other folds covered {found.worst_fold:.0%}. "
        if groups < ranges.FEWEST_GROUPS or found.worst_fold < min(low, ranges.FAR_SHORT):
            text += "The real coverage is not known."
        else:
            text += "One fold can be unlucky. " if found.worst_fold < low else ""
            text += (
                f"With {counted(groups, result.noun('group'))}, the real coverage may be anything "
                f"from about {low:.0%} to {min(high, 0.99):.0%}."
            )
        needed = f"That coverage needs at least {ranges.FEWEST_GROUPS} {result.plural}"
        warning = needed if groups < ranges.FEWEST_GROUPS else ""
    lowest = result.quoted_predictions["honest"][result.plan.scored].min() - found.reach
    if warning:
        text += f" {warning}, so do not rely on this range."
    elif lowest < 0 <= result.task.y.min():
        text += " Some ranges go below 0. If your target cannot, start them at 0."
    yield Note(lead, text)
