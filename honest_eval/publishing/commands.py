"""This package's subcommands of `honest-teach`."""

import argparse
import sys
from importlib.util import find_spec
from pathlib import Path

from helpers import syllabus
from honest_eval.publishing import planning
from honest_eval.refusal import Refusal

SITE_NEEDS = ("sphinx", "myst_nb", "furo", "sphinx_copybutton", "sphinx_revealjs")
NO_EXTRA = """\
Building the site needs the course's `teach` extra, which is not installed. Either:
  in a clone, use      ./run site
  or install it with   pip install "PATH[teach]"
where PATH is the course's folder or wheel."""


def declare(subcommands: argparse._SubParsersAction) -> None:
    """Add a parser for each, with `run` set to the function that takes its options."""
    about = "check course.toml, and say which lessons lean on those left out"
    course = subcommands.add_parser("course", help=about, description=f"{about.capitalize()}.")
    course.set_defaults(run=lambda _: print(*planning.describe(syllabus.read()), sep="\n"))

    about = "build the web edition and the slides"
    site = subcommands.add_parser("site", help=about, description=f"{about.capitalize()}.")
    site.add_argument(
        "folder",
        nargs="?",
        default="site",
        type=Path,
        metavar="FOLDER",
        help="new, empty, or built before (default: site)",
    )
    site.add_argument(
        "--only",
        nargs="+",
        default=[],
        metavar="NOTEBOOK",
        help="such as 00 10 lecture; other notebooks stay as they were last built",
    )
    site.add_argument(
        "--repository",
        metavar="URL",
        help="where readers can get the notebooks (default: as in course.toml)",
    )
    site.set_defaults(run=_site)


def _site(options: argparse.Namespace) -> None:
    if not all(map(find_spec, SITE_NEEDS)):
        sys.exit(NO_EXTRA)
    from honest_eval.publishing.site.build import build

    try:
        build(options.folder, options.only, options.repository)
    except (Refusal, OSError) as reason:
        sys.exit(str(reason))
    except KeyboardInterrupt:
        sys.exit("Stopped. The same command goes on from here.")
