"""The `honest-eval` command: copy the lessons into a folder and open JupyterLab there."""

import argparse
import json
import os
import sys
from pathlib import Path
from tempfile import TemporaryFile

from helpers import release

FIRST_LESSON = "00_start_here.ipynb"


def copy_missing(folder: Path) -> list[str]:
    """Copy the lessons that the folder lacks, and return their names."""
    folder.mkdir(parents=True, exist_ok=True)
    TemporaryFile(dir=folder).close()  # fail now, not when the student first saves
    added = []
    for lesson in release.notebooks():
        copy = folder / lesson.name
        try:
            with copy.open("xb") as file:  # "x" never overwrites
                file.write(lesson.read_bytes())
        except FileExistsError:
            continue
        except BaseException:
            copy.unlink(missing_ok=True)  # half a lesson would pass for the student's work
            raise
        added.append(lesson.name)
    return added


def differing(folder: Path) -> list[str]:
    """The lessons whose text or code is not the release's. Running one does not change it."""
    return [
        path.name for path in release.notebooks() if _sources(folder / path.name) != _sources(path)
    ]


def _sources(path: Path) -> list[str] | None:
    try:
        cells = json.loads(path.read_bytes())["cells"]
        return [source for cell in cells if (source := "".join(cell["source"]))]
    except (OSError, ValueError, KeyError, TypeError):
        return None


def main(arguments: list[str] | None = None) -> None:
    arguments = sys.argv[1:] if arguments is None else arguments
    end = arguments.index("--") if "--" in arguments else len(arguments)
    parser = argparse.ArgumentParser(
        prog="honest-eval",
        description="Copy the lessons into a folder and open JupyterLab there. "
        "A file that is there already is never overwritten.",
        epilog="Arguments after -- go to JupyterLab.",
    )
    parser.add_argument(
        "folder", nargs="?", type=Path, default="honest-evaluation", help="default: %(default)s"
    )
    parser.add_argument("--no-launch", action="store_true", help="only copy")
    options = parser.parse_args(arguments[:end])
    folder = options.folder.expanduser()

    try:
        added = copy_missing(folder)
    except OSError as error:
        sys.exit(f"Cannot write the lessons to {folder}: {error.strerror}. Name another folder.")
    if added:
        print(f"Added {len(added)} of the {len(release.notebooks())} notebooks.")
    print(f"The course is in {folder.resolve()}")
    if changed := differing(folder):
        print("These differ from this release, and were left as they are:", *changed, sep="\n  ")
        print("For a clean copy of one, rename yours and run this command again.")

    if not options.no_launch:
        from jupyterlab.labapp import main as jupyterlab  # slow to import

        os.chdir(folder)
        jupyterlab([f"--LabApp.default_url=/lab/tree/{FIRST_LESSON}", *arguments[end + 1 :]])


if __name__ == "__main__":
    main()
