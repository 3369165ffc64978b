"""From one column of text to numbers, dates or labels."""

import re
from collections import Counter
from typing import Any

import numpy as np
import pandas as pd

from helpers.tables import dates, numerals
from helpers.tables.messages import Note, Problem, counted, on_lines, quoted, tidy

GAPS = {"NA", "N/A", "n/a", "NaN", "nan", "NULL", "null", "<NA>", "NaT", "\\N"}
GAPS |= {"#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NUM!", "#NAME?", "#NULL!"}
# Among labels these may mean something: "none" is a fine treatment.
GAPS_AMONG_NUMBERS = {"na", "n/a", "n.a.", "nan", "null", "none", "-", "--", "–", "—", "?", "."}


class Column:
    """Each distinct text is judged once; `codes` says which text each row holds."""

    def __init__(
        self, name: str, cells: np.ndarray, lines: np.ndarray, missing: list[Any], exact: bool
    ) -> None:
        self.name, self.lines, self.exact = name, lines, exact
        self.notes: list[Note] = []
        self.codes, distinct = pd.factorize(cells)
        self.texts = [tidy(text) for text in distinct]
        declared = {tidy(str(code)).casefold() for code in missing}
        self.missing_numbers = numerals.parse(declared, ".")
        self._drop([not text for text in self.texts], record=False)
        self._drop([t.casefold() in declared or (t in GAPS and not exact) for t in self.texts])
        self.kind = "labels"
        self.mark: str | None = None  # the decimal mark that the column uses

    def decide_kind(self) -> None:
        """Mostly numbers, or many different ones, make a number column. So too for dates."""
        maybe_gap = np.array([t.casefold() in GAPS_AMONG_NUMBERS for t in self.texts], dtype=bool)
        if self.exact or maybe_gap.all():
            return
        counts = self._counts()
        texts = [text for text, gap in zip(self.texts, maybe_gap, strict=True) if not gap]
        if _are_codes(texts):
            self._note("digits that are too long for numbers, or padded with zeros, read as labels")
            return
        bare, unit = numerals.without_unit([text.replace("−", "-") for text in texts])
        if all(map(dates.MONTH_YEAR.fullmatch, texts)):  # 03.2021 would pass for a number
            bare = [""] * len(texts)
        for kind, test, candidates in (
            ("numbers", numerals.is_number, bare),
            ("dates", dates.is_date, texts),
        ):
            fits = np.array([test(text) for text in candidates])
            share = np.average(fits, weights=counts[~maybe_gap])
            if share >= 0.5 or (fits.sum() >= 10 and fits.mean() >= 0.25):
                self._drop(maybe_gap)
                self.kind, self.bare = kind, bare
                if kind == "numbers":
                    self.mark = numerals.proven_mark(bare)
                    if unit:
                        self._note(f"read as numbers, without the unit {unit!r}")
                return
            if share >= 0.05:
                self._note(f"read as labels, although {share:.0%} of its cells look like {kind}")

    def values(self, decimal: str | None, usual: str | None, day_first: bool | None) -> pd.Series:
        """`decimal` is the student's setting, and `usual` the mark of the other columns."""
        if self.kind == "labels":
            return self._spread(self._labels())
        if self.kind == "dates":
            parsed = dates.parse(self.name, self.texts, day_first)
        else:
            mark = decimal or numerals.choose_mark(self.name, self.bare, self.mark, usual)
            self.mark = mark if any(mark in text for text in self.bare) else None
            parsed = pd.Series(numerals.parse(self.bare, mark), dtype=float)
            if big := [t for t in self.bare if mark not in t and numerals.EITHER.fullmatch(t)]:
                self._note(f"{big[0]!r} read as {re.sub('[.,]', '', big[0])}, and others likewise")
        self._refuse(parsed.isna().to_numpy())
        if self.kind == "numbers":
            coded = parsed.isin(self.missing_numbers).to_numpy()  # -999 also means -999.0
            self._drop(coded)
            parsed = parsed[~coded]
        return self._spread(parsed)

    def _labels(self) -> pd.Series:
        numbers = numerals.parse(self.texts, ".") if any(self.missing_numbers) else []
        if numbers:
            self._drop([n is not None and n in self.missing_numbers for n in numbers])
        if self.exact:
            return pd.Series(self.texts, dtype=object)
        spellings: dict[str, Counter[str]] = {}
        for text, count in zip(self.texts, self._counts(), strict=True):
            spellings.setdefault(_meaning(text), Counter())[text] += count
        if merged := [" = ".join(found) for found in spellings.values() if len(found) > 1]:
            self._note(f"spellings read as one label: {quoted(merged)}. TEXT keeps them apart")
        commonest = [spellings[_meaning(text)].most_common(1)[0][0] for text in self.texts]
        return pd.Series(commonest, dtype=object)

    def _refuse(self, bad: np.ndarray) -> None:
        if not bad.any():
            return
        lines = self.lines[np.isin(self.codes, np.flatnonzero(bad))]
        texts = [text for text, is_bad in zip(self.texts, bad, strict=True) if is_bad]
        setting = "DECIMAL" if self.kind == "numbers" else "DAY_FIRST"
        looks_right = numerals.is_number if self.kind == "numbers" else dates.is_date
        hint = f" Check {setting} too." if looks_right(texts[0]) else ""
        raise BadCells(
            f"The column {self.name!r} holds {self.kind}, but has {quoted(texts, 3)} on "
            f"{on_lines(lines, 3)}.{hint}"
        )

    def _counts(self) -> np.ndarray:
        return np.bincount(self.codes + 1, minlength=len(self.texts) + 1)[1:]

    def _drop(self, gaps: Any, record: bool = True) -> None:
        """Turn the rows that hold these texts into gaps, whose code is -1."""
        gaps = np.array(gaps, dtype=bool)
        if not gaps.any():
            return
        if record:
            texts = dict.fromkeys(t for t, gap in zip(self.texts, gaps, strict=True) if gap)
            cells = counted(self._counts()[gaps].sum(), "cell")
            self._note(f"{quoted(texts)} read as a gap, in {cells}")
        self.codes = np.append(np.where(gaps, -1, np.cumsum(~gaps) - 1), -1)[self.codes]
        self.texts = [text for text, gap in zip(self.texts, gaps, strict=True) if not gap]

    def _spread(self, distinct: pd.Series) -> pd.Series:
        return distinct.reset_index(drop=True).reindex(self.codes).reset_index(drop=True)

    def _note(self, text: str) -> None:
        self.notes.append(Note(self.name, text))


class BadCells(Problem):
    """Cells that do not fit their column. All such columns are reported together."""


def _meaning(label: str) -> str:
    """What the spellings of one label share: Ost and OST, or 7, 07 and 7.0."""
    whole = re.fullmatch(r"0*(\d+)([.,]0+)?", label)
    return whole[1] if whole else label.casefold()


def _are_codes(texts: list[str]) -> bool:
    """Digits such as 00731, which a number would not keep."""
    if not all(text.isdecimal() for text in texts):
        return False
    widths = set(map(len, texts))
    padded = len(widths) == 1 and min(widths) > 2 and any(text[0] == "0" for text in texts)
    return padded or min(widths) > 15
