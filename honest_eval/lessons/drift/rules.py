"""Lesson 11: what a student's rule sees in the retraining game, and naming its slips."""

import difflib
import linecache
import reprlib
import sys
import traceback
import warnings
from collections.abc import Sequence
from numbers import Integral
from types import FrameType, SimpleNamespace
from typing import Any

import numpy as np

SourceLine = tuple[str, int]  # a file, which in a notebook is a cell, and a line in it

MOST_AUDITED = 4_000  # the game keeps a season's other plots for training and testing
ADVICE = "Mend it and run this cell again. Until then, the cells below do not know this rule."


class Known(SimpleNamespace):
    """What a rule sees before a season."""

    NAMES = ("season", "alert", "claimed", "audits")

    def __init__(self, season: int, alert: bool, claimed: float, audits: Sequence[float]) -> None:
        self.season, self.alert, self.claimed, self._audits = season, alert, claimed, list(audits)
        self.input_alarm = alert  # its name in the rules that students have saved
        self.audits_read = False

    @property
    def audits(self) -> list[float]:
        self.audits_read = True
        return list(self._audits)


class Slip(Exception):
    """A mistake in the student's plan. The game stops, as it has no bill to give."""

    def _render_traceback_(self) -> list[str]:
        """Return the lines that IPython shows in place of a traceback."""
        return [*str(self).splitlines(), ADVICE]


def check_plan(rule: Any, audit: Any, window: Any, trial: Any) -> None:
    """Raise Slip unless the game can be played with these arguments."""
    if not callable(rule):
        raise Slip("Give `play` the rule itself, with no brackets after its name.")
    if not (isinstance(audit, Integral) and 0 <= int(audit) <= MOST_AUDITED):
        raise Slip(f"`audit` is a whole number of plots from 0 to {MOST_AUDITED}, not {audit!r}.")
    if not (isinstance(window, Integral) and int(window) >= 1):
        raise Slip(f"`window` is a whole number of seasons, 1 or more, not {window!r}.")
    if trial not in (True, False):
        raise Slip(f"`trial` is True or False, not {trial!r}.")


def ask(rule: Any, known: Known) -> bool:
    """Return the rule's True or False. Anything else raises Slip, with the season and the line."""
    try:
        with warnings.catch_warnings():
            # numpy would go on with NaN, and a comparison with NaN is always False.
            warnings.filterwarnings("error", "Mean of empty slice")
            verdict = rule(known)
    except Exception as error:
        raise _slip(known, _describe_error(error, known), _error_line(error)) from error
    if not isinstance(verdict, bool | np.bool_):
        raise _slip(known, _describe_result(verdict), _return_line(rule, known))
    return bool(verdict)


def _slip(known: Known, what: str, place: SourceLine | None) -> Slip:
    line = f"\nLine {place[1]}:  {linecache.getline(*place).strip()}" if place else ""
    return Slip(f"In season {known.season}, your rule {what}{line}")


def _describe_result(verdict: object) -> str:
    if verdict is None:
        return "gave no answer. Every way through it must end in `return`, with True or False."
    if verdict is ...:
        return "returned `...`. Replace the dots with a condition that is True or False."
    shown = reprlib.repr(verdict.tolist() if hasattr(verdict, "tolist") else verdict)
    return f"returned {shown}. It must return one True or False, such as the result of `a > b`."


def _describe_error(error: Exception, known: Known) -> str:
    if isinstance(error, AttributeError) and isinstance(error.obj, Known):
        [closest] = difflib.get_close_matches(str(error.name), Known.NAMES, n=1, cutoff=0)
        return (
            f"asked for `known.{error.name}`, which does not exist. Did you mean "
            f"`known.{closest}`?\nThe rule can see: {', '.join(Known.NAMES)}."
        )
    raised = f"raised {type(error).__name__}: {str(error).rstrip('.')}."
    if not isinstance(error, IndexError | RuntimeWarning):
        return raised
    if not known.audits:
        return f"{raised}\n`known.audits` is empty. Order an audit in `play`, such as `audit=200`."
    return (
        f"{raised}\nDid it reach too far into `known.audits`? That list holds {len(known.audits)} "
        "so far, and starts again with each new model.\nCheck `len(known.audits)` first."
    )


def _error_line(error: Exception) -> SourceLine | None:
    """Return the deepest line of the traceback in the rule's own cell, not in a library."""
    frames = traceback.extract_tb(error.__traceback__)[1:]  # the first is `ask`
    rule_frames = [frame for frame in frames if frame.filename == frames[0].filename]
    return (rule_frames[-1].filename, rule_frames[-1].lineno or 0) if rule_frames else None


def _return_line(rule: Any, known: Known) -> SourceLine | None:
    """Return the line at which the rule returns.

    A result does not say which line gave it, so this calls the rule again and watches.
    """
    exits: list[SourceLine] = []

    def watch(frame: FrameType, event: str, _: object) -> None:
        if event == "return":
            exits.append((frame.f_code.co_filename, frame.f_lineno))

    before = sys.getprofile()
    sys.setprofile(watch)
    try:
        rule(known)
    finally:
        sys.setprofile(before)
    return exits[-1] if exits else None
