"""Watching a reader's function use scikit-learn: which rows it fits on, and which it predicts.

Each decimal number of a table gets a mark in its last bits, so a row is known again after any
slicing, sorting or conversion. Nothing is patched: the calls are seen by Python's profiling hook.
"""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from types import FrameType
from typing import Any

import joblib
import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.base import BaseEstimator

FITS = {"fit", "partial_fit", "fit_transform", "fit_resample"}
PREDICTS = {"predict", "predict_proba", "decision_function"}
WATCHED = FITS | PREDICTS | {"transform"}
UNKNOWN = -1  # a row that is none of the table's, such as one that SMOTE made up


@dataclass(eq=False)
class Call:
    estimator: Any
    method: str
    rows: np.ndarray  # positions in the table
    columns: set[str]  # those of the table's decimal columns that arrived, prepared or not
    inside: "Call | None"  # the call that made this one, as a pipeline calls its steps
    prepared_by: list["Call"]  # the fits of any transformers that the rows went through first
    fit: "Call | None"  # the estimator's latest fit before this call
    output: Any = None

    def learnt_from(self) -> np.ndarray:
        """The rows behind this call: those of its own fit, and of every preparing step's."""
        fit = self if self.method in FITS else self.fit
        fits = [*self.prepared_by, *([fit, *fit.prepared_by] if fit else [])]
        return np.setdiff1d(np.concatenate([[UNKNOWN], *(each.rows for each in fits)]), UNKNOWN)

    def outer(self) -> Iterator["Call"]:
        if self.inside:
            yield self.inside
            yield from self.inside.outer()


def marked(table: pd.DataFrame) -> pd.DataFrame:
    """A copy in which no two decimal numbers are equal, bar zeros. They move by under 1e-9."""
    table = table.reset_index(drop=True)
    numbers = table.select_dtypes("float64")
    values, room = numbers.to_numpy(), (1 << numbers.size.bit_length()) - 1
    bits = values.view(np.int64) & ~room | np.arange(1, values.size + 1).reshape(values.shape)
    table[numbers.columns] = np.where(np.isfinite(values) & (values != 0), bits.view(float), values)
    return table


@dataclass(eq=False)
class _Source:
    """Numbers by which rows are known: the table's own, or a transformer's output."""

    values: pd.Index
    rows: np.ndarray
    columns: Callable[[np.ndarray], set[str]]  # from positions in `values`
    prepared_by: list[Call] = field(default_factory=list)


class Watcher:
    def __init__(self, table: pd.DataFrame) -> None:
        """`table` must come from `marked`."""
        self.calls: list[Call] = []
        self._numbers = numbers = table.select_dtypes("float64")
        values, rows, columns = _telling(numbers.to_numpy(), np.arange(len(table)))
        names = numbers.columns
        self._sources = [_Source(values, rows, lambda at: set(names[np.unique(columns[at])]))]
        self._outputs: list[tuple[np.ndarray, list[Call]]] = []  # whole rows, and what made them
        self._open: list[tuple[FrameType, Call, Any]] = []
        self._fits: dict[int, Call] = {}

    @contextmanager
    def watching(self) -> Iterator[None]:
        """In one process, and with the same luck each time where the code sets no seed."""
        luck, hook = np.random.get_state(), sys.getprofile()
        np.random.seed(0)
        try:
            with joblib.parallel_config(backend="sequential"):
                sys.setprofile(self._on_event)
                yield
        finally:
            sys.setprofile(hook)
            np.random.set_state(luck)

    def _on_event(self, frame: FrameType, event: str, result: Any) -> None:
        if event == "call" and frame.f_code.co_name in WATCHED:
            given = [frame.f_locals.get(name) for name in frame.f_code.co_varnames[:2]]
            if len(given) == 2 and isinstance(given[0], BaseEstimator):
                self._begin(frame, *given)
        elif event == "return" and self._open and self._open[-1][0] is frame:
            self._end(*self._open.pop()[1:], result)

    def _begin(self, frame: FrameType, estimator: Any, X: Any) -> None:
        inside = self._open[-1][1] if self._open else None
        rows, columns, prepared_by = self._recognise(X)
        prepared_by += self._passed_through(X)
        fit = self._fits.get(id(estimator))
        call = Call(estimator, frame.f_code.co_name, rows, columns, inside, prepared_by, fit)
        self._open.append((frame, call, X))
        self.calls.append(call)

    def _end(self, call: Call, X: Any, result: Any) -> None:
        if call.method in FITS:
            self._fits[id(call.estimator)] = call
        if call.method in PREDICTS and result is not None:
            call.output = np.array(result)
        transformed = _as_numbers(result) if call.method.endswith("transform") else None
        if transformed is not None and len(transformed) == len(call.rows):
            values, rows, _ = _telling(transformed, call.rows)
            fit = self._fits.get(id(call.estimator))
            steps = [*call.prepared_by, *([fit] if fit else [])]
            self._sources.append(_Source(values, rows, lambda _: call.columns, steps))
            given: Any = _as_numbers(X)
            if call.inside is None and not np.array_equal(transformed, given):
                self._outputs.append((_whole(transformed), steps))

    def _passed_through(self, X: Any) -> list[Call]:
        """Imputing and selecting leave the numbers as they were, so only whole rows show them."""
        numbers = _as_numbers(X) if self._outputs else None
        if numbers is None:
            return []
        whole = _whole(numbers)
        return next(
            (steps for rows, steps in self._outputs[::-1] if np.isin(whole, rows).all()), []
        )

    def _recognise(self, X: Any) -> tuple[np.ndarray, set[str], list[Call]]:
        numbers = _as_numbers(X)
        if numbers is None:
            return np.full(np.shape(X)[:1] or 0, UNKNOWN), set(), []
        rows, columns, steps = np.full(len(numbers), UNKNOWN), set[str](), list[Call]()
        waiting = numbers != numbers.astype(np.float32)
        for source in [self._sources[0], *self._sources[:0:-1]]:  # the table, then newest first
            if not waiting.any():
                break
            at = np.full(numbers.shape, UNKNOWN)
            at[waiting] = source.values.get_indexer(numbers[waiting])
            if (known := at != UNKNOWN).any():
                rows[known.nonzero()[0]] = source.rows[at[known]]
                columns |= source.columns(at[known])
                steps += source.prepared_by
                waiting &= ~known & ((rows == UNKNOWN)[:, None] | (source is self._sources[0]))
        if isinstance(X, pd.DataFrame) and (rows == UNKNOWN).all():
            return *self._by_index(X), steps
        return rows, columns, steps

    def _by_index(self, X: pd.DataFrame) -> tuple[np.ndarray, set[str]]:
        """For columns rescaled by hand. The index is believed only if their order bears it out."""
        if X.index.dtype.kind == "i" and X.index.isin(self._numbers.index).all():
            shared = X.columns.intersection(self._numbers.columns)
            theirs, ours = (t[shared].rank() for t in (X, self._numbers.loc[X.index]))
            same = {name for name in shared if np.corrcoef(theirs[name], ours[name])[0, 1] > 0.99}
            if same:
                return X.index.to_numpy(), same
        return np.full(len(X), UNKNOWN), set()


def _as_numbers(X: Any) -> np.ndarray | None:
    """The columns that can carry a mark. A forest hands float32 to its trees, which cannot."""
    X = X.toarray() if sparse.issparse(X) else X
    if isinstance(X, list):
        X = pd.DataFrame(X)
    if isinstance(X, np.ndarray) and X.ndim == 2 and X.dtype == object:
        X = pd.DataFrame(X).infer_objects()
    if isinstance(X, pd.DataFrame):
        return X.select_dtypes("float64").to_numpy(float)
    return X if isinstance(X, np.ndarray) and X.ndim == 2 and X.dtype == float else None


def _whole(numbers: np.ndarray) -> np.ndarray:
    """A number for each row that stands for all of its values."""
    return np.array([hash(row.tobytes()) for row in numbers], dtype=np.int64)


def _telling(numbers: np.ndarray, rows: np.ndarray) -> tuple[pd.Index, np.ndarray, np.ndarray]:
    """The numbers that tell their row, with that row and their column. Round ones never do."""
    fine = np.isfinite(numbers) & (numbers != numbers.astype(np.float32))
    i, j = (fine & (rows != UNKNOWN)[:, None]).nonzero()
    found = pd.DataFrame({"value": numbers[i, j], "row": rows[i], "column": j})
    found = found.drop_duplicates(["value", "row"]).drop_duplicates("value", keep=False)
    return pd.Index(found["value"]), found["row"].to_numpy(), found["column"].to_numpy()
