"""`honest-teach course`: what an instructor's choice of lessons comes to."""

import re
from pathlib import Path

from helpers import release
from helpers.syllabus import FILE, Syllabus


def describe(course: Syllabus) -> list[str]:
    """Return the lessons in order, and which of them lean on one that has not come before."""
    lines = [course.heading or f"There is no {FILE}, so this is the whole course."]
    lines += [f"  {release.title(path)}" for path in course.lessons]
    mentions = {path: _mentions(path) for path in course.lessons}
    for lesson in release.lessons():
        left_out = lesson in course.left_out
        earlier = course.lessons if left_out else course.lessons[: course.lessons.index(lesson)]
        leaning = [p.name[:2] for p in earlier if p > lesson and lesson.name[:2] in mentions[p]]
        if left_out or leaning:
            lead = "Left out" if left_out else "Moved later"
            who = f" (used by {', '.join(leaning)})" if leaning else ""
            lines.append(f"{lead}: {release.title(lesson)}{who}")
    return lines


def _mentions(path: Path) -> set[str]:
    """Return the numbers of the lessons that this one links to or names."""
    text = "".join("".join(cell["source"]) for cell in release.read(path)["cells"])
    return set(re.findall(r"(?:\]\((?=\d\d_)|[Ll]essons? )(\d\d)", text))
