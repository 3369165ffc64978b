"""From one column of cells to numbers, dates or labels."""

import re
from collections import Counter
from typing import Any

import numpy as np
import pandas as pd

from helpers.tables import dates, labels, numerals
from helpers.tables.messages import Note, Problem, counted, on_lines, quoted, tidy
from helpers.tables.settings import Settings
from helpers.tables.workbooks import as_text

GAPS = {"NA", "N/A", "n/a", "NaN", "nan", "NULL", "null", "<NA>", "NaT", "\\N"}
GAPS |= {"#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NUM!", "#NAME?", "#NULL!"}
# Among labels these may mean something: "none" is a fine treatment.
GAPS_AMONG_NUMBERS = {"na", "n/a", "n.a.", "nan", "null", "none", "-", "--", "–", "—", "?", "."}
BAD_CELLS = (
    'Mend those cells, or settle it in the settings: MISSING for a value that means "not known", '
    "SKIP_LINES for a line that is not data, TEXT for a column of labels, EXCLUDE for a column "
    "you do not need."
)


class Column:
    """`values()` reads the cells, and leaves behind `notes` and the proven decimal `mark`."""

    def __init__(self, name: str, pieces: list[Any], lines: pd.Index, settings: Settings) -> None:
        self.name, self.pieces, self.lines, self.settings = name, pieces, lines, settings
        self.missing = {tidy(str(code)).casefold() for code in settings.missing.get(name, [])}
        numbers = numerals.parse(self.missing, ".")
        self.missing_numbers = numbers[~np.isnan(numbers)]
        self.notes: list[Note] = []
        self.mark: str | None = None

    def values(self, usual_mark: str | None = None) -> pd.Series:
        name, settings = self.name, self.settings
        is_time = name in settings.time
        # As groups, plots 1.1 and 1.10 are two plots.
        as_labels = name in settings.text or (name in settings.group and not is_time)
        as_read = not (as_labels or name in settings.date_format)
        if as_read and (numbers := self._from_workbook()) is not None:
            return self._without_codes(numbers)
        text = self.text()
        if name in settings.date_format and not settings.is_number(name):
            return self._dates(text)
        if as_labels or (not is_time and self._are_codes(text)):
            return self._labels(text)
        months = all(dates.MONTH_YEAR.fullmatch(cell[0]) for cell in re.finditer(".+", text))
        if not months and (numbers := numerals.plain(text)) is not None:
            mark = self._choose_mark(text, usual_mark)
            if ".,".replace(mark, "") not in text and not (abs(numbers) > numerals.LARGEST).any():
                return self._without_codes(numbers)

        counts = Counter(text.split("\n"))
        gaps = {cell for cell in counts if cell.casefold() in GAPS_AMONG_NUMBERS}
        texts = [cell for cell in counts if cell and cell not in gaps]
        if not texts or all(map(dates.season, texts)):
            return self._labels(text)
        bare, unit = numerals.without_unit([cell.replace("−", "-") for cell in texts])
        are_numbers = np.array([not months and bool(numerals.NUMBER.fullmatch(t)) for t in bare])
        if are_numbers.any():
            are_numbers |= [bool(numerals.BEYOND_LIMIT.fullmatch(cell)) for cell in texts]
        if self._mostly(are_numbers, [counts[cell] for cell in texts], "numbers"):
            text, mark = self._drop(text, gaps), self._choose_mark("\n".join(bare), usual_mark)
            if unit:
                self._note(f"read as numbers, without the unit {unit!r}")
            parsed = pd.Series(numerals.parse(bare, mark), texts)
            parsed = self._spread(text, parsed.where(parsed.abs() <= numerals.LARGEST), "numbers")
            return self._without_codes(parsed.to_numpy())
        are_dates = np.array([bool(dates.DATE.fullmatch(cell)) for cell in texts])
        if self._mostly(are_dates, [counts[cell] for cell in texts], "dates"):
            return self._dates(text)
        return self._labels(text)

    def text(self) -> str:
        """The cells, one to a line, without padding. A gap is an empty line."""
        decimal = self.settings.decimal or "."
        text = "\0".join(
            piece if isinstance(piece, str) else "\0".join(as_text(c, decimal) for c in piece)
            for piece in self.pieces
        )
        text = tidy(text).replace(" \0", "\0").replace("\0 ", "\0").replace("\0", "\n")
        if not self.missing and not text.encode().translate(None, b"0123456789.,-\n"):
            return text
        distinct = set(text.split("\n"))
        gaps = set() if self.settings.text.get(self.name) == "exact" else distinct & GAPS
        declared = (cell for cell in distinct if cell and cell.casefold() in self.missing)
        return self._drop(text, gaps.union(declared if self.missing else ()))

    def _from_workbook(self) -> np.ndarray | None:
        if all(isinstance(piece, str) for piece in self.pieces):
            return None
        pieces = (p.split("\0") if isinstance(p, str) else p for p in self.pieces)
        cells = [np.nan if cell == "" else cell for piece in pieces for cell in piece]
        numbers = np.array(cells, float) if set(map(type, cells)) <= {float, int} else None
        return None if numbers is None or (abs(numbers) > 1e15).any() else numbers

    def _are_codes(self, text: str) -> bool:
        """Digits such as 00731, which a number would not keep."""
        widths = set() if re.search(r"[^\d\n]", text) else set(map(len, text.split()))
        padded = len(widths) == 1 and min(widths) > 2 and "\n0" in "\n" + text
        if are_codes := padded or min(widths, default=0) > 15:
            self._note("digits that are too long for numbers, or padded with zeros, read as labels")
        return are_codes

    def _mostly(self, fits: np.ndarray, counts: list[int], kind: str) -> bool:
        """Half of the cells, or many different values, decide a column's kind."""
        share = np.average(fits, weights=counts)
        decided = share >= 0.5 or (fits.sum() >= 10 and fits.mean() >= 0.25)
        if share >= 0.05 and not decided:
            self._note(f"read as labels, although {share:.0%} of its cells look like {kind}")
        return bool(decided)

    def _choose_mark(self, text: str, usual: str | None) -> str:
        """The setting decides, then the column's own evidence, then the file's. Otherwise ask."""
        self.mark = own = numerals.proven_mark(text)
        mark = self.settings.decimal or own or usual
        if doubtful := numerals.doubtful(text, mark):
            # Among 2.5 and 0.75, "1,234" is a thousand only if the column also writes 1,234.5.
            unproven = own and not re.search(r"\..*,|,.*\.", text)
            if not self.settings.decimal and (mark is None or unproven):
                raise numerals.NoMark(
                    f"In the column {self.name!r}, {doubtful!r} can be a decimal or a number of "
                    'thousands. Give the file\'s decimal mark: DECIMAL = "." or DECIMAL = ",".'
                )
            self._note(f"{doubtful!r} read as {re.sub('[.,]', '', doubtful)}, and others likewise")
        self.mark = mark if mark and mark in text else None
        return mark or "."

    def _without_codes(self, numbers: np.ndarray) -> pd.Series:
        coded = np.isin(numbers, self.missing_numbers)  # -999 also means -999.0
        if coded.any():
            self._note_gaps([f"{code:.15g}" for code in np.unique(numbers[coded])], coded.sum())
        return pd.Series(np.where(coded, np.nan, numbers), self.lines)

    def _dates(self, text: str) -> pd.Series:
        distinct = dict.fromkeys(text.split("\n"))
        gaps = {cell for cell in distinct if cell.casefold() in GAPS_AMONG_NUMBERS}
        texts = [cell for cell in distinct if cell and cell not in gaps]
        parsed = dates.read(self.name, texts, self.settings, self._note)
        return self._spread(self._drop(text, gaps), parsed.set_axis(texts), "dates")

    def _labels(self, text: str) -> pd.Series:
        if len(self.missing_numbers):
            texts = np.array(list(set(text.split("\n"))), object)
            coded = np.isin(numerals.parse(texts, "."), self.missing_numbers)
            text = self._drop(text, set(texts[coded]))
        cells, how = text.split("\n"), self.settings.text.get(self.name)
        counts = Counter(filter(None, cells))
        usual, note = ({}, None) if how == "exact" else labels.unify(self.name, counts, bool(how))
        if note:
            self._note(note)
        spelling = {cell: usual.get(cell, cell) for cell in counts}
        return pd.Series([spelling.get(cell, np.nan) for cell in cells], self.lines, dtype=object)

    def _spread(self, text: str, parsed: pd.Series, kind: str) -> pd.Series:
        """From the value of each different text to that of each row, unless one has none."""
        cells = pd.Series(text.split("\n"), self.lines, dtype=object)
        bad = list(parsed.index[parsed.isna()])
        if not bad:
            return parsed.reindex(cells.to_numpy()).set_axis(self.lines)
        limits = list(filter(numerals.BEYOND_LIMIT.fullmatch, bad))
        where = on_lines(self.lines[cells.isin(limits or bad)], 3)
        found = (
            f"The column {self.name!r} holds {kind}, but has {quoted(limits or bad, 3)} on {where}."
        )
        if limits:
            large = limits[0][0] in ">≥"
            value = numerals.plain(limits[0].lstrip("<>≤≥= "))
            stand_in = "the limit itself" if large else "half the limit"
            stand_in += "" if value is None else f", {value[0] / (1 if large else 2):g}"
            size = "large" if large else "small"
            raise Problem(
                f"{found} These are {size} values, not unknown ones: as gaps they would take the "
                f"{size}est values out of your data. In a copy of the file, replace them with a "
                f"number, such as {stand_in}, and say so in your report."
            )
        if kind == "dates":
            found += " Check DAY_FIRST and DATE_FORMAT too."
        elif numerals.NUMBER.fullmatch(bad[0]):
            found += " Check DECIMAL too."
        raise Problem(f"{found}\n{BAD_CELLS}")

    def _drop(self, text: str, gaps: set[str]) -> str:
        if not gaps:
            return text
        cells = text.split("\n")
        kept = ["" if cell in gaps else cell for cell in cells]
        self._note_gaps(sorted(gaps), kept.count("") - cells.count(""))
        return "\n".join(kept)

    def _note_gaps(self, texts: list[str], count: int) -> None:
        self._note(f"{quoted(texts)} read as a gap, in {counted(count, 'cell')}")

    def _note(self, text: str) -> None:
        if Note(self.name, text) not in self.notes:
            self.notes.append(Note(self.name, text))
