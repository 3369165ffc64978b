"""Filling in the notebooks and pages of `templates`. In a page, every value is escaped."""

import re
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined, select_autoescape
from markupsafe import Markup

from helpers import colours, release, syllabus
from helpers.notes import with_code


def _prose(text: str) -> Markup:
    """The course's own sentences, in which `backticks` mark code and *stars* stress."""
    return Markup(re.sub(r"(?<!\w)\*+(\w[^*<]*)\*+", r"<em>\1</em>", with_code(text)))


_templates = Environment(
    loader=PackageLoader("honest_eval.classroom"),
    autoescape=select_autoescape(["html"]),
    undefined=StrictUndefined,
    trim_blocks=True,
    keep_trailing_newline=True,
)
_templates.filters |= {"percent": "{:.0%}".format, "thousands": "{:,}".format, "prose": _prose}


def filled(template: str, **values: Any) -> str:
    page = _templates.get_template(template)
    return page.render(colours=colours, heading=syllabus.read().heading, **values)


def lessons() -> dict[str, str]:
    """Such as "03 Leakage", by number."""
    return {path.stem[:2]: release.title(path) for path in release.lessons()}
