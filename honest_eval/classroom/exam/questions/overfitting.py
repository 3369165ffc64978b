"""Lesson 01: scores, and training against test error."""

from random import Random

import numpy as np

from honest_eval.classroom.exam.charts import Chart
from honest_eval.classroom.exam.questions import Draft, solution


def r_squared(rng: Random) -> Draft:
    y = np.array(rng.sample(range(3, 13), 4))
    errors = np.array(rng.choices([-3, -2, -1, 1, 2, 3], k=4))
    said, score = y - errors, solution("overfitting", "score")
    if y.sum() % 4 or said.min() < 1 or said.std() == 0:
        return Draft(usable=False)
    mse, mae = np.mean(errors**2), abs(errors).mean()
    numbers = {
        "right": score(y, said),
        "ratio": mse / y.var(),
        "absolute": 1 - mae / abs(y - y.mean()).mean(),
        "roots": 1 - np.sqrt(mse) / y.std(),
        "swapped": score(said, y),
        "per_cent": 1 - mae / y.mean(),
    }
    given = {"y": y, "said": said, "mse": mse, "baseline": y.var()}
    return Draft(given, numbers, usable=numbers["right"] > -1)


def learning_curves(rng: Random) -> Draft:
    training, apart, enough = rng.randint(3, 11), rng.choice([1, 3, 4, 5]), rng.randint(5, 12)
    test = training + apart
    falling = [6, 4, 2, 1, 0] if apart > 1 else [5, 2, 1, 0, 0]
    curves = np.array([training - np.array([2, 1, 1, 0, 0]), test + np.array(falling)]) / 10
    return Draft(
        {"training": training / 10, "test": test / 10, "enough": enough / 10},
        right=solution("overfitting", "diagnosis")(training, test, enough),
        chart=Chart("lines", ["50", "100", "200", "400", "800"], curves.tolist(), 0.1, (0, 2)),
        # Too high a training error together with a wide distance would be both faults.
        usable=min(abs(training - enough), abs(test - enough)) >= 2
        and (apart == 1) == (training > enough)
        and curves.max() <= 2,
    )


def depth(rng: Random) -> Draft:
    best, lowest, other = rng.randint(2, 4), rng.randint(8, 12), rng.choice([0, 6])
    test = [lowest + (2 * (best - k) if k < best else k - best + (k > best)) for k in range(7)]
    apart = rng.randint(1, 2)
    training = [(test[k] - (k + 1) // 2 if k <= best else lowest + 1 - k) - apart for k in range(7)]
    given = {"best": best + 1, "test": test[best] / 10, "training": training[best] / 10}
    given |= {
        "other": other + 1,
        "its_test": test[other] / 10,
        "its_training": training[other] / 10,
    }
    curves = (np.array([training, test]) / 10).tolist()
    return Draft(given, chart=Chart("lines", range(1, 8), curves, 0.1, (0, 2)))
