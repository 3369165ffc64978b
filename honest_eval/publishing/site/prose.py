"""A page's Markdown cut at its headings, for the search and for the glossary's pop-ups."""

import html
import re
from typing import NamedTuple

from docutils.nodes import make_id

from honest_eval.publishing.site import markup

FOLDED = re.compile(r"<details.*?</details>|<!--.*?-->", re.DOTALL)
HEADING = re.compile(r"<h[1-4]>(.*?)</h[1-4]>")


class Section(NamedTuple):
    heading: str
    anchor: str
    text: str


def sections(markdown: str) -> list[Section]:
    """Return them as plain text, without what is folded, since that may be an answer."""
    _, *parts = HEADING.split(markup.markdown(FOLDED.sub("", markdown)))
    pairs = zip(map(_plain, parts[::2]), map(_plain, parts[1::2]), strict=True)
    return [Section(heading, make_id(heading), text) for heading, text in pairs]


def _plain(shown: str) -> str:
    shown = re.sub(r"<pre.*?</pre>", "", shown, flags=re.DOTALL)
    return " ".join(html.unescape(re.sub(r"<[^>]*>", "", shown)).split())
