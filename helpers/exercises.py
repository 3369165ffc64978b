"""Coding exercises: check, hint and solution. No outcome stops Run All."""

import inspect
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
from IPython.display import Markdown, display

from helpers.notes import note

Answer = Callable[..., Any]

LEADS = {"untried": "Not tried yet.", "wrong": "Not yet.", "right": "Right."}


class Wrong(Exception):
    """Raised by a checker, with the likely mistake as its message."""


class _Untried(Exception):
    pass


@dataclass(repr=False)
class Exercise:
    checker: Callable[[Answer], None]  # calls the answer on several inputs; raises Wrong
    answer: Answer  # the worked solution, shown as source
    hints: list[str]
    takeaway: str  # said when the answer is right
    id: str = ""  # under which progress is kept; never changed or reused

    def judge(self, attempt: Answer) -> tuple[str, str]:
        """The state (untried, wrong or right) and what to tell the student."""
        if not callable(attempt):
            return "wrong", "Pass the function itself to `check`, without brackets after its name."

        def call(*args: Any, **kwargs: Any) -> Any:
            result = attempt(*args, **kwargs)
            if result is ...:
                raise _Untried
            if result is None:
                raise Wrong("Your function gave `None`. Does every branch end in `return`?")
            return result

        try:
            self.checker(call)
        except _Untried:
            return "untried", "Replace the `...`, `return` your result, and run the cell again."
        except Wrong as mistake:
            return "wrong", str(mistake)
        except Exception as error:
            return "wrong", f"Trying your function raised `{type(error).__name__}`: {error}"
        return "right", self.takeaway

    def check(self, attempt: Answer) -> None:
        """Try a function on several inputs and say how it did."""
        state, message = self.judge(attempt)
        if state != "right":
            message += " Stuck? Change `.check(...)` to `.hint()` or `.solution()`."
        plain = f"{LEADS[state]} {message}"
        display({"text/html": note(state, LEADS[state], message), "text/plain": plain}, raw=True)

    def hint(self) -> None:
        """Show the first hint, with the later ones folded away."""
        first, *later = self.hints
        folded = (f"<details><summary>Another hint</summary>\n\n{h}\n\n</details>" for h in later)
        display(Markdown("\n\n".join([f"**Hint.** {first}", *folded])))

    def solution(self) -> None:
        """Show one right answer."""
        display(Markdown(f"```python\n{inspect.getsource(self.answer)}```"))


def expect(
    got: Any, wanted: Any, given: str, mistakes: Mapping[str, Any] | None = None, tol: float = 1e-6
) -> None:
    """Raise Wrong unless `got` is close to `wanted`.

    `given` names the input. `mistakes` maps a message to the result that its mistake would give.
    """
    if _close(got, wanted, tol):
        return
    for message, value in (mistakes or {}).items():
        if _close(got, value, tol):
            raise Wrong(message)
    raise Wrong(f"For {given}, your function gave {_short(got)} instead of {_short(wanted)}.")


def _close(got: Any, wanted: Any, tol: float) -> bool:
    try:
        ours, theirs = np.asarray(wanted, dtype=float), np.asarray(got, dtype=float)
    except (TypeError, ValueError):
        return False
    return ours.shape == theirs.shape and np.allclose(theirs, ours, tol, tol, equal_nan=True)


def _short(value: Any) -> str:
    try:
        return np.array2string(np.asarray(value), precision=4, threshold=10, separator=", ")
    except ValueError:  # a ragged result
        return repr(value)
