"""Numbers as people write them: either decimal mark, thousands in groups, a unit attached."""

import re
from collections.abc import Iterable

import numpy as np

from helpers.tables.messages import Problem

MARKS = {".": "point", ",": "comma"}
PATTERNS = {
    mark: rf"[-+]?(?:(?:\d+|[1-9]\d{{0,2}}(?:[{other} '’]\d{{3}})+)(?:[{mark}]\d*)?|[{mark}]\d+)"
    r"(?:[eE][-+]?\d{1,3})?"
    for mark, other in (".,", ",.")
}
NUMBER = re.compile("|".join(PATTERNS.values()), re.ASCII)
EITHER = r"[-+]?[1-9]\d{0,2}[%s]\d{3}$"  # 1,234: a little over one, or over a thousand
BEYOND_LIMIT = re.compile(r"([<>≤≥])=? ?(\d*[.,]?\d+|LO[DQR]|M?DL)|B\.?DL?\.?", re.IGNORECASE)
WITH_UNIT = re.compile(
    r"(-?)([$€£¥₹]|R\$)? ?([-+]?\d[\d.,' ]*?)( ?[%$€£]| ?°[CF]?| [^\d\s]{1,8}|[a-z/]{1,5})?"
)
LARGEST = 1e30  # forests compute in single precision


class NoMark(Problem):
    """A column does not show its decimal mark. The other columns may."""


def plain(text: str) -> np.ndarray | None:
    """The quick way, for lines that are all empty or bare numbers with the same mark."""
    if not text.isascii() or text.encode().translate(None, b"0123456789.,+-eE\n"):
        return None
    try:
        return np.array([cell or "nan" for cell in text.replace(",", ".").split("\n")], float)
    except ValueError:
        return None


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


def proven_mark(text: str) -> str | None:
    """The decimal mark of most of the lines that can be read in only one way."""
    proofs = {
        mark: re.compile(rf"(?m)\n(?!{EITHER % mark})(?=.*[{mark}]){pattern}$")
        for mark, pattern in PATTERNS.items()
    }
    text = "\n" + text
    marks = [mark for mark, proof in proofs.items() if mark in text and proof.search(text)]
    if len(marks) == 2:
        return max(marks, key=lambda mark: len(proofs[mark].findall(text)))
    return marks[0] if marks else None


def doubtful(text: str, mark: str | None) -> str | None:
    """A line that is a number of thousands unless its own mark is the decimal one."""
    others = "".join(other for other in MARKS if other != mark and other in text)
    found = others and re.search("(?m)^" + EITHER % others, text)
    return found[0] if found else None
