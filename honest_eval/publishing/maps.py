"""The two lists of lessons, made from the `map` entry in each notebook's metadata."""

from pathlib import Path

from helpers import release
from honest_eval.publishing import regions


def in_readme(text: str, notebooks: list[Path]) -> str:
    """Return the README with these notebooks in its region `lessons`."""
    rows = ["| Lesson | You find out that |", "|---|---|"]
    for path in notebooks:
        if "finding" in (entry := release.entry(path)):
            rows.append(f"| [{entry['title']}](notebooks/{path.name}) | {entry['finding']} |")
    return regions.fill(text, "lessons", "\n".join(rows))


def of_questions(lessons: list[Path]) -> str:
    """Return the table that lesson 00 shows."""
    rows, part, part_of = ["| | Lesson | The question |", "|---|---|---|"], "", parts()
    for path in lessons:
        if "question" in (entry := release.entry(path)):
            begins = f" *{part_of[path]}*" if part_of[path] not in ("", part) else ""
            rows.append(f"|{begins} | [{entry['title']}]({path.name}) | {entry['question']} |")
            part = part_of[path]
    return "\n".join(rows)


def parts() -> dict[Path, str]:
    """Return the part of the course that each lesson is in. Only its first lesson names it."""
    found, part = {}, ""
    for path in release.lessons():
        found[path] = part = release.entry(path).get("part", part)
    return found
