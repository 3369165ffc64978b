"""The `honest-eval` command: make or update a student's copy, and open JupyterLab there."""

import argparse
import io
import os
import sys
from pathlib import Path

from helpers.release import CourseError
from helpers.storage import PREVIOUS, PRIVATE
from honest_eval.workspace import hints, lab
from honest_eval.workspace.carrying import EARLIER
from honest_eval.workspace.updating import Outcome, is_a_release, update

LEFT_ALONE = {
    Outcome.OPEN: "open in a running Jupyter server. Shut that down, and start again to update",
    Outcome.IN_USE: "open in another program, or protected. Close it there, and start again",
    Outcome.NEWER: "from a newer release than this one, unless an instructor edited it. Upgrade "
    "the course, or install theirs",
    Outcome.FOREIGN: "from an instructor's edited course, or put here by hand, so no update "
    "changes it. For this course's own lesson, rename it and start again",
    Outcome.LEFT_OUT: "not part of this course now. Your work in it is kept",
    Outcome.DAMAGED: "not readable as a notebook. Rename it, and start again for a clean one",
    Outcome.NOT_OURS: "a file of your own. Rename it, and start again to get the course's",
}


def main(arguments: list[str] | None = None) -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):  # a pipe on Windows lacks most letters
        sys.stdout.reconfigure(errors="backslashreplace")
    arguments = sys.argv[1:] if arguments is None else arguments
    end = arguments.index("--") if "--" in arguments else len(arguments)
    parser = argparse.ArgumentParser(
        prog="honest-eval",
        description="Copy the lessons into a folder, or bring that copy up to date, and open "
        f"JupyterLab there. An update carries your work over, and keeps old files in {PREVIOUS}.",
        epilog="Arguments after -- go to JupyterLab.",
    )
    parser.add_argument(
        "folder", nargs="?", type=Path, default="honest-evaluation", help="default: %(default)s"
    )
    parser.add_argument("--no-launch", action="store_true", help="only copy or update")
    options = parser.parse_args(arguments[:end])
    folder = Path(os.path.expanduser(options.folder))

    if is_a_release(folder):
        sys.exit(f"{folder} holds the course's own release. Name another folder for your copy.")
    try:
        said = summary(folder, update(folder))
    except CourseError as fault:
        if options.no_launch or not (folder / PRIVATE).is_dir():
            sys.exit(str(fault))
        said = [str(fault), "Your lessons were not updated, and open as they were."]
    except OSError as error:
        sys.exit(
            f"Cannot write the lessons to {folder}: {error.strerror or error}. Nothing there is "
            "lost. Mend that and start again, or name another folder."
        )
    print(*said, sep="\n", flush=True)
    if not options.no_launch:
        from honest_eval.workspace.resuming import ADDRESS  # slow to import

        lab.open_lab(folder, ADDRESS, arguments[end + 1 :])


def summary(folder: Path, outcomes: dict[Outcome, list[str]]) -> list[str]:
    """One line for what changed, and one for each thing that the student must see to."""
    in_part = outcomes.get(Outcome.CARRIED_IN_PART, [])
    carried = outcomes.get(Outcome.CARRIED, []) + in_part
    changed = {
        "added": outcomes.get(Outcome.ADDED, []),
        "updated": sorted(outcomes.get(Outcome.REPLACED, []) + carried),
        "removed": outcomes.get(Outcome.REMOVED, []),
    }
    changes = [f"{verb} {_listed(names)}" for verb, names in changed.items() if names]
    line = f"Your lessons are in {folder.resolve()}: {'; '.join(changes) or 'nothing changed'}."
    if carried:
        line += f" Your work is carried over, and the old files are in {PREVIOUS}."
    if in_part:
        line += f" In {_listed(in_part)}, some of it is in notes: search for “{EARLIER}”."
    lines = [line]
    for outcome, why in LEFT_ALONE.items():
        if outcome in outcomes:
            lines.append(f"Left alone: {', '.join(outcomes[outcome])} ({why}).")
    return lines + ([shadow] if (shadow := hints.shadowed(folder)) else [])


def _listed(names: list[str]) -> str:
    return f"{len(names)} notebooks" if len(names) > 5 else ", ".join(Path(n).stem for n in names)
