"""The file that a student hands in. Their notebook and the marker check it by the same rules.

Nothing here knows a right answer.
"""

import json
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from helpers.notes import note
from honest_eval.refusal import Refusal

FORMAT, KIND = 1, "honest-eval hand-in"
FIELDS, POINTS, NEW_FIELDS = 400, 20, 3_000
NEW_PLOTS, SEASONS = 5_000, 12
NO_CHANGE = "no change"
CHANGES = ("covariate shift", "label shift", "concept drift", "sensor fault", NO_CHANGE)
LARGEST, MOST_ROUNDS = 1e9, 10
ROUNDS = "a list of (training rows, test rows), as `list(splitter.split(...))` gives"


def _numbers(value: Any, wanted: str) -> np.ndarray:
    try:
        numbers = np.asarray(value, dtype=float)
    except (TypeError, ValueError, OverflowError):
        raise Refusal(f"must be {wanted}.") from None
    if not (np.abs(numbers) <= LARGEST).all():
        raise Refusal(f"has a missing or huge value. It must be {wanted}.")
    return numbers


def _column(value: Any, rows: int) -> np.ndarray:
    wanted = f"{rows:,} numbers, one for each row to predict"
    numbers = _numbers(value, wanted)
    if numbers.shape == (rows, 2):
        raise Refusal("has two columns. Keep the second, with `[:, 1]`.")
    if numbers.shape not in [(rows,), (rows, 1)]:
        raise Refusal(f"must be {wanted}, but it has {numbers.size:,}.")
    return numbers.ravel()


def _yields(value: Any) -> list[float]:
    return _column(value, NEW_FIELDS).round(4).tolist()


def _probabilities(value: Any) -> list[float]:
    p = _column(value, NEW_PLOTS).round(6)
    if p.min() < 0 or p.max() > 1:
        raise Refusal("must lie between 0 and 1.")
    return p.tolist()


def _decisions(value: Any) -> list[int]:
    spray = _column(value, NEW_PLOTS)
    if not np.isin(spray, [0, 1]).all():
        raise Refusal("must be `True` or `False` (or 1 or 0) for each plot.")
    return spray.astype(int).tolist()


def _claim(value: Any, unit: str) -> float:
    number = _numbers(value, f"one number, in {unit}")
    if number.size != 1:
        raise Refusal(f"must be one number, in {unit}, but it has {number.size:,}.")
    if number.item() < 0:
        raise Refusal("is below zero. scikit-learn negates errors: change the sign back.")
    return number.item()


def _rounds(value: Any) -> list[list[list[int]]]:
    """One round can mislead, and hundreds make the file too large: keep some, evenly spaced."""
    if not isinstance(value, list | tuple) or not value:
        raise Refusal(f"must be {ROUNDS}.")
    kept = np.linspace(0, len(value) - 1, min(len(value), MOST_ROUNDS)).round().astype(int)
    return [_round(value[k]) for k in kept]


def _round(value: Any) -> list[list[int]]:
    try:
        train, test = (_numbers(side, ROUNDS) for side in value)
    except (TypeError, ValueError):
        raise Refusal(f"must be {ROUNDS}.") from None
    for side in (train, test):
        if side.ndim != 1 or not side.size or not np.isin(side, np.arange(FIELDS * POINTS)).all():
            raise Refusal(f"must be {ROUNDS}. Rows are counted from 0 to {FIELDS * POINTS - 1}.")
        if len(np.unique(side)) < len(side):
            raise Refusal("names a row twice. Give the numbers of the rows, not True and False.")
    return [train.astype(int).tolist(), test.astype(int).tolist()]


def _change(value: Any) -> str:
    if isinstance(value, str) and (kind := " ".join(value.lower().split())) in CHANGES:
        return kind
    raise Refusal(f"must be one of {', '.join(map(json.dumps, CHANGES))}.")


def _season(value: Any) -> int | None:
    if value is None:
        return None
    wanted = f"a whole number from 1 to {SEASONS}, or `None` if nothing changed"
    season = _numbers(value, wanted)
    if season.size != 1 or season.item() not in range(1, SEASONS + 1):
        raise Refusal(f"must be {wanted}.")
    return int(season.item())


_bill = partial(_claim, unit="euros per 1,000 plots")
FORMS: dict[int, dict[str, Callable[[Any], Any]]] = {
    1: {"rounds": _rounds, "predicted": _yields, "claimed_mae": partial(_claim, unit="t/ha")},
    2: {"probability": _probabilities, "spray": _decisions, "claimed_bill": _bill},
    3: {"first_season": _season, "change": _change, "spray": _decisions, "claimed_bill": _bill},
}


def checked(homework: int, answers: dict[str, Any]) -> dict[str, Any]:
    """The answers as plain JSON values, or one Refusal with a line for each faulty one."""
    clean, faults = {}, []
    for name, check in FORMS[homework].items():
        try:
            if answers.get(name, ...) is ...:
                raise Refusal("is not filled in yet.")
            clean[name] = check(answers[name])
        except Refusal as fault:
            faults.append(f"`{name}` {fault}")
    if faults:
        raise Refusal("\n".join(faults))
    return clean


def file_name(homework: int, student: str) -> str:
    return f"homework-{homework}-{student}.json"


def text(homework: int, student: str, code: str, answers: dict[str, Any]) -> str:
    """`code` comes early, so that even the start of a damaged file says whose it is."""
    head = {"kind": KIND, "format": FORMAT, "code": code, "homework": homework, "id": student}
    return json.dumps(head | {"answers": checked(homework, answers)}, separators=(",", ":"))


def hand_in(homework: int, student: str, code: str, **answers: Any) -> None:
    """A homework's last cell: check the form of the answers, and write the file."""
    from IPython.display import display

    path = Path(file_name(homework, student))
    try:
        path.write_text(text(homework, student, code, answers), "utf-8")
    except Refusal as faults:
        older = f" `{path}` still holds your earlier answers." if path.exists() else ""
        notes = [("wrong", "Not yet.", fault) for fault in str(faults).splitlines()]
        notes.append(("untried", "Nothing was written.", f"Mend this, and run it again.{older}"))
    else:
        done = f"Hand in the file `{path}`, from this folder. This says nothing about your mark."
        notes = [("right", "The form is right.", done)]
    plain = "\n".join(f"{lead} {words}" for _, lead, words in notes)
    display({"text/html": "".join(note(*each) for each in notes), "text/plain": plain}, raw=True)
