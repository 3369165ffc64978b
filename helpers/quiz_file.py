"""Reading a quiz.toml, with a message for each slip that a teacher may make in it."""

from collections.abc import Collection
from functools import partial
from string import ascii_uppercase
from typing import Any

from helpers import toml_file
from helpers.release import CourseError
from helpers.toml_file import guess

# The keys of each kind of section. Those in OPTIONAL may be left out.
FILE = {"questions": dict, "exercises": dict}
QUESTION = {"text": str, "options": dict, "prediction": bool, "id": str}
BORROWED = {"same_as": str, "right_at": str}
OPTION = {"text": str, "feedback": str, "right": bool}
EXERCISE = {"passes": str, "hints": list, "takeaway": str, "id": str}
OPTIONAL = {*FILE, "prediction", "id", "right"}


class QuizError(CourseError):
    """A slip in a quiz.toml. The message names the lesson and the key."""

    def __init__(self, topic: str, key: str, message: str) -> None:
        super().__init__(f"In {topic}/quiz.toml, at {key}: {message}")


def parse(content: bytes, topic: str) -> dict[str, Any]:
    """Return the file's questions and exercises by name, or raise QuizError."""
    file = toml_file.load(content, partial(QuizError, topic))
    _check(topic, "the top", file, FILE)
    file = {kind: file.get(kind, {}) for kind in FILE}
    for kind, sections in file.items():
        for name, section in sections.items():
            key = f"{kind}.{name}"
            if not name.isidentifier() or name.startswith("_"):
                raise QuizError(topic, key, "begin a name with a letter, and join words with _.")
            if kind == "exercises":
                _check(topic, key, section, EXERCISE)
            elif isinstance(section, dict) and "same_as" in section:
                _check(topic, key, section, BORROWED)
            else:
                _check_question(topic, key, section, sections.keys() - {name})
    return file


def _check_question(topic: str, key: str, section: Any, others: Collection[str]) -> None:
    if isinstance(section, dict) and section.keys() == {"options"}:
        hint = guess(key.partition(".")[2], others)
        raise QuizError(topic, key, f"these options have no question.{hint}")
    _check(topic, key, section, QUESTION)
    options = section["options"]
    for id, option in options.items():
        _check(topic, f"{key}.options.{id}", option, OPTION)
    if not 2 <= len(options) <= len(ascii_uppercase):
        raise QuizError(topic, key, f"give it from 2 to 26 options, not {len(options)}.")
    if (right := sum(option.get("right", False) for option in options.values())) != 1:
        raise QuizError(topic, key, f"give `right = true` to one option, not to {right}.")


def _check(topic: str, key: str, section: Any, keys: dict[str, Any]) -> None:
    toml_file.check(partial(QuizError, topic), key, section, keys, OPTIONAL)
