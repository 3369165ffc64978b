"""Where this release keeps the files that are not Python: lessons, data and the glossary."""

import json
from pathlib import Path
from typing import Any

_BESIDE = Path(__file__).resolve().parent.parent
_PACKED = _BESIDE / "honest_eval_course"  # a wheel's copy of the clone's folders

ROOT = _PACKED if _PACKED.is_dir() else _BESIDE
NOTEBOOKS = ROOT / "notebooks"


class CourseError(Exception):
    """A fault in one of the course's own files. The message names the file."""

    def _render_traceback_(self) -> list[str]:
        """Give IPython the message alone, in place of a traceback."""
        return [str(self)]


def lessons() -> list[Path]:
    """Return every lesson, by number. `syllabus` says which of them the course has."""
    return sorted(NOTEBOOKS.glob("[0-9][0-9]_*.ipynb"))


def notebooks() -> list[Path]:
    """Return every lesson, then the lecture."""
    return [*lessons(), *NOTEBOOKS.glob("lecture.ipynb")]


def read(notebook: Path) -> dict[str, Any]:
    """Return a stored notebook's JSON, or raise CourseError."""
    content = notebook.read_bytes()
    try:
        return json.loads(content)
    except ValueError as error:
        why = f"It is no longer a notebook: {error}."
        if (at := content.find(b"\n<<<<<<< ")) >= 0:
            line = len(content[: at + 2].splitlines())
            why = f"A git merge left two versions of a cell in it, at line {line}."
        raise CourseError(
            f"The course's file {notebook} cannot be read. {why}\n"
            "If you are a student, tell your instructor, who must mend it. "
            "The page docs/your-course.md says how."
        ) from None


def entry(notebook: Path) -> dict[str, str]:
    """Return what the lists say of a lesson: its `title`, `finding`, `question` and `part`."""
    return {"title": notebook.stem} | read(notebook)["metadata"].get("map", {})


def title(notebook: Path) -> str:
    """Return the name that every list gives the lesson, such as "07 Rare classes"."""
    return entry(notebook)["title"]
