"""Lesson 03: leakage."""

import numpy as np
import pandas as pd

from helpers import datasets
from helpers.exercises import Answer, Exercise, Wrong, expect, settle
from helpers.questions import Option, Question
from helpers.turns import marked, watch

new_fields = Question(
    "The forest now goes to work on 200 fields that nobody has surveyed, with the same kinds of "
    "soil and the same weather. How large will its MAE be there?",
    [
        Option(
            "About the same: cross-validation already scored it on points it had not seen.",
            "It had not seen those points, which is why this feels safe. But it had seen dozens "
            "of their neighbours. Run the next cell.",
            id="a",
        ),
        Option(
            "Up to twice as large: new data always costs a little.",
            "A small loss is what you would expect from a lucky split or from too many looks. "
            "Something much larger is wrong here. Run the next cell.",
            id="b",
        ),
        Option(
            "At least five times as large.",
            "Hard to believe, with such a score and no line of code wrong. Run the next cell, "
            "and compare the forest with the baseline.",
            right=True,
            id="c",
        ),
    ],
    prediction=True,
    id="leakage.new_fields",
)

no_coordinates = Question(
    "You remove the columns `x` and `y`, so there are no coordinates among the features. The "
    "model is still meant for new fields. Is a random split safe now?",
    [
        Option(
            "Yes: without coordinates the model cannot know where a point lies.",
            "It cannot place the point on a map, but it has no need to. Points of one field "
            "share their elevation and clay, and that is enough to find their neighbours.",
            id="a",
        ),
        Option(
            "No: other columns can identify the field.",
            "Elevation and clay barely change within a field, so together they identify it. "
            "The leak comes from how the rows are related, whatever the columns are.",
            right=True,
            id="b",
        ),
        Option(
            "Yes, if the model is also made simpler.",
            "A simpler model memorises less, so the gap may shrink. But the test points still "
            "come from known fields, and only a split by field can tell you what gap is left.",
            id="c",
        ),
    ],
    id="leakage.no_coordinates",
)

which_split = Question(
    "A clinic has ten scans from each of 300 patients. Its model will read the first scan of "
    "each new patient. Which split measures that?",
    [
        Option(
            "Keep all the scans of a patient in the same fold.",
            "Patients are this table's fields. In use the patient is a stranger to the model, "
            "so in the test the patient must be one too.",
            right=True,
            id="a",
        ),
        Option(
            "Shuffle the scans, and stratify by diagnosis.",
            "Stratifying gives each fold the same mix of diagnoses, which is good practice. It "
            "still leaves most of a patient's other scans in the training rows.",
            id="b",
        ),
        Option(
            "Train on each patient's early scans, and test on their later ones.",
            "This respects time, and would be right for following known patients. But here "
            "every test scan belongs to someone whom the model has already met.",
            id="c",
        ),
    ],
    id="leakage.which_split",
)

which_report = Question(
    "A buyer wants yield forecasts for fields that have never been surveyed. Which report can "
    "the buyer act on?",
    [
        Option(
            "R² 0.95 on unseen data, by ten-fold cross-validation repeated twenty times.",
            "It sounds thorough. But it does not say what was unseen, points or fields, and R² "
            "is not in tonnes. Repeating a leaky split only makes the wrong number steadier.",
            id="a",
        ),
        Option(
            "MAE 0.4 t/ha on a random fifth of the points, locked away until the very end.",
            "The unit is right, and locking the test set away prevents tuning on it. But those "
            "points lie in known fields, so this answers a question the buyer did not ask.",
            id="b",
        ),
        Option(
            "MAE 1.5 t/ha on a new field, measured by holding out whole fields.",
            "It sounds the worst of the three, but it alone gives the split, the "
            "question and the error in the buyer's unit. Ask for the baseline's error too.",
            right=True,
            id="c",
        ),
    ],
    id="leakage.which_report",
)


def track_record(yields: np.ndarray) -> np.ndarray:
    record = np.full(len(yields), np.nan)
    for season in range(1, len(yields)):
        record[season] = yields[:season].mean()  # the slice stops short of this season
    return record


def _check_record(answer: Answer) -> None:
    long_record = [5.0, 9.0, 4.0, 7.0, 11.0, 6.5, 8.0, 3.5, 10.0, 7.0, 9.5, 6.0, 8.5]
    first_seasons = []
    for values in ([8.0, 10.0, 3.0, 12.0], long_record, [7.0, 3.0]):
        yields, n = np.array(values), len(values)
        wanted, got = track_record(yields), answer(yields)
        if np.shape(got) != (n,):
            raise Wrong("Return one value for each season, with `np.nan` for the first.")
        so_far, others = yields.cumsum() / np.arange(1, n + 1), (yields.sum() - yields) / (n - 1)
        mistakes = {
            "Each value includes that season's own yield, which is the target.": so_far,
            "That is the mean of all seasons: it holds the target and the future.": np.full(
                n, yields.mean()
            ),
            "You left out the season itself, but later seasons are still in the mean.": others,
            "No leak, but that is only the last season. Average all the earlier ones.": np.r_[
                np.nan, yields[:-1]
            ],
        }
        # The first season is judged apart, so that it cannot hide the mistake in the others.
        first, *rest = np.asarray(got, dtype=float)
        first_seasons.append(first)
        later = {message: np.r_[np.nan, value[1:]] for message, value in mistakes.items()}
        expect([np.nan, *rest], wanted, f"the yields {values}", later)
    settle()
    if not np.isnan(first_seasons).all():
        raise Wrong("The first season has no past. Give it `np.nan`.")


record = Exercise(
    _check_record,
    track_record,
    [
        "Stand at the start of season `i`. Which entries of `yields` have been harvested?",
        "`yields[:i]` stops just before season `i`. Start from `np.full(len(yields), np.nan)` "
        "and fill in the seasons from 1 on.",
    ],
    "A feature may be built from the target, if it uses only values known at the time.",
    id="leakage.record",
    passes="`yields` is a numpy array of numbers.",
)


def leaks() -> dict[str, str]:
    return {
        "A": "preprocessing",  # the columns were chosen with the test rows' targets
        "B": "time",  # shuffled days: the model trains on the days after a test day
        "C": "clean",  # whole farms held out, and every fitted step inside the pipeline
        "D": "target",  # the vet's bill is a consequence of the illness
        "E": "group",  # photos of one plant fall on both sides of the split
    }


CLUES = {
    "A": "The split suits the rows. Which rows had `SelectKBest` seen when it chose?",
    "B": "Every feature is known a week ahead. Which days does the model train on?",
    "C": "Take the four leaks in turn. Can you point to the line that lets anything through?",
    "D": "The split is right. When does each column get its value?",
    "E": "The rows are photos, and the model will meet new plants. What do the folds share?",
}


def _check_hunt(answer: Answer) -> None:
    got, wanted = answer(), leaks()
    if not isinstance(got, dict) or set(got) != set(wanted):
        raise Wrong('Return a dictionary with the five keys "A" to "E".')
    for letter, form in wanted.items():
        said = str(got[letter]).strip().lower().replace("temporal", "time")
        if said not in wanted.values():
            raise Wrong(f"For {letter}, use one of: {', '.join(sorted(wanted.values()))}.")
        if said != form:
            raise Wrong(f"Look at {letter} again. {CLUES[letter]}")


hunt = Exercise(
    _check_hunt,
    leaks,
    [
        "Read each comment first: it says how the model will be used. Then ask what the test "
        "knows that this use will not.",
        "Check three places: the columns, anything fitted before the split, and the splitter.",
    ],
    "None of the four would have raised an error. You found them by asking how the model is used.",
    id="leakage.hunt",
    passes="Your function takes no arguments.",
)


def error_on_new_fields(X: pd.DataFrame, carbon: pd.Series, field: pd.Series) -> float:
    from sklearn.metrics import mean_absolute_error
    from sklearn.model_selection import LeaveOneGroupOut, cross_val_predict
    from sklearn.neighbors import KNeighborsRegressor
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import StandardScaler

    model = make_pipeline(StandardScaler(), KNeighborsRegressor(5))  # rescaled in every round
    predicted = cross_val_predict(model, X, carbon, cv=LeaveOneGroupOut(), groups=field)
    return mean_absolute_error(carbon, predicted)


def _mae(y: np.ndarray, predicted: np.ndarray) -> float:
    return float(np.mean(abs(y - predicted)))


OTHER_SCORES = {
    "That is minus the MAE. scikit-learn makes errors negative, so change the sign.": (
        lambda y, predicted: -_mae(y, predicted)
    ),
    "That is a squared error, or its root. Return the mean absolute error.": (
        lambda y, predicted: np.mean((y - predicted) ** 2) ** np.array([1, 0.5])
    ),
    "That is R², which `score` and `cross_val_score` give unless you ask for another score. "
    "Return the mean absolute error.": (
        lambda y, predicted: 1 - np.mean((y - predicted) ** 2) / (np.var(y) or np.nan)
    ),
}


def _check_turn(answer: Answer) -> str:
    soil = datasets.soil_fields()
    X, carbon, field = marked(soil.loc[:, "altitude":"GNDVI"]), soil.organic_carbon, soil.field
    run = watch(answer, X, X, carbon, field)
    if not run.find(run.result, carbon, _mae):
        for message, score in OTHER_SCORES.items():
            if run.find(run.result, carbon, score):
                raise Wrong(message)
    report = run.report(run.result, carbon, _mae, "mean absolute error")
    report.keep_apart(fewest=50)
    if shared := report.shared(field):
        raise Wrong(
            f"Of the 7 fields, {len(shared)} had samples on both sides of a split. So your "
            "error is for gaps in known fields. Hold out whole fields."
        )

    y, tested = carbon.to_numpy(), field[report.rows].nunique()
    means = [np.full(len(test.rows), y[test.learnt_from()].mean()) for test in report.tests]
    fewer = "" if tested == field.nunique() else " Give every field a turn for a steadier number."
    return (
        f"Your MAE is {run.result:.2f} percentage points of carbon, on {tested} of the 7 "
        "fields, each new to the model that predicted it. On the same samples, always saying "
        f"the training mean is wrong by {_mae(y[report.rows], np.concatenate(means)):.2f}.{fewer}"
    )


your_turn = Exercise(
    _check_turn,
    error_on_new_fields,
    [
        "Start with a model, such as `make_pipeline(StandardScaler(), KNeighborsRegressor(5))`. "
        "The pipeline fits the scaler again in every round.",
        "What will be new in use? A whole field. `LeaveOneGroupOut()` holds out one at a time.",
        "`cross_val_predict(model, X, carbon, cv=LeaveOneGroupOut(), groups=field)` predicts "
        "every sample from the other fields.",
        "Return `mean_absolute_error` of `carbon` and those predictions.",
    ],
    "If your model does no better, the split has still done its job: now you know. With so few "
    "fields, even this honest number is rough.",
    id="leakage.your_turn",
    passes="`X` is a DataFrame of numbers. `carbon` and `field` are Series, with a value for each "
    "row.",
)
