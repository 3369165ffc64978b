"""Lesson 06: the four cells, and the fractions made of them."""

from random import Random

import numpy as np

from honest_eval.classroom.exam.questions import Draft, solution


def _fractions(tn: int, fp: int, fn: int, tp: int) -> dict[str, float]:
    clear, cells = solution("confusion_matrix", "waste_heap"), np.array([[tn, fp], [fn, tp]])
    # Turning the matrix puts another cell, or another total, in the same formula.
    return {
        "clear": clear(cells),
        "specificity": clear(cells.T),
        "precision": clear(np.flip(cells)),
        "recall": clear(np.flip(cells).T),
        "accuracy": cells.trace() / cells.sum(),
    }


def matrix(rng: Random) -> Draft:
    tn, fp, fn, tp = rng.randint(60, 160), *(rng.randint(10, 70) for _ in range(3))
    given = {"tn": tn, "fp": fp, "fn": fn, "tp": tp}
    return Draft(given, _fractions(tn, fp, fn, tp), usable=tp * tn > 2 * fp * fn)


def outbreak(rng: Random) -> Draft:
    recall, specificity = rng.sample([rng.randrange(40, 65, 5) / 100, rng.choice([0.9, 0.95])], 2)
    old, new = rng.choice([0.05, 0.1, 0.15]), rng.choice([0.3, 0.35, 0.4])
    weights = {"right": new, "same": old, "even": 0.5, "swapped": 1 - new, "recall": 1}
    numbers = {name: w * recall + (1 - w) * specificity for name, w in weights.items()}
    numbers["always_no"] = 1 - new
    return Draft({"recall": recall, "specificity": specificity, "old": old, "new": new}, numbers)


def cutoff(rng: Random) -> Draft:
    p = np.array(sorted(rng.sample(range(5, 100, 5), 10), reverse=True)) / 100
    y, at = np.array([rng.random() < 0.2 + 0.6 * risk for risk in p]), p[rng.randint(4, 7)]
    if not 4 <= y.sum() <= 6 or p[0] < 0.5:
        return Draft(usable=False)
    alarm = p >= at
    numbers = {
        "right": y[alarm].mean(),
        "recall": alarm[y].mean(),
        "half": y[p >= 0.5].mean(),
        "above": y[p > at].mean(),
        "of_all": (y & alarm).mean(),
    }
    given = {"p": p, "ill": np.where(y, "yes", "no"), "at": at}
    return Draft(given | {"alarms": alarm.sum(), "catches": y[alarm].sum()}, numbers)
