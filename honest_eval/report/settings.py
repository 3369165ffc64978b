"""Every setting, once: lesson 13's in capitals, `evaluate`'s arguments, the command's options."""

from collections.abc import Iterable
from dataclasses import dataclass, field, fields
from difflib import get_close_matches
from typing import Any

import pandas as pd

from helpers.tables.messages import Note, Problem, Spelling, as_argument, as_list, respell


def _setting(meaning: str, *, several: bool = False, number: bool = False) -> Any:
    return field(default=None, metadata={"meaning": meaning, "several": several, "number": number})


@dataclass(eq=False, repr=False)
class Settings:
    """What decides the scores. Values are checked later, so that all mistakes show at once."""

    data_file: Any = _setting("the table: a CSV file or a workbook")
    target: Any = _setting("the column to predict")
    target_kind: Any = _setting("amount or classes, if a few whole numbers could be either")
    unit: Any = _setting("the unit of the target, or of the two prices")
    group: Any = _setting("hold out whole groups, named by these columns", several=True)
    group_pattern: Any = _setting("group by the part of an id in this pattern's brackets: (.+)_")
    time: Any = _setting("hold out the future, by these columns or by 'file order'", several=True)
    horizon: Any = _setting("how far ahead you forecast, in days or steps", number=True)
    coordinates: Any = _setting(
        "hold out squares of the map: two columns, east first", several=True
    )
    block_size: Any = _setting("the side of a square", number=True)
    degrees: Any = _setting("True if the coordinates are longitude and latitude")
    independent_rows: Any = _setting("True if no two rows share a group, a time or a place")
    exclude: Any = _setting("columns that you would not know in use", several=True)
    keep: Any = _setting("columns that were wrongly taken for identifiers", several=True)
    positive: Any = _setting("the class that you look for")
    false_alarm_price: Any = _setting("what a false alarm costs", number=True)
    miss_price: Any = _setting("what a missed case costs", number=True)
    my_model: Any = _setting("a scikit-learn model or pipeline of your own")
    my_predictions: Any = _setting("a column of predictions that were made elsewhere")
    missing: Any = _setting("codes for 'not known'", several=True)
    text: Any = _setting("columns to read as categories, just as they are written", several=True)
    encoding: Any = _setting("such as utf-8 or cp1252")
    separator: Any = _setting("the character between cells")
    decimal: Any = _setting("the decimal mark")
    day_first: Any = _setting("True if 01/02/2024 is in February")
    date_format: Any = _setting("how dates are written, such as %d.%m.%Y")
    sheet: Any = _setting("the sheet of a workbook")
    header_line: Any = _setting("the line with the names, counting from 1", number=True)
    skip_lines: Any = _setting("lines that are not data", several=True, number=True)
    seed: Any = _setting("for the random splits and the forest; 0 unless set", number=True)
    spelling: Spelling = as_argument  # how messages name a setting

    def __post_init__(self) -> None:
        # Taken now, since a list or a model can be changed in place later.
        self.code = {name: _as_code(self[name]) for name in SETTINGS}

    def __getitem__(self, name: str) -> Any:
        return getattr(self, name.lower())

    def is_set(self, name: str) -> bool:
        return self[name] is not False and as_list(self[name]) not in ([], [""])

    def respell(self, text: str) -> str:
        return respell(text, NAMES, self.spelling)

    def respelt(self, notes: Iterable[Note]) -> list[Note]:
        return [Note(*map(self.respell, note)) for note in notes]


SETTINGS = {each.name.upper(): each.metadata for each in fields(Settings) if each.metadata}
# One for each criterion of the marking, and none that the report could answer.
QUESTIONS = {
    "ANSWER_USE": "Who would use this model, on what, and why does this split match that use?",
    "ANSWER_LEAKS": "When is each feature measured, and what did you do about each suspect?",
    "ANSWER_NUMBER": "How large an error could that user accept, and does your interval allow it?",
    "ANSWER_GAP": "What in the way the data was collected explains the gap, or its absence?",
    "ANSWER_LIMITS": "What else did you try, where might this fail, and what would you collect?",
    "CONCLUSION": "Should the model be used?",
}
WORDS = {"AUTHOR": "your name"} | QUESTIONS  # they may change after the fitting
NAMES = (*SETTINGS, *WORDS, "REPORT_DIR")


def check_names(given: Iterable[str], known: Iterable[str]) -> None:
    """Raise Problem if a keyword argument is not one of the known names, in lower case."""
    names, mistakes = [name.lower() for name in known], []
    for name in sorted(set(given) - set(names)):
        hint = "".join(f" Did you mean {n!r}?" for n in get_close_matches(name.lower(), names, 1))
        if name.upper() in NAMES and name.islower():
            hint = f" Give it to {'evaluate' if name.upper() in SETTINGS else 'result.write'}."
        mistakes.append(f"There is no setting {name!r} here.{hint}")
    if mistakes:
        raise Problem("\n".join(mistakes))


def _as_code(value: Any) -> str:
    if isinstance(value, pd.DataFrame):
        numbers, others = value.select_dtypes("number"), value.select_dtypes(exclude="number")
        hashes = [pd.util.hash_pandas_object(part).sum() for part in (numbers, others.astype(str))]
        return f"{list(value)} {hashes}"
    from sklearn.base import BaseEstimator  # here, so that the command's --help is quick

    # scikit-learn's own repr leaves out the middle of a long pipeline.
    return value.__repr__(N_CHAR_MAX=10**6) if isinstance(value, BaseEstimator) else repr(value)
