"""An exam as papers, a key, Moodle XML and a QTI 1.2 package for Canvas."""

import base64
import hashlib
import io
import re
import tempfile
import textwrap
import zipfile
from pathlib import Path

from jinja2 import Environment, PackageLoader, StrictUndefined
from markdown import markdown
from markupsafe import Markup, escape
from text2qti.config import Config
from text2qti.qti import QTI
from text2qti.quiz import Quiz

from helpers import syllabus
from honest_eval.classroom.exam import charts
from honest_eval.classroom.exam.drawing import LETTERS, Question

TABLE = '<table border="1" cellpadding="4">'  # a platform takes no style sheet


def _html(text: str) -> str:
    return markdown(text, extensions=["tables", "fenced_code"]).replace("<table>", TABLE)


_templates = Environment(
    loader=PackageLoader("honest_eval.classroom.exam"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
_templates.filters |= {
    "html": lambda text: Markup(_html(text)),
    "css": lambda text: re.sub(r"[^\w ]", lambda sign: f"\\{ord(sign[0]):06x} ", text),
    "base64": lambda content: base64.b64encode(content).decode(),
}


class Exam:
    """Takes the variants of each question. Paper 1 has the first of each, and so on."""

    def __init__(self, questions: list[list[Question]]) -> None:
        self.questions = questions
        self.papers = list(zip(*questions, strict=True))
        self.codes = [
            _code([(q.text, q.chart, [o.text for o in q.options]) for q in paper])
            for paper in self.papers
        ]
        self.title = f"Exam {_code(self.codes)}"
        self.pictures = {
            (number, variant): charts.png(question.chart)
            for number, variants in enumerate(questions, 1)
            for variant, question in enumerate(variants, 1)
            if question.chart
        }

    def render(self, template: str, **values: object) -> bytes:
        """Fill in one of `templates`."""
        page = _templates.get_template(template)
        return page.render(vars(self), letters=LETTERS, course=syllabus.read(), **values).encode()

    def qti(self) -> bytes:
        """Return a Canvas quiz that draws one variant of each question."""
        lines = [
            f"Quiz title: {self.title}",
            "Shuffle answers: true",
            "Show correct answers: false",
        ]
        with tempfile.TemporaryDirectory() as folder:  # text2qti reads pictures from files
            for number, variants in enumerate(self.questions, 1):
                lines += ["GROUP", "pick: 1", "points per question: 1"]
                for variant, question in enumerate(variants, 1):
                    text = question.text
                    if question.chart:
                        file = Path(folder, f"{self.codes[variant - 1]}-{number}.png")
                        file.write_bytes(self.pictures[number, variant])
                        alt = question.chart.words["alt"]
                        text += f"\n\n![{alt}](<{file.as_posix()}>){{width=30em}}"
                    lines += [f"Title: Question {number}, variant {variant}", _item("1.", text)]
                    for letter, option in zip(LETTERS, question.options, strict=True):
                        lines.append(
                            _item(f"{'' if option.mistake else '*'}{letter})", option.text)
                        )
                lines.append("END_GROUP")
            package = QTI(Quiz("\n".join(lines), config=Config()))
        package.assessment = package.assessment.replace(escape("<table>"), escape(TABLE))
        package.imsmanifest_xml = re.sub(
            r"(?<=<imsmd:dateTime>)[^<]+", "1980-01-01", package.imsmanifest_xml
        )
        return _undated(package.zip_bytes())


def _code(printed: object) -> str:
    """A short name that changes with what is printed, and so ties a paper to its key."""
    return hashlib.sha256(repr(printed).encode()).hexdigest()[:6].upper()


def _item(mark: str, text: str) -> str:
    """An item in text2qti's format, where a dollar sign would start a formula."""
    return mark.ljust(4) + textwrap.indent(text.replace("$", "&#36;"), "    ").lstrip()


def _undated(package: bytes) -> bytes:
    """Return a zip without its files' times, so that the same exam gives the same bytes."""
    with (
        zipfile.ZipFile(io.BytesIO(package)) as old,
        zipfile.ZipFile(out := io.BytesIO(), "w") as new,
    ):
        for member in old.infolist():
            content, member.date_time = old.read(member), (1980, 1, 1, 0, 0, 0)
            new.writestr(member, content)
    return out.getvalue()
