"""Lesson 02: splitting, and the test set that wears out."""

from collections import Counter
from collections.abc import Callable
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd

from helpers import datasets
from helpers.exercises import Answer, Exercise, Wrong, expect
from helpers.questions import Option, Question
from helpers.turns import Report, Run, marked, watch
from helpers.watching import FITS, Call

fresh_plots = Question(
    "Suppose that your best selection scores 70% on the 60 test plots, to which no model was ever "
    "fitted. What should you expect of it on 5,000 fresh plots?",
    [
        Option(
            "About 70%, since that is what a test set measures.",
            "Your first look was a fair one. Then the test plots began to decide which channels "
            "stayed. Now try your best on fresh plots.",
            id="a",
        ),
        Option(
            "A few points less, but clearly above 50%.",
            "With a good camera, yes. But a high score is no proof of one: picking the "
            "luckiest of many can produce the whole gain. Now try your best on fresh plots.",
            id="b",
        ),
        Option(
            "It may be no better than a coin.",
            "Each time you kept a change, you fitted the model to those 60 plots by hand, and "
            "that alone can produce such a score. Now try your best on fresh plots.",
            right=True,
            id="c",
        ),
    ],
    prediction=True,
    id="splitting.fresh_plots",
)

second_try = Question(
    "You chose a model on the validation set, and its test score is low. You try five more "
    "ideas, and one does better on the test set. What can you say about that score?",
    [
        Option(
            "It is probably too high: the test set helped to choose.",
            "The test set has become a second validation set. Keep the better model if you like, "
            "but say how many you tried, or find new rows to score it on.",
            right=True,
            id="a",
        ),
        Option(
            "It is honest, since no model was fitted to the test rows.",
            "No model in the camera game was, either. Choosing is a way of fitting.",
            id="b",
        ),
        Option(
            "It is honest, since six looks are too few to matter.",
            "Six are better than six hundred. But the first few do the most damage: on "
            "50 plots, the best of six already adds several points.",
            id="c",
        ),
    ],
    id="splitting.second_try",
)

left_out = Question(
    "A table has 20 healthy and 20 diseased plots. A very simple model always says the "
    "commonest class of its training set. What accuracy does leave-one-out give it?",
    [
        Option(
            "50%",
            "That is what it delivers on fresh plots. But which class is the commonest, once one "
            "plot has been taken out? Run the next cell.",
            id="a",
        ),
        Option(
            "0%",
            "Taking out a healthy plot leaves the diseased in the majority, and the other way "
            "round. It is wrong every time. Run the next cell.",
            right=True,
            id="b",
        ),
        Option(
            "Just under 50%",
            "One plot in forty sounds like a small change. Here it moves the majority, always "
            "the same way. Run the next cell.",
            id="c",
        ),
    ],
    prediction=True,
    id="splitting.left_out",
)

which_split = Question(
    "You have 150 independent plots, 20 of them diseased, and 40 settings to choose among. How "
    "do you get a score to report?",
    [
        Option(
            "Split 60/20/20 into training, validation and test sets.",
            "That is honest, and right for a large table. Here the test set would hold four "
            "diseased plots, and its score would be mostly luck.",
            id="a",
        ),
        Option(
            "Cross-validate every setting with stratified folds, and report the best.",
            "A good way to choose, but the best of 40 scores is still the luckiest of 40.",
            id="b",
        ),
        Option(
            "Use leave-one-out for every setting, and report the best.",
            "It uses the most rows for training, but the rows that choose are still the rows that "
            "report. More folds do not change that.",
            id="c",
        ),
        Option(
            "Nest the choice inside stratified cross-validation.",
            "Every plot gets tested, by a model that it neither trained nor chose. With so few "
            "plots the score is still rough, so say how many there were.",
            right=True,
            id="d",
        ),
    ],
    id="splitting.which_split",
)


def choose_and_report(correct: np.ndarray, validation: np.ndarray) -> float:
    winner = correct[:, validation].mean(axis=1).argmax()
    return correct[winner, ~validation].mean()


def _check_report(answer: Answer) -> None:
    # Five candidates' right answers among the validation and the test plots. Each way to choose,
    # by the best or the worst on either set or on both, picks a candidate of its own.
    hits = np.array([[8, 11], [7, 18], [3, 19], [5, 6], [2, 14]])
    rng = np.random.default_rng(0)
    for shift, held, tested in ((1, 10, 20), (4, 12, 23), (0, 25, 21)):
        table = np.hstack([np.arange(held) < hits[:, :1], np.arange(tested) < hits[:, 1:]])
        order = rng.permutation(held + tested)
        correct, validation = np.roll(table, shift, axis=0)[:, order], order < held
        wanted = choose_and_report(correct, validation)
        on_validation, on_test = (correct[:, m].mean(axis=1) for m in (validation, ~validation))
        on_all = correct.mean(axis=1)
        mistakes = {
            "That is the winner's validation score, which is too high. Report it on the other "
            "plots.": on_validation.max(),
            "That is the best test score, so the test plots did the choosing.": on_test.max(),
            "The winner is right, but its score includes the validation plots.": on_all[shift],
            "You chose on all the plots, test plots included.": on_test[on_all.argmax()],
            "That is the winner's position. Return its test accuracy.": shift,
            "That is a count. Divide it by the number of test plots.": tested * wanted,
            "That is the candidate with the lowest validation score. Choose the highest.": on_test[
                on_validation.argmin()
            ],
            "The two sets are swapped. Choose where `validation` is `True`.": on_validation[
                on_test.argmax()
            ],
            "That is a percentage. Return a share between 0 and 1.": 100 * wanted,
        }
        given = f"five candidates on {held} validation and {tested} test plots"
        expect(answer(correct, validation), wanted, given, mistakes)


report = Exercise(
    _check_report,
    choose_and_report,
    [
        "`correct[:, validation]` keeps the validation plots, and `~validation` selects the rest.",
        "`.mean(axis=1)` gives each candidate's accuracy, and `.argmax()` the row of the best.",
    ],
    "Another candidate did better on the test plots, and you were right not to take it.",
    id="splitting.report",
    passes="`correct` is a 2-D numpy array and `validation` is a 1-D numpy array. Both hold "
    "`True` and `False`.",
)


def deal_folds(y: np.ndarray, k: int) -> np.ndarray:
    folds = np.empty(len(y), dtype=int)
    folds[np.argsort(y)] = np.arange(len(y)) % k  # sort by class, then deal like cards
    return folds


def _check_folds(answer: Answer) -> None:
    rng = np.random.default_rng(0)
    tables = [(np.arange(25) % 5 == 0, 5), (np.arange(23) > 15, 3), (rng.random(50) < 0.3, 4)]
    for diseased, k in tables:
        y = diseased.astype(int)
        folds = np.asarray(answer(y, k))
        if folds.shape != y.shape:
            raise Wrong("Return one fold number for each plot, in an array as long as `y`.")
        if set(folds.tolist()) != set(range(k)):
            raise Wrong(f"With k = {k}, use every fold number from 0 to {k - 1}, and no other.")
        for label, name in ((1, "diseased"), (0, "healthy")):
            counts = np.bincount(folds[y == label].astype(int), minlength=k)
            if np.ptp(counts) > 1:
                raise Wrong(
                    f"Your folds hold {counts.tolist()} {name} plots, if your result is in the "
                    "order of `y`. These counts should differ by one at most."
                )


dealing = Exercise(
    _check_folds,
    deal_folds,
    [
        "`np.arange(m) % k` deals `m` cards to `k` players.",
        "Start with `folds = np.zeros(len(y), dtype=int)`. For each class, fill "
        "`folds[y == label]` with one such deal.",
    ],
    "That is the idea of `StratifiedKFold`, which can also shuffle each class before it deals.",
    id="splitting.dealing",
    passes="`y` is a numpy array of zeros and ones. `k` is a whole number.",
)


def tune_and_test(X: pd.DataFrame, bad: pd.Series, candidates: list) -> tuple:
    from sklearn.linear_model import LogisticRegression
    from sklearn.model_selection import cross_val_score, train_test_split
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import StandardScaler

    X_train, X_test, bad_train, bad_test = train_test_split(X, bad, stratify=bad, random_state=0)
    means = {}
    for C in candidates:
        model = make_pipeline(StandardScaler(), LogisticRegression(C=C))
        means[C] = cross_val_score(model, X_train, bad_train).mean()  # the folds validate
    best_C = max(means, key=lambda C: means[C])
    model = make_pipeline(StandardScaler(), LogisticRegression(C=best_C)).fit(X_train, bad_train)
    return best_C, model.score(X_test, bad_test)


# The first calls every loan good, so it wins wherever the loans' columns have been mixed up.
CANDIDATES = [0.0001, 0.01, 0.1, 1.0]


def _accuracy(y: np.ndarray, predicted: np.ndarray) -> float:
    return float(np.mean(y == (predicted > 0.5)))


def _choice_and_accuracy(run: Run) -> tuple[float, float]:
    pair = run.result if isinstance(run.result, tuple | list) else ()
    if len(pair) != 2 or not all(isinstance(number, Real) for number in pair):
        raise Wrong("Return two numbers: `return best_C, accuracy`.")
    if not np.isclose(pair[0], CANDIDATES).any():
        raise Wrong("Your first number must be the `C` that you chose, one of `candidates`.")
    if not 0 <= pair[1] <= 1:
        raise Wrong("Return the accuracy as a share, between 0 and 1.")
    return pair[0], pair[1]


def _model(call: Call) -> Any:
    model = getattr(call.estimator, "best_estimator_", call.estimator)
    return model[-1] if hasattr(model, "steps") else model


def _apart_from_a_comparison(made: list[Call]) -> list[Call]:
    """The predictions whose rows stayed out of a validation of every candidate."""
    sides = [({*call.rows.tolist()}, {*call.fit.rows.tolist()}) for call in made if call.fit]
    validations = [scored | fitted for scored, fitted in sides if scored.isdisjoint(fitted)]
    apart = []
    for test in made:
        if not any(outer.method in FITS for outer in test.outer()):
            others = sum(map({*test.rows.tolist()}.isdisjoint, validations))
            if others >= len(CANDIDATES) or hasattr(_model(test), "C_"):  # it searches by itself
                apart.append(test)
    return apart


def _uses(test: Call, C: float, run: Run) -> bool:
    """A model that was fitted again later no longer shows the `C` that it had."""
    later = run.calls[run.calls.index(test) :]
    refitted = any(call.estimator is _model(test) and call.method in FITS for call in later)
    return refitted or bool(np.isclose(getattr(_model(test), "C", C), C))


def _loans_behind(run: Run, bad: np.ndarray, chose: Callable[[Call], bool]) -> Report:
    """Accuracies often tie, so every honest source of the number is tried before any other."""
    C, accuracy = _choice_and_accuracy(run)
    made, methods = run.predictions, {"predict", "predict_proba"}

    def among(calls: list[Call]) -> Report | None:
        return Run(None, calls).find(accuracy, bad, _accuracy, methods)

    # The outer folds of a nested search may each have another winner, but test only that one.
    honest = _apart_from_a_comparison(made)
    looks = Counter((call.rows.tobytes(), call.learnt_from().tobytes()) for call in made)
    once = [
        t for t in honest if looks[t.rows.tobytes(), t.learnt_from().tobytes()] < len(CANDIDATES)
    ]
    if (report := among(once)) and (len(report.tests) > 1 or _uses(report.tests[0], C, run)):
        return report

    winners = [test for test in honest if _uses(test, C, run) and among([test])]
    for test in winners:
        if test in once or not chose(test):
            return Report([test])
    if winners:
        raise Wrong(
            "The loans behind your accuracy also helped to choose `C`, so it tends to be too "
            "high. Choose on some loans, and report on others."
        )
    report = among([call for call in made if _uses(call, C, run)])
    report = report or run.report(accuracy, bad, _accuracy, "accuracy", methods)
    report.keep_apart(fewest=100)
    if all(test in honest for test in report.tests):
        raise Wrong(f"That accuracy belongs to another `C` than the {C:g} that you returned.")
    raise Wrong(
        "The candidates were not compared apart from the loans behind your accuracy. Set test "
        "loans aside first. Among the others, score every candidate on loans that did not fit it."
    )


def _check_turn(answer: Answer) -> str:
    loans = datasets.german_credit().drop(columns=["status_and_sex", "foreign_worker"])
    X = pd.get_dummies(loans.drop(columns="risk"))
    X, bad = marked(X.astype(dict.fromkeys(X.select_dtypes("number"), float))), loans.risk == "bad"
    run = watch(answer, X, X, bad, CANDIDATES)
    chosen, accuracy = _choice_and_accuracy(run)

    def chose(test: Call) -> bool:
        """Scoring every candidate on some rows is harmless if mixing them keeps the choice."""
        order = np.arange(len(X))
        if np.isclose(chosen, CANDIDATES[0]):  # make these loans easy, so that another wins
            risk = X.duration_months - 100 * X.checking_account_A14 + 100 * X.checking_account_A11
            order[bad[test.rows].sort_values().index] = risk[test.rows].sort_values().index
        else:
            order[test.rows] = np.random.default_rng(0).permutation(test.rows)
        again = watch(answer, X, X.iloc[order].reset_index(drop=True), bad, CANDIDATES)
        same_split = any({*call.rows} == {*test.rows} for call in again.predictions)
        return same_split and _choice_and_accuracy(again)[0] != chosen

    report = _loans_behind(run, bad.to_numpy(), chose)
    report.keep_apart(fewest=100)
    # No refusal: on a small validation set, the first candidate can win fairly.
    doubt = " That `C` learns almost nothing. Did you keep the candidate with the best score?"
    return (
        f"You chose C = {chosen:g}. You report {accuracy:.1%}, from {len(set(report.rows)):,} "
        "loans that neither fitted nor chose the model that scored them. Calling them all good "
        f"gives {1 - bad[report.rows].mean():.1%}.{doubt if chosen == CANDIDATES[0] else ''}"
    )


your_turn = Exercise(
    _check_turn,
    tune_and_test,
    [
        "First set the test loans aside, with `train_test_split(X, bad, stratify=bad, "
        "random_state=0)` from `sklearn.model_selection`.",
        "Loop over `candidates`. For each `C`, build "
        "`make_pipeline(StandardScaler(), LogisticRegression(C=C))`.",
        "`cross_val_score(model, X_train, bad_train).mean()` scores a candidate without the test "
        "loans. Keep the `C` with the highest mean.",
        "Fit that pipeline to all the training loans. Return its `C` and its `score` on the test "
        "loans.",
    ],
    "With so few loans, another split can move that accuracy by several points.",
    id="splitting.your_turn",
    passes="`X` is a DataFrame of numbers. `bad` is a Series of True and False. `candidates` is a "
    "list of numbers. To pick rows by their numbers, write `X.iloc[rows]`.",
)
