"""Lesson 15: labels that are not the truth."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from helpers import datasets
from helpers.exercises import Answer, Exercise, Wrong, expect
from helpers.questions import Option, Question
from helpers.turns import Report, Run, marked, watch

true_bill = Question(
    "Against the true disease, what will the two bills be?",
    [
        Option(
            "About the same as on the records.",
            "A large, unseen test set removes luck and overfitting. It cannot check its own "
            "labels. Run the next cell.",
            id="a",
        ),
        Option(
            "Both higher, and the archive model still wins.",
            "That would be so if the records treated both models alike. Run the next cell.",
            id="b",
        ),
        Option(
            "Both higher, and the survey model now wins.",
            "The archive model learnt from the same kind of records that then judged it. Run the "
            "next cell.",
            right=True,
            id="c",
        ),
        Option(
            "Both lower, because the true labels are easier to predict.",
            "A plot that nobody inspects is very easy to predict: it is always recorded as "
            "healthy. Run the next cell.",
            id="d",
        ),
    ],
    prediction=True,
    id="labels.true_bill",
)

more_records = Question(
    "You suspect the scout's records. Which check could show how much disease they leave out?",
    [
        Option(
            "Test on ten more seasons of records.",
            "More rows remove luck. But every season has the same fault, so you would measure "
            "the wrong number more exactly.",
            id="a",
        ),
        Option(
            "Inspect some plots that were drawn at random.",
            "Most of them will be plots that the scout skipped. Only new labels can say what "
            "grows there.",
            right=True,
            id="b",
        ),
        Option(
            "Use cross-validation, with a split by field.",
            "That protects against leakage. Every fold is still scored against the records.",
            id="c",
        ),
        Option(
            "Inspect the plots where the archive model raises an alarm.",
            "That measures its precision. But it sends you to the wet plots again, and the "
            "hidden disease is in the others.",
            id="d",
        ),
    ],
    id="labels.more_records",
)

retrain = Question(
    "The manager sees the low score at harvest. He wants to fit a new model to those harvest "
    "labels, and to spray by that one. What will happen?",
    [
        Option(
            "It will spray better, because its labels are newer and all correct.",
            "They are correct about a sprayed farm. To decide on spraying, we must know what "
            "happens without it.",
            id="a",
        ),
        Option(
            "Nothing much, because the readings have not changed.",
            "The readings are the same. But the worst readings now come with healthy labels, "
            "and the model will learn that.",
            id="b",
        ),
        Option(
            "It will spray too little, and the disease will come back.",
            "It learns that risky plots mostly stay healthy, and not that the spray was the "
            "reason. Control plots give labels that are safe to learn from.",
            right=True,
            id="c",
        ),
    ],
    id="labels.retrain",
)

cleaning = Question(
    "A colleague checks only the test rows that her model got wrong, and corrects the bad labels "
    "among them. Her accuracy rises. Is the new score honest?",
    [
        Option(
            "Yes: every correction was right.",
            "Each was right, but she looked only where a correction could help her.",
            id="a",
        ),
        Option(
            "It is probably too high.",
            "Where the model and the label are wrong together, the row still counts as right. "
            "Check a random sample of all the test rows, without seeing the predictions.",
            right=True,
            id="b",
        ),
        Option(
            "It is probably too low, because some bad labels remain.",
            "The remaining bad labels all agree with her model. So they add to her score.",
            id="c",
        ),
    ],
    id="labels.cleaning",
)


def true_share(recorded: np.ndarray, inspected: np.ndarray, audit: np.ndarray) -> float:
    hidden = audit.mean() * np.sum(~inspected)
    return (recorded.sum() + hidden) / len(recorded)


def _check_hidden(answer: Answer) -> None:
    for n, visited, found, size, cases in ((100, 30, 12, 20, 2), (400, 80, 52, 50, 11)):
        order = np.random.default_rng(0).permutation(n)
        recorded, inspected = (order < found).astype(int), order < visited
        audit = (np.arange(size) < cases).astype(int)
        mistakes = {
            "That is the share in the records. Add the disease among the skipped plots.": found / n,
            "That is the share among the skipped plots only. Add what the scout found.": cases
            / size,
            "The audit is only a sample. Its share stands for all the skipped plots.": (
                found + cases
            )
            / n,
            "The audit's share applies only to the skipped plots, not to all of them.": found / n
            + cases / size,
            "That pools the two samples. But the inspected plots are wetter, and they make up too "
            "much of that pool.": (found + cases) / (visited + size),
        }
        given = (
            f"{n} plots, {found} diseased among {visited} inspected, and {cases} diseased in an "
            f"audit of {size}"
        )
        wanted = true_share(recorded, inspected, audit)
        expect(answer(recorded, inspected, audit), wanted, given, mistakes)


hidden = Exercise(
    _check_hidden,
    true_share,
    [
        "Count the diseased plots in two parts: those that the scout found, and those among the "
        "plots that she skipped.",
        "She skipped `np.sum(~inspected)` plots. About `audit.mean()` of them are diseased.",
        "Add `recorded.sum()`, and divide by the number of all plots.",
    ],
    "An audit may favour one part of the farm, if you then give each part its true weight.",
    id="labels.hidden",
    passes="`recorded` is a numpy array of 0 and 1, with one value for each plot. `inspected` is "
    "a numpy array of True and False, as long. `audit` is a shorter numpy array of 0 and 1.",
)


def audited_recall(X: pd.DataFrame, recorded: pd.Series, read: "Callable") -> float:
    from sklearn.linear_model import LogisticRegression
    from sklearn.metrics import recall_score
    from sklearn.model_selection import train_test_split
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import StandardScaler

    X_train, X_audit, y_train, _ = train_test_split(X, recorded, test_size=500, random_state=0)
    model = make_pipeline(StandardScaler(), LogisticRegression())
    model.fit(X_train, y_train)
    return recall_score(read(X_audit), model.predict(X_audit))


BUDGET = 500  # emails
FEWEST_CASES = 30
LUCK = 4.5  # standard errors; a random draw goes further about once in 150,000


def _recall(y: np.ndarray, predicted: np.ndarray) -> float:
    return float(np.mean(predicted[y] >= 0.5)) if y.any() else np.nan


def _precision(y: np.ndarray, predicted: np.ndarray) -> float:
    """`y` is NaN outside the audit."""
    flagged = y[(predicted >= 0.5) & ~np.isnan(y)]
    return float(flagged.mean()) if len(flagged) else np.nan


def _name_the_slip(run: Run, spam: np.ndarray, on_record: np.ndarray, audited: np.ndarray) -> None:
    """For a number that is not the audited recall."""
    if run.find(run.result, on_record, _recall):
        raise Wrong("That is the recall on the records. Score against the labels from `read`.")
    if run.find(run.result, np.where(audited, spam, np.nan), _precision):
        raise Wrong("That is the precision. `recall_score` takes the true labels first.")
    if np.isclose(run.result, on_record[spam & audited].mean()):
        raise Wrong(
            "That is the share of the spam that the office found. Score your model's predictions."
        )


def _require_random(drawn: np.ndarray, everyone: np.ndarray, what: str) -> None:
    share = everyone.mean()
    if abs(drawn.mean() - share) > LUCK * np.sqrt(share * (1 - share) / len(drawn)):
        raise Wrong(
            f"{what}: {drawn.mean():.0%}, where a random draw would give about {share:.0%}. Let "
            "chance choose from all the emails, whatever their place, record or prediction."
        )


def _only(report: Report, kept: np.ndarray) -> Report:
    """A reader may predict more rows than they score."""
    parts = [(test, kept[test.rows]) for test in report.tests]
    return Report([replace(t, rows=t.rows[keep], output=t.output[keep]) for t, keep in parts])


def _check_turn(answer: Answer) -> str:
    emails = datasets.spam().drop_duplicates().reset_index(drop=True)
    X, truth = marked(emails.drop(columns="type").astype(float)), emails.type == "spam"
    recorded, audited = truth & (X.charDollar > 0), np.zeros(len(X), bool)

    def read(rows: Any) -> pd.Series:
        if not (isinstance(rows, pd.DataFrame) and rows.index.isin(X.index).all()):
            raise Wrong("Give `read` some rows of `X`, as a DataFrame with their own index.")
        if "capitalAve" in rows and not np.allclose(rows.capitalAve, X.capitalAve[rows.index]):
            raise Wrong("Give `read` the rows as they are in `X`: unscaled, with their own index.")
        audited[rows.index] = True
        if audited.sum() > BUDGET:
            raise Wrong(f"You asked to read {audited.sum():,} emails. The limit is {BUDGET}.")
        return truth[rows.index]

    run = watch(answer, X, X, recorded, read)
    if not audited.any():
        raise Wrong("You never called `read`, so your score cannot know the true labels.")
    spam, on_record = truth.to_numpy(), recorded.to_numpy()
    _require_random(spam[audited], spam, "The share of spam in your audit is unusual")
    cases = spam & audited
    if cases.any() and not run.find(run.result, cases, _recall):
        _name_the_slip(run, spam, on_record, audited)
    report = _only(run.report(run.result, cases, _recall, "audited recall"), cases)
    if len(report.rows) < FEWEST_CASES:
        raise Wrong(f"Your recall rests on only {len(report.rows)} spam emails. Audit {BUDGET}.")
    report.keep_apart(fewest=FEWEST_CASES)
    known = on_record[report.rows]
    _require_random(known, on_record[spam], "The share of your spam that was on record is unusual")
    return (
        f"Of the {len(known)} spam emails in your audit, the model catches {run.result:.0%}. The "
        f"records know of only {known.sum()}, and would report {_recall(known, report.values):.0%}."
    )


your_turn = Exercise(
    _check_turn,
    audited_recall,
    [
        "`train_test_split(X, recorded, test_size=500, random_state=0)` draws the audit at "
        "random. Its test part is your `X_audit`.",
        "Fit `make_pipeline(StandardScaler(), LogisticRegression())` to the training part and "
        "its records.",
        "The true labels are `read(X_audit)`. Give them to `recall_score`, with "
        "`model.predict(X_audit)`.",
    ],
    "The model is the same in both numbers. Only the labels differ.",
    id="labels.your_turn",
    passes="`X` is a DataFrame of numbers. `recorded` is a Series of True and False. `read` is a "
    "function, which takes rows of `X` and returns True for each that is spam.",
)
