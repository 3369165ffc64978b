"""Lesson 09: checking, scoring and repairing probabilities."""

from random import Random

import numpy as np
from sklearn.metrics import brier_score_loss

from honest_eval.classroom.exam.charts import Chart
from honest_eval.classroom.exam.questions import Draft, solution


def reliability(rng: Random) -> Draft:
    promised = [k / 10 for k in range(1, 10)]
    bent = np.array(promised) ** rng.choice([0.45, 0.55, 0.65, 1.6, 1.9, 2.3])
    happened = ((20 * bent).round() / 20).tolist()
    at, plots = rng.randint(2, 7), rng.randrange(200, 901, 100)
    shares = {
        "right": happened[at],
        "promise": promised[at],
        "backwards": np.interp(promised[at], happened, promised),
        "healthy": 1 - happened[at],
        "distance": abs(happened[at] - promised[at]),
    }
    return Draft(
        {"p": promised[at], "plots": plots, "share": happened[at]},
        {name: round(20 * share) * plots / 20 for name, share in shares.items()},
        chart=Chart("lines", promised, [happened], 0.05, (0, 1), (0, 1)),
    )


def prior(rng: Random) -> Draft:
    p, prevalence = (
        rng.choice([0.6, 0.7, 0.75, 0.8, 0.9]),
        rng.choice([0.05, 0.08, 0.1, 0.12, 0.15, 0.2]),
    )
    correct = solution("calibration", "any_share")
    numbers = {
        "right": correct(p, 0.5, prevalence),
        "same": p,
        "backwards": correct(p, prevalence, 0.5),
        "scaled": p * prevalence / 0.5,
        "shifted": p - (0.5 - prevalence),
        "prevalence": prevalence,
    }
    return Draft({"p": p, "prevalence": prevalence}, numbers)


def brier(rng: Random) -> Draft:
    p, y = np.array(rng.sample([1, 2, 3, 4, 6, 7, 8, 9], 4)) / 10, np.array([1, 1, 0, 0])
    numbers = {
        "right": brier_score_loss(y, p),
        "absolute": abs(p - y).mean(),
        "classes": np.mean((p >= 0.5) != y),
        "means": (p.mean() - y.mean()) ** 2,
        "cases": np.mean((1 - p[:2]) ** 2),
        "healthy": np.mean(p[2:] ** 2),
    }
    return Draft({"p": p}, numbers, usable=p[:2].sum() > p[2:].sum())
