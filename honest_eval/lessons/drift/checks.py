"""The worked solutions of lesson 11, and the checkers of its exercises."""

import reprlib
from types import SimpleNamespace
from typing import Any

import numpy as np
import pandas as pd
from scipy.stats import ks_2samp
from sklearn.linear_model import LinearRegression
from sklearn.metrics import mean_absolute_error

from helpers import datasets
from helpers.exercises import Answer, Wrong, expect
from honest_eval.judging import Unusable, control, numbers, require_use
from honest_eval.lessons.drift.rules import Known

CONTENTS = ["fat", "protein", "lactose"]
ALWAYS = "Does your audit depend on the alert? Audit every herd, whether the monitor fires or not."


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
    for claimed, season, alert in ((240, 9, False), (900, 14, True)):
        for multiples in histories:
            audits = [float(round(claimed * multiple)) for multiple in multiples]
            known = Known(season, alert, claimed, audits)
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


def monitor_fires(old: pd.DataFrame, new: pd.DataFrame) -> bool:
    """Run the lesson's monitor, which the worked solution calls by this name."""
    return bool(ks_2samp(old, new, axis=0, method="asymp").pvalue.min() < 0.01 / len(old.columns))


def monitor_and_audit(model: LinearRegression, old: pd.DataFrame, new: pd.DataFrame) -> tuple:
    old_cows = old.groupby("cow")[CONTENTS].mean()  # one row for each cow
    new_cows = new.groupby("cow")[CONTENTS].mean()
    fires = monitor_fires(old_cows, new_cows)
    mae = mean_absolute_error(new.milk_yield, model.predict(new[CONTENTS]))
    return fires, mae


def real_herds() -> tuple[pd.DataFrame, dict[str, pd.DataFrame]]:
    """Return the lesson's training herd, and its three new herds by name."""
    milk = datasets.milk_records()

    def herd(half: int, breed: str, lactation: int) -> pd.DataFrame:
        chosen = (milk.cow % 2 == half) & (milk.breed == breed) & (milk.lactation == lactation)
        return milk.loc[chosen, ["cow", *CONTENTS, "milk_yield"]]

    return herd(0, "Holstein", 1), {
        "Similar Holsteins": herd(1, "Holstein", 1),
        "Jerseys": herd(1, "Jersey", 1),
        "Older Holsteins": herd(1, "Holstein", 2),
    }


def _herd(first_cow: int, shift: Any = 0, spread: Any = 1, errors: Any = 0) -> pd.DataFrame:
    """Return 25 nearly equal records of each of 40 cows, whose levels are evenly spaced.

    `shift` and `spread` move the levels of each column. The yield is 5 times the sum of the
    contents, plus one of `errors`.
    """
    rng = np.random.default_rng(first_cow)
    levels = np.column_stack([rng.permutation(np.linspace(-1, 1, 40)) for _ in CONTENTS])
    values = (4 + levels * spread + shift).repeat(25, axis=0) + rng.normal(0, 0.001, (1_000, 3))
    herd = pd.DataFrame(values, columns=CONTENTS)
    herd.insert(0, "cow", first_cow + herd.index // 25)
    return herd.assign(milk_yield=5 * values.sum(axis=1) + np.resize(errors, 1_000))


def _fires_and_mae(result: Any) -> tuple[bool, float]:
    values = result.values() if isinstance(result, dict) else result
    pair = list(values) if np.iterable(values) else []
    if not (len(pair) == 2 and np.isscalar(pair[0]) and pair[0] in (0, 1)):
        raise Unusable(
            f"Your function gave `{reprlib.repr(result)}`. Return `fires, mae`: first one True or "
            "False, and then one number."
        )
    if pair[1] is None or pair[1] is np.nan:
        raise Wrong(
            f"Your function gave `{pair[1]}` for the MAE. Do you subtract two Series with "
            f"different indexes? Keep the predictions as a numpy array. {ALWAYS}"
        )
    return bool(pair[0]), numbers(pair[1], "the MAE, after the True or False")[0]


def _check_controls(answer: Answer) -> None:
    old = _herd(1, errors=[0, 5, 0, -5, 0])
    model = LinearRegression().fit(old[CONTENTS], old.milk_yield)

    def run(**change: Any) -> tuple[bool, float]:
        return _fires_and_mae(answer(model, old, _herd(101, **change)))

    # The largest distance is a quarter: luck among 40 cows, but not among 1,000 records.
    if run(shift=[0.3, 0, 0], spread=[1, 0.5, 0.5])[0]:
        raise Wrong(
            "We invented two herds whose cows differ no more than by luck, and your monitor "
            "fired. Does it count each record as a new cow, or watch the column `cow`? Give it one "
            "row for each cow, from both tables, and only the columns in `CONTENTS`."
        )
    for name, shift in zip(CONTENTS, np.diag([1.5, -1.5, 1.5]), strict=True):
        if not run(shift=shift)[0]:
            raise Wrong(
                f"In an invented herd, we changed every cow's `{name}` greatly, and your monitor "
                "stayed quiet. Does it compare the cows of `old` with those of `new`, in all three "
                "columns? One small p-value is enough to fire."
            )
    if run(spread=[0.25, 1, 1])[0]:  # a p-value of about 0.005
        raise Wrong(
            "Your monitor fired on an invented herd where `monitor_fires`, with one row for each "
            "cow, just stays quiet. Is your alert level 1%, divided among the three columns? Do "
            "both tables have one row for each cow?"
        )
    uneven = _herd(101).groupby("cow").head(20)
    uneven[CONTENTS] += np.resize([2, *[0] * 18, -2], (3, len(uneven))).T
    if _fires_and_mae(answer(model, old, uneven))[0]:
        raise Wrong(
            "We invented a herd whose cows have the same means as the old cows, but fewer and "
            "more varied records. Your monitor fired. Does it get each cow's sum, or just one of "
            "her records? Use `.mean()` after `groupby`."
        )
    fires, quiet = run(errors=30)
    if fires:
        raise Wrong(
            "In an invented herd, we changed only the yields, and your monitor fired. An input "
            "monitor has no labels. Does yours see `milk_yield`, or the model's errors? Give it "
            "only the columns in `CONTENTS`."
        )
    fired = run(errors=30, shift=1.5)[1]
    shown = "We invented herds where the model is wrong by 30 kg on every record. Your MAE was"
    if (abs(quiet - 30) > 1) != (abs(fired - 30) > 1):
        raise Wrong(f"{shown} {fired:z.1f} with an alert, and {quiet:z.1f} without. {ALWAYS}")
    if abs(quiet - 30) > 1:
        raise Wrong(
            f"{shown} {quiet:z.1f}. Do you score `model` on `new`, without fitting it again? Is "
            "your number the mean absolute error, in kg?"
        )
    if abs((mae := run(errors=[0, 10, 0, -10, 0])[1]) - 4) > 1:  # room for an audit of a sample
        raise Wrong(
            f"We invented a herd where the model's MAE is 4 kg, and you gave {mae:z.1f}. Do you "
            "score every record, and not each cow's mean? Do you take the absolute errors first, "
            "and then their mean, with no squares and no median?"
        )


def _check_turn(answer: Answer) -> str:
    old, herds = real_herds()
    model = LinearRegression().fit(old[CONTENTS], old.milk_yield)
    found = []
    for name, new in herds.items():
        fires, mae = _fires_and_mae(answer(model, old, new))
        guess = (new.milk_yield - old.milk_yield.mean()).abs().mean()
        found.append(f"{name}: {'an' if fires else 'no'} alert, MAE {mae:.1f} kg ({guess:.1f}).")
    require_use(answer, (model, old, herds["Jerseys"]), model=0, old=1, new=2)
    with control("two simulated herds, with the same columns"):
        _check_controls(answer)
    return " ".join([*found, "In brackets is the MAE of always saying the old herd's mean."])


EXERCISES = {
    "cutoff_instead": (_check_cutoff, moved_cutoff),
    "steady": (_check_steady, steady_rule),
    "your_turn": (_check_turn, monitor_and_audit),
}
