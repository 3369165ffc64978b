"""A lesson's questions and exercises, made from its quiz.toml and its checks.py."""

from dataclasses import replace
from importlib import import_module
from importlib.resources import files
from string import ascii_uppercase
from typing import Any

from helpers.exercises import Exercise
from helpers.questions import Option, Question
from helpers.quiz_file import QuizError, parse
from helpers.toml_file import guess


class Quiz:
    """Gives each question and exercise as an attribute, such as `quiz.your_turn`.

    The file is read at each use, so an edit shows when the cell is run again.
    """

    def __init__(self, package: str) -> None:
        self._package = package
        self._shelf, _, self._topic = package.rpartition(".")

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        file = self._read()
        if name in file["questions"]:
            return self._question(name, file["questions"][name])
        if name in file["exercises"]:
            return self._exercise(name, file["exercises"][name])
        raise AttributeError(
            f"{self._topic}/quiz.toml has no question or exercise `{name}`.{guess(name, dir(self))}"
        )

    def __dir__(self) -> list[str]:
        return [name for sections in self._read().values() for name in sections]

    def questions(self) -> dict[str, Question]:
        """Return every question, by name."""
        return {name: self._question(name, s) for name, s in self._read()["questions"].items()}

    def exercises(self) -> dict[str, Exercise]:
        """Return every exercise, by name."""
        return {name: self._exercise(name, s) for name, s in self._read()["exercises"].items()}

    def _read(self) -> dict[str, Any]:
        return parse((files(self._package) / "quiz.toml").read_bytes(), self._topic)

    def _with_id(self, name: str, section: dict[str, Any]) -> dict[str, Any]:
        return {"id": f"{self._topic}.{name}"} | section

    def _question(self, name: str, section: dict[str, Any]) -> Question:
        if "same_as" in section:
            return self._borrowed(f"questions.{name}", **section)
        options = [Option(**option, id=id) for id, option in section["options"].items()]
        return replace(Question(**self._with_id(name, section)), options=options)

    def _borrowed(self, key: str, same_as: str, right_at: str) -> Question:
        """Return another lesson's question, with its right option at the letter `right_at`."""
        topic, _, name = same_as.partition(".")
        lender = Quiz(f"{self._shelf}.{topic}")
        try:
            section = lender._read()["questions"].get(name, {})
        except (ImportError, FileNotFoundError):
            section = {}
        if "options" not in section:
            raise QuizError(self._topic, key, '`same_as` must name a question, as "lesson.name".')
        question = lender._question(name, section)
        options = sorted(question.options, key=lambda option: option.right)
        letters = list(ascii_uppercase[: len(options)])
        if right_at not in letters:
            raise QuizError(self._topic, key, f"`right_at` must be one of {', '.join(letters)}.")
        options.insert(letters.index(right_at), options.pop())
        return replace(question, options=options, id="")  # the next class must not see an answer

    def _exercise(self, name: str, section: dict[str, Any]) -> Exercise:
        has_checks = (files(self._package) / "checks.py").is_file()
        checked = import_module(f"{self._package}.checks").EXERCISES if has_checks else {}
        if name not in checked:
            message = f"checks.py has no such exercise.{guess(name, checked)}"
            raise QuizError(self._topic, f"exercises.{name}", message)
        return Exercise(*checked[name], **self._with_id(name, section))
