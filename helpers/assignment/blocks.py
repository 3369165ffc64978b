"""Sensible sizes for the square blocks of a split by place."""

from numbers import Real
from typing import Any

import numpy as np

from helpers.tables.messages import Problem


def _count(places: np.ndarray, size: float) -> int:
    """How many blocks hold at least one row."""
    return len(np.unique((places - places.min(axis=0)) // size, axis=0))


def sizes(places: np.ndarray) -> list[float]:
    """Round sizes, from a five-hundredth of the map's longer side to half of it."""
    side = np.ptp(places, axis=0).max()
    power = int(np.floor(np.log10(side)))
    ladder = [float(f"{digit}e{k}") for k in range(power - 3, power + 1) for digit in (1, 2, 3, 5)]
    return [size for size in ladder if side / 500 <= size <= side / 2]


def checked_size(places: np.ndarray, size: Any) -> float:
    """The student's size, or else the largest with four or more blocks along the longer side."""
    side = np.ptp(places, axis=0).max()
    if size is None:
        return max(size for size in sizes(places) if size <= side / 4)
    if not isinstance(size, Real) or not float(size) > 0:
        raise Problem("BLOCK_SIZE must be a number above zero, in the unit of the coordinates.")
    if _count(places, float(size)) < 2:
        raise Problem(
            f"With a BLOCK_SIZE of {size}, all rows fall into one block. The map is {side:,.4g} "
            "across, in the unit of its coordinates: choose a fraction of that."
        )
    return float(size)
