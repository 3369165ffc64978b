"""Lesson 08: resampling against a moved cutoff."""

from random import Random

import numpy as np

from honest_eval.classroom.exam.charts import Chart
from honest_eval.classroom.exam.questions import Draft, solution


def same_alarms(rng: Random) -> Draft:
    cases, factor = rng.randrange(100, 301, 20), rng.randint(3, 7)
    cutoff, prevalence = rng.choice([0.3, 0.4, 0.6, 0.7, 0.8]), 1 / (1 + factor)
    moved = solution("drift", "cutoff_instead")
    numbers = {
        "right": moved(cutoff, prevalence, 0.5),
        "same": cutoff,
        "backwards": moved(cutoff, 0.5, prevalence),
        "divided": cutoff / factor,
        "prevalence": prevalence,
        "odds": cutoff / (1 - cutoff) / factor,
    }
    given = {"cases": cases, "healthy": cases * factor, "factor": factor, "cutoff": cutoff}
    # The question asks for "about" the same alarms, so no mistake may come near.
    nearest = sorted(abs(number - numbers["right"]) for number in numbers.values())[1]
    return Draft(given, numbers, usable=nearest > 0.025)


def rival(rng: Random) -> Draft:
    plain = rng.randint(16, 18) - np.cumsum([0, *rng.choices([1, 2], k=7)])
    shift = rng.choice([-2, 0, 2])
    low, high = rng.randint(0, 2), rng.randint(5, 6)
    recalls, curves = [k / 10 for k in range(2, 10)], np.array([plain, plain + shift]) / 20
    given = {"recall": recalls[low], "precision": curves[0, low]}
    given |= {"new_recall": recalls[high], "new_precision": curves[1, high]}
    return Draft(
        given | {"fair": curves[0, high]},
        right={-2: "worse", 0: "same", 2: "better"}[shift],
        chart=Chart("lines", recalls, curves.tolist(), 0.05, (0, 1)),
        usable=0.1 <= curves.min() <= curves.max() < 1 and curves[1, high] < curves[0, low],
    )
