"""Lesson 11: the kinds of change, the monitor and the audit."""

from random import Random

import numpy as np

from honest_eval.classroom.exam.questions import Draft


def kind(rng: Random) -> Draft:
    # The rows are dry and wet leaves, and the columns healthy and diseased plots.
    dry, wet = rng.randrange(400, 801, 100), rng.randrange(200, 301, 100)
    ill = np.array([dry * rng.choice([5, 10]), wet * rng.choice([30, 40])]) // 100
    old, factor = np.column_stack([[dry, wet] - ill, ill]), rng.randint(2, 3)
    moved = ill[0] * (factor + 1)
    new = {
        "covariate": old * [[1], [factor]],
        "label": old * [1, factor],
        "concept": old + [[-moved, moved], [0, 0]],
        "none": old * factor,
    }
    right = rng.choice(list(new))
    return Draft({"old": old.ravel(), "new": new[right].ravel()}, right=right)


def monitor(rng: Random) -> Draft:
    level = rng.choice([0.01, 0.02, 0.04])
    smallest, limit = level * rng.choice([0.05, 0.1, 0.5, 0.6]), level / 4
    p = rng.sample([smallest, *(k / 100 for k in rng.sample(range(8, 90), 3))], 4)
    given = {"level": level, "p": p, "smallest": smallest, "limit": limit}
    return Draft(given, right="alert" if smallest < limit else "quiet")


def audit(rng: Random) -> Draft:
    n, ratio = rng.choice([100, 200, 250]), rng.randint(3, 8)
    fp = np.array([rng.randint(8, 20), rng.randint(35, 60), rng.randint(22, 34)])
    fn = np.array([rng.randint(4, 12), 0, rng.randint(10, 18)])
    bills = 1000 * (fp + ratio * fn) / n
    numbers = {
        "right": bills[0],
        "pooled": bills.mean(),
        "sprayed": bills[1],
        "unsure": bills[2],
        "unscaled": fp[0] + ratio * fn[0],
        "unpriced": 1000 * (fp[0] + fn[0]) / n,
    }
    return Draft({"n": n, "ratio": ratio, "fp": fp, "fn": fn}, numbers)
