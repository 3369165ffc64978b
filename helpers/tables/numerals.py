"""Numbers as people write them: either decimal mark, thousands in groups, a unit attached."""

import re
from collections.abc import Iterable

import numpy as np

GAPS = {"NA", "N/A", "n/a", "NaN", "nan", "NULL", "null", "<NA>", "NaT", "\\N"}
GAPS |= {"#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NUM!", "#NAME?", "#NULL!"}
MARKS = {".": "point", ",": "comma"}
PATTERNS = {
    mark: rf"[-+]?(?:(?:\d+|[1-9]\d{{0,2}}(?:[{other} '’]\d{{3}})+)(?:[{mark}]\d*)?|[{mark}]\d+)"
    r"(?:[eE][-+]?\d{1,3})?"
    for mark, other in (".,", ",.")
}
NUMBER = re.compile("|".join(PATTERNS.values()), re.ASCII)
EITHER = re.compile(r"[-+]?[1-9]\d{0,2}[.,]\d{3}")  # 1,234: a little over one, or over a thousand
MONTH_YEAR = re.compile(r"(0?[1-9]|1[0-2])[-/.](19|20)\d\d")  # 03.2021 would pass for a number
BEYOND_LIMIT = re.compile(r"([<>≤≥])=? ?(\d*[.,]?\d+|LO[DQR]|M?DL)|B\.?DL?\.?", re.IGNORECASE)
WITH_UNIT = re.compile(
    r"(-?)([$€£¥₹]|R\$)? ?([-+]?\d[\d.,' ]*?)( ?[%$€£]| ?°[CF]?| [^\d\s]{1,8}|[a-z/]{1,5})?"
)
LARGEST = 1e30  # forests compute in single precision


def is_plain(cells: Iterable[str]) -> bool:
    """Whether these are numbers and nothing else: no codes, and no months."""
    texts = [cell for cell in cells if cell and cell not in GAPS]
    doubtful = are_codes(texts) or all(map(MONTH_YEAR.fullmatch, texts))
    return not doubtful and all(map(NUMBER.fullmatch, texts))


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
    proof = {
        mark: sum(1 for _ in filter(re.compile(pattern).fullmatch, (t for t in sure if mark in t)))
        for mark, pattern in PATTERNS.items()
    }
    return max(proof, key=proof.__getitem__) if any(proof.values()) else None
