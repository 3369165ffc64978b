"""Lesson 10: from prices to a cutoff, and its honest bill."""

from random import Random

import numpy as np

from honest_eval.classroom.exam.charts import Chart
from honest_eval.classroom.exam.questions import Draft


def prices(rng: Random) -> Draft:
    alarm, miss = rng.randrange(20, 91, 10), rng.randrange(150, 701, 50)
    prevalence = rng.choice([0.04, 0.06, 0.08, 0.12, 0.3])
    numbers = {
        "right": alarm / (alarm + miss),
        "half": 0.5,
        "swapped": miss / (alarm + miss),
        "ratio": alarm / miss,
        "prevalence": prevalence,
        "weighted": prevalence * alarm / (prevalence * alarm + (1 - prevalence) * miss),
    }
    return Draft({"alarm": alarm, "miss": miss, "prevalence": prevalence}, numbers)


def saving(rng: Random) -> Draft:
    cases, ratio = rng.randrange(80, 201, 10), rng.choice([4, 5, 6, 8, 10, 12])
    fp, fn = rng.randrange(100, 301, 10), rng.randrange(15, 50, 5)
    bill, never, always = fp + ratio * fn, ratio * cases, 1000 - cases
    blind = min(never, always)
    numbers = {
        "right": blind - bill,
        "dearer": max(never, always) - bill,
        "bill": bill,
        "unpriced": blind - fp - fn,
        "swapped": blind - ratio * fp - fn,
        "counts": min(cases, always) - fp - fn,
    }
    given = {"cases": cases, "ratio": ratio, "fp": fp, "fn": fn}
    return Draft(
        given | {"bill": bill, "never": never, "always": always}, numbers, usable=bill != blind
    )


def cost_curves(rng: Random) -> Draft:
    cutoffs, (chosen, luckiest) = [k / 10 for k in range(1, 8)], rng.sample(range(1, 4), 2)
    validation = 50 * (rng.randint(5, 9) + 2 * abs(np.arange(7) - chosen))
    test = 50 * (rng.randint(6, 10) + 2 * abs(np.arange(7) - luckiest))
    numbers = {
        "right": test[chosen],
        "validation": validation.min(),
        "best_test": test.min(),
        "half": test[4],
        "crossed": validation[luckiest],
    }
    chart = Chart("lines", cutoffs, [validation.tolist(), test.tolist()], 50, (200, 1000))
    return Draft({"chosen": cutoffs[chosen]}, numbers, chart=chart)
