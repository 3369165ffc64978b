"""Lesson 07: the two curves, and what a rare class does to precision."""

from random import Random

import numpy as np
from sklearn.metrics import average_precision_score, roc_auc_score

from honest_eval.classroom.exam.charts import Chart
from honest_eval.classroom.exam.questions import Draft, solution


def dry_season(rng: Random) -> Draft:
    recall, rate = rng.choice([0.6, 0.7, 0.8, 0.9]), rng.choice([0.04, 0.05, 0.08, 0.1])
    old, new = rng.choice([0.2, 0.25, 0.3, 0.4]), rng.choice([0.02, 0.03, 0.04, 0.05])
    precision = solution("rare_classes", "new_season")
    numbers = {
        "right": precision(recall, 1 - rate, new),
        "same": precision(recall, 1 - rate, old),
        "scaled": precision(recall, 1 - rate, old) * new / old,
        "specificity": 1 - rate,
        "recall": recall,
        "prevalence": new,
    }
    given = {"recall": recall, "rate": rate, "old": old, "new": new}
    return Draft(
        given | {"catches": 1000 * new * recall, "false": 1000 * (1 - new) * rate}, numbers
    )


def pairs(rng: Random) -> Draft:
    p, y = np.array(rng.sample(range(5, 100, 5), 8)) / 100, np.arange(8) < 3
    auc = roc_auc_score(y, p)
    numbers = {
        "right": auc,
        "accuracy": np.mean((p >= 0.5) == y),
        "backwards": 1 - auc,
        "recall": np.mean(p[y] >= 0.5),
        "other_area": average_precision_score(y, p),
    }
    return Draft({"p": p, "won": round(15 * auc)}, numbers, usable=auc > 0.5)


def roc_curve(rng: Random) -> Draft:
    rises = sorted(rng.choices(range(1, 5), k=4), reverse=True)
    curve = np.minimum(np.cumsum([0, rng.randint(7, 11), *rises, 1, 1, 1, 1, 1]), 20) / 20
    at, cases, healthy = (
        rng.randint(1, 4),
        rng.randrange(40, 101, 20),
        rng.randrange(600, 1901, 100),
    )
    recall, rate = curve[at], at / 10
    numbers = {
        "right": rate * healthy,
        "of_cases": rate * cases,
        "of_all": rate * (healthy + cases),
        "all_alarms": rate * healthy + recall * cases,
        "specificity": (1 - rate) * healthy,
        "one_rate": (1 - recall) * healthy,
    }
    chart = Chart("lines", [k / 10 for k in range(11)], [curve.tolist()], 0.05, (0, 1), (0, 1))
    given = {"recall": recall, "rate": rate, "cases": cases, "healthy": healthy}
    given["plots"] = cases + healthy
    return Draft(given, numbers, chart=chart, usable=recall < 1 == curve[-1])
