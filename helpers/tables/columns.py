"""From one column of cells to numbers, dates or categories."""

import re
from collections import Counter
from itertools import compress
from typing import Any

import numpy as np
import pandas as pd

from helpers.tables import categories, dates, numerals
from helpers.tables.messages import Note, Problem, as_list, as_text, counted, on_lines, quoted
from helpers.tables.numerals import MISSING_AMONG_NUMBERS
from helpers.tables.settings import NUMBER, ReaderSettings

BAD_CELLS = (
    'Mend those cells, or settle it in the settings: MISSING for a value that means "not known", '
    "SKIP_LINES for a line that is not data, TEXT for a column of categories, EXCLUDE for a column "
    "you do not need."
)


class Column:
    """`values` is the column as read, and `notes` says what was changed on the way."""

    def __init__(self, cells: pd.Series, settings: ReaderSettings, file_mark: str | None) -> None:
        self.name, self.lines, self.settings = str(cells.name), cells.index, settings
        self.missing = {as_text(c).casefold() for c in as_list(settings.missing.get(self.name))}
        self.missing_numbers = [n for n in numerals.parse(self.missing, ".") if n == n]
        self.file_mark = file_mark
        self.notes: list[Note] = []
        self.mark: str | None = None  # the decimal mark that the column uses
        converted = cells.dtype.kind in "fi" and not cells.abs().max() > 1e15
        if converted and self.name not in settings.as_written:
            self.mark = file_mark if cells.dtype.kind == "f" else None
            self.values = self._without_codes(cells.astype(float))
        else:  # each distinct text is judged once, and `codes` says which of them each row holds
            self.codes, distinct = pd.factorize(cells, use_na_sentinel=False)
            self.texts = list(map(self._text, distinct))
            self.counts: Counter[str] = Counter()
            for text, count in zip(self.texts, np.bincount(self.codes).tolist(), strict=True):
                self.counts[text] += count
            self.values = self._read()
            self.counts.clear()  # large, where no text repeats

    def written(self) -> pd.Series:
        """The text of each cell that has a value."""
        texts = pd.Series(np.array(self.texts, object)[self.codes], self.lines, dtype=object)
        return texts.where(self.values.notna())

    def _text(self, cell: Any) -> str:
        text = as_text(cell)
        if isinstance(cell, float) and self.name not in {*self.settings.text, *self.settings.group}:
            # Among text, a converted 1.234 must not be taken for a thousand and more.
            text += "0" if numerals.EITHER.fullmatch(text) else ""
            return text.replace(".", self.file_mark or ".")
        return text

    def _read(self) -> pd.Series:
        name, settings = self.name, self.settings
        unknown = () if settings.text.get(name) == categories.EXACT else numerals.MISSING_WORDS
        del self.counts[""]
        self._drop([t for t in self.counts if t in unknown or t.casefold() in self.missing])
        texts = [text for text in self.counts if text.casefold() not in MISSING_AMONG_NUMBERS]
        if texts and settings.date_format.get(name, NUMBER) != NUMBER:
            return self._dates(texts)
        is_time = name in settings.time
        is_label = name in settings.text or name in settings.group  # plots 1.1 and 1.10 are two
        if (is_label and not is_time) or all(map(dates.season, texts)):
            return self._categories()
        if numerals.are_codes(texts) and not is_time:
            self._note(
                "digits that are too long for numbers, or padded with zeros, read as categories"
            )
            return self._categories()
        bare, unit = numerals.without_unit([text.replace("−", "-") for text in texts])
        numbers = [t for t, b in zip(texts, bare, strict=True) if numerals.NUMBER.fullmatch(b)]
        if numbers and not all(map(numerals.MONTH_YEAR.fullmatch, texts)):
            numbers += filter(numerals.BEYOND_LIMIT.fullmatch, texts)
            if self._mostly(numbers, texts, "numbers"):
                return self._numbers(texts, bare, unit)
        if self._mostly(list(filter(dates.DATE.fullmatch, texts)), texts, "dates"):
            return self._dates(texts)
        return self._categories()

    def _mostly(self, fitting: list[str], texts: list[str], kind: str) -> bool:
        """Half of the cells, or many different values, decide a column's kind."""
        share = sum(self.counts[t] for t in fitting) / sum(self.counts[t] for t in texts)
        decided = share >= 0.5 or len(fitting) >= max(10, len(texts) / 4)
        if share >= 0.05 and not decided:
            self._note(f"read as categories, although {share:.0%} of its cells look like {kind}")
        return decided

    def _numbers(self, texts: list[str], bare: list[str], unit: str) -> pd.Series:
        """The setting gives the mark, or the column's own evidence, or the file's. Else ask."""
        own = numerals.proven_mark(bare)
        mark = self.settings.decimal or own or self.file_mark
        either = filter(numerals.EITHER.fullmatch, bare)
        if doubtful := next((text for text in either if not mark or mark not in text), None):
            # Among 2.5 and 0.75, "1,234" is a thousand only if the column also writes 1,234.5.
            unproven = own and not any("." in text and "," in text for text in bare)
            if not self.settings.decimal and (mark is None or unproven):
                raise Problem(
                    f"In the column {self.name!r}, {doubtful!r} can be a decimal or a number of "
                    'thousands. Give the file\'s decimal mark: DECIMAL = "." or DECIMAL = ",".'
                )
            self._note(f"{doubtful!r} read as {re.sub('[.,]', '', doubtful)}, and others likewise")
        self.mark = mark if mark and any(mark in text for text in bare) else None
        if unit:
            self._note(f"read as numbers, without the unit {unit!r}")
        parsed = pd.Series(numerals.parse(bare, mark or "."), texts)
        self._check(parsed.abs() < numerals.LARGEST, "numbers", "DECIMAL")
        return self._without_codes(self._spread(parsed))

    def _dates(self, texts: list[str]) -> pd.Series:
        parsed = dates.read(self.name, texts, self.settings, self._note)
        self._check(parsed.notna(), "dates", "DAY_FIRST and DATE_FORMAT")
        return self._spread(parsed)

    def _categories(self) -> pd.Series:
        if self.missing_numbers:
            coded = np.isin(numerals.parse(self.counts, "."), self.missing_numbers)
            self._drop(list(compress(self.counts, coded)))
        usual = categories.unify(self.name, self.counts, self.settings.text, self._note)
        texts = [usual.get(text, text) if text in self.counts else np.nan for text in self.texts]
        return pd.Series(np.array(texts, object)[self.codes], self.lines, dtype=object)

    def _check(self, was_read: pd.Series, kind: str, setting: str) -> None:
        if was_read.all():
            return
        bad = list(was_read.index[~was_read])
        limits = list(filter(numerals.BEYOND_LIMIT.fullmatch, bad))
        rows = pd.Series(self.texts).isin(limits or bad).to_numpy()[self.codes]
        found = (
            f"The column {self.name!r} holds {kind}, but has {quoted(limits or bad, 3)} on "
            f"{on_lines(self.lines[rows], 3)}."
        )
        if limits:
            raise Problem(f"{found} {numerals.advice_on_limit(limits[0], self.mark or '.')}")
        hint = (
            f" Check {setting} too." if kind == "dates" or numerals.NUMBER.fullmatch(bad[0]) else ""
        )
        raise Problem(f"{found}{hint}\n{BAD_CELLS}")

    def _spread(self, parsed: pd.Series) -> pd.Series:
        """From the value of each text to that of each row. The other texts are missing."""
        self._drop([text for text in self.counts if text.casefold() in MISSING_AMONG_NUMBERS])
        return parsed.reindex(self.texts).iloc[self.codes].set_axis(self.lines)

    def _without_codes(self, numbers: pd.Series) -> pd.Series:
        coded = np.isin(numbers, self.missing_numbers)  # -999 also means -999.0
        if not coded.any():
            return numbers
        self._note_missing(list(map(as_text, numbers[coded].unique())), coded.sum())
        return numbers.mask(coded)

    def _drop(self, texts: list[str]) -> None:
        if texts:
            self._note_missing(texts, sum(map(self.counts.pop, texts)))

    def _note_missing(self, texts: list[str], count: int) -> None:
        self._note(f"{quoted(texts)} read as missing, in {counted(count, 'cell')}")

    def _note(self, text: str) -> None:
        self.notes.append(Note(self.name, text))
