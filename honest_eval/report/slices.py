"""The part of the table where the model does worst, and whether luck could explain it."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy import stats

from helpers.tables.messages import quoted
from honest_eval.report.result import Result

FEWEST_ROWS, SMALLEST_SHARE = 20, 0.05
FALSE_FINDS = 0.05  # for all the slices together


class Slice(NamedTuple):
    name: str
    rows: np.ndarray  # True or False for each scored row
    ratio: float  # of its error to that of all rows
    luck_line: float  # the ratio that luck could reach; NaN with too few groups to say


def slices(result: Result) -> list[Slice]:
    """Return the slices, worst first. One that is past its luck line comes before all others."""
    errors = result.row_errors[result.quoted][result.plan.scored]
    fewest = max(FEWEST_ROWS, SMALLEST_SHARE * len(errors))
    parts = [
        (f"{feature!r} is {values}", rows)
        for feature, column in result.task.X[result.plan.scored].items()
        for values, rows in _cut(column, feature in result.task.dates, fewest)
        if fewest <= rows.sum() <= len(rows) - fewest
    ]
    found = []
    for name, rows in parts:
        # Rounded, so that equal errors stay equal.
        ratio = round(errors[rows].mean() / errors.mean(), 9) if errors.any() else 1
        line = _luck_line(result, errors, rows, FALSE_FINDS / len(parts)) if ratio > 1 else np.nan
        found.append(Slice(name, rows, ratio, line))
    return sorted(found, key=lambda s: (s.ratio > s.luck_line, s.ratio), reverse=True)


def _cut(column: pd.Series, dated: bool, fewest: float) -> Iterator[tuple[str, np.ndarray]]:
    """Yield the name and the rows of each slice of a column.

    The rule is fixed, so that nobody picks a slice after seeing its score.
    """
    yield "missing", column.isna().to_numpy()
    values = column.to_numpy()
    if column.dtype == object or column.nunique() <= 5:
        codes, _ = pd.factorize(column, sort=True)
    else:
        low, high = column.quantile([1 / 3, 2 / 3])
        top = (values > high) | (values == column.max())  # even if most rows share that value
        codes = np.select([column.isna(), top, values > low], [-1, 2, 1], 0)
    for code in np.flatnonzero(np.bincount(codes[codes >= 0]) >= fewest):
        yield _span(values[codes == code], dated), codes == code


def _span(values: np.ndarray, dated: bool) -> str:
    if values.dtype == object:
        return quoted(values[:1])
    first, last = (
        f"{pd.Timestamp(end, unit='D').round('s'):%d %b %Y}" if dated else f"{end:z.8g}"
        for end in (values.min(), values.max())
    )
    return first if first == last else f"from {first} to {last}"


def _luck_line(result: Result, errors: np.ndarray, rows: np.ndarray, tail: float) -> float:
    """Return the ratio of errors that luck could reach in this slice.

    It uses the jackknife of the other intervals, with this slice's share of the false finds.
    """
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
        line = float(np.exp(result.margin(without, sizes, tail=tail)))
    return max(line, _shuffled_line(errors, rows, tail))


def _shuffled_line(errors: np.ndarray, rows: np.ndarray, tail: float) -> float:
    """Return the ratio that as many random rows could reach, by a gamma curve of their variance.

    If a few rows hold most of the error, and all fall in one slice, the jackknife sees no doubt.
    """
    variance = np.var(errors / errors.mean(), ddof=1) * (1 / rows.sum() - 1 / len(rows))
    return float(stats.gamma.isf(tail, 1 / variance, scale=variance))
