"""Lesson 11: drift, and when to retrain."""

from types import SimpleNamespace

import numpy as np
import pandas as pd

from helpers import datasets
from helpers.answers.retraining import ask as ask
from helpers.answers.retraining import check_plan as check_plan
from helpers.exercises import Answer, Exercise, Wrong, expect
from helpers.questions import Option, Question
from helpers.turns import Report, Run, marked, watch
from helpers.watching import UNKNOWN

afternoon = Question(
    "The same leaves are photographed again at 16:00, in a slightly yellower light. "
    "What happens to the model's accuracy and to its confidence?",
    [
        Option(
            "Both stay high: the spots are as easy to see as before.",
            "To you they are, because your eyes correct for the light. The model "
            "has only its one number. Run the next cell.",
            id="a",
        ),
        Option(
            "Accuracy falls, and confidence stays high.",
            "Confidence says how far a leaf lies from the model's boundary, whichever side the "
            "light has pushed it to. Run the next cell.",
            right=True,
            id="b",
        ),
        Option(
            "Both fall: unfamiliar photographs make the model unsure.",
            "A person would be unsure. But this model keeps no record of what is familiar, so it "
            "cannot notice the change. Run the next cell.",
            id="c",
        ),
    ],
    prediction=True,
    id="drift.afternoon",
)

blind_spot = Question(
    "The monitor sees the readings of 500 new plots, and no labels. Each of the three changes "
    "happens on its own, and strongly. Which will it miss?",
    [
        Option(
            "Label shift and concept drift: both are about the labels.",
            "Label shift is named after the labels, but diseased plots have readings of their "
            "own. More of them changes the mixture that the monitor sees. Run the next cells.",
            id="a",
        ),
        Option(
            "None, if the change is strong enough.",
            "Strength helps only with a change that reaches the readings. One of the three need "
            "not touch them at all. Run the next cells.",
            id="b",
        ),
        Option(
            "Only concept drift.",
            "The readings can stay exactly as they were while their meaning changes. No test of "
            "the readings, however clever, can see that. Run the next cells.",
            right=True,
            id="c",
        ),
    ],
    prediction=True,
    id="drift.blind_spot",
)

after_the_alarm = Question(
    "The monitor fires on leaf wetness, with a p-value below one in a million. The 500 plots are "
    "independent, and the sensors have been checked. What do you now know?",
    [
        Option(
            "The readings have changed. The model may still be fine.",
            "That is all the test asked. To learn whether the model has suffered, label some of "
            "the new plots and score it.",
            right=True,
            id="a",
        ),
        Option(
            "It is covariate shift, since it showed in a feature.",
            "The name suggests so. But an outbreak moves the same feature, and needs a different "
            "cure. The alarm does not name the kind.",
            id="b",
        ),
        Option(
            "With so small a p-value, the model must have got much worse.",
            "A small p-value says that the change is real, not that it is large or harmful. With "
            "enough plots, even a tiny change gets one.",
            id="c",
        ),
    ],
    id="drift.after_the_alarm",
)

which_plots = Question(
    "You can afford 200 labels a season to check the model's bill. Which plots should they be?",
    [
        Option(
            "Those that the model had sprayed: the workers are there anyway.",
            "These labels are the cheapest, and they reveal false alarms. But every miss lies in "
            "a plot that was not sprayed, so you would never see the expensive error.",
            id="a",
        ),
        Option(
            "Those about which the model is least sure.",
            "They can be good plots to train on. As a check they show too many errors in a quiet "
            "season, and leave out the confident mistakes that drift brings.",
            id="b",
        ),
        Option(
            "Those with the most unusual readings.",
            "That is where a covariate shift would hurt. But a new strain strikes plots with "
            "ordinary readings too, and the bill of unusual plots is not the farm's bill.",
            id="c",
        ),
        Option(
            "A random sample of all the plots.",
            "A random sample estimates the bill of the whole farm, misses included. It is a small "
            "test set, drawn again each season.",
            right=True,
            id="d",
        ),
    ],
    id="drift.which_plots",
)


def moved_cutoff(cutoff: float, old: float, new: float) -> float:
    # The correction multiplies every plot's odds by this factor, so divide the cutoff's by it.
    factor = (new / (1 - new)) / (old / (1 - old))
    odds = cutoff / (1 - cutoff) / factor
    return odds / (1 + odds)


def _check_cutoff(answer: Answer) -> None:
    for cutoff, old, new in ((0.25, 0.146, 0.4), (0.5, 0.3, 0.1), (0.05, 0.2, 0.2)):
        wanted = moved_cutoff(cutoff, old, new)
        backwards = moved_cutoff(cutoff, new, old)
        mistakes = {
            "That moves the wrong way. When disease is commoner, less evidence is needed, so "
            "the cutoff falls.": backwards,
            "You scaled the probability. The correction acts on odds.": cutoff * old / new,
            "You scaled the probability by the right factor. Turn the cutoff into odds first.": (
                cutoff * (old / (1 - old)) / (new / (1 - new))
            ),
            "The factor is a ratio of odds. Turn both prevalences into odds too.": (
                cutoff * old / (cutoff * old + (1 - cutoff) * new)
            ),
            "Those are the new cutoff's odds. Turn them back into a probability.": (
                wanted / (1 - wanted)
            ),
        }
        given = f"a cutoff of {cutoff} and a prevalence that goes from {old} to {new}"
        expect(answer(cutoff, old, new), wanted, given, mistakes, tol=1e-3)


cutoff_instead = Exercise(
    _check_cutoff,
    moved_cutoff,
    [
        "Which uncorrected probability does the correction turn into exactly `cutoff`?",
        "Undo the correction: divide the odds of `cutoff` by the factor that `corrected` "
        "multiplies by. Odds turn back into a probability as `odds / (1 + odds)`.",
    ],
    "The decisions are the same either way. Correct the probabilities if anyone reads them.",
    id="drift.cutoff_instead",
    passes="`cutoff`, `old` and `new` are numbers between 0 and 1.",
)


def steady_rule(known: SimpleNamespace) -> bool:
    recent = known.audits[-3:]
    return len(recent) == 3 and sum(recent) / 3 > 1.25 * known.claimed


def _check_steady(answer: Answer) -> None:
    histories: list[list[float]] = [  # audits, as multiples of the claim
        [1, 1, 1],
        [2, 2, 2],
        [1.24, 1.24, 1.24],
        [1.25, 1.25, 1.25],
        [1.26, 1.26, 1.26],
        [0.5, 0.5, 0.5],
        [2, 2],
        [4],
        [0.9, 0.9, 1.5],
        [1, 1, 1, 1, 1.4, 1.4, 1.4],
        [1.6, 1.6, 1],
        [1, 1, 2],
        [2, 1, 1],
        [3, 1, 1, 1],
        [1, 1, 1, 3],
        [],
    ]
    for claimed, season, input_alarm in ((240, 9, False), (900, 14, True)):
        for multiples in histories:
            audits = [float(round(claimed * multiple)) for multiple in multiples]
            known = SimpleNamespace(
                season=season, input_alarm=input_alarm, claimed=claimed, audits=audits
            )
            verdict = answer(known)
            if not isinstance(verdict, bool | np.bool_):
                raise Wrong(f"Return a single True or False. The audits were {audits}.")
            enough, limit = len(audits) >= 3, 1.25 * claimed
            recent = audits[-3:] or [0.0]
            mean = np.mean(recent)
            mistakes = {
                "Wait until there are three audits.": mean > limit,
                "That looks at the last audit alone. Take the mean of the last three.": enough
                and recent[-1] > limit,
                "That averages all the audits. Use only the last three.": enough
                and np.mean(audits) > limit,
                "That averages the first three audits. The newest come last.": enough
                and np.mean(audits[:3]) > limit,
                "That retrains when the mean is above the claim at all. It must be more than a "
                "quarter above.": enough and mean > claimed,
                "Exactly a quarter above is not more than a quarter: use `>`.": enough
                and mean >= limit,
            }
            given = f"a claim of {claimed} and the audits {[round(audit) for audit in audits]}"
            if enough:
                given += f", whose last three average {mean / claimed:.2f} times the claim"
            expect(verdict, steady_rule(known), given, mistakes)


steady = Exercise(
    _check_steady,
    steady_rule,
    [
        "`known.audits[-3:]` gives the last three, or fewer if there are not yet three.",
        "Join two conditions with `and`: the length first, then the mean against "
        "`1.25 * known.claimed`.",
    ],
    "Averaging sees smaller changes, and sees sudden ones later. Enter it in the game with "
    "`play(seasons, steady_rule, audit=200)`.",
    id="drift.steady",
    passes="`known` is an object like the one in the game: `known.claimed` is a number, and "
    "`known.audits` is a list, which may be empty.",
)


def error_on_later_hours(hours: pd.DataFrame) -> float:
    from sklearn.ensemble import RandomForestRegressor
    from sklearn.metrics import mean_absolute_error

    columns = ["hr", "workingday", "temp", "hum"]  # not casual or registered: they leak
    past, later = hours[hours.day <= 120], hours[hours.day > 120]
    model = RandomForestRegressor(30, random_state=0).fit(past[columns], past.bikers)
    return mean_absolute_error(later.bikers, model.predict(later[columns]))


def _absolute_errors(y: np.ndarray, predicted: np.ndarray) -> list[float]:
    """As predicted, and as a reader may tidy a count: not negative, whole, or back from a log."""
    clipped, grown = predicted.clip(min=0), np.exp(predicted.clip(max=20))
    ways = (predicted, clipped, predicted.round(), clipped.round(), grown, grown - 1)
    return [np.abs(y - way).mean() for way in ways]


def _hours_behind(run: Run, y: np.ndarray) -> Report:
    if found := run.find(run.result, y, _absolute_errors):
        return found
    if run.predictions and all(UNKNOWN in call.rows for call in run.predictions):
        raise Wrong(
            "The check knows each hour by its `temp`, and cannot find those numbers in what you "
            "predicted. Use `temp` as it is, or let a pipeline prepare it."
        )
    others = {
        "mean squared error": lambda y, p: np.mean((y - p) ** 2),
        "root mean squared error": lambda y, p: np.sqrt(np.mean((y - p) ** 2)),
        "R², which `score` gives": lambda y, p: 1 - np.mean((y - p) ** 2) / y.var(),
        "MAE with a minus sign": lambda y, p: -np.abs(y - p).mean(),
    }
    for name, score in others.items():
        if run.find(run.result, y, score):
            raise Wrong(f"That is the {name}. Return the mean absolute error.")
    return run.report(run.result, y, _absolute_errors, "mean absolute error")


def _refuse_a_leak(answer: Answer, hours: pd.DataFrame, run: Run, report: Report) -> None:
    """No forecast may depend on the last hour's own counts. Earlier counts are fair to use."""

    def same_forecast(table: pd.DataFrame) -> bool:
        again = watch(answer, hours, table).predictions
        return len(again) == len(run.predictions) and all(
            np.allclose(first.output, second.output)
            for first, second in zip(run.predictions, again, strict=True)
            if first in report.tests
        )

    changed, last = hours.copy(), report.rows.max()
    counts = [200, 400, 600] if hours.bikers[last] < 200 else [0, 1, 1]
    changed.loc[last, ["casual", "registered", "bikers"]] = counts
    if same_forecast(changed):
        return
    if not same_forecast(hours):
        raise Wrong("Your predictions change from run to run. Give your random numbers a seed.")
    raise Wrong(
        "Your forecast depends on the counts of an hour that it predicts. That is a leak: "
        "`casual`, `registered` and `bikers` are known only when the hour is over."
    )


def _check_turn(answer: Answer) -> str:
    hours = marked(datasets.bike_hours())
    run, y = watch(answer, hours, hours), hours.bikers.to_numpy()
    report = _hours_behind(run, y)
    report.keep_apart(fewest=500)
    if report.looks_ahead(hours.index):
        raise Wrong(
            "Your model learnt from hours that come after some that it was scored on. A forecast "
            "cannot do that. Split by `day`, and do not shuffle."
        )
    _refuse_a_leak(answer, hours, run, report)
    guessed = [y[test.rows] - np.median(y[test.learnt_from()]) for test in report.tests]
    days, first = hours.day[report.rows], min(report.tests, key=lambda test: test.rows.min())
    return (
        f"Your MAE is {run.result:.1f} rentals an hour, on days {days.min()} to {days.max()}. "
        f"Always guessing the training median gives {np.abs(np.concatenate(guessed)).mean():.1f}. "
        f"The mean count was {y[first.learnt_from()].mean():.0f} before those days, and "
        f"{y[report.rows].mean():.0f} during them."
    )


your_turn = Exercise(
    _check_turn,
    error_on_later_hours,
    [
        "Split by time first: `past = hours[hours.day <= 120]`, and `later` is the rest.",
        "Make a list of columns, such as `hr`, `workingday` and `temp`. Could you know `casual` "
        "or `registered` before the hour begins?",
        "Fit a `RandomForestRegressor`, from `sklearn.ensemble`, on `past[columns]` and "
        "`past.bikers`.",
        "Predict `later[columns]`. Return `mean_absolute_error`, from `sklearn.metrics`, of "
        "`later.bikers` and those predictions.",
    ],
    "Move your split to another day, and see how much the score depends on the season.",
    id="drift.your_turn",
    passes="`hours` is a DataFrame: the whole table from above.",
)
