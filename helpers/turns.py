"""Judging "Your turn" by what the code did: the predictions behind the score that it returned."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd

from helpers.exercises import Answer, Wrong
from helpers.watching import FITS, PREDICTS, UNKNOWN, Call, Watcher, marked

__all__ = ["Report", "Run", "marked", "values", "watch"]

Score = Callable[[np.ndarray, np.ndarray], Any]  # truth and predictions, to one or several values
MOST_POOLED = 30  # calls; more are pooled only all together, as leave-one-out is


@dataclass
class Report:
    """The predictions that a score came from: one call for a hold-out, several for folds."""

    tests: list[Call]

    @property
    def rows(self) -> np.ndarray:
        return np.concatenate([test.rows for test in self.tests])

    @property
    def values(self) -> np.ndarray:
        return np.concatenate([values(test) for test in self.tests])

    @property
    def columns(self) -> set[str]:
        return {name for test in self.tests for name in test.columns}

    def seen(self) -> int:
        """How many scored rows had reached `fit`, of the model or of a step before it."""
        return sum(int(np.isin(t.rows, t.learnt_from()).sum()) for t in self.tests)

    def shared(self, groups: Any) -> set[Any]:
        """The groups with rows on both sides of a split."""
        groups = np.asarray(groups)
        sides = ((groups[t.rows].tolist(), groups[t.learnt_from()].tolist()) for t in self.tests)
        return {group for scored, learnt in sides for group in {*scored} & {*learnt}}

    def looks_ahead(self, time: Any) -> bool:
        """Whether a model learnt from a moment later than one that it was scored on."""
        time = np.asarray(time)
        return any(time[t.learnt_from()].max() > time[t.rows].min() for t in self.tests)

    def keep_apart(self, fewest: int) -> None:
        """The rules of any honest score: enough rows, which neither fitted nor chose."""
        if seen := self.seen():
            raise Wrong(
                f"Of the {len(self.rows):,} rows behind your score, {seen:,} had reached `fit`, "
                "of the model or of a step that prepares its data. Split first. Then fit on one "
                "part, and score on the other."
            )
        if any(outer.method in FITS for test in self.tests for outer in test.outer()):
            raise Wrong(
                "That score comes from inside a search, from rows that helped to choose. "
                "Score the chosen model on rows that the search never had."
            )
        learnt = min(len(test.learnt_from()) for test in self.tests)
        if min(len(set(self.rows)), learnt) < fewest:
            raise Wrong(
                f"Your model learnt from {learnt:,} rows and was scored on "
                f"{len(set(self.rows)):,}. Give each side at least {fewest:,}."
            )


@dataclass
class Run:
    """One call of the reader's function."""

    result: Any
    calls: list[Call]

    @property
    def predictions(self) -> list[Call]:
        """In order, without those that a model makes for its own use."""
        made = [call for call in self.calls if call.output is not None]
        return [c for c in made if not any(outer.method in PREDICTS for outer in c.outer())]

    def report(
        self, number: Any, y: Any, score: Score, name: str, methods: Collection[str] = PREDICTS
    ) -> Report:
        """Find where `number` came from, or say that it is not the `name` of any predictions."""
        if found := self.find(number, y, score, methods):
            return found
        if not self.predictions:
            raise Wrong(
                "Your function made no prediction with a scikit-learn model. Split the rows, fit "
                "a model on one part, and predict the other."
            )
        if any((call.rows == UNKNOWN).any() for call in self.predictions):
            raise Wrong(
                "The check cannot tell which rows you predicted, because their numbers have "
                "changed. Use the table that your function is given, not one from another cell. "
                "Keep it a DataFrame, or let a pipeline prepare it."
            )
        raise Wrong(
            f"You returned {number:.4g}, which is not the {name} of any predictions that your "
            "function made. Do not round it. Do the labels and the predictions belong to the "
            "same rows?"
        )

    def find(
        self, number: Any, y: Any, score: Score, methods: Collection[str] = PREDICTS
    ) -> Report | None:
        """The predictions whose score is `number`: of one call, pooled, or as a mean of folds.

        `y` has the table's order. A checker can also use this to recognise a wrong kind of score.
        """
        if not isinstance(number, Real) or not np.isfinite(float(number)):
            raise Wrong("Your score must be one ordinary number.")
        y, tolerance = np.asarray(y), _tolerance(float(number))
        tests = [c for c in self.predictions if c.method in methods and UNKNOWN not in c.rows]
        each = {test: _scored(score, y[test.rows], values(test)) for test in tests}
        best, nearest = None, tolerance
        for report in map(Report, _runs_of(tests)):
            scores = [each[test] for test in report.tests]
            found = [np.mean(scores, axis=0)] if len({s.shape for s in scores}) == 1 else []
            if len(scores) > 1 and len(set(report.rows)) == len(report.rows):
                found.append(_scored(score, y[report.rows], report.values))
            distance = np.abs(np.concatenate([[np.inf], *found]) - float(number))
            if np.nanmin(distance) < nearest - 1e-12:
                best, nearest = report, np.nanmin(distance)
        return best


def watch(answer: Answer, table: pd.DataFrame, *arguments: Any) -> Run:
    """Call `answer(*arguments)`, which are parts of `table`. That must come from `marked`."""
    watcher = Watcher(table)
    with watcher.watching():
        result = answer(*arguments)
    return Run(result, watcher.calls)


def values(test: Call) -> np.ndarray:
    """What was predicted. Of the probabilities of two classes, those of the second."""
    return test.output[:, 1] if test.output.shape[1:] == (2,) else test.output.squeeze().reshape(-1)


def _runs_of(tests: list[Call]) -> Iterator[list[Call]]:
    """Each call, latest first. Then each unbroken run of alike calls, as the folds of a model."""
    yield from ([test] for test in reversed(tests))
    alike: dict[tuple[Any, ...], list[Call]] = defaultdict(list)
    for test in tests:
        on_own_rows = test.fit is not None and np.array_equal(test.rows, test.fit.rows)
        kind = (type(test.estimator), test.method, test.inside is None, on_own_rows)
        alike[kind].append(test)
        alike[*kind, repr(test.estimator), frozenset(test.columns)].append(test)
    for calls in dict.fromkeys(map(tuple, alike.values())):
        yield list(calls)
        for end in range(len(calls), max(1, len(calls) - MOST_POOLED), -1):
            yield from (list(calls[k:end]) for k in range(max(0, end - MOST_POOLED), end - 1))


def _scored(score: Score, y: np.ndarray, predicted: np.ndarray) -> np.ndarray:
    """NaN where the score does not apply, as accuracy does not to probabilities."""
    try:
        return np.atleast_1d(score(y, predicted)).astype(float)
    except ValueError:
        return np.array([np.nan])


def _tolerance(number: float) -> float:
    """A score may be rounded, to three decimals or three digits."""
    for places in range(10):
        if abs(number - round(number, places)) < 1e-12:
            enough = min(3, 2 - int(np.floor(np.log10(abs(number) or 1e-3))))
            return 0.5001 * 10.0 ** -max(places, enough)
    return 1e-6 * max(1, abs(number))
