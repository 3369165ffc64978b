"""Comparing an attempt's results with ours, over all of a checker's inputs at once."""

import reprlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

FEWEST_DECIMALS = 3  # that a right result may be rounded to
UNROUNDED = 10  # decimals; rounding beyond this is lost in any tolerance


@dataclass
class Comparison:
    got: Any
    wanted: Any
    given: str  # names the input
    mistakes: Mapping[str, Any]  # a message, and the result that its mistake would give
    tol: float


def fault(comparisons: Sequence[Comparison], complete: bool = True) -> str | None:
    """What to tell the student, or None if every result is right.

    On one input, two mistakes can give one result. So a mistake is named only if it explains every
    result, and never if the checker stopped before its inputs were `complete`.
    """
    own = [_decimals(c.got) for c in comparisons]
    most = max(own, default=0)
    # 0.5 may be 0.500 or 0.5000, or not rounded at all. Only the other results can tell.
    shown = [places if places >= FEWEST_DECIMALS else most for places in own]
    tried = [
        (c, places if places >= FEWEST_DECIMALS else UNROUNDED)
        for c, places in zip(comparisons, shown, strict=True)
    ]
    failed = [(c, places) for c, places in tried if not _matches(c, c.wanted, places)]
    if not failed:
        return None
    first, first_places = failed[0]
    if complete:
        for message in first.mistakes:
            if all(_matches(c, c.mistakes.get(message, c.wanted), places) for c, places in tried):
                return message
        if 0 < most < FEWEST_DECIMALS and all(_matches(c, c.wanted, most) for c in comparisons):
            return (
                f"For {first.given}, {_difference(first, first_places)} That is rounded too far: "
                f"keep at least {FEWEST_DECIMALS} decimals."
            )
    return f"For {first.given}, {_difference(first, first_places)}"


def _numbers(value: Any) -> np.ndarray | None:
    """As an array of floats. None for text and anything else that is not numbers."""
    try:
        array = np.asarray(value)
        return array.astype(float) if array.dtype.kind in "biufO" else None
    except (TypeError, ValueError):
        return None


def _decimals(value: Any) -> int:
    numbers = _numbers(value)
    if numbers is not None:
        for places in range(UNROUNDED):
            # A float32 holds 0.747 to about seven digits.
            if np.allclose(numbers, numbers.round(places), 1e-7, 1e-12, equal_nan=True):
                return places
    return UNROUNDED


def _agree(theirs: np.ndarray, ours: np.ndarray, tol: float, places: int) -> np.ndarray:
    rounded = np.isclose(theirs, ours, 0, 0.5 * 10.0**-places + 1e-12)  # a tie may go either way
    return rounded | np.isclose(theirs, ours, tol, tol, equal_nan=True)


def _matches(comparison: Comparison, value: Any, places: int) -> bool:
    theirs, ours = _numbers(comparison.got), _numbers(value)
    if theirs is None or ours is None or theirs.shape != ours.shape:
        return False
    return bool(_agree(theirs, ours, comparison.tol, places).all())


def _difference(comparison: Comparison, places: int) -> str:
    got, wanted = comparison.got, np.asarray(comparison.wanted)
    theirs, ours = _numbers(got), wanted.astype(float)
    if theirs is None or theirs.shape != ours.shape:
        gave = _outline(got) if theirs is not None else f"`{reprlib.repr(got)}`"
        kind = "the text " if isinstance(got, str) else ""
        return f"your function gave {kind}{gave} instead of {_outline(wanted)}."
    differs = np.argwhere(~_agree(theirs, ours, comparison.tol, places))
    at = tuple(differs[0].tolist())
    pair = _told_apart(np.asarray(got)[at], wanted[at])
    if not at:
        return f"your function gave {pair}."
    return (
        f"your result differs in {len(differs)} of its {ours.size} values. At position "
        f"{', '.join(map(str, at))}, counting from 0, it has {pair}."
    )


def _told_apart(got: Any, wanted: Any) -> str:
    """Two different values, with as many digits as it takes to see that."""
    digits = next((n for n in range(4, 17) if _text(got, n) != _text(wanted, n)), 17)
    return f"{_text(got, digits)} instead of {_text(wanted, digits)}"


def _text(value: Any, digits: int = 4) -> str:
    if value is None or isinstance(value, bool | np.bool_):
        return str(value)
    whole = len(f"{abs(float(value)):.0f}")
    return f"{float(value):.{max(digits, min(whole, 12))}g}"


def _outline(value: Any) -> str:
    array = np.asarray(value)
    if array.ndim == 0:
        return _text(array[()])
    return f"an array of shape {array.shape}"
