"""Lesson 03: leakage."""

import numpy as np

from helpers.exercises import Answer, Exercise, Wrong, expect, settle
from helpers.questions import Option, Question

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
            "A modest loss is what you would expect from a lucky split or a few looks too many. "
            "Something much larger is at work here. Run the next cell.",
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
    "You remove `x` and `y`, so there are no coordinates among the features. The model is still "
    "meant for new fields. Is a random split safe now?",
    [
        Option(
            "Yes: without coordinates the model cannot know where a point lies.",
            "It cannot place the point on a map, but it has no need to. Points of one field "
            "share their elevation and clay, and that is enough to find their neighbours.",
            id="a",
        ),
        Option(
            "No: other columns can give the field away.",
            "Elevation and clay barely change within a field, so together they are its "
            "fingerprint. The leak lies in how the rows are related, whatever the columns.",
            right=True,
            id="b",
        ),
        Option(
            "Yes, provided the model is also regularised.",
            "A stiffer model memorises less, so the gap may shrink. But the test points still "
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
            "The least flattering of the three, and the only one that gives the split, the "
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
    "C": "Take the four forms in turn. Can you point to the line that lets anything through?",
    "D": "The split and the pipeline are sound. When does each column get its value?",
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
