"""What the site adds to Sphinx."""

from pathlib import Path
from typing import Any

from docutils import nodes
from docutils.utils.math import MathError
from sphinx.application import Sphinx
from sphinx.util import logging

from honest_eval.publishing.site.markup import formula, untranslated


def _visit_formula(translator: Any, node: nodes.Element) -> None:
    block = isinstance(node, nodes.math_block)
    try:
        shown = formula(node.astext(), block)
    except MathError as error:
        logging.getLogger(__name__).warning("%s", error, location=node)
        shown = f"<code>{translator.encode(node.astext())}</code>"
    translator.body.append(shown)
    raise nodes.SkipNode


def _finish_page(_app: Sphinx, _page: str, _template: str, context: dict, _tree: Any) -> None:
    context["body"] = untranslated(context["body"])
    # A screen reader needs a heading's level, which the sidebar's captions lack.
    key, heading = "furo_navigation_tree", 'role="heading"'
    context[key] = context[key].replace(heading, f'{heading} aria-level="2"')


def _keep_copies_inside(app: Sphinx) -> None:
    """MyST-NB would leave a copy of each notebook beside the site, in a folder that is not ours."""
    env: Any = app.env
    copies = Path(app.doctreedir).with_name("notebooks")
    env.mystnb_config = env.mystnb_config.copy(output_folder=str(copies))


def _drop_search(app: Sphinx) -> None:
    """Sphinx's own cannot quote a page from a file, and would quote folded answers from a host."""
    builder: Any = app.builder
    builder.search = False


def setup(app: Sphinx) -> dict[str, Any]:
    app.add_html_math_renderer("mathml", (_visit_formula, None), (_visit_formula, None))
    app.connect("builder-inited", _keep_copies_inside, priority=900)  # after MyST-NB
    app.connect("builder-inited", _drop_search)
    app.connect("html-page-context", _finish_page, priority=900)  # after the theme
    return {"parallel_read_safe": True}
