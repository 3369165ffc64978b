"""What a student has answered and solved, in one small file that stays in their folder."""

import json
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from helpers import overview, storage
from helpers.release import CourseError

FILE, FORMAT = "course-progress.json", 1
KINDS = ("questions", "exercises")
Progress = dict[str, Any]

# Outside a student's copy, as when authors run a lesson, answers last as long as the kernel.
folder = Path.cwd() if Path(storage.PRIVATE).is_dir() else None
_this_kernel: dict[tuple[str, str], dict[str, Any]] = {}


class NewerFormat(Exception):
    pass


def read(place: Path) -> Progress:
    """Return the stored progress, or raise ValueError for a damaged file.

    Hold `storage.lock`: on Windows, no kernel can save an answer while the file is being read.
    """
    if not (place / FILE).exists():
        return {"format": FORMAT} | {kind: {} for kind in KINDS}
    return parse((place / FILE).read_bytes())


def parse(content: bytes) -> Progress:
    match json.loads(content):
        case {"format": int(found)} if found > FORMAT:
            raise NewerFormat(f"{FILE} comes from a newer release of the course")
        case {"format": 1, "questions": dict(asked), "exercises": dict(tried)} as progress if all(
            map(_is_entry, [*asked.values(), *tried.values()])
        ):
            return progress
    raise ValueError(f"{FILE} does not hold progress")


def latest(kind: str, id: str) -> dict[str, Any]:
    """Return the student's latest try, or nothing."""
    stored = {}
    if folder:
        with suppress(OSError, ValueError, NewerFormat), storage.lock(folder):
            stored = read(folder)[kind].get(id, {}).get("latest", {})
    return _this_kernel.get((kind, id), stored)


def record(kind: str, id: str, **outcome: Any) -> str:
    """Keep the first try and the latest. Returns what to tell the student if that failed."""
    if not id:
        return ""
    outcome["at"] = datetime.now(UTC).isoformat(timespec="milliseconds")
    _this_kernel[kind, id] = outcome
    if folder is None:
        return ""
    try:
        with storage.lock(folder):
            progress = _read_or_start_again(folder)
            entry = progress[kind].setdefault(id, {"first": outcome, "latest": outcome})
            if kind == "exercises" and (outcome["right"] or overview.is_solved(entry)):
                entry["solved"] = True
            entry["latest"] = outcome
            storage.write(folder / FILE, json.dumps(progress, indent=1).encode())
            del _this_kernel[kind, id]
            with suppress(OSError, CourseError):  # the next answer writes the page again
                storage.write_page(folder, overview.PAGE, overview.page(progress))
    except (OSError, NewerFormat) as error:
        return f" (This was not saved to your progress: {getattr(error, 'strerror', 0) or error}.)"
    return ""


def _read_or_start_again(place: Path) -> Progress:
    try:
        return read(place)
    except ValueError:
        storage.keep_previous(place, FILE)
        (place / FILE).unlink()
        return read(place)


def _is_entry(entry: Any) -> bool:
    match entry:
        case {"first": {"right": bool()}, "latest": {"right": bool(), "at": str()}}:
            return True
    return False
