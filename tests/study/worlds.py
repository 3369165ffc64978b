"""Simulated tables, each with as many fresh rows as it takes to know the truth."""

import itertools
import zlib
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy import signal, stats

from honest_eval.report.task import Task

ROWS, FRESH_ROWS, FRESH_GROUPS = 400, 5_000, 1_000
# How far groups differ in level, in units of the rows' noise. No feature shows a "hidden" group.
EFFECTS = {"none": 0, "weak": 0.3, "strong": 1.2, "dominant": 3, "hidden": 1.2}
PREVALENCE, PRICES = 0.1, (1, 6)


class Design(NamedTuple):
    split: str  # "group", "time", "place", "group and time" or "row"
    groups: int  # or moments, or blocks
    sizes: str  # "equal", "unequal", or "sorted": equal, in a file that is sorted by the target
    effect: str
    target: str  # "amount", "rare" or "classes"
    rows: int = ROWS


def designs(*choices):
    return [Design(*parts) for parts in itertools.product(*choices)]


SPLITS, SIZES, TARGETS = ["group", "time", "place"], ["equal", "unequal"], ["amount", "rare"]
LINKED = [
    *designs(SPLITS, [3, 5, 8, 20, 100], SIZES, ["weak", "strong"], TARGETS),
    *designs(SPLITS, [5, 8, 20], ["equal"], ["dominant"], TARGETS),
    *designs(["time"], [4], SIZES, ["strong"], TARGETS),
    *designs(SPLITS, [8, 20], ["equal"], ["strong"], ["classes"]),
    *designs(["group and time"], [8], ["equal"], ["weak", "strong"], TARGETS),
    *designs(["row"], [ROWS], ["equal"], ["none"], [*TARGETS, "classes"]),
    *designs(["row"], [ROWS], ["sorted"], ["none"], [*TARGETS, "classes"]),
    *designs(["group"], [100], ["sorted"], ["strong"], [*TARGETS, "classes"]),
]
LEAKY = [  # where real gaps are sought
    design
    for design in LINKED
    if design.split in SPLITS and design.groups >= 5 and design.effect != "weak"
    if design.target in TARGETS and design.sizes in SIZES
]
UNLINKED = [  # nothing can leak, so any gap is false
    *designs(SPLITS, [5, 20, 100], SIZES, ["none"], TARGETS),
    *designs(["group"], [5, 8], SIZES, ["hidden"], TARGETS),
]


def _units(design, rng):
    """The group of each row of the table."""
    n = design.groups
    weights = rng.lognormal(0, 0.7, n) if design.sizes == "unequal" else np.ones(n)
    extra = np.diff(np.round(np.r_[0, weights.cumsum()] / weights.sum() * (design.rows - n)))
    return np.repeat(np.arange(n), 1 + extra.astype(int))


def _wandering(n, rng):
    """Four series in which each moment keeps 0.6 of the last. The first also has a trend."""
    series = signal.lfilter([0.8], [1, -0.6], rng.normal(size=(n + 20, 4)), axis=0)[20:]
    series[:, 0] += np.linspace(-0.5, 0.5, n)
    return series


def _landscape(places, rng):
    """Four smooth surfaces, whose correlation is 0.46 at half a block and 0.04 at a whole one."""
    waves, phases = rng.normal(0, 2.5, (2, 100)), rng.uniform(0, 2 * np.pi, 100)
    return np.cos(places @ waves + phases) @ rng.normal(size=(100, 4)) * np.sqrt(2 / 100)


def _layout(design, rng):
    """The table's rows and then the fresh ones: their four hidden traits, and the split's keys."""
    n, units = design.groups, _units(design, rng)
    fresh = np.arange(FRESH_ROWS) * FRESH_GROUPS // FRESH_ROWS
    groups = np.r_[units, n + fresh]
    if design.split == "time":
        length = max(1, n // 6)  # of a period
        moments = np.r_[units, n + fresh % length]
        return _wandering(n + length, rng)[moments], {"groups": 0 * groups, "moments": moments}
    if design.split == "place":
        across = int(np.ceil(np.sqrt(n)))
        corners = np.c_[np.divmod(units, across)], np.c_[np.divmod(fresh, 32)] + [across, 0]
        places = np.vstack(corners) + rng.uniform(size=(len(groups), 2))
        places[0] = 0  # blocks start at the first corner
        return _landscape(places, rng), {"groups": groups, "places": places}
    traits = rng.normal(size=(n + FRESH_GROUPS, 4))[groups]
    if design.split == "group and time":
        moments = np.r_[np.arange(design.rows) % 6, np.full(FRESH_ROWS, 6)]
        traits = (traits + _wandering(7, rng)[moments]) / np.sqrt(2)
        return traits, {"groups": groups, "moments": moments}
    return traits, {"groups": groups}


def draw(design, seed):
    """A table as a task, and the same task with the fresh rows after the table's."""
    rng = np.random.default_rng([seed, zlib.crc32(repr(design[:5]).encode())])
    traits, keys = _layout(design, rng)
    effect, n, own = EFFECTS[design.effect], len(traits), slice(design.rows)
    level, spread, signature = traits[:, 0], traits[:, 1], traits[:, 2:]
    # Two features tell a row's group and nothing else: a random split can learn its level by them.
    shown = design.effect not in ("none", "hidden")
    x = np.c_[rng.normal(size=(n, 3)), shown * signature + rng.normal(0, 0.2, (n, 2))]
    noise = rng.normal(size=n) * np.exp(0.2 * effect * spread)
    y = x[:, 0] + 0.5 * x[:, 1] + 0.5 * np.abs(x[:, 2]) + effect * level + noise
    standard, parts = (y - 0.4) / np.sqrt(2.35 + effect**2), {}
    if design.target == "rare":
        y = (standard > stats.norm.isf(PREVALENCE)).astype(int)
        parts = {"classes": ("well", "ill"), "prices": PRICES}
    elif design.target == "classes":
        y, parts = np.digitize(standard, [0, 0.8]), {"classes": ("low", "middle", "high")}
    if design.sizes == "sorted":
        groups = keys["groups"][own]
        order = np.argsort(pd.Series(y[own]).groupby(groups).transform("mean"), kind="stable")
        x[own], y[own], groups[:] = x[order], y[order], pd.factorize(groups[order])[0]
    X, kind = pd.DataFrame(x, columns=list("abcde")), design.split.split()[0]

    def task(rows):
        kept = {name: values[rows] for name, values in keys.items()}
        return Task(None, None, X[rows], y[rows], "y", kind, None, block_size=1, **kept, **parts)

    return task(own), task(slice(None))
