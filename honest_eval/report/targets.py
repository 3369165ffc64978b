"""The target as an amount or as classes, and the prices of its errors."""

import math
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd
from pandas.api.types import is_datetime64_any_dtype, is_numeric_dtype

from helpers.tables.messages import Problem, find, quoted

KINDS = ("amount", "classes")
MIN_PER_CLASS, MAX_CLASSES = 10, 50
YES_NO = ({"1", "0"}, {"yes", "no"}, {"true", "false"})


def encode(column: pd.Series, kind: Any, positive: Any) -> tuple[np.ndarray, tuple[str, ...]]:
    """Return the amounts and no classes, or each row's class number and the classes."""
    name = column.name
    if is_datetime64_any_dtype(column):
        raise Problem(f"The TARGET {name!r} holds dates. It must hold numbers or classes.")
    if column.nunique() == 1:
        raise Problem(
            f"The TARGET {name!r} is {quoted(as_labels(column).unique())} in every row. With only "
            "one class or value there is nothing to predict."
        )
    if _is_amount(column, kind, positive):
        if positive is not None:
            raise Problem(f"The TARGET {name!r} is an amount, so set POSITIVE = None.")
        return column.to_numpy(float), ()
    labels = as_labels(column)
    counts = labels.value_counts()
    if positive is None and len(counts) > 2:
        _check_counts(counts, str(name))
        classes = tuple(as_labels(column.drop_duplicates().sort_values()))
        return pd.Categorical(labels, classes).codes.astype(int), classes
    case = _positive(positive, list(counts.index), column)
    other = counts.index.drop(case)[0] if len(counts) == 2 else f"not {case}"
    _check_counts(labels.where(labels == case, other).value_counts(), str(name))
    return (labels == case).to_numpy(int), (other, case)


def as_labels(column: pd.Series) -> pd.Series:
    return column.map("{:.15g}".format) if is_numeric_dtype(column) else column


def _is_amount(column: pd.Series, kind: Any, positive: Any) -> bool:
    distinct, numeric = column.nunique(), is_numeric_dtype(column)
    if kind == "amount" and not numeric:
        raise Problem(
            f"The TARGET {column.name!r} holds categories, such as {quoted(column.unique(), 3)}, "
            'and no amounts. Write them as numbers in the file, or set TARGET_KIND = "classes".'
        )
    if kind is not None:
        return kind == "amount"
    if not numeric or distinct == 2:
        return False
    few = distinct <= min(MAX_CLASSES, max(12, len(column) / 5))
    if few and (column % 1 == 0).all():
        if positive is not None:
            return False
        raise Problem(
            f"The TARGET {column.name!r} holds only {distinct} different whole numbers, from "
            f"{column.min():.0f} to {column.max():.0f}. If they count or rate something, set "
            'TARGET_KIND = "amount". If they are codes, set TARGET_KIND = "classes".'
        )
    return True


def _positive(positive: Any, classes: list[str], column: pd.Series) -> str:
    if positive is None:
        if {label.casefold() for label in classes} not in YES_NO:
            raise Problem(
                f"Set POSITIVE to the class of {column.name!r} you look for: {quoted(classes)}."
            )
        return next(label for label in classes if label.casefold() in ("1", "yes", "true"))
    if is_numeric_dtype(column) and isinstance(positive, Real):
        positive = f"{float(positive):.15g}"
    return find(positive, classes, "POSITIVE", "class")


def _check_counts(counts: pd.Series, name: str) -> None:
    if len(counts) > MAX_CLASSES:
        raise Problem(
            f"The TARGET {name!r} has {len(counts):,} classes, and the limit is {MAX_CLASSES}. "
            "Merge some in the file, or name the one that you look for in POSITIVE."
        )
    rare = counts[counts < MIN_PER_CLASS]
    if len(rare):
        cure = "Bring more data."
        if len(counts) - len(rare) >= 2:
            codes = {name: list(rare.index)}
            cure = f"Merge classes in the file, or leave those rows out with MISSING = {codes}."
        raise Problem(
            f"Too few rows of the class {quoted(rare.index)}: {rare.max()} or fewer, and at least "
            f"{MIN_PER_CLASS} are needed. {cure}"
        )


def prices(false_alarm: Any, miss: Any) -> tuple[float, float]:
    if false_alarm is None and miss is None:
        return 1, 1
    if not all(is_positive(price) for price in (false_alarm, miss)):
        raise Problem("Set both FALSE_ALARM_PRICE and MISS_PRICE to numbers above zero.")
    return false_alarm, miss


def is_positive(value: Any) -> bool:
    return isinstance(value, Real) and not isinstance(value, bool) and 0 < float(value) < math.inf
