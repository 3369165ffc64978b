"""The lecture's cells as reveal.js slides, the teacher's script and the students' handout."""

import re
from dataclasses import dataclass, field

from markupsafe import Markup
from nbformat import NotebookNode

from honest_eval.publishing.site import markup
from honest_eval.publishing.site.folder import PICTURES
from honest_eval.publishing.site.links import relinked
from honest_eval.publishing.site.recording import tags
from honest_eval.refusal import Refusal

SHORTEST_SECONDS = 5
VOTE = re.compile(r"<p><strong>([A-Z])\.</strong>")  # an option for a show of hands
ASKS = re.compile(r'class="he-(vote|question)|<td><strong>A</strong></td>')
ANSWER = re.compile(
    r' data-verdict="\w+"| value="[\w-]+"(?= data-verdict)|<template>.*?</template>', re.DOTALL
)


@dataclass
class Slide:
    banner: bool
    handout: bool
    steps: list[Markup] = field(default_factory=list)  # each press of the clicker adds one
    notes: str = ""

    @property
    def for_students(self) -> Markup | None:
        """What their handout shows. Any slide that does not ask something may be an answer."""
        if self.handout or len(self.steps) > 1 or ASKS.search(self.steps[0]):
            return Markup(ANSWER.sub("", self.steps[0]))
        return None

    @property
    def seconds(self) -> int:
        """For the speaker view's pace, from the first line of the notes."""
        minutes = re.search(r"· (\d+) min\b", self.notes)
        return 60 * int(minutes[1]) if minutes else SHORTEST_SECONDS


def slides(lecture: NotebookNode, lessons: list[str]) -> list[Slide]:
    places = {f"notebooks/{name}.ipynb": f"../{name}.html" for name in lessons}
    found: list[Slide] = []
    for cell in lecture.cells:
        kind = cell.metadata.get("slideshow", {}).get("slide_type", "-")
        if kind == "skip":
            continue
        if kind in ("slide", "subslide"):
            found.append(Slide(banner="banner" in tags(cell), handout="handout" in tags(cell)))
        if not found:
            raise Refusal("The lecture's first cell that is not skipped must be of the type Slide.")
        text = relinked(cell.source, "notebooks/lecture.ipynb", places)
        if kind == "notes":
            found[-1].notes += re.sub(r"^> ?", "", text, flags=re.MULTILINE) + "\n\n"
            continue
        if cell.cell_type == "code":
            shown = markup.outputs(cell, f"../{PICTURES}/lecture", slide=True)
        else:
            shown = markup.markdown(text)
        shown = Markup(VOTE.sub(r'<p class="he-vote"><strong>\1</strong>', str(shown)))
        if kind in ("slide", "subslide", "fragment"):
            found[-1].steps.append(shown)
        else:  # as in Jupyter, a cell of no type comes with the one before it
            found[-1].steps[-1] += shown
    return found


def files(lecture: NotebookNode, lessons: list[str]) -> dict[str, str]:
    found = slides(lecture, lessons)
    templates = {"index": "slides", "handout": "handout", "worksheet": "worksheet"}
    return {
        f"{name}.html": markup.untranslated(markup.render(f"{template}.html", slides=found))
        for name, template in templates.items()
    }
