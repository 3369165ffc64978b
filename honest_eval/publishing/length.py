"""How long a lesson is, and the minutes that it states. Run it to see every lesson's figures."""

import re
from collections.abc import Sequence
from typing import NamedTuple

import nbformat
from nbformat import NotebookNode

from helpers import release

FURTHER = "## Going further"
WORDS_A_MINUTE, LINES_A_MINUTE = 120, 7
TASK_MINUTES = {
    r"\.ask\(\)": 1,
    r"^(explore|show_bills)\(": 2,
    r"(?<!your_turn)\.check\(": 3,
    r"\.your_turn\.check\(": 8,
}
STATED = re.compile(r"About \d+ minutes(, and \d+ more for “Going further”)?")


class Length(NamedTuple):
    words: int
    lines: int  # of code on show
    minutes: int


def parts(notebook: NotebookNode) -> tuple[list[NotebookNode], list[NotebookNode]]:
    """The cells of the core, and those from "Going further" on."""
    cells = notebook.cells
    end = next((k for k, c in enumerate(cells) if c.source.startswith(FURTHER)), len(cells))
    return cells[:end], cells[end:]


def words(cell: NotebookNode) -> int:
    if cell.cell_type != "markdown":
        return 0
    prose = re.sub(r"```.*?```|\]\([^)]*\)|</?\w+>", "", cell.source, flags=re.DOTALL)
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
    code = "\n".join(cell.source for cell in cells if cell.cell_type == "code")
    tasks = sum(
        minutes * len(re.findall(task, code, re.MULTILINE))
        for task, minutes in TASK_MINUTES.items()
    )
    minutes = prose / WORDS_A_MINUTE + lines / LINES_A_MINUTE + tasks
    return Length(prose, lines, 5 * max(1, round(minutes / 5)))


def state_minutes(notebook: NotebookNode) -> None:
    """Rewrite the sentence "About N minutes" in the first cell."""
    core, further = parts(notebook)
    sentence = f"About {measure(core).minutes} minutes"
    if further:  # the sentence's own words count, so they go in before the figure is final
        core[0].source = STATED.sub(f"{sentence}, and 0 more for “Going further”", core[0].source)
        sentence = f"About {measure(core).minutes} minutes"
        sentence += f", and {measure(further).minutes} more for “Going further”"
    core[0].source = STATED.sub(sentence, core[0].source)


if __name__ == "__main__":
    print(f"{'':22} {'core':^21} {'whole':^13} longest")
    print(f"{'':22}  words  lines minutes  words  lines  cell")
    for path in release.notebooks():
        notebook = nbformat.read(path, as_version=4)
        figures = [*measure(parts(notebook)[0]), *measure(notebook.cells)[:2]]
        figures.append(max(map(lines_on_show, notebook.cells)))
        print(f"{path.stem:22}", *(f"{figure:6}" for figure in figures))
