"""From a table and the student's settings to features, a target and what defines the split."""

import math
import re
from dataclasses import dataclass
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd
from pandas.api.types import is_datetime64_any_dtype, is_numeric_dtype

from helpers.assignment import blocks
from helpers.tables.messages import Note, Problem, as_list, counted, find, on_lines, quoted
from helpers.tables.reading import Reading

MIN_ROWS, MIN_PER_CLASS, MIN_TO_TRAIN = 30, 10, 5
YES_NO = ({"1", "0"}, {"yes", "no"}, {"true", "false"})
ID_NAME = re.compile(r"(?i:(^|[\W_])(id|index|row|key|uuid|unnamed.*)$)|[a-z]I[Dd]$|^column \d+$")


@dataclass(frozen=True, repr=False)
class Task:
    reading: Reading
    X: pd.DataFrame  # numbers and labels, with their gaps; indexed by the line of the file
    y: np.ndarray  # the target, or 1 for a case and 0 otherwise
    target: str
    unit: str
    positive: str | None  # the label of a case; None for a numeric target
    prices: tuple[float, float]  # of a false alarm and of a miss
    kind: str  # "group", "time" or "place"
    keys: pd.DataFrame  # the columns that define the split
    block_size: float | None
    left_out: list[Note]

    @property
    def two_class(self) -> bool:
        return self.positive is not None


def prepare(
    reading: Reading,
    target: Any,
    *,
    unit: Any = None,
    group: Any = None,
    time: Any = None,
    coordinates: Any = None,
    block_size: Any = None,
    keep: Any = None,
    positive: Any = None,
    prices: tuple[Any, Any] = (None, None),
) -> Task:
    """Check the settings against the table, and account for all that is left out."""
    if len(as_list(target)) != 1:
        raise Problem("Set TARGET to the name of the one column that you want to predict.")
    [target] = _columns(reading, target, "TARGET")
    kind, keys = _split_columns(reading, group, time, coordinates)
    if target in keys:
        raise Problem(f"{target!r} cannot be the TARGET and define the split too.")

    table, left_out = reading.table, list(reading.left_out)
    for name in [target, *keys]:
        gaps = table[name].isna()
        if gaps.any():
            lead = f"{counted(gaps.sum(), 'row')} without {name!r}"
            left_out.append(Note(lead, on_lines(table.index[gaps], None)))
            table = table[~gaps]
    if len(table) < MIN_ROWS:
        raise Problem(
            f"Too few rows: {len(table)} of {len(reading.table):,} have a value for "
            f"{quoted([target, *keys])}, and at least {MIN_ROWS} are needed."
        )
    if len(table[keys].drop_duplicates()) < 2:
        raise Problem(
            f"Every row has the same {quoted(keys)}, so there is only one {kind} and nothing to "
            "hold out. Choose a column that varies, or bring more data."
        )
    y, positive = _target(table[target], positive)
    left_out.append(Note("Used for the split, not as features", quoted(keys, len(keys))))
    X, unused = _features(table.drop(columns=[target, *keys]), _columns(reading, keep, "KEEP"))
    if kind != "place" and block_size is not None:
        raise Problem("BLOCK_SIZE goes with COORDINATES. Set it to None.")
    size = blocks.checked_size(table[keys].to_numpy(), block_size) if kind == "place" else None
    prices = _prices(prices, positive)
    unit = "" if unit is None else str(unit)
    return Task(
        reading, X, y, target, unit, positive, prices, kind, table[keys], size, left_out + unused
    )


def check_folds(task: Task, folds: list[tuple[np.ndarray, np.ndarray]]) -> None:
    """Stop before fitting if a fold leaves nothing to learn from, or nothing to score."""
    cure = f"Split by something other than {quoted(task.keys)}, or bring more data."
    for k, (train, _) in enumerate(folds, 1):
        if len(train) < MIN_TO_TRAIN:
            raise Problem(f"Fold {k} leaves only {counted(len(train), 'row')} to train on. {cure}")
        if task.two_class and np.ptp(task.y[train]) == 0:
            raise Problem(f"Fold {k} leaves only one class of {task.target!r} to train on. {cure}")
    if np.ptp(task.y[np.concatenate([test for _, test in folds])]) == 0:
        raise Problem(f"{task.target!r} is the same in all the rows that can be scored. {cure}")


def _columns(reading: Reading, wanted: Any, setting: str) -> list[str]:
    known = [*reading.table, *reading.excluded, *reading.blank]
    names = [find(name, known, setting) for name in as_list(wanted)]
    if blank := [name for name in names if name in reading.blank]:
        raise Problem(f"{setting} names {quoted(blank)}, but that column is empty.")
    if both := [name for name in names if name in reading.excluded]:
        raise Problem(f"{quoted(both)} is in both {setting} and EXCLUDE. Take it out of one.")
    return list(dict.fromkeys(names))


def _split_columns(reading: Reading, *settings: Any) -> tuple[str, list[str]]:
    named = zip(("GROUP", "TIME", "COORDINATES"), settings, strict=True)
    chosen = {setting: value for setting, value in named if as_list(value)}
    if len(chosen) != 1:
        now = f"Now {' and '.join(chosen)} are set." if chosen else "Now all three are None."
        raise Problem(
            f"Set exactly one of GROUP, TIME and COORDINATES, and the rest to None. {now}"
        )
    [(setting, value)] = chosen.items()
    keys = _columns(reading, value, setting)
    if setting == "GROUP":
        return "group", keys
    if setting == "TIME" and len(keys) != 1:
        raise Problem("TIME takes one column, of dates or of numbers such as the year.")
    if setting == "COORDINATES" and len(keys) != 2:
        raise Problem('COORDINATES takes two columns, east first: ["x", "y"] or ["lon", "lat"].')
    for _, column in reading.table[keys].items():
        is_date = setting == "TIME" and is_datetime64_any_dtype(column)
        if not (is_date or is_numeric_dtype(column)):
            wanted = "numbers, or dates such as 2024-03-31" if setting == "TIME" else "numbers"
            raise Problem(
                f"{setting} needs {wanted}, but {column.name!r} holds "
                f"{quoted(column.dropna().unique(), 3)}."
            )
    return "time" if setting == "TIME" else "place", keys


def _target(column: pd.Series, positive: Any) -> tuple[np.ndarray, str | None]:
    name, distinct, numeric = column.name, column.nunique(), is_numeric_dtype(column)
    if is_datetime64_any_dtype(column):
        raise Problem(f"The TARGET {name!r} holds dates. It must hold numbers or two classes.")
    if numeric and distinct > 2 and positive is None:
        return column.to_numpy(float), None
    labels = column.map("{:.15g}".format) if numeric else column
    counts = labels.value_counts()
    classes = list(counts.index)
    if distinct == 1:
        raise Problem(
            f"The TARGET {name!r} is {quoted(classes)} in every row. With only one class or value "
            "there is nothing to predict."
        )
    if distinct > 2:
        cure = (
            "For a numeric target, set POSITIVE to None."
            if numeric
            else "Merge them into two in the file, or list those that mean 'not known' in MISSING."
        )
        raise Problem(
            f"The TARGET {name!r} has more than two classes: {quoted(classes)}. This notebook "
            f"handles a number or two classes. {cure}"
        )
    if positive is None:
        if {label.casefold() for label in classes} not in YES_NO:
            raise Problem(f"Set POSITIVE to the class of {name!r} you look for: {quoted(classes)}.")
        positive = next(label for label in classes if label.casefold() in ("1", "yes", "true"))
    elif numeric and isinstance(positive, Real):
        positive = f"{float(positive):.15g}"
    positive = find(positive, classes, "POSITIVE", "class")
    if counts.min() < MIN_PER_CLASS:
        raise Problem(
            f"Too few rows of the class {classes[-1]!r}: {counts.min()}, and at least "
            f"{MIN_PER_CLASS} are needed."
        )
    return (labels == positive).to_numpy(int), positive


def _prices(prices: tuple[Any, Any], positive: str | None) -> tuple[float, float]:
    if all(price is None for price in prices):
        return 1, 1
    if positive is None:
        raise Problem("The target is numeric, so set FALSE_ALARM_PRICE and MISS_PRICE to None.")
    if not all(isinstance(price, Real) and 0 < float(price) < math.inf for price in prices):
        raise Problem("Set both FALSE_ALARM_PRICE and MISS_PRICE to numbers above zero.")
    return prices


def _features(table: pd.DataFrame, keep: list[str]) -> tuple[pd.DataFrame, list[Note]]:
    features, unused = {}, []
    for name, column in table.items():
        if column.nunique(dropna=False) < 2:
            unused.append(Note(f"Column {name!r}", "the same in every row"))
        elif name not in keep and (evidence := _identifier(column)):
            unused.append(Note(f"Column {name!r}", f"{evidence}. KEEP would bring it back"))
        elif is_datetime64_any_dtype(column):
            features[name] = (column - pd.Timestamp("1970")) / pd.Timedelta(days=1)
        elif is_numeric_dtype(column):
            features[name] = column
        else:  # labels are encoded in sorted order, which should not hang on their capitals
            folded = column.map(str.casefold, na_action="ignore")
            distinct = folded.nunique() == column.nunique()
            features[name] = (folded if distinct else column).astype(object)
    if not features:
        reasons = "".join(f"\n{lead}: {text}." for lead, text in unused)
        raise Problem(f"No column is left to predict from. Check EXCLUDE.{reasons}")
    return pd.DataFrame(features), unused


def _identifier(column: pd.Series) -> str | None:
    """The evidence that a column names its rows instead of describing them."""
    values = column.dropna()
    distinct = values.nunique()
    if len(values) < 20 or distinct < 0.95 * len(values) or is_datetime64_any_dtype(column):
        return None
    spread = f"{distinct:,} different values in {len(values):,} rows"
    if not is_numeric_dtype(column):
        return f"an identifier, with {spread}"
    if (values % 1 != 0).any():
        return None
    if np.mean(np.diff(np.unique(values)) == 1) >= 0.9:
        return f"a row number, counting from {values.min():.0f} to {values.max():.0f}"
    return f"an identifier, by its name and its {spread}" if ID_NAME.search(column.name) else None
