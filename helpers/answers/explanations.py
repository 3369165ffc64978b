"""Lesson 12: what explanations explain."""

from collections.abc import Callable

import numpy as np
import pandas as pd

from helpers.exercises import Answer, Exercise, Wrong, expect, latest_inputs, settle
from helpers.questions import Option, Question

ticket_rank = Question(
    "The forest reports how important each of the four columns was. Where will `ticket` come?",
    [
        Option(
            "Last, with exactly zero: no tree has a reason to use it.",
            "No tree has a good reason. But a tree takes whichever split fits its training plots "
            "best, by luck or not. Run the next cell.",
            id="a",
        ),
        Option(
            "Last, with a sliver that it picked up by chance.",
            "Chance is the right idea. But a column with hundreds of values gets hundreds of "
            "chances at every split. Run the next cell.",
            id="b",
        ),
        Option(
            "Third, ahead of `limed`.",
            "A column of random numbers beats one that really raises the yield. Run the next "
            "cell to see by how much.",
            right=True,
            id="c",
        ),
        Option(
            "First, because its numbers are the largest.",
            "Scale does distort the coefficients of a linear model. A tree looks only at the "
            "order of a column's values. Run the next cell.",
            id="d",
        ),
    ],
    prediction=True,
    id="explanations.ticket_rank",
)

two_probes = Question(
    "A good model has two nearly identical moisture columns. You drop either one and refit, and "
    "the error does not move. What follows?",
    [
        Option(
            "Either can go, but perhaps not both.",
            "Each test left the twin in place to cover for the missing column. To learn what "
            "moisture is worth, drop or shuffle the two together.",
            right=True,
            id="a",
        ),
        Option(
            "Both can go.",
            "Each was found dispensable, so this sounds like simple addition. But each was "
            "dispensable only while the other stayed.",
            id="b",
        ),
        Option(
            "The original model did not use them.",
            "You tested two new models, not the original. It may lean hard on either column: "
            "shuffling would tell you.",
            id="c",
        ),
    ],
    id="explanations.two_probes",
)

spray_sign = Question(
    "Spraying never harms a plot, and halves the loss on a diseased one. The forest predicts "
    "well. For a sprayed plot, what will the Shapley value of `sprayed` be?",
    [
        Option(
            "Positive, because spraying raises the yield.",
            "It does raise the yield. But the forest never sees one plot both ways. It compares "
            "the plots that were sprayed with those that were not. Run the next cell.",
            id="a",
        ),
        Option(
            "Clearly negative.",
            "The sprayed plots are the sick ones, and yield less even after their treatment. Run "
            "the next cell.",
            right=True,
            id="b",
        ),
        Option(
            "About zero, because the spray and the disease cancel.",
            "They would cancel if the spray were a complete cure. It saves only half of the "
            "loss. Run the next cell.",
            id="c",
        ),
    ],
    prediction=True,
    id="explanations.spray_sign",
)

top_column = Question(
    "Your model for predicting disease a week ahead scores far better than anyone expected. One "
    "column, `lab_invoice`, has nearly all the permutation importance. What do you do first?",
    [
        Option(
            "Report the score, since the importance was measured on held-out rows.",
            "Held-out rows guard against memorising. But a leaked column is in those rows too, "
            "and works just as well there.",
            id="a",
        ),
        Option(
            "Confirm it with Shapley values.",
            "A second opinion sounds careful, and it will agree: the model does rely on that "
            "column. No explanation can tell whether it should.",
            id="b",
        ),
        Option(
            "Drop the other columns, to get a simpler model.",
            "The score would survive, and that is the worry. You may be keeping the one column "
            "that will be empty on the day of the prediction.",
            id="c",
        ),
        Option(
            "Find out when and why that column gets filled in.",
            "If samples go to the lab once disease is seen, the column is the answer in "
            "disguise. The importance points at a suspect, and only the column's history can "
            "convict it.",
            right=True,
            id="d",
        ),
    ],
    id="explanations.top_column",
)


def joint_importance(
    predict: "Callable[..., np.ndarray]",
    X: pd.DataFrame,
    y: pd.Series,
    columns: list[str],
    order: np.ndarray,
) -> float:
    shuffled = X.copy()
    shuffled[columns] = X[columns].to_numpy()[order]
    return np.mean((predict(shuffled) - y) ** 2) - np.mean((predict(X) - y) ** 2)


def _check_together(answer: Answer) -> None:
    def predict(X: pd.DataFrame) -> np.ndarray:
        return X[["a", "b", "c"]].to_numpy() @ [1.0, 2.0, -1.0]

    rng = np.random.default_rng(0)
    changed = False
    # In the last table the model has the wrong sign for c, so shuffling it lowers the error.
    for columns, missed in ((["a", "b"], 0), (["c", "a"], 0), (["b"], 0), (["c"], 2)):
        X = pd.DataFrame(rng.normal(size=(60, 1)) + rng.normal(0, 0.4, (60, 3)), columns=[*"abc"])
        y, order = predict(X) + missed * X.c + rng.normal(size=60), rng.permutation(60)
        wanted = joint_importance(predict, X, y, columns, order)
        singly = sum(joint_importance(predict, X, y, [name], order) for name in columns)
        mistakes = {
            "The error did not move. Did you assign a numpy array? pandas lines rows up by their "
            "index, which undoes a shuffle. Is the first error that of the unshuffled table?": 0,
            "That is the error after shuffling. Subtract the error before.": wanted
            + np.mean((predict(X) - y) ** 2),
            "The sign is backwards: return the error after, minus the error before.": -wanted,
            "That adds up separate shuffles. Move all the columns at once.": singly,
            "That shuffles every column. Leave the others where they are.": joint_importance(
                predict, X, y, [*"abc"], order
            ),
            "That moves row `i` to `order[i]`. Go the other way: fetch its values from there.": (
                joint_importance(predict, X, y, columns, np.argsort(order))
            ),
        }
        expect(answer(predict, X, y, columns, order), wanted, f"columns {columns}", mistakes)
        changed |= not latest_inputs()[1].equals(X)
    settle()
    if changed:
        raise Wrong("The number is right, but the caller's `X` has changed. Use a copy.")


together = Exercise(
    _check_together,
    joint_importance,
    [
        "Copy `X`, overwrite the chosen columns in the copy, and compare the two MSEs.",
        "`X[columns].to_numpy()[order]` holds those columns with their rows in the new order.",
    ],
    "The twins stay in step, so the model meets no impossible pair, and neither twin can cover "
    "for the other.",
    id="explanations.together",
    passes="`predict` is a function. `X` is a DataFrame and `y` is a Series, both with rows "
    "numbered from 0. `columns` is a list of names. `order` is a numpy array of "
    "positions.",
)


def linear_shapley(weights: np.ndarray, plot: np.ndarray, background: np.ndarray) -> np.ndarray:
    # Without interactions, a feature adds the same whenever its turn comes.
    return weights * (plot - background.mean(axis=0))


def _check_linear(answer: Answer) -> None:
    rng = np.random.default_rng(0)
    for features, rows in ((3, 40), (5, 25)):
        weights = rng.uniform(0.5, 2, features) * (-1) ** np.arange(features)
        background = rng.exponential(np.arange(1, features + 1), (rows, features))
        plot = background.mean(axis=0) + rng.uniform(1, 2, features) * [1, 1, -1, -1, 1][:features]
        wanted = linear_shapley(weights, plot, background)
        mistakes = {
            "That compares the plot with one whose features are all zero. Compare it with the "
            "background.": weights * plot,
            "Those are the weights, which are the same for every plot. How unusual is this "
            "plot's value?": weights,
            "That compares the plot with each background row. Now average over the rows.": weights
            * (plot - background),
            "That is how unusual each value is. What does it do to the prediction?": wanted
            / weights,
            "That is the total. Return each feature's part of it.": wanted.sum(),
            "Each feature has a mean of its own: use `axis=0`.": weights
            * (plot - background.mean()),
            "The sign is backwards: go from the background to the plot.": -wanted,
            "Keep the signs: a feature can push the prediction down.": np.abs(wanted),
        }
        expect(answer(weights, plot, background), wanted, f"{features} features", mistakes)


linear = Exercise(
    _check_linear,
    linear_shapley,
    [
        "Reveal one feature. In every background row its value is replaced by the plot's. By how "
        "much does the average prediction move? Does it matter what was revealed before?",
        "The feature moves from its background mean to the plot's value, and the prediction "
        "moves by its weight times that.",
    ],
    "So a feature with a large weight gets nothing on a plot where its value is average. A Shapley "
    "value says what is unusual here, not what would be worth changing.",
    id="explanations.linear",
    passes="`weights` and `plot` are 1-D numpy arrays. `background` is a 2-D numpy array.",
)
