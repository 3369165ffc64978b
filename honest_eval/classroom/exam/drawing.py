"""Drawing the variants of each kind of question from a secret."""

import math
import re
import tomllib
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field
from importlib import import_module
from itertools import combinations
from numbers import Real
from pathlib import Path
from random import Random
from string import Formatter
from typing import Any, NamedTuple

from helpers import syllabus
from honest_eval.classroom.exam import questions
from honest_eval.classroom.exam.charts import Chart
from honest_eval.classroom.exam.questions import Draft
from honest_eval.lessons import topic
from honest_eval.refusal import Refusal

QUESTIONS = Path(questions.__file__).parent
LETTERS = "ABCD"
APART = 0.03  # the least relative distance between two options, so that rounding decides nothing
TRIES = 5_000


class Option(NamedTuple):
    name: str
    text: str
    mistake: str  # empty for the right option


@dataclass
class Question:
    lesson: str  # such as "03"
    kind: str
    text: str
    chart: Chart | None
    options: list[Option]
    working: str
    given: dict[str, Any] = field(repr=False)

    @property
    def letter(self) -> str:
        """The letter of the right option."""
        return LETTERS[[option.mistake for option in self.options].index("")]


class _Words(Formatter):
    def format_field(self, value: Any, format_spec: str) -> str:
        text = super().format_field(value, format_spec)
        return text.replace("-", "−") if isinstance(value, Real) else text


_fill = _Words().format


def lessons() -> dict[str, Path]:
    """Return the file of questions of each of the course's lessons that has one, by number."""
    paths = syllabus.read().lessons
    files = {path.stem[:2]: QUESTIONS / f"{topic(path.name)}.toml" for path in paths}
    return {number: file for number, file in files.items() if file.exists()}


def draw(secret: str, lesson: str, variants: int) -> list[list[Question]]:
    """Return the variants of each of a lesson's questions. More variants leave the first alone."""
    file, drawn, kind = lessons()[lesson], [], ""
    computed = file.with_suffix(".py").exists()
    functions = vars(import_module(f"{questions.__name__}.{file.stem}")) if computed else {}
    try:
        for kind, words in tomllib.loads(file.read_text("utf-8-sig")).items():
            rng = Random(f"{secret} {file.stem} {kind}")
            make = functions.get(kind, lambda rng: Draft())
            drawn.append(_variants(lesson, kind, words, make, rng, variants))
    except (LookupError, ValueError) as error:
        fault = f"{error} is unknown or missing" if isinstance(error, KeyError) else error
        raise Refusal(f"Mend {file}{kind and f', under [{kind}]'}: {fault}.") from error
    return drawn


def _variants(
    lesson: str,
    kind: str,
    words: dict[str, Any],
    make: Callable[[Random], Draft],
    rng: Random,
    count: int,
) -> list[Question]:
    cases = words.get("cases", [{}])
    cases = rng.sample(cases, len(cases))
    found: list[Question] = []
    for _ in range(TRIES * count):
        case, draft = cases[len(found) % len(cases)], make(rng)
        right = case.get("right") or draft.right or "right"
        if not draft.usable or draft.right not in ("", right) or not _apart(draft, words):
            continue
        given = {name: rng.choice(values) for name, values in words.get("draw", {}).items()}
        given |= draft.given
        given |= {name: _fill(text, **given) for name, text in case.items()}
        text = _fill(words["text"], **given).strip()
        if draft.chart:
            draft.chart.words = words["figure"]
        if any((text, draft.chart) == (other.text, other.chart) for other in found):
            continue
        options, working = _options(words, draft, right, given, rng), words["working"]
        found.append(
            Question(lesson, kind, text, draft.chart, options, _fill(working, **given), given)
        )
        if len(found) == count:
            return found
    raise ValueError(f"its values do not make {count} different variants")


def _apart(draft: Draft, words: dict[str, Any]) -> bool:
    """Whether the numbers differ clearly, and none is half way between two printed values."""
    values = draft.numbers.values()
    printed = [{words["number"].format(v + nudge) for nudge in (-1e-9, 1e-9)} for v in values]
    close = any(math.isclose(a, b, rel_tol=APART) for a, b in combinations(values, 2))
    return (
        not close
        and all(len(p) == 1 for p in printed)
        and len(set().union(*printed)) == len(values)
    )


def _options(
    words: dict[str, Any], draft: Draft, right: str, given: dict[str, Any], rng: Random
) -> list[Option]:
    """Return the right option and three wrong ones, shuffled unless they are numbered."""
    texts = {name: _fill(words["number"], value) for name, value in draft.numbers.items()}
    texts |= {name: _fill(text, **given) for name, text in words.get("options", {}).items()}
    mistakes = [name for name in words["mistakes"] if name != right]
    always = given.get("always_offer", words.get("always_offer", mistakes[0])).split()
    others = [name for name in mistakes if name not in always]
    # The right number must not give itself away by always being, say, the second largest.
    by_rank, size = defaultdict(list), defaultdict(float, draft.numbers)
    for rest in combinations(others, len(LETTERS) - 1 - len(always)):
        by_rank[sum(size[name] < size[right] for name in (*always, *rest))].append((*always, *rest))
    wrong = rng.choice(rng.choice(list(by_rank.values())))
    options = [Option(name, texts[name], words["mistakes"][name]) for name in wrong]
    options.append(Option(right, texts[right], ""))
    if len({option.text for option in options}) < len(LETTERS):
        raise ValueError("two options read the same")
    if not all(words["mistakes"].values()):
        raise ValueError("a mistake has no words")
    if all(re.fullmatch(r"\w+ \d", option.text) for option in options):  # such as "Method 2"
        return sorted(options, key=lambda option: option.text)
    return rng.sample(options, len(options))
