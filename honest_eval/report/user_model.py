"""What a user brings besides the table: a model, or a column of its predictions."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np
import pandas as pd
from pandas.api.types import is_numeric_dtype
from sklearn.base import clone, is_classifier, is_regressor
from sklearn.pipeline import Pipeline

from helpers.tables.messages import Problem, find, on_lines
from honest_eval.report.targets import as_labels


def check_model(model: Any) -> None:
    try:
        clone(model).fit  # noqa: B018
    except (TypeError, AttributeError, RuntimeError):
        raise Problem(
            "MY_MODEL must be a scikit-learn model or pipeline, with brackets and without quotes, "
            "such as MY_MODEL = Ridge(alpha=10)."
        ) from None


def check_fits_target(model: Any, classes: tuple[str, ...]) -> None:
    if not classes and is_classifier(model):
        raise Problem("The target is an amount, so MY_MODEL must be a regressor.")
    if classes and is_regressor(model):
        raise Problem("The target holds classes, so MY_MODEL must be a classifier.")
    if classes and not hasattr(model, "predict_proba"):
        raise Problem(
            "MY_MODEL gives no probabilities. Put it inside scikit-learn's CalibratedClassifierCV."
        )


def check_finite(predicted: np.ndarray) -> None:
    if not np.isfinite(predicted).all():
        raise Problem("MY_MODEL predicts NaN or infinity for some rows. Change its steps.")


def is_pipeline(model: Any) -> bool:
    """Return whether the model is a pipeline, or a search or calibrator around one."""
    return any(isinstance(part, Pipeline) for part in (model, *model.get_params().values()))


@contextmanager
def errors_explained(model: Any) -> Iterator[None]:
    """Turn a failure of the user's model into a message."""
    try:
        yield
    except Exception as error:
        advice = (
            "A pipeline gets the columns as they are, with missing values and text. Add steps "
            "that deal with those, or give the model alone: then that is done for you."
            if is_pipeline(model)
            else "Change its settings, or set MY_MODEL = None."
        )
        reason = str(error).strip().partition("\n")[0]
        raise Problem(f"MY_MODEL failed: {reason}\n{advice}") from error


def predictions(column: pd.Series, target: pd.Series, classes: tuple[str, ...]) -> np.ndarray:
    """Return the user's column in the shape of a model's predictions.

    Those are amounts, the probability of a case, or a row of probabilities for more classes.
    """
    numeric = is_numeric_dtype(column)
    if not classes:
        if not numeric:
            raise Problem(f"MY_PREDICTIONS must hold numbers, and {column.name!r} does not.")
        return column.to_numpy(float)
    labels, known = as_labels(column), list(as_labels(target).unique())
    if len(classes) == 2 and numeric and not labels.isin(known).all():
        outside = ~column.between(0, 1)
        if outside.any():
            raise Problem(
                f"MY_PREDICTIONS must hold classes, or probabilities of {classes[1]!r} from 0 to "
                f"1. {column.name!r} is outside that on {on_lines(column.index[outside])}. If "
                "these are percentages, divide them by 100 in the file."
            )
        return column.to_numpy(float)
    named = {label: find(label, known, "MY_PREDICTIONS", "class") for label in labels.unique()}
    certain = (labels.map(named).to_numpy()[:, None] == np.array(classes)).astype(float)
    return certain[:, 1] if len(classes) == 2 else certain
