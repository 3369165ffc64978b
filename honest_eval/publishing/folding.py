"""Stored outputs that answer a prediction, folded so that no viewer shows them unasked.

Collapsing is not enough: JupyterLab shows a collapsed output's first line, and GitHub all of it.
"""

from html import escape

import nbformat
from nbformat import NotebookNode

SUMMARY = "The result. Make your prediction before you open it."


def fold(outputs: list[NotebookNode]) -> list[NotebookNode]:
    """One output that holds them all. Their text stays in its metadata, for `unfold`."""
    outputs = list(map(nbformat.from_dict, outputs))
    shown = "".join(map(_html, outputs))
    for output in outputs:
        if "image/png" in output.get("data", {}):
            output.data["image/png"] = ""
    page = f"<details><summary>{SUMMARY}</summary>{shown}</details>"
    data = {"text/html": page, "text/plain": SUMMARY}
    return [nbformat.v4.new_output("display_data", data, metadata={"folded": outputs})]


def unfold(outputs: list[NotebookNode]) -> list[NotebookNode]:
    """The outputs as the cell gave them, though without their pictures' pixels."""
    return [each for out in outputs for each in out.get("metadata", {}).get("folded", [out])]


def _html(output: NotebookNode) -> str:
    from helpers.figures import img  # slow to import, and a student's start needs only `unfold`

    data = output.get("data", {})
    if "image/png" in data:
        about = output.metadata["image/png"]
        return f"<p>{img(data['image/png'], about.width, about.alt)}</p>"
    return data.get("text/html") or f"<pre>{escape(output.get('text') or data['text/plain'])}</pre>"
