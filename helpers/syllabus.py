"""An instructor's course.toml: what their course is called, and which lessons it has."""

import os
import re
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from helpers import release, toml_file
from helpers.release import CourseError

FILE, FORMAT = "course.toml", 1
VARIABLE = "HONEST_EVAL_COURSE"  # names another file, so that the tests can see the whole course
WORDS = ("title", "institution", "term", "repository")
KEYS = {"format": int, **dict.fromkeys(WORDS, str), "lessons": list}


@dataclass(frozen=True)
class Syllabus:
    lessons: list[Path]
    is_own: bool  # an instructor has written the file
    title: str = "Honest Evaluation"
    institution: str = ""
    term: str = ""
    repository: str = ""

    @property
    def notebooks(self) -> list[Path]:
        """The lessons in order, then the lecture."""
        return [*self.lessons, *release.notebooks()[len(release.lessons()) :]]

    @cached_property
    def left_out(self) -> list[Path]:
        return [path for path in release.lessons() if path not in self.lessons]

    @property
    def heading(self) -> str:
        """The title, institution and term as one line of text. Empty with no file."""
        return " · ".join(filter(None, [self.title, self.institution, self.term])) * self.is_own


def read() -> Syllabus:
    """Return what the file says, or the whole course if there is none. Raises CourseError."""
    path = Path(os.environ.get(VARIABLE, release.ROOT / FILE))
    try:
        content = path.read_bytes()
    except FileNotFoundError:
        return Syllabus(release.lessons(), is_own=False)
    except OSError as error:
        raise CourseError(f"Cannot read {path}: {error.strerror}.") from None
    file = toml_file.load(content, _slip)
    if type(found := file.get("format")) is int and found != FORMAT:
        advice = "Upgrade the course." if found > FORMAT else "Delete that line."
        raise _slip("format", f"this release reads format {FORMAT}, not {found}. {advice}")
    toml_file.check(_slip, "the top", file, KEYS, optional=KEYS)
    lessons = _chosen(file["lessons"]) if "lessons" in file else release.lessons()
    return Syllabus(lessons, True, **_words(file))


def checked() -> Syllabus:
    """Return `read()`, once every stored notebook has proved readable. Commands begin so."""
    for path in release.notebooks():
        release.read(path)
    return read()


def as_markdown(text: str) -> str:
    """Return Markdown that shows the text as it is: with no emphasis, link, HTML or formula."""
    escaped = re.sub(r"[!-/:-@\[-`{-~]", lambda sign: f"&#{ord(sign[0])};", text)
    return f'<span class="mathjax_ignore">{escaped}</span>'


def _words(file: dict[str, Any]) -> dict[str, str]:
    words = {key: " ".join(file[key].split()) for key in WORDS if key in file}
    for key, text in words.items():
        if not 1 <= len(text) <= 200:
            raise _slip(key, f"give it from 1 to 200 characters, not {len(text):,}.")
    if not re.fullmatch(r"https?://\S+", words.get("repository", "https://none")):
        raise _slip("repository", "give an address that begins with https://.")
    return words


def _chosen(names: list[str]) -> list[Path]:
    """Return the named lessons, after the one that has the map."""
    every = release.lessons()
    chosen: list[Path] = []
    for name in names:
        wanted = name.strip().zfill(2)
        found = [path for path in every if wanted in (path.name[:2], path.stem, path.name)]
        if not found:
            known = ", ".join(path.name[:2] for path in every)
            raise _slip("lessons", f'there is no lesson "{name}". Choose from: {known}.')
        if found[0] in chosen:
            raise _slip("lessons", f'"{name}" is in the list twice.')
        if found[0] == every[0] and chosen:
            raise _slip("lessons", f'"{name}" has the map, so it always comes first.')
        chosen.append(found[0])
    return list(dict.fromkeys([every[0], *chosen]))


def _slip(key: str, message: str) -> CourseError:
    return CourseError(f"In {FILE}, at {key}: {message}")
