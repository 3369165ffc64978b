"""From one column of cells to numbers, dates or labels."""

import re
from collections import Counter

import numpy as np
import pandas as pd

from helpers.tables import dates, labels, numerals
from helpers.tables.messages import Note, Problem, as_text, counted, on_lines, quoted, tidy
from helpers.tables.settings import Settings

# Among labels these may mean something: "none" is a fine treatment.
GAPS_AMONG_NUMBERS = {"na", "n/a", "n.a.", "nan", "null", "none", "-", "--", "–", "—", "?", "."}
BAD_CELLS = (
    'Mend those cells, or settle it in the settings: MISSING for a value that means "not known", '
    "SKIP_LINES for a line that is not data, TEXT for a column of labels, EXCLUDE for a column "
    "you do not need."
)


class NoMark(Problem):
    """A column does not show its decimal mark. The other columns may."""


class Column:
    """Each distinct text is judged once; `codes` says which text each row holds, -1 for a gap."""

    def __init__(self, cells: pd.Series, settings: Settings, file_mark: str | None) -> None:
        self.name, self.cells, self.settings = str(cells.name), cells, settings
        self.missing = {tidy(str(code)).casefold() for code in settings.missing.get(self.name, [])}
        self.missing_numbers = [n for n in numerals.parse(self.missing, ".") if n == n]
        self.file_mark = file_mark
        self.notes: list[Note] = []
        self.mark: str | None = None  # the decimal mark that the column uses

    def values(self, usual_mark: str | None = None) -> pd.Series:
        name, settings, cells = self.name, self.settings, self.cells
        is_time = name in settings.time
        # As groups, plots 1.1 and 1.10 are two plots.
        as_labels = (name in settings.text or name in settings.group) and not is_time
        is_dated = name in settings.date_format and not settings.is_number(name)
        converted = cells.dtype.kind in "fi" and not cells.abs().max() > 1e15
        if converted and not (as_labels or is_dated):
            self.mark = self.file_mark if cells.dtype.kind == "f" else None
            self.cells = cells.astype(float)  # which frees the whole numbers
            return self._without_codes(self.cells)

        self._factorize()
        maybe_gap = [text.casefold() in GAPS_AMONG_NUMBERS for text in self.texts]
        texts = [text for text, gap in zip(self.texts, maybe_gap, strict=True) if not gap]
        counts = self._counts()[~np.array(maybe_gap, bool)]
        if not texts or (not is_dated and (as_labels or all(map(dates.season, texts)))):
            return self._labels()
        if not (is_time or is_dated) and numerals.are_codes(texts):
            self._note("digits that are too long for numbers, or padded with zeros, read as labels")
            return self._labels()
        bare, unit = numerals.without_unit([text.replace("−", "-") for text in texts])
        fits = np.array([bool(numerals.NUMBER.fullmatch(text)) for text in bare])
        if fits.any() and not is_dated and not all(map(numerals.MONTH_YEAR.fullmatch, texts)):
            fits |= [bool(numerals.BEYOND_LIMIT.fullmatch(text)) for text in texts]
            if self._mostly(fits, counts, "numbers"):
                return self._numbers(bare, unit, maybe_gap, usual_mark)
        fits = np.array([bool(dates.DATE.fullmatch(text)) for text in texts])
        if is_dated or self._mostly(fits, counts, "dates"):
            self._drop(maybe_gap)
            return self._checked(dates.read(name, texts, settings, self._note), "dates")
        return self._labels()

    def written(self) -> pd.Series:
        """The text of each cell, for a column whose values do not show it."""
        self._factorize()
        return self._spread(pd.Series(self.texts, dtype=object))

    def _factorize(self) -> None:
        self.codes, distinct = pd.factorize(self.cells)
        self.texts = list(map(as_text, distinct))
        # Among text, a converted 1.234 must not be taken for a thousand and more.
        for k in (k for k, cell in enumerate(distinct) if isinstance(cell, float)):
            padded = self.texts[k] + "0" * bool(numerals.EITHER.fullmatch(self.texts[k]))
            self.texts[k] = padded.replace(".", self.file_mark or ".")
        gaps = set() if self.settings.text.get(self.name) == labels.EXACT else numerals.GAPS
        self._drop([not text for text in self.texts], record=False)
        self._drop([text in gaps or text.casefold() in self.missing for text in self.texts])

    def _mostly(self, fits: np.ndarray, counts: np.ndarray, kind: str) -> bool:
        """Half of the cells, or many different values, decide a column's kind."""
        share = np.average(fits, weights=counts)
        decided = share >= 0.5 or (fits.sum() >= 10 and fits.mean() >= 0.25)
        if share >= 0.05 and not decided:
            self._note(f"read as labels, although {share:.0%} of its cells look like {kind}")
        return bool(decided)

    def _numbers(
        self, bare: list[str], unit: str, gaps: list[bool], usual: str | None
    ) -> pd.Series:
        """The setting gives the mark, or the column's own evidence, or the file's. Else ask."""
        self.mark = own = numerals.proven_mark(bare)
        mark = self.settings.decimal or own or usual
        if doubtful := [
            t for t in bare if not (mark and mark in t) and numerals.EITHER.fullmatch(t)
        ]:
            # Among 2.5 and 0.75, "1,234" is a thousand only if the column also writes 1,234.5.
            unproven = own and not any("." in text and "," in text for text in bare)
            if not self.settings.decimal and (mark is None or unproven):
                raise NoMark(
                    f"In the column {self.name!r}, {doubtful[0]!r} can be a decimal or a number of "
                    'thousands. Give the file\'s decimal mark: DECIMAL = "." or DECIMAL = ",".'
                )
            plain = re.sub("[.,]", "", doubtful[0])
            self._note(f"{doubtful[0]!r} read as {plain}, and others likewise")
        self.mark = mark if mark and any(mark in text for text in bare) else None
        if unit:
            self._note(f"read as numbers, without the unit {unit!r}")
        self._drop(gaps)
        parsed = pd.Series(numerals.parse(bare, mark or "."))
        parsed = self._checked(parsed.where(parsed.abs() < numerals.LARGEST), "numbers")
        return self._without_codes(parsed)

    def _without_codes(self, numbers: pd.Series) -> pd.Series:
        coded = np.isin(numbers, self.missing_numbers)  # -999 also means -999.0
        if not coded.any():
            return numbers
        self._note_gaps(list(map(as_text, numbers[coded].unique())), coded.sum())
        return numbers.mask(coded)

    def _labels(self) -> pd.Series:
        if self.missing_numbers:
            self._drop(list(np.isin(numerals.parse(self.texts, "."), self.missing_numbers)))
        counts: Counter[str] = Counter()
        for text, count in zip(self.texts, self._counts(), strict=True):
            counts[text] += count
        usual, note = labels.unify(self.name, counts, self.settings.text)
        if note:
            self._note(note)
        return self._spread(pd.Series([usual.get(t, t) for t in self.texts], dtype=object))

    def _checked(self, parsed: pd.Series, kind: str) -> pd.Series:
        """The value of each row, unless a text has none."""
        bad = np.flatnonzero(parsed.isna())
        if not len(bad):
            return self._spread(parsed)
        limits = [k for k in bad if numerals.BEYOND_LIMIT.fullmatch(self.texts[k])]
        texts = [self.texts[k] for k in limits or bad]
        where = on_lines(self.cells.index[np.isin(self.codes, limits or bad)], 3)
        found = f"The column {self.name!r} holds {kind}, but has {quoted(texts, 3)} on {where}."
        if limits:
            size, cure = ("large", "the") if texts[0][0] in ">≥" else ("small", "half the")
            [limit] = numerals.parse([texts[0].lstrip("<>≤≥= ")], self.mark or ".")
            value = f", {limit / (2 if size == 'small' else 1):g}" if limit == limit else ""
            raise Problem(
                f"{found} These are {size} values, not unknown ones: as gaps they would take the "
                f"{size}est values out of your data. In a copy of the file, replace them with a "
                f"number, such as {cure} limit{value}, and say so in your report."
            )
        if kind == "dates":
            found += " Check DAY_FIRST and DATE_FORMAT too."
        elif numerals.NUMBER.fullmatch(texts[0]):
            found += " Check DECIMAL too."
        raise Problem(f"{found}\n{BAD_CELLS}")

    def _counts(self) -> np.ndarray:
        return np.bincount(self.codes + 1, minlength=len(self.texts) + 1)[1:]

    def _drop(self, which: list[bool], record: bool = True) -> None:
        """Turn the rows that hold these texts into gaps."""
        gaps = np.array(which, bool)
        if not gaps.any():
            return
        if record:
            self._note_gaps([self.texts[k] for k in np.flatnonzero(gaps)], self._counts() @ gaps)
        self.codes = np.append(np.where(gaps, -1, np.cumsum(~gaps) - 1), -1)[self.codes]
        self.texts = [text for text, gap in zip(self.texts, gaps, strict=True) if not gap]

    def _spread(self, distinct: pd.Series) -> pd.Series:
        return distinct.reindex(self.codes).set_axis(self.cells.index)

    def _note_gaps(self, texts: list[str], count: int) -> None:
        self._note(f"{quoted(dict.fromkeys(texts))} read as a gap, in {counted(count, 'cell')}")

    def _note(self, text: str) -> None:
        if Note(self.name, text) not in self.notes:
            self.notes.append(Note(self.name, text))
