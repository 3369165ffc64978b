"""Numbers as people write them: either decimal mark, thousands in groups, a unit attached."""

import re
from collections.abc import Iterable

from helpers.tables.messages import Problem

MARKS = {".": "point", ",": "comma"}
PATTERNS = {
    mark: re.compile(
        rf"[-+]?((\d+|[1-9]\d{{0,2}}([{other} '’]\d{{3}})+)([{mark}]\d*)?|[{mark}]\d+)"
        r"([eE][-+]?\d{1,3})?",
        re.ASCII,
    )
    for mark, other in (".,", ",.")
}
EITHER = re.compile(r"[-+]?[1-9]\d{0,2}[.,]\d{3}")  # 1,234: a little over one, or over a thousand
WITH_UNIT = re.compile(
    r"(-?)([$€£¥₹]|R\$)? ?([-+]?\d[\d.,' ]*?)( ?[%$€£]| ?°[CF]?| [^\d\s]{1,8}|[a-z/]{1,5})?"
)
LARGEST = 1e30  # forests compute in single precision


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


def parse(texts: Iterable[str], mark: str) -> list[float | None]:
    fits = PATTERNS[mark].fullmatch
    plain = str.maketrans(mark, ".", " '’" + ".,".replace(mark, ""))
    values = (float(text.translate(plain)) if fits(text) else None for text in texts)
    return [value if value is None or abs(value) < LARGEST else None for value in values]


def is_number(text: str) -> bool:
    return bool(PATTERNS["."].fullmatch(text) or PATTERNS[","].fullmatch(text))


def proven_mark(texts: list[str]) -> str | None:
    """The decimal mark of most values that can be read in only one way."""
    proof = {
        mark: sum(1 for t in texts if mark in t and fits.fullmatch(t) and not EITHER.fullmatch(t))
        for mark, fits in PATTERNS.items()
    }
    return max(proof, key=proof.__getitem__) if any(proof.values()) else None


def choose_mark(name: str, texts: list[str], own: str | None, usual: str | None) -> str:
    """A column's own evidence decides, and failing that the file's. Otherwise ask."""
    mark = own or usual
    doubtful = [t for t in texts if not (mark and mark in t) and EITHER.fullmatch(t)]
    # Among 2.5 and 0.75, "1,234" is a thousand only if the column also writes 1,234.5.
    if doubtful and (mark is None or (own and not any("." in t and "," in t for t in texts))):
        raise Problem(
            f"In the column {name!r}, {doubtful[0]!r} can be a decimal or a number of thousands. "
            'Set DECIMAL to "." or ",", whichever the file uses as its decimal mark.'
        )
    return mark or "."
