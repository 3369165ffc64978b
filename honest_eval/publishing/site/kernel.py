"""Runs in a notebook's kernel during a build.

There explorers, questions and exercises describe themselves as data, for a page to show.
"""

import inspect
import textwrap
from dataclasses import asdict, dataclass
from functools import reduce
from pathlib import Path
from typing import Any

from IPython.display import display

from helpers.exercises import Exercise
from helpers.explorer import Explorer
from helpers.games import Play, TuningGame
from helpers.player import positions
from helpers.questions import Question
from honest_eval.publishing.site import films, fingerprints

PART = "application/vnd.honest-eval.part+json"
SAMPLE_PLAY = reduce(Play.switch, range(30), Play())  # an unplayed game is an empty chart
FILES_AT_START = fingerprints.of_files()


@dataclass
class Cell:
    """The one that is about to run."""

    pictures: str  # the notebook's folder of them
    code: str  # a fingerprint of the notebook's code up to here
    text: str  # the prose around it
    printed: dict[str, str]  # where controls stand on paper


def enter(**about: Any) -> None:
    cell = Cell(**about)
    setattr(Explorer, "register", lambda explorer, _registry: _explorer(explorer, cell))  # noqa: B010
    setattr(Question, "ask", _question)  # noqa: B010
    setattr(Exercise, "check", _exercise)  # noqa: B010
    setattr(TuningGame, "_resume", lambda _game, _earlier: SAMPLE_PLAY)  # noqa: B010


def finish() -> None:
    _publish("modules", names=fingerprints.imported())


def _publish(kind: str, **about: Any) -> None:
    display({PART: about | {"kind": kind}}, raw=True)


def _explorer(explorer: Explorer, cell: Cell) -> None:
    if not all(map(positions.kind, explorer.controls.values())):
        return  # a game, of which its still picture remains
    axes = films.choose_grid(explorer, " ".join([cell.text, *cell.printed.values()]))
    surroundings = fingerprints.of_surroundings(fingerprints.imported(), FILES_AT_START)
    readouts = [[stop.readout for stop in axis.stops] for axis in axes.values()]
    first = explorer.player.opening["png"]  # tells apart the explorers of one cell
    name = fingerprints.of(cell.code, surroundings, explorer.alt, first, readouts, cell.printed)
    folder = Path(cell.pictures, name)
    _publish("explorer", file=name, **films.shoot(explorer, axes, cell.printed, folder))


def _question(question: Question) -> None:
    _publish("question", **asdict(question))


def _exercise(exercise: Exercise, _attempt: object) -> None:
    solution = textwrap.dedent(inspect.getsource(exercise.answer))
    _publish("exercise", hints=exercise.hints, solution=solution, takeaway=exercise.takeaway)
