"""Numbers as people write them: either decimal mark, thousands in groups, a unit attached."""

import re
from collections.abc import Iterable, Sequence

import numpy as np

MISSING_WORDS = {"NA", "N/A", "n/a", "NaN", "nan", "NULL", "null", "<NA>", "NaT", "\\N"}
MISSING_WORDS |= {"#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NUM!", "#NAME?", "#NULL!"}
# Among categories these may mean something: "none" is a fine treatment.
MISSING_AMONG_NUMBERS = {"na", "n/a", "n.a.", "nan", "null", "none", "-", "--", "–", "—", "?", "."}
MARKS = {".": "point", ",": "comma"}
PATTERNS = {
    mark: rf"[-+]?(?:(?:\d+|[1-9]\d{{0,2}}(?:[{other} '’]\d{{3}})+)(?:[{mark}]\d*)?|[{mark}]\d+)"
    r"(?:[eE][-+]?\d{1,3})?"
    for mark, other in (".,", ",.")
}
NUMBER = re.compile("|".join(PATTERNS.values()), re.ASCII)
EITHER = re.compile(r"[-+]?[1-9]\d{0,2}[.,]\d{3}")  # 1,234: a little over one, or over a thousand
MONTH_YEAR = re.compile(r"(0?[1-9]|1[0-2])[-/.](19|20)\d\d")  # 03.2021 would pass for a number
BEYOND_LIMIT = re.compile(
    r"([<>≤≥])=? ?(\d*[.,]?\d+ ?[^\d\s]*|LO[DQR]|M?DL)|B\.?DL?\.?", re.IGNORECASE
)
WITH_UNIT = re.compile(
    r"(-?)([$€£¥₹]|R\$)? ?([-+]?\d[\d.,' ]*?)( ?[%$€£]| ?°[CF]?| [^\d\s]{1,8}|[a-z/]{1,5})?"
)
LARGEST = 1e30  # forests compute in single precision


def are_amounts(cells: Iterable[str]) -> bool:
    """Whether most of these are numbers, and not codes or months."""
    texts = [cell for cell in cells if cell and cell not in MISSING_WORDS]
    doubtful = are_codes(texts) or all(map(MONTH_YEAR.fullmatch, texts))
    return not doubtful and sum(map(bool, map(NUMBER.fullmatch, texts))) > len(texts) / 2


def are_codes(texts: list[str]) -> bool:
    """Digits such as 00731, which a number would not keep."""
    widths = set(map(len, texts)) if all(map(str.isdecimal, texts)) else set()
    padded = len(widths) == 1 and min(widths) > 2 and any(text[0] == "0" for text in texts)
    return padded or min(widths, default=0) > 15


def parse(texts: Iterable[str], mark: str) -> np.ndarray:
    fits = re.compile(PATTERNS[mark], re.ASCII).fullmatch
    bare = str.maketrans(mark, ".", " '’" + ".,".replace(mark, ""))
    return np.array([text.translate(bare) if fits(text) else "nan" for text in texts], float)


def without_unit(texts: list[str]) -> tuple[list[str], str]:
    """Remove a unit that most values share. A value without it is spoilt, so that it is noticed."""
    probe = [WITH_UNIT.fullmatch(text) for text in texts[:50]]
    units = [(match[2], match[4]) for match in probe if match and (match[2] or match[4])]
    unit = max(units, key=units.count, default=None)
    if unit is None or units.count(unit) < 0.8 * len(probe):
        return texts, ""
    matches = map(WITH_UNIT.fullmatch, texts)
    bare = [m[1] + m[3] if m and (m[2], m[4]) == unit else "" for m in matches]
    return bare, "".join(filter(None, unit)).strip()


def proven_mark(texts: Iterable[str]) -> str | None:
    """The decimal mark of most values that can be read in only one way."""
    sure = [text for text in texts if not EITHER.fullmatch(text)]
    proof = {mark: np.isfinite(parse((t for t in sure if mark in t), mark)).sum() for mark in MARKS}
    return max(proof, key=proof.__getitem__) if any(proof.values()) else None


def shared_mark(columns: Iterable[Sequence[str]]) -> str | None:
    """The decimal mark that the columns of numbers prove, if they agree."""
    marks = {proven_mark(cells) for cells in columns if are_amounts(cells)} - {None}
    return marks.pop() if len(marks) == 1 else None


def advice_on_limit(text: str, mark: str) -> str:
    size, cure, share = ("large", "the", 1) if text[0] in ">≥" else ("small", "half the", 0.5)
    [limit] = parse([text.lstrip("<>≤≥= ")], mark)
    value = f", {limit * share:g}" if limit == limit else ""
    return (
        f"These are {size} values, not unknown ones: to read them as missing would take the "
        f"{size}est values out of your data. In a copy of the file, replace them with a number, "
        f"such as {cure} limit{value}, and say so in your report."
    )
