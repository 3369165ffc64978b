"""Markdown, formulas and a cell's outputs as HTML, alike on a page and on a slide."""

import re
from pathlib import Path
from string import ascii_uppercase
from typing import Any
from xml.etree import ElementTree

import jinja2
from docutils.utils.math.latex2mathml import tex2mathml
from markdown_it import MarkdownIt
from markupsafe import Markup
from mdit_py_plugins.dollarmath import dollarmath_plugin
from nbformat import NotebookNode
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import PythonLexer

from helpers import syllabus
from helpers.questions import Option, verdict
from honest_eval.publishing.site import printed
from honest_eval.publishing.site.recording import PART

HERE = Path(__file__).parent


def formula(tex: str, block: bool) -> str:
    """MathML, which a browser sets with no script and no download."""
    tex = re.sub(r"\\dots\b", r"\\ldots", tex)  # the one common name that docutils lacks
    mathml = re.sub(r">\s*\n\s*<", "><", tex2mathml(tex, as_block=block))
    # A browser leaves no space around a sign that stands between two <mtext>.
    words = r'<mi mathvariant="normal" class="he-words">\1</mi>'
    mathml = re.sub(r"<mtext>(.*?)</mtext>", words, mathml)
    return f'<div class="he-formula">{_in_terms(mathml)}</div>' if block else mathml


def _in_terms(mathml: str) -> str:
    """Cut a formula before each sign outside brackets, since a browser does not wrap one."""
    root = ElementTree.fromstring(re.sub(r' xmlns="[^"]*"', "", mathml))
    terms, depth = [ElementTree.Element("math", root.attrib)], 0
    for node in root:
        sign = node.text if node.tag == "mo" else None
        depth += (sign in ("(", "[", "{")) - (sign in (")", "]", "}"))
        wide_space = node.tag == "mspace" and node.get("width") in ("1em", "2em")
        if not depth and len(terms[-1]) and (sign in ("=", "≈", "+") or wide_space):
            terms.append(ElementTree.Element("math", root.attrib))
            node.attrib |= {"form": "infix"} if sign else {}
        terms[-1].append(node)
    return "".join(ElementTree.tostring(term, "unicode", method="html") for term in terms)


def untranslated(html: str) -> str:
    """Mark code, so that a browser's translation leaves it as it is."""
    return re.sub(r"<(pre|code|kbd)(?=[ >])(?! translate)", r'<\1 translate="no"', str(html))


_markdown = MarkdownIt("commonmark").enable("table")
_markdown.use(dollarmath_plugin, renderer=lambda tex, how: formula(tex, how["display_mode"]))


def markdown(text: str) -> Markup:
    return Markup(_markdown.render(text))


def _feedback(option: dict[str, Any], letter: str) -> Markup:
    return Markup(verdict(letter, Option(**option)))


templates = jinja2.Environment(
    loader=jinja2.FileSystemLoader(HERE / "templates"),
    autoescape=True,
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
templates.policies["json.dumps_kwargs"] = {"separators": (",", ":"), "ensure_ascii": False}
templates.globals.update(letters=ascii_uppercase)
templates.filters.update(
    markdown=markdown,
    inline=lambda text: Markup(_markdown.renderInline(text)),
    python=lambda code: Markup(highlight(code, PythonLexer(), HtmlFormatter())),
    feedback=_feedback,
    longest=lambda texts: max(texts, key=lambda text: (text.count("\n"), len(text))),
)


def render(template: str, **values: Any) -> Markup:
    course = syllabus.read()
    named = {"course": course.title, "heading": course.heading}
    return Markup(templates.get_template(template).render(named | values))


def part(about: dict[str, Any], pictures: str, **options: Any) -> Markup:
    """`pictures` is the way from the page to the notebook's folder of them."""
    path = f"{pictures}/{about.get('file')}"
    return render(f"parts/{about['kind']}.html", **about, path=path, pictures=pictures, **options)


def outputs(cell: NotebookNode, pictures: str, **options: Any) -> Markup:
    def one(output: NotebookNode) -> Markup:
        data = output.get("data", {})
        if PART in data:
            return part(data[PART], pictures, **options)
        if "text/markdown" in data:
            return markdown(data["text/markdown"])
        if "text/html" in data:
            return Markup('<div class="he-html">{}</div>').format(Markup(data["text/html"]))
        return printed.html(output.get("text") or data.get("text/plain", ""))

    return Markup("\n").join(map(one, cell.outputs))
