"""Lesson 05: model families."""

from typing import Any

import numpy as np
import pandas as pd
from sklearn.dummy import DummyRegressor
from sklearn.tree import DecisionTreeRegressor

from helpers import datasets, intervals
from helpers.exercises import Answer, Exercise, Wrong, expect
from helpers.questions import Option, Question
from helpers.turns import Report, Run, marked, watch
from helpers.watching import UNKNOWN

head_start = Question(
    "Six families, 1,200 rows, four features. By how much will the best of the top three "
    "families cut the linear model's error on new fields?",
    [
        Option(
            "By about half.",
            "Boosting wins many competitions on tables, sometimes by that much. But it needs "
            "bends and combinations to find, and they are not always there. Run the next cell.",
            id="a",
        ),
        Option(
            "By almost nothing.",
            "Nothing so far told you that, and on other data it would be wrong. That is why we "
            "measure. Run the next cell.",
            right=True,
            id="b",
        ),
        Option(
            "By about a fifth: a model that can draw more is always somewhat better.",
            "It can fit the training rows better. But it must learn from those same noisy rows "
            "which of its many shapes to draw, and that has a price. Run the next cell.",
            id="c",
        ),
    ],
    prediction=True,
    id="model_families.head_start",
)

twelve_fields = Question(
    "On twelve fields, boosting gains 0.04 t/ha over your linear model, with an interval from "
    "−0.05 to 0.13. What do you report?",
    [
        Option(
            "Boosting is better, though only slightly.",
            "Its mean error is lower, and that is your best guess. But the interval includes "
            "losses, so twelve other fields could well reverse the order.",
            id="a",
        ),
        Option(
            "The two models have been shown to be equally good.",
            "Zero is in the interval, but so is a gain of 0.13. Failing to see a difference "
            "does not show that there is none.",
            id="b",
        ),
        Option(
            "Nothing yet: leave out single rows instead, for a narrower interval.",
            "It would be narrower, by treating the points of a field as independent evidence. "
            "They are not. Only more fields can narrow it honestly.",
            id="c",
        ),
        Option(
            "These fields cannot tell the two apart.",
            "Give the interval, and keep the simpler model for now. If a gain of 0.1 would be "
            "worth having, survey more fields.",
            right=True,
            id="d",
        ),
    ],
    id="model_families.twelve_fields",
)

next_week = Question(
    "A linear model, a forest and boosting all land within 2% of each other, and more rows have "
    "stopped helping. The error is still too large. What is the best use of next week?",
    [
        Option(
            "Look for something that affects the target and is in no column.",
            "When very different families agree and more rows do not help, you are probably "
            "near the floor for these columns. Only new information lowers it.",
            right=True,
            id="a",
        ),
        Option(
            "Try a much deeper neural network.",
            "It is the one family left, which makes it tempting. But two flexible families have "
            "already looked for a pattern that the line missed, and found none.",
            id="b",
        ),
        Option(
            "Search a few thousand settings of boosting for the best combination.",
            "That may gain a little, and the best of thousands will look better than it "
            "is. No setting can recover what the columns do not hold.",
            id="c",
        ),
    ],
    id="model_families.next_week",
)


def decide(low: float, high: float, worth: float) -> str:
    if low >= worth:  # even the low end pays
        return "climb"
    if high < worth:  # even the high end does not
        return "stay"
    return "cannot tell"


def _check_decision(answer: Answer) -> None:
    cases = [
        (0.08, 0.2, 0.05, "Even the low end is worth having."),
        (-0.3, -0.1, 0.05, "A negative gain means that the challenger is worse."),
        (0.01, 0.03, 0.05, "This gain is real but too small to pay."),
        (-0.02, 0.02, 0.05, "Zero is inside, yet even the high end would not pay."),
        (0.02, 0.2, 0.05, "The interval reaches both sides of `worth`."),
        (-0.2, 0.1, 0.05, "The interval reaches both sides of `worth`."),
        (3.0, 9.0, 2.0, "Even the low end is worth having."),
        (3.0, 9.0, 10.0, "Even the high end is below this `worth`."),
        (3.0, 9.0, 8.0, "The interval reaches both sides of `worth`."),
        (2.0, 9.0, 2.0, "A gain equal to `worth` pays, so all of this interval pays."),
        (
            1.0,
            2.0,
            2.0,
            "A gain equal to `worth` pays, so the high end pays and the rest does not.",
        ),
    ]
    for low, high, worth, reason in cases:
        got, wanted = answer(low, high, worth), decide(low, high, worth)
        if not isinstance(got, str) or got not in ("climb", "stay", "cannot tell"):
            raise Wrong('Return one of the strings "climb", "stay" and "cannot tell".')
        if got != wanted:
            raise Wrong(f'For {low} to {high} and a `worth` of {worth} you said "{got}". {reason}')


decision = Exercise(
    _check_decision,
    decide,
    [
        "Draw the interval on a line, and mark `worth`. It can lie in three places.",
        "Ask whether even `low` reaches `worth`, and then whether even `high` is below it.",
    ],
    "A narrow interval around zero is an answer: whatever the gain is, it is too small to matter.",
    id="model_families.decision",
    passes="`low`, `high` and `worth` are numbers.",
)


def capped_heat_sum(celsius: np.ndarray, base: float, cap: float) -> np.ndarray:
    return (np.clip(celsius, base, cap) - base).sum(axis=1)


def _check_heat(answer: Answer) -> None:
    rng = np.random.default_rng(0)
    for shape, base, cap in (((3, 12), 10, 30), ((5, 20), 5, 25)):
        celsius = rng.uniform(-2, 46, shape).round(1)
        wanted, warmth = capped_heat_sum(celsius, base, cap), celsius - base
        got = answer(celsius, base, cap)
        if np.shape(got) != wanted.shape:
            raise Wrong("Return one sum for each field: add along the days, with `axis=1`.")
        mistakes = {
            "Cold days are being subtracted. A day below `base` adds nothing.": np.minimum(
                warmth, cap - base
            ).sum(axis=1),
            "Hot days count in full. Treat a day above `cap` as a day at `cap`.": warmth.clip(
                0
            ).sum(axis=1),
            "`cap` is a temperature. Apply it before you subtract `base`.": warmth.clip(0, cap).sum(
                axis=1
            ),
            "Count only the degrees above `base`: subtract it.": celsius.clip(base, cap).sum(
                axis=1
            ),
            "That is the mean over the days. Add them up.": wanted / shape[1],
        }
        expect(got, wanted, f"a base of {base} and a cap of {cap}", mistakes)


heat = Exercise(
    _check_heat,
    capped_heat_sum,
    [
        "With a base of 10 and a cap of 30, days at 4, 18 and 35 °C add 0, 8 and 20.",
        "`np.clip(celsius, base, cap)` deals with both ends. Then subtract, and sum each row.",
    ],
    "Two bends that a straight line cannot draw are now built into one column.",
    id="model_families.heat",
    passes="`celsius` is a 2-D numpy array. `base` and `cap` are numbers.",
)


def challenge(
    champion: object, challenger: object, X: pd.DataFrame, y: pd.Series, field: pd.Series
) -> tuple:
    from sklearn.model_selection import LeaveOneGroupOut, cross_val_predict

    from helpers import intervals

    by_field = LeaveOneGroupOut()
    old_errors = abs(y - cross_val_predict(champion, X, y, groups=field, cv=by_field))
    new_errors = abs(y - cross_val_predict(challenger, X, y, groups=field, cv=by_field))
    gains = old_errors - new_errors
    return intervals.interval(lambda kept: gains[kept].mean(), field, folds=field.nunique())


def _held_out(run: Run, model: Any, role: str, field: pd.Series) -> np.ndarray:
    """The model's latest prediction for each sample, where no sample of its field was learnt."""
    calls = [
        call
        for call in run.predictions
        if any(
            type(part) is type(model)
            for part in [call.estimator, *call.estimator.get_params().values()]
        )
    ]
    if not calls:
        raise Wrong(f"Your function made no prediction with the `{role}` that it was given.")
    if any(UNKNOWN in call.rows for call in calls):
        raise Wrong("The check cannot tell which samples you predicted. Leave `X` as it is.")
    predicted = np.full(len(field), np.nan)
    reports = [Report([call]) for call in calls]
    for report in reports:
        if not report.shared(field):
            predicted[report.rows] = report.values
    if np.isnan(predicted).all():
        Report(calls).keep_apart(fewest=1)
        raise Wrong(
            f"The `{role}` was scored on fields that it had learnt from. Keep whole fields "
            "together, with `groups=field` and `cv=LeaveOneGroupOut()`."
        )
    if np.isnan(predicted).any() or any(
        field[r.rows].nunique() > 1 for r in reports if not r.shared(field)
    ):
        raise Wrong(
            f"The `{role}` must predict each of the seven fields in turn, from the other six."
        )
    return predicted


def _mean_interval(gains: np.ndarray, groups: Any, folds: int) -> intervals.Interval:
    return intervals.interval(lambda kept: gains[kept].mean(), groups, folds)


def _check_turn(answer: Answer) -> str:
    soil = datasets.soil_fields()
    X, y, field = (
        marked(soil.loc[:, "altitude":"GNDVI"].astype(float)),
        soil.organic_carbon,
        soil.field,
    )
    champion = DummyRegressor(strategy="median")
    challenger = DecisionTreeRegressor(min_samples_leaf=15, random_state=0)
    run = watch(answer, X, champion, challenger, X, y, field)
    if np.shape(run.result) != (3,) or np.asarray(run.result).dtype.kind not in "fi":
        raise Wrong("Return three numbers: `return gain, low, high`.")
    gain, low, high = run.result
    old = y.to_numpy() - _held_out(run, champion, "champion", field)
    new = y.to_numpy() - _held_out(run, challenger, "challenger", field)
    gains, by_field = abs(old) - abs(new), pd.Series(abs(old) - abs(new)).groupby(field).mean()

    def returned(*numbers: float) -> bool:
        return np.allclose([gain, low, high][: len(numbers)], numbers, rtol=0, atol=6e-4)

    # The mean may weigh every sample alike, or every field.
    means = [(gains, field), (by_field.to_numpy(), by_field.index)]
    if not any(returned(*_mean_interval(*mean, 7)) for mean in means):
        if any(returned(-values.mean()) for values, _ in means):
            raise Wrong(
                "Your gain has the wrong sign. It is the champion's error minus the challenger's."
            )
        if not any(returned(values.mean()) for values, _ in means):
            raise Wrong(
                f"Your predictions give a mean gain of {gains.mean():.3f}, and your first number "
                f"is {gain:.3f}. Take each sample's absolute errors, and subtract them."
            )
        if any(returned(*_mean_interval(*mean, 5)) for mean in means):
            raise Wrong("Nearly: one field at a time makes seven folds, and not five.")
        raise Wrong(
            "Your gain is right, but its interval is not. Leave out whole fields, and not single "
            "samples: `mean_interval(gains, field, folds=7)`."
        )
    verdict = "better" if low > 0 else "worse" if high < 0 else "cannot tell"
    return (
        f"The check set a tree against the baseline. Its gain is {gain:.2f}, from {low:.2f} to "
        f"{high:.2f}. The verdict: {verdict}."
    )


your_turn = Exercise(
    _check_turn,
    challenge,
    [
        "`held_out_errors(champion, X, y, field)` leaves out one field at a time, and gives each "
        "sample's error. Do the same for the challenger.",
        "The gains are the champion's errors minus the challenger's.",
        "Return `mean_interval` of the gains. The groups are `field`, and there are seven folds.",
    ],
    "This project needs more fields before it needs a better model. Try other families from "
    "`ladder(SEED)` on `X, carbon, field`: how does the farm's winner do here?",
    id="model_families.your_turn",
    passes="`champion` and `challenger` are each a scikit-learn regressor. `X` is a DataFrame. `y` "
    "and `field` are each a Series.",
)
