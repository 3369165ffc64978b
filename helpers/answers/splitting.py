"""Lesson 02: splitting, and the test set that wears out."""

import numpy as np

from helpers.exercises import Answer, Exercise, Wrong, expect
from helpers.questions import Option, Question

fresh_plots = Question(
    "Say that your best selection scores 70% on the 60 test plots, to which no model was ever "
    "fitted. What should you expect of it on 5,000 fresh plots?",
    [
        Option(
            "About 70%, since that is what a test set measures.",
            "Your first look was a fair one. Then the test plots began to decide which channels "
            "stayed. Press the wide button above.",
            id="a",
        ),
        Option(
            "A few points less, but clearly above 50%.",
            "With a good camera, yes. But a high score is no proof of one: picking the "
            "luckiest of many can produce the whole gain. Press the wide button above.",
            id="b",
        ),
        Option(
            "It may be no better than a coin.",
            "Each time you kept a change, you fitted the model to those 60 plots by hand, and "
            "that alone can produce such a score. Press the wide button above.",
            right=True,
            id="c",
        ),
    ],
    prediction=True,
    id="splitting.fresh_plots",
)

second_try = Question(
    "You chose a model on the validation set, and its test score disappoints. You try five more "
    "ideas, and one does better on the test set. What can you say about that score?",
    [
        Option(
            "It probably flatters: the test set helped to choose.",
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
            "50 plots, a handful of looks is already worth several points.",
            id="c",
        ),
    ],
    id="splitting.second_try",
)

left_out = Question(
    "A table has 20 healthy and 20 diseased plots. The baseline always says the commonest class "
    "of its training set. What accuracy does leave-one-out give it?",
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
            "One plot in forty sounds like a small disturbance. Here it tips the vote, and always "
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
            "That is the winner's validation score, which flatters. Report it on the other "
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
    "Another candidate did better on the test plots, and you were right to resist it.",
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
