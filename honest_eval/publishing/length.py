"""How long a lesson is, and the minutes that it states. Run it to see every lesson's figures."""

import re
from collections.abc import Sequence
from typing import NamedTuple

import nbformat
from nbformat import NotebookNode

from helpers import records, release
from helpers.records import TO_TRY
from honest_eval.publishing import regions
from honest_eval.publishing.folding import unfold

WORDS_A_MINUTE, LINES_A_MINUTE = 120, 7
TASK_MINUTES = {"question": 1, "explorer": 2, "exercise": 3}
YOUR_TURN_MINUTES = 8
BEGINNER = 1.6  # how much longer a beginner takes, in a second language


class Length(NamedTuple):
    words: int
    lines: int  # of code on show
    minutes: int  # for a quick reader

    @property
    def time(self) -> str:
        """The range of minutes, from a quick reader's to a beginner's."""
        return f"{self.minutes} to {_to_five(BEGINNER * self.minutes)}"


def parts(notebook: NotebookNode) -> tuple[list[NotebookNode], list[NotebookNode]]:
    """Return the cells of the core, and those from the cell tagged `optional` on."""
    cells = notebook.cells
    tags = [cell.metadata.get("tags", []) for cell in cells]
    end = next((k for k, each in enumerate(tags) if "optional" in each), len(cells))
    return cells[:end], cells[end:]


def words(cell: NotebookNode) -> int:
    """Count the words of a cell's prose, or of its explorer's things to try."""
    steps = [o for o in unfold(cell.get("outputs", [])) if TO_TRY in o.get("metadata", {})]
    text = " ".join(output.data["text/plain"] for output in steps)
    text = cell.source if cell.cell_type == "markdown" else text
    prose = re.sub(r"```.*?```|\]\([^)]*\)|</?\w+>|<!--.*?-->", "", text, flags=re.DOTALL)
    return sum(any(map(str.isalnum, word)) for word in prose.split())


def lines_on_show(cell: NotebookNode) -> int:
    """Blank lines do not count. A block of code in the text does."""
    if cell.cell_type == "markdown":
        code = "\n".join(re.findall(r"```python\n(.*?)```", cell.source, re.DOTALL))
    else:
        code = "" if "folded" in cell.metadata.get("tags", []) else cell.source
    return sum(bool(line.strip()) for line in code.splitlines())


def measure(cells: Sequence[NotebookNode]) -> Length:
    prose, lines = sum(map(words, cells)), sum(map(lines_on_show, cells))
    outputs = unfold([output for cell in cells for output in cell.get("outputs", [])])
    tasks = sum(map(_minutes, records.read(outputs)))
    minutes = prose / WORDS_A_MINUTE + lines / LINES_A_MINUTE + tasks
    return Length(prose, lines, _to_five(minutes))


def _to_five(minutes: float) -> int:
    return 5 * max(1, round(minutes / 5))


def _minutes(record: dict[str, str]) -> int:
    if record.get("id", "").endswith(".your_turn"):
        return YOUR_TURN_MINUTES
    return TASK_MINUTES.get(record["kind"], 0)


def state_minutes(notebook: NotebookNode) -> None:
    """Write the minutes into the first cell's region `minutes`."""
    core, optional = parts(notebook)
    heading = optional[0].source.partition("\n")[0].lstrip("# ") if optional else ""
    more = f", and {measure(optional).time} more for “{heading}”" if optional else ""
    for _ in range(2):  # the sentence's own words count
        sentence = f"Allow {measure(core).time} minutes{more}."
        core[0].source = regions.fill(core[0].source, "minutes", sentence)


if __name__ == "__main__":
    print(f"{'':22} {'core':^21} {'whole':^13} longest")
    print(f"{'':22}  words  lines minutes  words  lines  cell")
    for path in release.notebooks():
        notebook = nbformat.read(path, as_version=4)
        figures = [*measure(parts(notebook)[0]), *measure(notebook.cells)[:2]]
        figures.append(max(map(lines_on_show, notebook.cells)))
        print(f"{path.stem:22}", *(f"{figure:6}" for figure in figures))
