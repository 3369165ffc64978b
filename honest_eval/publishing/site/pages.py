"""The sources from which Sphinx makes the web edition: lessons, front page and manual."""

import re
from pathlib import Path
from typing import Any

import nbformat
from markupsafe import Markup
from nbformat import NotebookNode

from helpers import release
from honest_eval.publishing import folding, length, refresh
from honest_eval.publishing.site import markup
from honest_eval.publishing.site.folder import PICTURES
from honest_eval.publishing.site.links import relinked
from honest_eval.publishing.site.recording import parts, tags


def sources(
    lessons: dict[str, NotebookNode], slides: bool, repository: str | None
) -> dict[str, str | bytes]:
    """Each file's content, by its name."""
    manual = manual_pages()
    images = {
        f"docs/{path.name}": path.name
        for path in release.ROOT.glob("docs/*")
        if path.suffix in (".png", ".gif", ".jpg", ".webp", ".svg")
    }
    places = manual | images | {f"notebooks/{name}.ipynb": f"{name}.ipynb" for name in lessons}
    if slides:
        places["notebooks/lecture.ipynb"] = "lecture.md"

    files: dict[str, str | bytes] = {
        name: (release.ROOT / path).read_bytes() for path, name in images.items()
    }
    for path, name in manual.items():
        files[name] = relinked((release.ROOT / path).read_text("utf-8"), path, places)
    for name, notebook in lessons.items():
        files[f"{name}.ipynb"] = nbformat.writes(_lesson(name, notebook, places))
    about = {"slides": slides, "repository": repository}
    chapters = [name for name in manual.values() if name != "glossary.md"]
    files["index.md"] = markup.render("index.md", **about, **_front(lessons), manual=chapters)
    files["run.md"] = markup.render("run.md", **about)
    if slides:
        files["lecture.md"] = markup.render("lecture.md")
    return files


def manual_pages() -> dict[str, str]:
    """Each Markdown file's path in the repository, and its name among the sources."""
    found = [*sorted(release.ROOT.glob("docs/*.md")), *release.NOTEBOOKS.glob("*.md")]
    named = {path.relative_to(release.ROOT).as_posix(): path.name for path in found}
    return {"README.md": "about.md"} | named | {"data/README.md": "data.md"}


def _lesson(name: str, record: NotebookNode, places: dict[str, str]) -> NotebookNode:
    cells = []
    for cell in record.cells:
        if "notebook-only" in tags(cell):
            continue
        if cell.cell_type == "markdown":
            text = relinked(cell.source, f"notebooks/{name}.ipynb", places)
            cells.append(nbformat.v4.new_markdown_cell(text, id=cell.id))
        elif cell.cell_type == "code":
            cells.append(_code_cell(cell, f"{PICTURES}/{name}"))
    title, _, rest = cells[0].source.partition("\n")
    cells[0].source = f"{title}\n\n{markup.render('parts/edition.html', name=name)}\n\n{rest}"
    metadata = {"kernelspec": refresh.KERNEL, "language_info": {"name": "python"}}
    return nbformat.v4.new_notebook(cells=cells, metadata=metadata)


def _code_cell(cell: NotebookNode, pictures: str) -> NotebookNode:
    shown = markup.outputs(cell, pictures, slide=False)
    if "reveal" in tags(cell):
        fold = Markup('<details class="he-result"><summary>{}</summary>{}</details>')
        shown = fold.format(folding.SUMMARY, shown)
    if {"parameters", "needs-python"} & set(tags(cell)):
        shown += markup.render("parts/settings.html")
    page = nbformat.v4.new_code_cell(cell.source, id=cell.id)
    if shown:
        page.outputs = [nbformat.v4.new_output("display_data", {"text/html": str(shown)})]
    if [part["kind"] for part in parts([cell])] == ["question"] and len(cell.outputs) == 1:
        page.metadata["tags"] = ["remove-input"]
    elif label := _folded_as(cell):
        prompt = str(Markup.escape(label))
        page.metadata["tags"] = ["hide-input"]
        page.metadata["mystnb"] = {"code_prompt_show": prompt, "code_prompt_hide": prompt}
    return page


def _folded_as(cell: NotebookNode) -> str:
    if "folded" in tags(cell):
        return cell.source.partition("\n")[0].lstrip("# ")
    return "Imports" if "imports" in tags(cell) else ""


def _front(lessons: dict[str, NotebookNode]) -> dict[str, Any]:
    """The course's first explorer, and a card for each lesson."""
    explorers = {
        name: [
            part
            for part in parts(cell for cell in notebook.cells if "reveal" not in tags(cell))
            if part["kind"] == "explorer"
        ]
        for name, notebook in lessons.items()
    }
    cards = []
    for name in lessons:
        stored = refresh.read(release.NOTEBOOKS / f"{name}.ipynb")
        question = stored.metadata.get("map", {}).get("question")
        title = re.sub(r"^#[\d\s·]*", "", stored.cells[0].source.partition("\n")[0])
        cards.append(
            {
                "name": name,
                "title": title,
                "question": question != title and question,
                "minutes": length.measure(length.parts(stored)[0]).time,
                "picture": explorers[name]
                and Path(PICTURES, name, explorers[name][0]["file"]).as_posix(),
            }
        )
    shown = next((name for name in lessons if explorers[name]), None)
    live = shown and markup.part(explorers[shown][0], f"{PICTURES}/{shown}", slide=False)
    return {"cards": cards, "explorer": live and re.sub(r"\n\s*\n", "\n", live)}
