"""From a stored notebook to the one that this course's students read."""

import itertools
import re
from collections.abc import Iterator
from pathlib import Path

from nbformat import NotebookNode

from helpers import release
from helpers.syllabus import Syllabus, as_markdown
from honest_eval.names import names
from honest_eval.publishing import length, links, maps, regions

LESSON_TAG = "lesson:"  # with a number, on the first cell of a slide that teaches that lesson
CLOCK = re.compile(r"(· (?:(\d+) min|[a-z ]+) · until )\d+:\d\d")  # in a slide's notes


def adapt(path: Path, notebook: NotebookNode, course: Syllabus) -> None:
    """Give the notebook its minutes and its map, and make it follow the course."""
    if path in course.lessons:
        _point_to_next(path, notebook, course)
    elif course.left_out:
        notebook.cells = _without_slides(notebook.cells, course)
        _set_clock(notebook.cells)
    prose = [cell for cell in notebook.cells if cell.cell_type == "markdown"]
    for cell in prose:
        if "<!-- lessons -->" in cell.source:
            cell.source = regions.fill(cell.source, "lessons", maps.of_questions(course.lessons))
        cell.source = unlinked(cell.source, course)
    length.state_minutes(notebook)
    if course.is_own and prose:
        _name_course(path, prose, course)


def unlinked(text: str, course: Syllabus) -> str:
    """Return Markdown in which each link to a lesson that is left out is plain words."""
    gone = {path.name for path in course.left_out}
    return links.redirected(text, lambda to: None if to.partition("#")[0] in gone else to)


def _point_to_next(path: Path, notebook: NotebookNode, course: Syllabus) -> None:
    """Reword the end of the core, if another lesson follows it than its author thought."""
    usual, following = (
        dict(itertools.pairwise(each)).get(path) for each in (release.lessons(), course.lessons)
    )
    last = length.parts(notebook)[0][-1]
    if following == usual or last.cell_type != "markdown":
        return
    before, gap, paragraph = last.source.rstrip().rpartition("\n\n")
    if usual and (at := paragraph.find(f"]({usual.name}")) >= 0:
        # Its lead-in goes too: all after the last sentence that points within this lesson.
        kept = re.match(r"(?s).*\]\(#[^)]*\)[^.\[]*\.", paragraph[:at])
        paragraph = kept[0] if kept else ""
    pointer = ""
    if following:
        entry = release.entry(following)
        pointer = f"Next is [lesson {following.name[:2]}]({following.name})."
        pointer += f" It asks: {entry['question']}" if "question" in entry else ""
    last.source = f"{before}{gap}{f'{paragraph} {pointer}'.strip()}".rstrip()


def _name_course(path: Path, prose: list[NotebookNode], course: Syllabus) -> None:
    """Put the heading under the title of the first lesson, and on the first slide."""
    line = as_markdown(course.heading)
    if path == course.lessons[0]:
        title, _, rest = prose[0].source.partition("\n")
        prose[0].source = f"{title}\n\n{line}\n{rest}"
    elif path not in course.lessons and (slides := list(filter(_begins_slide, prose))):
        slides[0].source += f"\n\n{line}"


def _without_slides(cells: list[NotebookNode], course: Syllabus) -> list[NotebookNode]:
    """Drop the slides of lessons that are left out, except for code that later cells need."""
    kept: list[NotebookNode] = []
    needed: set[str] = set()
    for cell, wanted in reversed(list(_wanted(cells, course))):
        if cell.cell_type == "code":
            sets, needs = names(cell.source)
            if not wanted and not sets & needed:
                continue
            needed = (needed - sets) | needs
            if not wanted and _kind(cell) != "skip":
                cell.source = f"%%capture\n{cell.source}"
                cell.metadata.update(slideshow={"slide_type": "skip"})
        elif not wanted:
            continue
        kept.append(cell)
    return kept[::-1]


def _wanted(cells: list[NotebookNode], course: Syllabus) -> Iterator[tuple[NotebookNode, bool]]:
    """Say of each cell whether it stays. A slide that names several lessons needs just one."""
    ours, wanted = {f"{LESSON_TAG}{path.name[:2]}" for path in course.lessons}, True
    for cell in cells:
        if _begins_slide(cell):
            teaches = {tag for tag in cell.metadata.get("tags", []) if tag.startswith(LESSON_TAG)}
            wanted = not teaches or bool(teaches & ours)
        yield cell, wanted or _kind(cell) == "skip"


def _set_clock(cells: list[NotebookNode]) -> None:
    minutes = 0
    for cell in cells:
        if _kind(cell) == "notes" and (found := CLOCK.search(cell.source)):
            minutes += int(found[2] or 0)
            now = f"{found[1]}{minutes // 60}:{minutes % 60:02}"
            cell.source = cell.source.replace(found[0], now, 1)


def _begins_slide(cell: NotebookNode) -> bool:
    return _kind(cell) in ("slide", "subslide")


def _kind(cell: NotebookNode) -> str:
    return cell.metadata.get("slideshow", {}).get("slide_type", "-")
