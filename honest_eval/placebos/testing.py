"""Running an evaluation on placebo targets."""

import inspect
import reprlib
from collections.abc import Callable, Iterator
from copy import deepcopy
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd
from tqdm.auto import tqdm

from helpers.running import describe, seeded, silenced
from honest_eval.placebos import repeats
from honest_eval.placebos.errors import PlaceboError
from honest_eval.placebos.metrics import METRICS, best_constant, small_test_allowance
from honest_eval.placebos.result import PlaceboResult, Trial
from honest_eval.placebos.targets import FEWEST_UNITS, as_series, copies_of, scramble, stretches

FEWEST_ROWS, MOST_CLASSES = 20, 100
BAR: dict[str, Any] = {
    "delay": 1,
    "leave": False,
    "bar_format": "{desc}: {bar} run {n} of at most {total}",
}
HARMLESS = 0.002  # a lead, as a share of the way from the best constant to a perfect score


def placebo(
    score: Callable[[Any, Any], float],
    X: Any,
    y: Any,
    metric: str,
    *,
    groups: Any = None,
    time: Any = None,
    horizon: Any = None,
    positive: Any = None,
    seed: int = 0,
) -> PlaceboResult:
    """Test whether an evaluation is too hopeful, by rerunning it on targets that are pure luck.

    Parameters
    ----------
    score : function
        `score(X, y)` does the whole evaluation, from preparing to scoring, and returns one number.
    X, y : DataFrame, Series or array
        `score` gets copies, with the rows in this order. Only the values of `y` are moved.
    metric : str
        What `score` returns: "mae", "rmse", "r2", "accuracy", "balanced_accuracy", "roc_auc",
        "average_precision", "brier" or "f1". With over two classes, F1 and average precision are
        plain means over the classes.
    groups : one value for each row
        Give it if the model is meant for new groups, such as fields or animals.
    time, horizon : one number or date for each row; a number
        Give both if the model predicts `horizon` ahead. For dates, `horizon` counts days.
    positive : a class
        The case, for F1 and average precision. 1 or True needs no naming.
    seed : int
        The same seed gives the same result.

    Returns
    -------
    PlaceboResult
        `passed` is False if `score` beat the best constant on a placebo. Print it for the verdict.
    """
    _check_function(score)
    _check_target(X, y, metric)
    placebos = _units(len(y), groups, time, horizon)

    copies = copies_of(y, X)

    def run(target: Any) -> Any:
        table = deepcopy(X)
        for k in copies if np.ndim(target) else []:
            getattr(table, "iloc", table)[:, k] = np.ravel(target)
        try:
            with seeded(seed), silenced():
                return score(table, deepcopy(target))
        except Exception as error:
            raise PlaceboError(f"`score(X, y)` failed. {describe(error)}") from error

    real = _first_run(run, y, metric)
    trials = []
    for kind, units in placebos.items():
        with tqdm(desc=f"Placebo for {kind}", total=repeats.MOST, **BAR) as bar:
            trials.append(run_trial(run, y, metric, kind, units, positive, seed, bar.update))
            bar.total = bar.n  # or tqdm leaves the unfinished bar on show, in red
        if not trials[-1].passed:  # the later placebos would only show the same leak
            break
    return PlaceboResult(METRICS[metric], real, trials)


def run_trial(
    score: Callable[[Any], Any],
    y: Any,
    metric: str,
    kind: str = "rows",
    units: Any = None,
    positive: Any = None,
    seed: int = 0,
    on_run: Callable[[], Any] = lambda: None,
) -> Trial:
    """Call `score(target)` on one kind of placebo, until it is clear if it beats a constant."""
    about, rng = METRICS[metric], np.random.default_rng([seed, *kind.encode()])
    sample = as_series(scramble(y, rng, classes=about.of_classes)).dropna()
    count = None if units is None else as_series(units).nunique(dropna=False)
    constant = best_constant(metric, sample, positive)
    room = about.perfect - constant  # below 0 for an error
    allowance = small_test_allowance(metric, sample, constant, count)
    scores: list[float] = []
    failures: list[Exception] = []

    def leads() -> Iterator[float]:
        while len(scores) < repeats.MOST and len(failures) < repeats.MOST:
            try:
                target = scramble(y, rng, units, classes=about.of_classes)
                scores.append(_as_number(score(target), metric))
            except Exception as error:  # such as a fold that this placebo left with one class
                failures.append(error)
                continue
            on_run()
            yield (scores[-1] - constant) / room - HARMLESS - allowance / abs(room)

    found = repeats.is_above_zero(leads(), about.smallest_lead)
    if len(scores) < repeats.FEWEST:
        raise PlaceboError(
            f"Your function works on your target, but not on the placebo for {kind}. "
            f"{failures[-1]} Does a fold now lack a class? Then use fewer folds, or "
            "score all the held-out predictions together."
        ) from failures[-1]
    if found and abs(np.mean(scores) - constant) <= _rounding(scores) + allowance:
        found = False
    return Trial(kind, scores, constant, not found, single_rows=count == len(y))


def _first_run(run: Callable[[Any], Any], y: Any, metric: str) -> float:
    """Return the score on the real target, if the function is fit to be tested."""
    real = _as_number(run(y), metric)
    try:
        _as_number(run(object()), metric)
    except PlaceboError:
        return real
    raise PlaceboError(
        "Your function ignores the `y` that it is given, so a placebo cannot reach it. "
        "Use its second argument as the target, and not a variable from outside."
    )


def _as_number(result: Any, metric: str) -> float:
    about = METRICS[metric]
    if getattr(result, "size", 0) == 1:
        result = np.asarray(result).item()
    if result is None:
        raise PlaceboError("Your function returned nothing. End it with `return`.")
    if not isinstance(result, Real):
        raise PlaceboError(
            f"Your function returned the {type(result).__name__} {reprlib.repr(result)}. It must "
            f"return one number, the {about.label}. For folds, return their mean."
        )
    value = float(result)
    if value < 0 and about.perfect == 0:
        raise PlaceboError(
            f"Your function returned {value:.3g}, but no {about.label} is below 0. "
            "scikit-learn's `neg_` scores are negative errors: put a minus sign in front."
        )
    if not (np.isfinite(value) and about.lowest <= value <= about.highest):
        advice = " Return a share, not a percentage." if 1 < value <= 100 else ""
        raise PlaceboError(
            f"Your function returned {value:.3g}, which is no {about.label}.{advice}"
        )
    return value


def _rounding(scores: list[float]) -> float:
    """Return how far rounding to two decimals or more may have moved these scores."""
    return next((0.5 / 10**k for k in range(2, 6) if np.allclose(scores, np.round(scores, k))), 0)


def _check_function(score: Any) -> None:
    if not callable(score):
        raise PlaceboError(
            "Give your function's name, with no brackets: `placebo(my_score, X, y)`."
        )
    try:
        inspect.signature(score).bind(None, None)
    except TypeError:
        raise PlaceboError(
            "Your function must take only `X` and `y`. Take any groups from outside it."
        ) from None


def _check_target(X: Any, y: Any, metric: str) -> None:
    if metric not in METRICS:
        raise PlaceboError(f"`metric` is one of {', '.join(METRICS)}, not {metric!r}.")
    if isinstance(y, str):
        raise PlaceboError(f"`y` is the target itself, such as `table[{y!r}]`, and not its name.")
    values, rows = as_series(y), X.shape[0] if hasattr(X, "shape") else len(X)
    if len(values) != rows:
        raise PlaceboError(f"`X` has {rows:,} rows, and `y` has {len(values):,}.")
    if values.count() < FEWEST_ROWS or values.nunique() < 2:
        raise PlaceboError(f"`y` needs at least {FEWEST_ROWS} values, and not all the same.")
    if not METRICS[metric].of_classes and not pd.api.types.is_numeric_dtype(values):
        raise PlaceboError(f"{metric!r} is for an amount, and `y` does not hold numbers.")
    if METRICS[metric].of_classes and values.nunique() > min(MOST_CLASSES, len(values) / 2):
        raise PlaceboError(
            f"{metric!r} is for classes, and `y` has {values.nunique():,} different values. "
            "If your function makes classes from it, make them first and pass those."
        )


def _units(rows: int, groups: Any, time: Any, horizon: Any) -> dict[str, Any]:
    """Return, for each placebo to try, what shares one level: None, groups or stretches."""
    if (time is None) != (horizon is None):
        raise PlaceboError("Give `time` and `horizon` together: when, and how far ahead.")
    for name, column in {"groups": groups, "time": time}.items():
        if column is not None and (isinstance(column, str) or len(column) != rows):
            raise PlaceboError(f"`{name}` is a column itself, not its name: {rows:,} values.")
    found = {} if groups is None else {"groups": groups}
    found |= {} if time is None else {"time": stretches(time, horizon)}
    for kind, units in found.items():
        if as_series(units).nunique() < FEWEST_UNITS:
            what = "groups" if kind == "groups" else "stretches of `horizon`"
            raise PlaceboError(f"The placebo for {kind} needs at least {FEWEST_UNITS} {what}.")
    return {"rows": None} | found
