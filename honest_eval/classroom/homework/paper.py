"""What every homework is made of."""

import hmac
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from helpers.simulations.farm import Farm

Key = dict[str, Any]  # arrays, numbers and text: all that marking needs, and no student sees


@dataclass(frozen=True)
class PrivateFarm(Farm):
    """numpy's seeding can be run backwards, so each batch gets a one-way seed of its own."""

    def rng(self, batch: str) -> np.random.Generator:
        seed = hmac.digest(self.seed.to_bytes(32), batch.encode(), "sha256")
        return np.random.default_rng(int.from_bytes(seed))


class Paper(NamedTuple):
    """One student's homework."""

    tables: dict[str, pd.DataFrame]  # by file name
    words: dict[str, Any]  # for the blanks in the notebook's text
    key: Key


class Mistake(NamedTuple):
    name: str  # short, for the gradebook
    advice: str
    lesson: str  # its number


class Verdict(NamedTuple):
    shares: dict[str, float]  # of each part's marks, from 0 to 1
    claimed: float
    delivered: float
    baseline: float  # what the simplest rival delivers
    best: float  # and what the true law does
    facts: dict[str, str]  # for each part, what it was marked on
    mistakes: list[Mistake]  # the likeliest first


class Homework(NamedTuple):
    title: str
    sheet: str  # the notebook's text, in templates
    parts: dict[str, int]  # the marks of each
    measure: str  # what is claimed, with its unit
    decimals: int
    rival: str  # the baseline, in words
    draw: Callable[[Farm], Paper]
    judge: Callable[[dict[str, Any], Key], Verdict]
