"""Lesson 03: the error that matches the use."""

from random import Random

from honest_eval.classroom.exam.charts import Chart
from honest_eval.classroom.exam.questions import Draft


def two_splits(rng: Random) -> Draft:
    forest = [rng.randint(2, 6) / 10, rng.randint(9, 19) / 10]  # random, then by field
    baseline = [level := rng.randint(11, 16) / 10, round(level + rng.randint(1, 3) / 10, 1)]
    numbers = {
        "random": baseline[0] - forest[0],
        "blocked": baseline[1] - forest[1],
        "mixed": baseline[1] - forest[0],
        "crossed": baseline[0] - forest[1],
        "gap": forest[1] - forest[0],
    }
    chart = Chart("bars", ["Random split", "Split by field"], [baseline, forest], 0.1, (0, 2))
    # A student who only reads off a bar must not get the mark.
    answers = {round(numbers[name], 1) for name in ("random", "blocked")}
    given = {"forest": forest, "baseline": baseline}
    return Draft(given, numbers, chart=chart, usable=answers.isdisjoint(forest + baseline))
