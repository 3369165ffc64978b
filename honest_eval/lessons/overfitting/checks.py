"""The worked solutions of lesson 01, and the checkers of its exercises."""

import numpy as np
import pandas as pd

from helpers import datasets
from helpers.exercises import Answer, Wrong, expect
from honest_eval.judging import (
    beats_placebo,
    control,
    misleading_table,
    numbers,
    require_use,
    smallest_that_runs,
)
from honest_eval.placebos.repeats import MOST, is_above_zero


def r_squared(y: np.ndarray, predicted: np.ndarray) -> float:
    model_mse = np.mean((y - predicted) ** 2)
    mean_mse = np.mean((y - y.mean()) ** 2)
    return 1 - model_mse / mean_mse


def _check_r_squared(answer: Answer) -> None:
    rng = np.random.default_rng(0)
    for n, offset, name in ((30, 0.3, "a good model"), (45, 5, "a model that is far too high")):
        y = rng.normal(8, 2, n)
        predicted = 0.8 * y + 1.6 + offset + rng.normal(0, 0.5, n)
        wanted, error = r_squared(y, predicted), y - predicted
        mistakes = {
            "That is the share of the error that is left. Subtract it from 1.": 1 - wanted,
            "The comparison is with the mean of `y`, and its errors are `y - y.mean()`: "
            "`predicted` plays no part in them.": r_squared(predicted, y),
            "Use the mean of `y`, not the mean of the predictions.": 1
            - np.mean(error**2) / np.mean((y - predicted.mean()) ** 2),
            "Compare squared errors, without taking roots.": 1 - np.sqrt(1 - wanted),
            "Square the errors, instead of taking their absolute values.": 1
            - np.abs(error).mean() / np.abs(y - y.mean()).mean(),
            "That is the squared correlation, which forgives a model for being too high "
            "everywhere.": np.corrcoef(y, predicted)[0, 1] ** 2,
            "`np.var` subtracts the mean error, which forgives a model for being too high "
            "everywhere. Square the errors as they are.": 1 - error.var() / y.var(),
            "Divide both sums of squares by the same number: one of yours uses n - 1.": 1
            - np.mean(error**2) / y.var(ddof=1),
            "Do not stop at zero: R² is negative for a model worse than the mean.": max(0, wanted),
        }
        expect(answer(y, predicted), wanted, name, mistakes)


def diagnose(training_error: float, test_error: float, good_enough: float) -> str:
    if test_error <= good_enough:
        return "fine"
    return "underfits" if training_error > good_enough else "overfits"


def _check_diagnose(answer: Answer) -> None:
    patients = [
        (0.1, 0.9, 0.5, "It fits its own rows well and new ones badly."),
        (1.4, 1.5, 0.7, "It misses the goal even on the rows that it has seen."),
        (0.6, 0.65, 0.7, "Its test error meets the goal."),
        (
            0.0,
            0.6,
            0.7,
            "A distance between the errors is no fault: its test error meets the goal.",
        ),
        (0.66, 0.74, 0.7, "The errors are close, but only the test error misses the goal."),
        (20, 45, 10, "The errors differ, but both of them miss the goal."),
        (0.8, 0.6, 0.7, "Its test error meets the goal, whatever its training error is."),
        (0.5, 0.7, 0.7, "A test error equal to the goal meets it."),
        (0.7, 0.9, 0.7, "A training error equal to the goal meets it. Its test error does not."),
        (0.9, 0.8, 0.7, "It misses the goal even on the rows that it has seen."),
        (0.71, 2.0, 0.7, "The errors are far apart, but even the lower one misses the goal."),
        (4, 12, 10, "It meets the goal on its own rows, and misses it on new ones."),
        (6, 9, 10, "Its test error meets the goal."),
    ]
    for training, test, goal, reason in patients:
        got = answer(training, test, goal)
        if not isinstance(got, str) or got not in ("fine", "underfits", "overfits"):
            raise Wrong('Return one of the words "fine", "underfits" and "overfits".')
        if got != diagnose(training, test, goal):
            raise Wrong(
                f"For training error {training}, test error {test} and a goal of {goal}, you "
                f'said "{got}". {reason}'
            )


def tree_errors(X: pd.DataFrame, y: pd.Series, depth: int) -> tuple:
    from sklearn.model_selection import train_test_split
    from sklearn.tree import DecisionTreeClassifier

    X_train, X_test, y_train, y_test = train_test_split(X, y, test_size=0.3, random_state=0)
    tree = DecisionTreeClassifier(max_depth=depth, random_state=0)
    tree.fit(X_train, y_train)
    training_error = 1 - tree.score(X_train, y_train)
    test_error = 1 - tree.score(X_test, y_test)
    return training_error, test_error


DEEP = 100  # deep enough to memorise a control table


def _errors(answer: Answer, X: pd.DataFrame, y: pd.Series, depth: int) -> list[float]:
    errors = numbers(answer(X, y, depth), "the training error", "the test error")
    if strange := [error for error in errors if not 0 <= error <= 1]:
        raise Wrong(
            f"On one table your function gave {strange[0]:.3g}. An error rate is a share, from 0 "
            "to 1. Is yours a percentage, or a count? Is your tree a `DecisionTreeClassifier`?"
        )
    return errors


def _require_learning(answer: Answer, noise: pd.DataFrame, y: pd.Series) -> None:
    """Refuse errors that are not near 0 when every column gives the class."""
    worst = max(_errors(answer, noise.add(10 * y, axis=0), y, 8))
    found = f"On a table where every column gives the class away, you report {worst:.0%} errors."
    if worst > 0.9:
        raise Wrong(f"{found} Is that an accuracy? The error rate is 1 minus the accuracy.")
    if worst > 0.2:
        raise Wrong(
            f"{found} Do the rows of `X` and of `y` still belong together? Split both in one "
            "call. Does your tree learn from `X`?"
        )


def _require_apart(answer: Answer, noise: pd.DataFrame, y: pd.Series) -> None:
    """On shuffled classes, the training error must beat a coin, and the test error must not."""

    def beats_a_coin(position: int) -> bool:
        return beats_placebo(lambda y: 1 - _errors(answer, noise, y, DEEP)[position], y, "accuracy")

    if not beats_a_coin(0):
        raise Wrong(
            "A deep tree can memorise even a table with random classes. But there, your first "
            "number is no better than a coin's. Are your numbers in the wrong order? The training "
            "error comes first. Score the same rows that you gave to `fit`."
        )
    if beats_a_coin(1):
        raise Wrong(
            "On a table with random classes, your test error beats a coin's. No tree can do that. "
            "Did it learn from the emails that test it? Fit on the training part only. Do you "
            "score all of `X`, or divide the test mistakes by all its rows? Is a column made from "
            "`y`?"
        )


def _require_shares(answer: Answer, X: pd.DataFrame, memorises: bool) -> None:
    """Judge the two parts on equal rows, where an error rate only shows a part's share of spam."""
    y = pd.Series(np.arange(len(X)) < 1_051, name="type")  # a quarter, and no split divides it
    training, test = _errors(answer, 0 * X, y, 8)
    if abs(training - test) > 0.15:
        raise Wrong(
            "We gave you a table of equal emails, with its spam listed first, as in the real one. "
            f"Your errors were {training:.0%} and {test:.0%}, but they should be alike. Did you "
            "shuffle the rows before you cut the table? `train_test_split` does that for you."
        )
    if abs(min(training, 1 - training) - y.mean()) > 0.04:
        raise Wrong(
            "On a table of equal emails, with 25% spam, the error rate is about 25%. Your "
            f"function gave {training:.0%}. Is that another score? Do you divide one part's "
            "mistakes by all the rows? Return each part's share of wrong answers, "
            "`1 - tree.score(...)`."
        )
    if not memorises and abs(training - y.mean()) < 1e-9 < abs(test - y.mean()):
        raise Wrong(
            "On one of our tables, your first number was exactly the error rate of all the rows. "
            "Did you score the whole of `X`? For the training error, score only the rows that "
            "you gave to `fit`."
        )


def _require_usual_luck(answer: Answer, X: pd.DataFrame, y: pd.Series) -> None:
    """Refuse the best of several splits. A fifth of the emails look like the other class."""

    def lead(seed: int) -> float:
        table = misleading_table(X, y, seed)
        return 0.195 - _errors(answer, table, y, 1)[1]

    if is_above_zero(map(lead, range(MOST)), 0.2 * len(X) ** -0.5):
        raise Wrong(
            "On tables where every tree gets 20% of the emails wrong, your test error is lower, "
            "on average. Do you try several splits, and report the best? That one was lucky. "
            "Split once, and return the test part's share of wrong answers."
        )


def _check_turn(answer: Answer) -> str:
    emails = datasets.spam().drop_duplicates().reset_index(drop=True)
    X, y = emails.drop(columns="type").astype(float), emails.type == "spam"
    real = {depth: _errors(answer, X, y, depth) for depth in (8, 30, 1)}

    rng = np.random.default_rng(0)
    noise = pd.DataFrame(rng.random(X.shape), columns=X.columns)
    coin = pd.Series(rng.permutation(len(y)) % 2 == 0, name=y.name)
    noise, coin, _ = smallest_that_runs(answer, (noise[:500], coin[:500], 1), (noise, coin, 1))
    require_use(answer, (noise, coin, 1), X=0, y=1)
    with control("a table of made-up emails"):
        _require_learning(answer, noise, coin)
        memorises = _errors(answer, noise, coin, DEEP)[0] < 0.02
        _require_apart(answer, noise, coin)
        _require_shares(answer, X, memorises)
        _require_usual_luck(answer, noise, coin)
    if np.allclose(real[1], real[30], atol=0.01):
        raise Wrong(
            "Your function gives about the same errors at depth 1 and at depth 30. Did you write "
            "`DecisionTreeClassifier(max_depth=depth)`?"
        )
    sentences = [
        f"At depth {depth} your training error is {training:.1%}, and your test error {test:.1%}."
        for depth, (training, test) in real.items()
        if depth > 1  # the lesson leaves that one to the reader
    ]
    return " ".join([*sentences, f"The baseline's error rate is {y.mean():.0%}."])


EXERCISES = {
    "score": (_check_r_squared, r_squared),
    "diagnosis": (_check_diagnose, diagnose),
    "your_turn": (_check_turn, tree_errors),
}
