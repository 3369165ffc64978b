"""The `honest-teach` command. Each part of it declares its own subcommands."""

import argparse
import io
import os
import sys
from pathlib import Path

from helpers import syllabus
from honest_eval.classroom import commands as classroom
from honest_eval.publishing import commands as publishing
from honest_eval.refusal import plainly


def main(arguments: list[str] | None = None) -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):  # a pipe on Windows lacks most letters
        sys.stdout.reconfigure(errors="backslashreplace")
    parser = argparse.ArgumentParser(prog="honest-teach", description="Tools for instructors.")
    subcommands = parser.add_subparsers(required=True, metavar="COMMAND")
    publishing.declare(subcommands)
    classroom.declare(subcommands)
    options = parser.parse_args(arguments)
    for name, value in vars(options).items():
        if isinstance(value, Path):
            setattr(options, name, _expand_home(value))
    with plainly():
        syllabus.checked()
        options.run(options)


def _expand_home(path: Path) -> Path:
    """Replace a leading `~` with the home folder, which Windows' shells leave to the program."""
    expanded = Path(os.path.expanduser(path))
    # A class may already live in a folder named `~`, and must not get a second secret.
    return path.absolute() if path.exists() and not expanded.exists() else expanded


if __name__ == "__main__":
    main()
