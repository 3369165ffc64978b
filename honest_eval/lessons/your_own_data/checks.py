"""The worked solution of lesson 13, and its checker."""

from collections.abc import Callable
from functools import partial

import numpy as np
import pandas as pd

from helpers import datasets
from helpers.exercises import Answer, Wrong
from honest_eval.judging import beats_placebo, control, numbers, require_use, smallest_that_runs

Errors = Callable[[pd.DataFrame, pd.Series], list[float]]

NAMES = ("the random MAE", "the honest MAE")
NOT_AN_MAE = (
    "On a table with known errors, your number for {} is not a mean absolute error. Is it R², a "
    "squared error, a median or a sum? Use `mean_absolute_error`."
)


def two_errors(X: pd.DataFrame, y: pd.Series, groups: pd.Series) -> tuple[float, float]:
    from sklearn.ensemble import RandomForestRegressor
    from sklearn.metrics import mean_absolute_error

    model = RandomForestRegressor(10, max_features="sqrt", random_state=0)

    honest = np.zeros(len(y))
    for field in np.unique(groups):
        test = groups == field
        model.fit(X[~test], y[~test])
        honest[test] = model.predict(X[test])

    rng = np.random.default_rng(0)
    shuffled = rng.permutation(groups)
    random = np.zeros(len(y))
    for field in np.unique(shuffled):
        test = shuffled == field
        model.fit(X[~test], y[~test])
        random[test] = model.predict(X[test])

    random_mae = mean_absolute_error(y, random)
    honest_mae = mean_absolute_error(y, honest)
    return random_mae, honest_mae


def _require_maes(errors: Callable[[pd.Series], list[float]], groups: pd.Series) -> None:
    """Refuse other quantities. The target is 1, but 21 in a twentieth of each group's rows."""

    def target(turn: int) -> pd.Series:
        large = groups.groupby(groups).cumcount() % 20 == turn
        return 20.0 * large + np.random.default_rng(0).uniform(1, 1.1, len(groups))

    for k, (once, scaled) in enumerate(
        zip(errors(target(0)), errors(100 * target(0)), strict=True)
    ):
        if once < -0.005 and scaled < 10 * once:
            raise Wrong(
                f"On a table of ours, {NAMES[k]} is below 0. Did scikit-learn make the error "
                "negative? Then change the sign."
            )
        # An MAE is from 1 to 2.5, unless a deep tree is unlucky. An RMSE is at least 4.3.
        too_large = once > 3.6 and all(errors(target(turn))[k] > 3.6 for turn in (1, 2))
        if abs(once) > 0.005 and (too_large or not 10 < scaled / once < 1_000):  # 0 fails a placebo
            raise Wrong(NOT_AN_MAE.format(NAMES[k]))


def _require_whole_loop(errors: Errors, flat: pd.DataFrame, groups: pd.Series) -> None:
    """Refuse the slips of a loop written by hand. `flat` is a table whose cells are all alike."""
    turn, number = groups.groupby(groups).cumcount(), pd.Series(pd.factorize(groups)[0])
    two_kinds = flat.add(turn % 2, axis=0)
    for field in groups.iloc[[0, -1]]:
        rows = groups == field  # these will be 20 off, whatever the model says
        target = 30 + rows * np.where(turn % 4 < 2, 20.0, -20.0)
        if errors(two_kinds, target)[1] < 10 * min(rows.mean(), 1 / groups.nunique()):
            raise Wrong(
                "We made one field impossible to predict, and your second number did not show it. "
                "Is every field tested? Score all the rows, after the loop has ended."
            )
    small = 0.8 + 0.1 * (turn % 2)
    if max(errors(two_kinds, small)) > 0.7 and max(errors(two_kinds, 100 * small)) < 10:
        raise Wrong(
            "On a table where `y` lies between 0 and 1, your error is far too large. Does an "
            "array hold only whole numbers? Make it with `np.zeros`."
        )
    halves = number % 2, 1 * (number < 3)
    if all(errors(flat.add(half, axis=0), 30.0 + 30 * half)[1] > 10 for half in halves):
        raise Wrong(
            "On a table that can be learned from several fields but not from one, your second "
            "number is large. Do you fit on the held-out field, and not on all the others?"
        )


def _check_turn(answer: Answer) -> str:
    soil = datasets.soil_fields()
    real = soil.loc[:, "altitude":"GNDVI"], soil.organic_carbon, soil.field
    random, honest = numbers(answer(*real), *NAMES)
    sample = soil.groupby("field").sample(20, random_state=0).sort_index()
    small = tuple(part.loc[sample.index].reset_index(drop=True) for part in real)
    X, y, groups = smallest_that_runs(answer, small, real)
    require_use(answer, (X, y, groups), X=0, y=1, groups=2)
    rng, number = np.random.default_rng(0), pd.factorize(groups)[0]
    unrelated = pd.DataFrame(rng.normal(50, 1, X.shape), columns=X.columns)
    telling = unrelated + rng.normal(0, 10, (number.max() + 1, X.shape[1]))[number]

    def errors(table: pd.DataFrame, target: pd.Series) -> list[float]:
        return numbers(answer(table, target.rename(y.name), groups), *NAMES)

    with control("a table of random numbers"):
        _require_maes(partial(errors, unrelated), groups)
        if beats_placebo(lambda target: min(errors(unrelated, target)), y, "mae"):
            raise Wrong(
                "With `y` shuffled, nothing can be predicted. Yet one of your errors beats always "
                "saying the same number. Do you score rows that the model was fitted on?"
            )
        if beats_placebo(lambda target: errors(telling, target)[1], y, "mae", groups):
            raise Wrong(
                "We gave each field one random level, which nobody could predict for a new field. "
                "Your second number still predicts it. Does that split hold out whole fields? Do "
                "you return the random MAE first, and the honest one second?"
            )
        # A tenth of the rows are 20 off, and no model can overfit two kinds of row.
        turn = groups.groupby(groups).cumcount()
        two_kinds = unrelated * 0 + (50 + turn % 2).to_numpy()[:, None]
        if max(errors(two_kinds, 21.0 + 20 * (turn % 20 == 17) - 20 * (turn % 20 == 19))) < 1:
            raise Wrong(NOT_AN_MAE.format("each split"))
        # Every column tells the field, and the field gives the target. Some models need it large.
        levels = pd.Series(5.0 + rng.permutation(number.max() + 1)[number])
        constant = abs(levels - levels.median()).mean()
        if all(errors(telling, size * levels)[0] > 0.55 * size * constant for size in (1, 30)):
            raise Wrong(
                "On a table where the columns tell the field, a random split should look very "
                "good. Your first number does not. Are its folds shuffled, and does it have an "
                "array of its own? Does every row get a prediction? Does your model learn from `X`?"
            )
        law = unrelated.iloc[:, 0] - 50
        easy = unrelated / 100 + law.to_numpy()[:, None] + 50
        if all(errors(easy, size * (5 + law))[1] > 0.6 * size for size in (1, 30)):
            raise Wrong(
                "On a table where every column gives `y` away, your second number is still large. "
                "Does every row get a prediction? Do the true values and the predictions belong "
                "to the same rows?"
            )
        _require_whole_loop(errors, unrelated * 0 + 50, groups)
    return (
        f"Your random split gives an MAE of {random:.2f} percentage points of carbon, and your "
        f"honest split {honest:.2f}. The honest one passed two placebos: a shuffled target, and "
        "one random level for each field."
    )


EXERCISES = {"your_turn": (_check_turn, two_errors)}
