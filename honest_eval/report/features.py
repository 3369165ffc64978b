"""Which columns a model may learn from."""

import re

import numpy as np
import pandas as pd
from pandas.api.types import is_datetime64_any_dtype, is_numeric_dtype

from helpers.tables.messages import Note

ID_NAME = re.compile(r"(?i:(^|[\W_])(id|index|row|key|uuid|unnamed.*)$)|[a-z]I[Dd]$|^column \d+$")


def in_days(dates: pd.Series) -> pd.Series:
    return (dates - pd.Timestamp("1970")) / pd.Timedelta(days=1)


def as_date(days: float) -> str:
    return f"{pd.Timestamp(days, unit='D').round('s'):%Y-%m-%d}"


def features(table: pd.DataFrame, keep: list[str]) -> tuple[pd.DataFrame, list[Note]]:
    chosen, unused = {}, []
    for name, column in table.items():
        if column.nunique(dropna=False) < 2:
            unused.append(Note(f"Column {name!r}", "the same in every row"))
        elif name not in keep and (evidence := _identifier(column)):
            unused.append(Note(f"Column {name!r}", f"{evidence}. KEEP would bring it back"))
        elif is_datetime64_any_dtype(column):
            chosen[name] = in_days(column)
        elif is_numeric_dtype(column):
            chosen[name] = column
        else:  # categories are encoded in sorted order, which should not hang on their capitals
            folded = column.map(str.casefold, na_action="ignore")
            distinct = folded.nunique() == column.nunique()
            chosen[name] = (folded if distinct else column).astype(object)
    return pd.DataFrame(chosen, index=table.index), unused


def _identifier(column: pd.Series) -> str | None:
    """Return the evidence, if any, that a column names its rows instead of describing them."""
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
