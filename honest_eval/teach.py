"""The `honest-teach` command. Each part of it declares its own subcommands."""

import argparse

from honest_eval.classroom import commands as classroom
from honest_eval.publishing import commands as publishing


def main(arguments: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(prog="honest-teach", description="Tools for instructors.")
    subcommands = parser.add_subparsers(required=True, metavar="COMMAND")
    publishing.declare(subcommands)
    classroom.declare(subcommands)
    options = parser.parse_args(arguments)
    options.run(options)


if __name__ == "__main__":
    main()
