"""Rows that sum up other rows. A name alone proves little: Max may be a cow, and SD a state."""

import re

import numpy as np
import pandas as pd

from helpers.tables import numerals
from helpers.tables.files import TextFile
from helpers.tables.messages import Problem, as_text
from helpers.tables.workbooks import Workbook

WORDS = {  # by the statistic that pandas computes for them
    "sum": r"(?:grand |sub[- ]?)?tota(?:ls?|le)|sum|suma|soma|(?:zwischen)?summe|gesamt|ergebnis",
    "mean": "mean|average|avg|mittelwert|moyenne|promedio|m[eé]dia",
    "median": "median",
    "std": r"sd|std|st\.? ?dev|standard deviation",
    "min": "min|minimum",
    "max": "max|maximum",
}
SUMMARY = re.compile(
    r"\b(?:" + "|".join(f"(?P<{name}>{words})" for name, words in WORDS.items()) + r")\b[.:]?",
    re.IGNORECASE,
)
ALSO_NAMES = ("std", "min", "max")


def at_the_foot(source: TextFile | Workbook, body: list[int]) -> list[int]:
    """Last lines that are called "Total" or the like, as no other is, and that lack some cells."""
    found, full = [], sum(map(bool, source.cells(body[0])))
    for line in body[:0:-1][:6]:
        title, *rest = [*filter(None, source.cells(line))] or [""]
        if not (word := SUMMARY.fullmatch(title)):
            break
        like = (n for n in body if title in str(source.rows[n]) and title in source.cells(n))
        if word.lastgroup not in ALSO_NAMES and len(rest) + 1 < full and list(like) == [line]:
            found.append(line)
    return found


def among_the_rows(cells: pd.DataFrame, mark: str) -> list[int]:
    """Lines called "Subtotal", "Farm A mean" or the like, whose numbers show that they are so."""
    naming = [named for _, column in cells.items() if len(named := _named(column))]
    if not naming:
        return []
    numbers = cells.apply(_numbers, mark=mark).dropna(axis=1, how="all")
    for named in naming * 3:  # a total of subtotals shows once those are gone
        for statistic, rows in named[named.index.isin(numbers.index)].groupby("statistic"):
            fits = _fit(numbers, rows.index, named.index, str(statistic))
            if fits.mean() > 0.5:  # a subtotal may be out of date, if most of that name are right
                numbers = numbers.drop(
                    rows.index[fits | (fits.groupby(rows.title).transform("mean") > 0.5)]
                )
    return list(cells.index.difference(numbers.index))


def _named(column: pd.Series) -> pd.DataFrame:
    """The title and the statistic of each line that this column calls a summary."""
    texts = [c for c in column.unique() if isinstance(c, str)] if column.dtype.kind == "O" else []
    words = {text: word.lastgroup for text in texts if (word := SUMMARY.search(text))}
    if not words:
        return pd.DataFrame()
    statistic = column.map(words)
    statistic = statistic.mask(column.isin(column[statistic.notna() & (column == column.shift())]))
    # A true Max or SD stands beside another summary, or at the end.
    beside = statistic.shift().notna() | statistic.shift(-1, fill_value="end").notna()
    statistic = statistic.where(beside | ~statistic.isin(ALSO_NAMES))
    return pd.DataFrame({"title": column, "statistic": statistic}).dropna()


def _numbers(column: pd.Series, mark: str) -> pd.Series:
    if column.dtype.kind in "fi":
        return column.astype(float)
    codes, distinct = pd.factorize(column, use_na_sentinel=False)
    texts = (
        as_text(c).replace(".", mark) if isinstance(c, float) else as_text(c) for c in distinct
    )
    return pd.Series(numerals.parse(texts, mark)[codes], column.index)


def _fit(numbers: pd.DataFrame, lines: pd.Index, named: pd.Index, statistic: str) -> pd.Series:
    """Whether most numbers of each line are that statistic of the rows above, or of those below."""
    data, values = numbers.drop(named, errors="ignore"), numbers.loc[lines]
    blocks, fits = data.groupby(lines.searchsorted(data.index)), pd.Series(False, lines)
    # A row of totals may give the mean of a column whose sum means nothing.
    found = [blocks.agg(name) for name in ("std", "mean", statistic)]
    for side in (0,) if statistic in ALSO_NAMES else (0, 1):
        spread, mean, exact = (
            f.reindex(np.arange(len(lines)) + side).set_axis(lines) for f in found
        )
        room = spread.fillna(0) / (5 if statistic == "std" else 20)  # for rounding
        hits = (values - exact).abs() <= room + exact.abs() * (1e-3 if statistic == "sum" else 0)
        telling = values.notna() & mean.notna() & ((spread != 0) | (values != mean))
        some = (hits & telling).any(axis=1)
        hits |= ((values - mean).abs() <= room) & (statistic == "sum")
        right, count = (hits & telling).sum(axis=1), telling.sum(axis=1)
        one_row = spread.isna().all(axis=1)  # which a row easily repeats by chance
        fits |= some & (right > count / 2).mask(one_row, (right == count) & (count > 1))
    return fits


def check_last_row(table: pd.DataFrame) -> None:
    """A row of totals need not say that it is one."""
    numbers = [c.to_numpy() for _, c in table.items() if c.dtype == float and pd.notna(c.iloc[-1])]
    totals = [
        c[-1] > 0 and np.isclose(c[-1], np.nansum(c[:-1]), rtol=1e-4) and (c[:-1] > 0).sum() >= 4
        for c in numbers
    ]
    if sum(totals) > len(totals) / 2:
        line = table.index[-1]
        raise Problem(f"Line {line} holds the totals of the rows above. Add {line} to SKIP_LINES.")
