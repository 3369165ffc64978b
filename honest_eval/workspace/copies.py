"""A student's copy of one lesson, and what it remembers of the release that it came from."""

import base64
import copy
import gzip
import json
from functools import cache
from importlib.metadata import PackageNotFoundError, version
from pathlib import Path
from typing import NamedTuple

import nbformat
from nbformat import NotebookNode
from packaging.version import Version

from helpers.syllabus import Syllabus
from honest_eval.publishing import ledgers
from honest_eval.publishing.adapting import adapt

KEY, FORMAT = "honest_eval", 3  # 0.1.0's copies, which have no KEY, are format 1


class Cell(NamedTuple):
    id: str
    cell_type: str
    source: str


def read(path: Path) -> NotebookNode:
    """Not validated: what other editors add is no reason to refuse a student's file."""
    notebook = nbformat.convert(nbformat.reader.reads(path.read_bytes().decode("utf-8-sig")), 4)
    for number, cell in enumerate(notebook.cells):
        cell.setdefault("id", f"unnamed-{number}")
    return notebook


def fresh(released: NotebookNode) -> NotebookNode:
    """With no outputs, and with the released text packed away to tell later edits by."""
    notebook = copy.deepcopy(released)
    for cell in notebook.cells:
        clear(cell)
    packed = base64.b64encode(gzip.compress(json.dumps(text(released)).encode(), mtime=0))
    about = {"format": FORMAT, "version": this_version(), "released": packed.decode()}
    notebook.metadata[KEY] = released.metadata.get(KEY, {}) | about
    return notebook


def issued(lesson: Path, course: Syllabus) -> NotebookNode:
    """Return a lesson as this course gives it out, with what tells its age and its origin."""
    notebook = read(lesson)
    adapt(lesson, notebook, course)
    revisions = " ".join(ledgers.read(ledgers.REVISIONS, lesson.stem))
    notebook.metadata[KEY] = {"revisions": revisions, "course": course.title * course.is_own}
    return notebook


def clear(cell: NotebookNode) -> None:
    if cell.cell_type == "code":
        cell.update(outputs=[], execution_count=None)


def text(notebook: NotebookNode) -> list[Cell]:
    return [Cell(cell.id, cell.cell_type, cell.source) for cell in notebook.cells]


def original(name: str, notebook: NotebookNode) -> list[Cell]:
    """The released text that this copy began as."""
    if packed := notebook.metadata.get(KEY, {}).get("released"):
        return [Cell(*cell) for cell in json.loads(gzip.decompress(base64.b64decode(packed)))]
    return first_release().get(name, [])


@cache
def first_release() -> dict[str, list[Cell]]:
    """0.1.0's text, which its copies do not carry."""
    packed = Path(__file__).with_name("release_0_1_0.json.gz").read_bytes()
    lessons = json.loads(gzip.decompress(packed))
    return {name: [Cell(*cell) for cell in cells] for name, cells in lessons.items()}


def is_foreign(notebook: NotebookNode, released: NotebookNode) -> bool:
    """Return whether it was put there by hand, or has edits from another instructor's course."""
    theirs, ours = (each.metadata.get(KEY, {}) for each in (notebook, released))
    if not theirs or theirs.get("format", 1) > FORMAT:
        return False
    if "released" not in theirs:
        return True
    return theirs.get("course", "") not in ("", ours["course"]) and _has_more(theirs, ours)


def is_newer(notebook: NotebookNode, released: NotebookNode) -> bool:
    """By the revisions that `refresh` notes, which a ZIP download has too.

    Two texts of one revision, as when a lesson was edited and not refreshed, go by git.
    """
    theirs, ours = (each.metadata.get(KEY, {}) for each in (notebook, released))
    if theirs.get("format", 1) != FORMAT:
        return theirs.get("format", 1) > FORMAT
    if theirs.get("course", "") != ours["course"]:  # two courses count differently
        return _has_more(theirs, ours)
    if ahead := len(_revisions(theirs)) - len(_revisions(ours)):
        return ahead > 0
    versions = [Version(theirs.get("version", "0")), Version(this_version())]
    return versions[1].dev != 0 and Version(versions[0].public) > Version(versions[1].public)


def _has_more(theirs: NotebookNode, ours: NotebookNode) -> bool:
    return not set(_revisions(theirs)) <= set(_revisions(ours))


def _revisions(about: NotebookNode) -> list[str]:
    return about.get("revisions", "").split()


@cache
def this_version() -> str:
    try:
        return version("honest-eval")
    except PackageNotFoundError:
        return "0.dev0"  # like a ZIP download's, it says nothing of age


def stopped_at(notebook: NotebookNode, path: Path) -> tuple[float, str] | None:
    """When the student last worked in this lesson, and the furthest cell that they ran."""
    about = notebook.metadata.get(KEY, {})
    if "released" in about:
        reached = [cell for cell in notebook.cells if cell.get("execution_count")]
    else:  # 0.1.0's copies came with every output, so only an edit shows where they were
        untouched = {cell.source for cell in original(path.name, notebook)} | {""}
        reached = [cell for cell in notebook.cells if cell.source not in untouched]
    if reached:
        return path.stat().st_mtime, reached[-1].id
    return (about["stopped"][0], about["stopped"][1]) if "stopped" in about else None
