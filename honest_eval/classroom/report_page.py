"""What a report of lesson 13 says, read from its HTML as data."""

import re
from html.parser import HTMLParser
from typing import NamedTuple
from xml.etree.ElementTree import Element, SubElement

# In the order of the page, which every release has kept.
ANSWERS = ["conclusion", "use", "leaks", "number", "gap", "limits"]
NEVER_CLOSED = {"meta", "img", "br", "link", "hr"}
DEEPEST = 50


class Report(NamedTuple):
    author: str
    table: str  # the file's name
    is_example: bool  # the table came with the course
    fingerprint: str
    ranges: tuple[str, ...]  # of its columns, which a new name, order or encoding does not change
    questions: list[str]
    answers: dict[str, str]
    headline: dict[str, str]


class _Tree(HTMLParser):
    def __init__(self, page: str) -> None:
        super().__init__()
        self.open = [Element("page")]
        self.feed(page)

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        if tag not in NEVER_CLOSED and len(self.open) < DEEPEST:
            self.open.append(SubElement(self.open[-1], tag, {k: v or "" for k, v in attrs}))

    def handle_endtag(self, tag: str) -> None:
        if len(self.open) > 1 and self.open[-1].tag == tag:
            self.open.pop()

    def handle_data(self, data: str) -> None:
        SubElement(self.open[-1], "text").text = data


def read_report(content: bytes) -> Report | None:
    """Return what a report says, or None if this is not a whole report."""
    if b"SHA-256" not in content or b"<blockquote" not in content:
        return None
    page = _Tree(content.decode("utf-8", "replace")).open[0]
    frames = page.findall(".//section[@class='student']")
    summary = [_text(item) for item in page.findall(".//div[@class='summary']//li")]
    head, *scores = _rows(page.find(".//div[@class='wide scores']")) or [[]]
    fingerprint = re.search(r"\b[0-9a-f]{64}\b", _text(page.find(".//footer")))
    has_scores = scores and min(map(len, [head, *scores])) >= 3
    if not (len(frames) == len(ANSWERS) and len(summary) >= 2 and has_scores and fingerprint):
        return None
    author, _, table = _text(page.find(".//body/p")).rpartition(" · ")
    # The baseline comes first and the quoted model last, each with its honest split last.
    baseline, model = ([row[2] for row in scores if row[0] == scores[k][0]] for k in (0, -1))
    question, error = (note.partition(": ")[2] for note in summary[:2])
    headline = {
        "question": question,
        "model and score": f"{scores[-1][0]}, {head[2]}",
        "random": model[0] if len(model) > 1 else "",
        "honest": model[-1],
        "baseline": baseline[-1],
        "error": error,
        "findings": "\n".join(summary[2:]),
    }
    columns = _rows(page.find(".//div[@class='wide']"))[1:]
    return Report(
        author,
        table,
        page.find(".//p[@class='example']") is not None,
        fingerprint[0],
        tuple(sorted(row[2] for row in columns if row[1:2] == ["numbers"] and row[2:])),
        [_text(frame.find("p")) for frame in frames],
        {name: _answer(frame) for name, frame in zip(ANSWERS, frames, strict=True)},
        headline,
    )


def _answer(frame: Element) -> str:
    is_blank = frame.find("blockquote/em") is not None  # a student's own words have no tags
    return "" if is_blank else _text(frame.find("blockquote"))


def _text(element: Element | None) -> str:
    return "" if element is None else "".join(element.itertext()).strip()


def _rows(table: Element | None) -> list[list[str]]:
    rows = [] if table is None else table.findall(".//tr")
    return [[_text(cell) for cell in row if cell.tag != "text"] for row in rows]
