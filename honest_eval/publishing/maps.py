"""The two lists of lessons, made from the `map` entry in each notebook's metadata."""

import re

import nbformat
from nbformat import NotebookNode

from helpers import release

TABLE_ROWS = re.compile(r"(?<=---\|\n)(\|.*\n)+")


def in_readme(text: str) -> str:
    rows = ""
    for file, entry in _entries().items():
        rows += f"| [{entry['title']}](notebooks/{file}) | {entry['finding']} |\n"
    start = text.index("## The lessons")
    return text[:start] + TABLE_ROWS.sub(lambda _: rows, text[start:], count=1)


def in_welcome(notebook: NotebookNode) -> None:
    rows = ""
    for file, entry in _entries().items():
        part = f" *{entry['part']}*" if "part" in entry else ""
        if "question" in entry:
            rows += f"|{part} | [{entry['title']}]({file}) | {entry['question']} |\n"
    [cell] = [cell for cell in notebook.cells if cell.source.startswith("## The map")]
    cell.source = TABLE_ROWS.sub(lambda _: rows, cell.source, count=1)


def _entries() -> dict[str, dict[str, str]]:
    metadata = {path.name: nbformat.read(path, 4).metadata for path in release.notebooks()}
    return {file: about["map"] for file, about in metadata.items() if "map" in about}
