"""Bringing a student's folder up to this release."""

import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from copy import deepcopy
from enum import Enum, auto
from pathlib import Path

import nbformat
from nbformat import NotebookNode

from helpers import overview, progress, release, storage, syllabus
from helpers.syllabus import Syllabus
from honest_eval.publishing.adapting import unlinked
from honest_eval.workspace import copies, left_overs, old_imports
from honest_eval.workspace.assembling import assemble
from honest_eval.workspace.carrying import LEAD, carry

GLOSSARY = "glossary.md"


class Outcome(Enum):
    CURRENT = auto()
    ADDED = auto()
    REPLACED = auto()
    CARRIED = auto()
    CARRIED_IN_PART = auto()
    OPEN = auto()
    IN_USE = auto()
    NEWER = auto()
    FOREIGN = auto()
    LEFT_OUT = auto()
    REMOVED = auto()
    DAMAGED = auto()
    NOT_OURS = auto()


def is_a_release(folder: Path) -> bool:
    """This release or another clone, or their `notebooks`: students work in none of these."""
    folder = folder.resolve()
    root = folder.parent if folder.name == "notebooks" else folder
    is_clone = (root / "helpers" / "explorer.py").exists() and (root / "pyproject.toml").exists()
    return is_clone or root == release.ROOT or folder.is_relative_to(release.NOTEBOOKS)


def update(folder: Path) -> dict[Outcome, list[str]]:
    """Return the names of the files, by what became of them.

    Raises OSError if it cannot write, and CourseError before it writes anything.
    """
    course = syllabus.checked()
    (folder / storage.PRIVATE).mkdir(parents=True, exist_ok=True)
    outcomes: dict[Outcome, list[str]] = defaultdict(list)
    with storage.lock(folder):
        for lesson in course.notebooks:
            with _unless_in_use(folder / lesson.name, outcomes):
                outcomes[_update_lesson(folder, lesson, course)].append(lesson.name)
        for path in filter(Path.exists, (folder / lesson.name for lesson in course.left_out)):
            with _unless_in_use(path, outcomes):
                outcomes[_remove_if_unused(path)].append(path.name)
        if Outcome.NEWER not in outcomes:
            for name, text in _pages(folder, course).items():
                with _unless_in_use(folder / name, outcomes):
                    if not storage.write_page(folder, name, text):
                        outcomes[Outcome.NOT_OURS].append(name)
    return dict(outcomes)


@contextmanager
def _unless_in_use(path: Path, outcomes: dict[Outcome, list[str]]) -> Iterator[None]:
    """Note a file that another program holds, and let the update go on with the others."""
    try:
        yield
    except PermissionError as error:
        if error.filename != str(path):
            raise
        outcomes[Outcome.IN_USE].append(path.name)


def _update_lesson(folder: Path, lesson: Path, course: Syllabus) -> Outcome:
    path, released = folder / lesson.name, copies.issued(lesson, course)
    if not path.exists():
        _write(path, copies.fresh(released))
        return Outcome.ADDED
    try:
        copy = copies.read(path)
        outcome, notebook = _updated(path, copy, released)
    except PermissionError:
        return Outcome.IN_USE
    except Exception:  # a damaged notebook fails in a different way in each of its parts
        return Outcome.DAMAGED
    if notebook is None:
        return outcome
    if _is_open(path):
        return Outcome.OPEN
    if _was_used(path, copy):
        storage.keep_previous(folder, path.name)
    _write(path, notebook)
    return outcome


def _remove_if_unused(path: Path) -> Outcome:
    """Remove the copy of a lesson that the course leaves out, unless it may hold any work."""
    try:
        if _was_used(path, copies.read(path)):
            return Outcome.LEFT_OUT
    except Exception:  # damaged, or in use
        return Outcome.LEFT_OUT
    if _is_open(path):
        return Outcome.OPEN
    path.unlink()
    return Outcome.REMOVED


def _was_used(path: Path, copy: NotebookNode) -> bool:
    as_it_came = copies.text(copy) == copies.original(path.name, copy)
    return not as_it_came or any(cell.get("outputs") for cell in copy.cells)


def _is_open(path: Path) -> bool:
    from honest_eval.workspace.servers import has_open  # slow to import, and seldom needed

    return has_open(path)


def _updated(
    path: Path, copy: NotebookNode, released: NotebookNode
) -> tuple[Outcome, NotebookNode | None]:
    original, text = copies.original(path.name, copy), copies.text(released)
    if [cell[1:] for cell in original] == [cell[1:] for cell in text]:
        return Outcome.CURRENT, None
    if copies.is_foreign(copy, released):
        return Outcome.FOREIGN, None
    if copies.is_newer(copy, released):
        return Outcome.NEWER, None
    ours = {part for cell in original + text for part in (cell.id, cell.source)}
    if copies.KEY not in copy.metadata and not any({c.id, c.source} & ours for c in copy.cells):
        return Outcome.NOT_OURS, None

    stopped, notes = copies.stopped_at(copy, path), _notes(copy)
    copy, original = _with_new_imports(left_overs.remove(path.name, copy), original)
    carried = carry(copy, original, copies.fresh(released))
    notebook = assemble(carried, copy, text)
    if stopped and stopped[1] in carried.places:
        notebook.metadata[copies.KEY]["stopped"] = [stopped[0], carried.places[stopped[1]]]
    if "kernelspec" in copy.metadata:
        notebook.metadata.kernelspec = copy.metadata.kernelspec
    if not carried.worked_in:
        return Outcome.REPLACED, notebook
    return Outcome.CARRIED_IN_PART if _notes(notebook) > notes else Outcome.CARRIED, notebook


def _with_new_imports(
    copy: NotebookNode, original: list[copies.Cell]
) -> tuple[NotebookNode, list[copies.Cell]]:
    """Rewrite old imports in a copy, and in its original so that this counts as no edit."""
    copy = deepcopy(copy)
    for cell in copy.cells:
        if cell.cell_type == "code":
            cell.source = old_imports.rewrite(cell.source)
    return copy, [
        cell._replace(source=old_imports.rewrite(cell.source)) if cell.cell_type == "code" else cell
        for cell in original
    ]


def _notes(notebook: NotebookNode) -> int:
    return sum(cell.source.startswith(LEAD) for cell in notebook.cells)


def _write(path: Path, notebook: NotebookNode) -> None:
    text = nbformat.writes(notebook) + "\n"
    storage.write(path, text.encode(errors="backslashreplace"))


def _with_anchor(heading: re.Match[str]) -> str:
    """Lessons link to a term in lower case, as GitHub needs. JupyterLab would keep the capitals."""
    return f'### <span id="{heading[1].lower().replace(" ", "-")}">{heading[1]}</span>'


def _pages(folder: Path, course: Syllabus) -> dict[str, str]:
    glossary = unlinked((release.NOTEBOOKS / GLOSSARY).read_text("utf-8"), course)
    pages = {GLOSSARY: re.sub("(?m)^### (.+)", _with_anchor, glossary)}
    try:
        return pages | {overview.PAGE: overview.page(progress.read(folder))}
    except (OSError, ValueError, progress.NewerFormat):  # the next answer mends it, or says why not
        return pages
