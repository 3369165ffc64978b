"""Lesson 02: which score to report, and how much of it is luck."""

from math import sqrt
from random import Random

import numpy as np

from honest_eval.classroom.exam.questions import Draft, solution


def report(rng: Random) -> Draft:
    validation = np.array(rng.sample(range(74, 86), 4))
    test, winner = validation + rng.choices(range(-10, 11), k=4), validation.argmax()
    correct = np.hstack([np.arange(100) < scores[:, None] for scores in (validation, test)])
    numbers = {
        "right": 100 * solution("splitting", "report")(correct, np.arange(200) < 100),
        "validation": validation[winner],
        "best_test": test.max(),
        "worst_test": test.min(),
        "mean_test": test.mean(),
    }
    given = {"validation": validation, "test": test, "winner": winner + 1}
    return Draft(given, numbers)


def luck(rng: Random) -> Draft:
    rows, share = rng.randrange(200, 901, 100), rng.choice([20, 25, 30, 40])
    p, tested = rng.choice([0.7, 0.75, 0.8, 0.85]), rows * share // 100
    sizes = {"right": tested, "all": rows, "training": rows - tested, "share": share}
    sizes["errors"] = round(tested * (1 - p))
    numbers = {name: 200 * sqrt(p * (1 - p) / n) for name, n in sizes.items()}
    numbers["single"] = numbers["right"] / 2
    return Draft({"rows": rows, "share": share, "p": p, "tested": tested}, numbers)
