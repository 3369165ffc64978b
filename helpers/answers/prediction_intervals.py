"""Lesson 16: a range for one prediction."""

from functools import partial

import numpy as np
import pandas as pd

from helpers import datasets
from helpers.exercises import Answer, Exercise, Wrong, expect
from helpers.questions import Option, Question
from helpers.turns import Report, Run, Score, marked, watch

neighbours = Question(
    "We give our 90% range to every plot in 500 neighbouring fields. What will its coverage be?",
    [
        Option(
            "Nearly 100%",
            "That would need smaller errors than we measured. Will the forest do better in the "
            "neighbours' fields than in ours? Run the next cell.",
            id="a",
        ),
        Option(
            "About 90%",
            "The counting promises that, for plots like the calibration plots. Are the "
            "neighbours' plots like them in every way? Run the next cell.",
            id="b",
        ),
        Option(
            "About 80%",
            "It does fall. But think how much it helps a forest to know a field already. Run the "
            "next cell.",
            id="c",
        ),
        Option(
            "Under 70%",
            "We measured the errors in fields that the forest knew. Run the next cell.",
            right=True,
            id="d",
        ),
    ],
    prediction=True,
    id="prediction_intervals.neighbours",
)

one_farmer = Question(
    "You calibrated a 90% range on held-out fields. One farmer complains: 20 of her 30 plots, "
    "all in one field, fell outside. Is the method broken?",
    [
        Option(
            "Yes. Only about 3 of her 30 plots should be outside.",
            "That would be so for 30 independent plots. Hers share one field effect, so they "
            "tend to fall outside together.",
            id="a",
        ),
        Option(
            "One field cannot show that. Check the coverage over many fields.",
            "A few fields will be like hers, even when the promise holds. Tell farmers so before "
            "they rely on the range.",
            right=True,
            id="b",
        ),
        Option(
            "No. The method has a proof, so there is nothing to check.",
            "The proof needs new fields to be like the calibration fields. Only a check on new "
            "fields can show that they are not.",
            id="c",
        ),
    ],
    id="prediction_intervals.one_farmer",
)

seller = Question(
    "A disease strikes 5% of plots. A seller says: “Our sets hold the true label for 95% of all "
    "plots.” That is true. What share of the diseased plots do they cover?",
    [
        Option(
            "About 95%",
            "The 95% is an average over all plots, and nearly all plots are healthy.",
            id="a",
        ),
        Option(
            "At least half",
            "Think of a set that always says only “healthy”. What is its coverage?",
            id="b",
        ),
        Option(
            "We cannot know. It may be none.",
            "Always saying “healthy” covers 95% of these plots, as it would score 95% accuracy. "
            "Ask for the coverage of each class.",
            right=True,
            id="c",
        ),
    ],
    id="prediction_intervals.seller",
)


def judge(y: np.ndarray, low: np.ndarray, high: np.ndarray) -> np.ndarray:
    inside = (low <= y) & (y <= high)
    return np.array([inside.mean(), (high - low).mean()])


def _check_judging(answer: Answer) -> None:
    rng = np.random.default_rng(0)
    for n in (20, 37, 60):
        y, low = rng.integers(4, 14, n).astype(float), rng.integers(4, 10, n).astype(float)
        high = low + rng.integers(1, 7, n)
        coverage, width = judge(y, low, high)
        mistakes = {
            "A yield exactly on an end is inside. Use `<=`.": (
                np.mean((low < y) & (y < high)),
                width,
            ),
            "Check both ends. That counts the yields below `low` too.": (np.mean(y <= high), width),
            "Check both ends. That counts the yields above `high` too.": (np.mean(low <= y), width),
            "That is the share outside. Coverage is the share inside.": (1 - coverage, width),
            "That is the reach. The width goes from `low` to `high`.": (coverage, width / 2),
            "Return the coverage first, and then the width.": (width, coverage),
            "That counts the yields inside. Return their share.": (coverage * n, width),
        }
        expect(answer(y, low, high), (coverage, width), f"{n} ranges", mistakes)


judging = Exercise(
    _check_judging,
    judge,
    [
        "A yield is inside if two things are true. Join them with `&`, each in its own brackets.",
        "The mean of True and False values is a share. The widths are `high - low`.",
    ],
    "Of two ranges that keep their promise, prefer the narrower.",
    id="prediction_intervals.judging",
    passes="`y`, `low` and `high` are numpy arrays, with one number for each plot.",
)


def reach_for_new_field(X: pd.DataFrame, ph: pd.Series, field: pd.Series, promise: float) -> float:
    import numpy as np
    from sklearn.ensemble import RandomForestRegressor
    from sklearn.model_selection import GroupKFold, cross_val_predict

    forest = RandomForestRegressor(20, random_state=0)
    guess = cross_val_predict(forest, X, ph, groups=field, cv=GroupKFold(7))
    sizes = np.sort(abs(ph - guess))
    place = int(np.ceil(promise * (len(sizes) + 1)))
    return sizes[place - 1]


PROMISE = 0.8  # not the lesson's 0.9, so that a function must use its argument


def _reaches(y: np.ndarray, guess: np.ndarray, promise: float = PROMISE) -> np.ndarray:
    """The lesson's reach, the error above it, which some libraries take, and the plain quantile."""
    sizes, place = np.sort(abs(y - guess)), int(np.ceil(promise * (len(y) + 1)))
    ends = sizes.take([place - 1, place], mode="clip")
    return np.append(ends, np.quantile(sizes, promise))


def _widest(run: Run, ph: np.ndarray, report: Report) -> Report:
    """A reach is one of the errors, so one fold alone can give the same number as all together."""

    def of_more_rows(y: np.ndarray, guess: np.ndarray) -> np.ndarray:
        return _reaches(y, guess) if len(y) > len(report.rows) else np.full(3, np.nan)

    wider = run.find(run.result, ph, of_more_rows)
    return _widest(run, ph, wider) if wider else report


def _signed(y: np.ndarray, guess: np.ndarray) -> np.ndarray:
    """The reach of errors that kept their sign, whichever way they were subtracted."""
    lowest = np.full(len(y), -abs(y - guess).max())
    return np.append(_reaches(y - guess, lowest), _reaches(guess - y, lowest)) + lowest[0]


def _calibration(run: Run, ph: np.ndarray) -> Report:
    """The predictions whose errors gave the returned reach."""
    if not run.find(run.result, ph, _reaches):
        mistakes: dict[str, Score] = {
            "That is the reach for 90%. Use `promise`.": partial(_reaches, promise=0.9),
            "That is the width. The reach is half of it.": lambda y, g: 2 * _reaches(y, g),
            "Your errors still have their signs. Take `abs` to get their sizes.": _signed,
            "That is the mean error. Give the sizes of the errors to `reach_of`.": lambda y, g: (
                np.mean(abs(y - g))
            ),
        }
        for message, score in mistakes.items():
            if run.find(run.result, ph, score):
                raise Wrong(message)
    report = run.report(run.result, ph, _reaches, f"{PROMISE:.0%} reach of the errors")
    if abs(_reaches(ph[report.rows], report.values) - run.result).min() > 0.0006:
        raise Wrong(
            "That is a mean of the folds' reaches, which promises nothing. Put all the errors "
            "together, and find one reach."
        )
    return _widest(run, ph, report)


def _check_turn(answer: Answer) -> str:
    soil = datasets.soil_fields()
    X, ph, field = marked(soil.loc[:, "B02":"GNDVI"].astype(float)), soil.ph, soil.field
    run = watch(answer, X, X, ph, field, PROMISE)
    report = _calibration(run, ph.to_numpy())
    report.keep_apart(fewest=70)
    if shared := report.shared(field):
        raise Wrong(
            f"Your model had learnt from {len(shared)} of the fields that gave its errors. A new "
            "field will be harder. Split by `field`."
        )
    inside = abs(ph.iloc[report.rows] - report.values) <= run.result
    by_field = inside.groupby(field.iloc[report.rows]).mean()
    found = f"For a promise of {PROMISE:.0%}, your range is {2 * run.result:.2f} pH units wide."
    if len(by_field) == 1:
        return f"{found} It rests on the luck of one field. Try holding out each field in turn."
    return (
        f"{found} In your {len(by_field)} held-out fields, it covers from {by_field.min():.0%} to "
        f"{by_field.max():.0%} of the samples."
    )


your_turn = Exercise(
    _check_turn,
    reach_for_new_field,
    [
        "The errors must come from fields that the model did not learn from. Choose some with "
        '`held = field.isin(["BB.72", "G.104", "MG.112"])`.',
        "Fit a `RandomForestRegressor` on `X[~held]` and `ph[~held]`, and predict `X[held]`.",
        "Or let every field take a turn: `cross_val_predict(model, X, ph, groups=field, "
        "cv=GroupKFold(7))` predicts each from the other six.",
        "The sizes are `abs(real - predicted)`. Return `reach_of(sizes, promise)`.",
    ],
    "With only seven fields, the promise is rough. Say so when you give the range.",
    id="prediction_intervals.your_turn",
    passes="`X` is a DataFrame of numbers. `ph` is a Series of numbers, and `field` a Series of "
    "names. `promise` is a number between 0 and 1.",
)
