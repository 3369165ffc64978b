"""The part of the table where the model does worst, and whether luck could explain it."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import pandas as pd

from helpers.assignment.result import Result
from helpers.tables.messages import quoted

FEWEST_ROWS, SMALLEST_SHARE = 20, 0.05
FALSE_ALARMS = 0.05  # for all the slices together


class Slice(NamedTuple):
    name: str
    rows: np.ndarray  # True or False for each scored row
    ratio: float  # of its error to that of all rows
    luck_line: float  # the ratio that luck could reach; NaN with too few groups to say


def slices(result: Result) -> list[Slice]:
    """The worst first. One that is past its luck line comes before any that is not."""
    errors = result.row_errors[result.quoted][result.plan.scored]
    fewest = max(FEWEST_ROWS, SMALLEST_SHARE * len(errors))
    parts = [
        (name, rows)
        for _, column in result.task.X[result.plan.scored].items()
        for name, rows in _cut(column)
        if fewest <= rows.sum() <= len(rows) - fewest
    ]
    if not errors.any():
        return []
    found = []
    for name, rows in parts:
        ratio = errors[rows].mean() / errors.mean()
        line = _luck_line(result, errors, rows, FALSE_ALARMS / len(parts)) if ratio > 1 else np.nan
        found.append(Slice(name, rows, ratio, line))
    return sorted(found, key=lambda s: (s.ratio > s.luck_line, s.ratio), reverse=True)


def _cut(column: pd.Series) -> Iterator[tuple[str, np.ndarray]]:
    """By a fixed rule, so that nobody picks a slice after seeing its score."""
    yield f"{column.name!r} is missing", column.isna().to_numpy()
    if column.dtype == object or column.nunique() <= 5:
        codes, values = pd.factorize(column, sort=True)
        for code in np.flatnonzero(np.bincount(codes[codes >= 0]) >= FEWEST_ROWS):
            value = quoted([values[code]]) if column.dtype == object else f"{values[code]:,.6g}"
            yield f"{column.name!r} is {value}", codes == code
    else:
        low, high = column.quantile([1 / 3, 2 / 3])
        third = (column.to_numpy() > low) + 1 * (column.to_numpy() > high)
        for k, level in enumerate(["low", "in its middle third", "high"]):
            yield f"{column.name!r} is {level}", (third == k) & column.notna().to_numpy()


def _luck_line(result: Result, errors: np.ndarray, rows: np.ndarray, tail: float) -> float:
    """The jackknife of the other intervals, with this slice's share of the false alarms."""
    without, sizes = {}, {}
    for unit, numbers in result.plan.units.items():
        _, group = np.unique(numbers[result.plan.scored], return_inverse=True)
        totals = [np.bincount(group, part) for part in (errors * rows, rows, errors, None)]
        error, count, all_error, all_count = (total.sum() - total for total in totals)
        with np.errstate(divide="ignore", invalid="ignore"):
            without[unit] = np.log(error / count) - np.log(all_error / all_count)
        sizes[unit] = totals[1][totals[1] > 0]
    if result.too_few(sizes) or not all(np.isfinite(logs).all() for logs in without.values()):
        return np.nan
    with np.errstate(over="ignore"):
        return float(np.exp(result.margin(without, sizes, tail=tail)))
