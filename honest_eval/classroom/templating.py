"""Filling in the notebooks and pages of `templates`. In a page, every value is escaped."""

from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined, select_autoescape

from helpers import colours, release

_templates = Environment(
    loader=PackageLoader("honest_eval.classroom"),
    autoescape=select_autoescape(["html"]),
    undefined=StrictUndefined,
    trim_blocks=True,
    keep_trailing_newline=True,
)
_templates.filters |= {"percent": "{:.0%}".format, "thousands": "{:,}".format}


def filled(template: str, **values: Any) -> str:
    return _templates.get_template(template).render(colours=colours, **values)


def lessons() -> dict[str, str]:
    """Such as "03 Leakage", by number."""
    names = (path.stem.partition("_") for path in release.notebooks())
    return {n: f"{n} {topic.replace('_', ' ').capitalize()}" for n, _, topic in names if topic}
