"""Finding the lessons, and running all or part of one."""

import importlib
from functools import cache

from helpers import release, syllabus
from helpers.bills import priced
from honest_eval.lessons import quiz_of as quiz  # noqa: F401
from honest_eval.lessons import topic
from honest_eval.publishing import refresh
from honest_eval.workspace import copies

ROOT = release.ROOT
IS_FORK = (ROOT / syllabus.FILE).exists()
NOTEBOOKS = [path.stem for path in release.notebooks()]
LESSONS = [name for name in NOTEBOOKS if name != "lecture"]
# The welcome, the assignment and the lecture have shapes of their own.
FULL_LESSONS = [name for name in LESSONS if name[:2] not in ("00", "13")]


def stored(name):
    return refresh.read(release.NOTEBOOKS / f"{name}.ipynb")


def issued(name):
    """As students get it: with its minutes, and lesson 00 with its map."""
    return copies.issued(release.NOTEBOOKS / f"{name}.ipynb", syllabus.read())


def tags(cell):
    return set(cell.metadata.get("tags", []))


def checks(name):
    return importlib.import_module(f"honest_eval.lessons.{topic(name)}.checks")


def expectations(name):
    """The lesson's module in tests/lessons, which holds its CLAIMS and WRONG answers."""
    return importlib.import_module(f"tests.lessons.test_{topic(name)}")


@cache
def definitions(name):
    """The names defined by the lesson's cells tagged setup, parameters or claim."""
    namespace = {"__name__": "__lesson__"}
    for cell in stored(name).cells:
        if tags(cell) & {"setup", "parameters", "claim"}:
            exec(cell.source, namespace)
    return namespace


def bills(name, ways, *cutoff_and_cost_ratio):
    """The closing explorer's six bills, for a result of the lesson's `mistake_and_repair`."""
    return priced(ways, definitions(name)["bill"], *cutoff_and_cost_ratio)._asdict()


def inspecting(call):
    """Return code for a lesson's kernel, which prints the result of a call to inspection.py."""
    return (
        f"import json, sys; sys.path.insert(0, {str(ROOT)!r})\n"
        f"from tests import inspection; print(json.dumps(inspection.{call}))"
    )
