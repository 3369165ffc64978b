"""One simulated table through the lesson's own cells, beside the truth."""

import numpy as np
import pandas as pd
from sklearn import config_context
from sklearn.preprocessing import StandardScaler

from helpers.assignment import findings
from helpers.assignment.plan import Fits
from helpers.assignment.targets import MIN_PER_CLASS
from helpers.tables.messages import Problem
from tests import course
from tests.study import worlds


class Scaler(StandardScaler):
    """What the lesson's preparation does to numbers without gaps, in a tenth of the time."""

    def fit_transform(self, X):
        return super().fit(X.to_numpy()).transform(X.to_numpy())

    def transform(self, X):
        return super().transform(np.asarray(X))


LESSON = course.definitions.__wrapped__("13_your_own_data")  # a copy of its own
LESSON["preparation_for"] = lambda X: Scaler()


def fit(design, seed, forest):
    """The held-out predictions, and those for the fresh rows of models fitted to the whole table.

    Without `forest` only the honest split is fitted, since gaps are the forest's. None if the
    lesson would refuse the table.
    """
    task, with_fresh = worlds.draw(design, seed)
    if task.classes and np.bincount(task.y, minlength=len(task.classes)).min() < MIN_PER_CLASS:
        return None
    try:
        plan = LESSON["make_plan"](task, task.block_size)
    except Problem:
        return None
    models = {
        k: model for k, model in LESSON["models_for"](task).items() if forest or k != "forest"
    }
    rows, predicted = np.arange(len(with_fresh.y)), {}
    with config_context(assume_finite=True, skip_parameter_validation=True):
        for split in ("random", "honest") if forest else ("honest",):
            by_model = LESSON["held_out_predictions"](task, models, plan.splits[split])
            predicted |= {(split, name): p for name, p in by_model.items()}
        fresh = dict(LESSON["predict"](with_fresh, models, *np.split(rows, [worlds.ROWS])))
    # ROC-AUC is taken within sets of as many groups as a fold holds.
    _, test = plan.splits["honest"][0]
    fold = with_fresh.groups[worlds.ROWS :] // len(np.unique(plan.groups[test]))
    if task.kind == "row":
        fold = 0 * fold
    truth = {
        (name, metric): value
        for name, p in fresh.items()
        for metric, value in LESSON["measure"](task, with_fresh.y[worlds.ROWS :], p, fold).items()
    }
    return Fits(plan, predicted), truth


def judge(fits, truth):
    """A row for each honest interval, and the finding on the forest's gap."""
    result = LESSON["evaluate"](fits)
    rows = [
        (model, metric, *result.interval("honest", model, metric), true)
        for (model, metric), true in truth.items()
        if metric != "prevalence" and np.isfinite(true)
    ]
    table = pd.DataFrame(rows, columns=["model", "metric", "value", "low", "high", "truth"])
    if "forest" not in result.models:
        return table, None
    size = truth["forest", result.error] / result.values["random", "forest", result.error]
    return table, {"found": findings.gaps(result)[0].lead == "A gap", "size": size}
