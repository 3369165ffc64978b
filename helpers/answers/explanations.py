"""Lesson 12: what explanations explain."""

from collections import defaultdict
from collections.abc import Callable

import numpy as np
import pandas as pd

from helpers import datasets
from helpers.exercises import Answer, Exercise, Wrong, expect, latest_inputs, settle
from helpers.questions import Option, Question
from helpers.turns import Report, Run, Score, marked, values, watch
from helpers.watching import Call

ticket_rank = Question(
    "The forest reports how important each of the four columns was. Where will `ticket` come?",
    [
        Option(
            "Last, with exactly zero: no tree has a reason to use it.",
            "No tree has a good reason. But a tree takes whichever cut fits its training plots "
            "best, by luck or not. Run the next cell.",
            id="a",
        ),
        Option(
            "Last, with a tiny share that it got by chance.",
            "Chance is the right idea. But a column with hundreds of values gets hundreds of "
            "chances at every cut. Run the next cell.",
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
            "Each test left the twin in place to do the missing column's work. To learn what "
            "moisture is worth, drop or shuffle the two together.",
            right=True,
            id="a",
        ),
        Option(
            "Both can go.",
            "You could do without each, so this sounds like simple addition. But you could do "
            "without each only while the other stayed.",
            id="b",
        ),
        Option(
            "The original model did not use them.",
            "You tested two new models, not the original. It may rely strongly on either column: "
            "shuffling would tell you.",
            id="c",
        ),
    ],
    id="explanations.two_probes",
)

spray_sign = Question(
    "Spraying never harms a plot, and halves the loss on a diseased one. We ask the forest to "
    "predict every plot twice, as sprayed and as not sprayed. What effect will it claim?",
    [
        Option(
            "Positive, because spraying raises the yield.",
            "It does raise the yield. But the forest never sees one plot both ways. It compares "
            "the plots that were sprayed with those that were not. Run the next cells.",
            id="a",
        ),
        Option(
            "Clearly negative.",
            "The sprayed plots are the sick ones, and yield less even after their treatment. Run "
            "the next cells.",
            right=True,
            id="b",
        ),
        Option(
            "About zero, because the spray and the disease cancel.",
            "They would cancel if the spray were a complete cure. It saves only half of the "
            "loss. Run the next cells.",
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
            "Confirm it with another kind of importance.",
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
            "If samples go to the lab once disease is seen, the column holds the answer. "
            "The importance shows where to look, and only the column's history can prove a leak.",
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
    "The twins move together, so the model meets no impossible pair, and neither twin can do "
    "the other's work.",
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


def explain_on_new_fields(X: pd.DataFrame, clay: pd.Series, field: pd.Series) -> tuple:
    from sklearn.ensemble import RandomForestRegressor
    from sklearn.inspection import permutation_importance
    from sklearn.metrics import mean_absolute_error

    held = field.isin(["B.204", "G.104"])
    model = RandomForestRegressor(30, random_state=0).fit(X[~held], clay[~held])
    mae = mean_absolute_error(clay[held], model.predict(X[held]))
    shuffles = permutation_importance(
        model, X[held], clay[held], scoring="neg_mean_absolute_error", random_state=0
    )
    return mae, shuffles.importances_mean


def _mae(y: np.ndarray, predicted: np.ndarray) -> float:
    return np.abs(y - predicted).mean()


SLIPS: dict[str, Score] = {  # scores whose rise a reader may return instead
    "Those are falls in R², the default score. Ask for "
    '`scoring="neg_mean_absolute_error"`.': lambda y, p: np.mean((y - p) ** 2) / y.var(),
    "Those are rises in the squared error. Use the absolute error.": lambda y, p: np.mean(
        (y - p) ** 2
    ),
    "The sign is backwards: take the error after the shuffle, minus the error before.": (
        lambda y, p: -_mae(y, p)
    ),
}


def _mae_and_rises(run: Run, columns: pd.Index) -> tuple[float, pd.Series]:
    try:
        mae, returned = run.result
        rises = pd.Series(returned, dtype=float)
    except (TypeError, ValueError):
        rises = pd.Series(dtype=float)
    if len(rises) != len(columns) or not np.isfinite(rises).all():
        raise Wrong(
            "Return `mae, rises`: one number, and then six numbers, one for each column. The "
            "result of `permutation_importance` holds them as `.importances_mean`."
        )
    return mae, rises if set(rises.index) == set(columns) else rises.set_axis(columns)


def _whole_fit(call: Call) -> Call | None:
    """A pipeline's `score` has its last step predict, so that step counts as the pipeline."""
    return call.fit and [call.fit, *call.fit.outer()][-1]


def _same_samples(run: Run, test: Call) -> list[Call]:
    """What the same fitted model predicted for the same samples, shuffled or not."""
    return [
        call
        for call in run.predictions
        if _whole_fit(call) is _whole_fit(test) and {*call.rows} == {*test.rows}
    ]


def _samples_behind(run: Run, mae: float, y: np.ndarray) -> Report:
    """Shuffles lie between the folds' plain predictions, which come before or after their own."""
    alike = defaultdict(list)
    for call in run.predictions:
        if len(samples := frozenset(call.rows)) == len(call.rows):
            alike[call.fit, samples].append(call)
    for end in (0, -1):
        if found := Run(run.result, [calls[end] for calls in alike.values()]).find(mae, y, _mae):
            return found
    return run.report(mae, y, _mae, "mean absolute error")


def _check_rises(run: Run, report: Report, rises: pd.Series, y: np.ndarray) -> None:
    shuffles = [  # each test with a prediction for its samples; a call may stack several copies
        (test, copy)
        for test in report.tests
        for call in _same_samples(run, test)
        if len(call.rows) % len(test.rows) == 0
        for copy in values(call).reshape(-1, len(test.rows))
    ]
    if len(shuffles) <= len(rises) * len(report.tests):
        raise Wrong(
            "The model behind your MAE did not predict the held-out samples again, with each "
            "column shuffled. Give `permutation_importance` that model and those samples."
        )

    def seen(score: Score) -> np.ndarray:
        return np.array([score(y[t.rows], p) - score(y[t.rows], values(t)) for t, p in shuffles])

    def misfit(score: Score) -> float:
        """Unshuffled calls add nothing, so the total is that of the rises, once for each repeat."""
        most = len(shuffles) // len(rises)
        repeats = np.arange(max(1, most // 2), most + 1)
        return np.abs(seen(score).sum() / repeats - rises.sum()).min()

    misfits = {message: misfit(score) for message, score in ({"": _mae} | SLIPS).items()}
    nearest = min(misfits, key=misfits.__getitem__)
    if nearest and misfits[nearest] < 1e-6:
        raise Wrong(nearest)
    # Folds may be averaged with weights, which keeps each rise among those that were seen.
    averaged = len(report.tests) > 1 and rises.between(seen(_mae).min(), seen(_mae).max()).all()
    if not averaged and misfits[""] > 0.05 * len(rises):  # room for rounding
        raise Wrong(
            "Your six numbers do not match the shuffles that your function made. For each column, "
            "return the mean MAE after a shuffle, minus the MAE before."
        )


def _check_turn(answer: Answer) -> str:
    soil = datasets.soil_fields()
    X, y = marked(soil[["altitude", "slope", "B04", "B08", "B11", "NDVI"]]), soil.clay.to_numpy()
    run = watch(answer, X, X, soil.clay, soil.field)
    mae, rises = _mae_and_rises(run, X.columns)
    report = _samples_behind(run, mae, y)
    report.keep_apart(fewest=50)
    if shared := report.shared(soil.field):
        raise Wrong(
            f"{len(shared)} of the seven fields had samples on both sides of your split. The "
            "model may only recognise those fields. Hold out whole fields."
        )
    _check_rises(run, report, rises, y)
    guessed = [y[test.rows] - np.median(y[test.learnt_from()]) for test in report.tests]
    baseline = np.abs(np.concatenate(guessed)).mean()
    warning = " But this model does not beat a guess, so its ranking says little about clay."
    return (
        f"On {len(report.rows)} samples from new fields, your MAE is {mae:.1f}. Always guessing "
        f"the training median gives {baseline:.1f}. The largest "
        f"rise is {rises.max():.1f}, for `{rises.idxmax()}`.{warning * bool(mae >= baseline)}"
    )


your_turn = Exercise(
    _check_turn,
    explain_on_new_fields,
    [
        'Choose fields from the table above: `held = field.isin(["B.204", "G.104"])`. Then '
        "`X[held]` holds their samples, and `X[~held]` all the others.",
        "Fit a `RandomForestRegressor` on `X[~held]` and `clay[~held]`. Score its predictions for "
        "`X[held]` with `mean_absolute_error`, from `sklearn.metrics`.",
        "Give `permutation_importance` the model, `X[held]`, `clay[held]` and "
        '`scoring="neg_mean_absolute_error"`. The rises are its `.importances_mean`.',
    ],
    "Now hold out other fields. With only seven, both the score and the ranking can change a lot.",
    id="explanations.your_turn",
    passes="`X` is a DataFrame like `sensed`. `clay` and `field` are each a Series.",
)
