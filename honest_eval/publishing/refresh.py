"""Re-execute lessons and store them in their committed form: `./run refresh [lesson ...]`."""

import base64
import hashlib
import io
import json
import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import nbformat
from nbclient import NotebookClient
from nbformat import NotebookNode
from PIL import Image
from traitlets.config import Config

from helpers import records, release, syllabus
from honest_eval.lessons import quiz_of
from honest_eval.publishing import bold, ledgers, maps, regions, steadying
from honest_eval.publishing.folding import fold, unfold
from honest_eval.refusal import plainly
from honest_eval.workspace.copies import FORMAT, KEY

WIDGET = "application/vnd.jupyter.widget-view+json"
KERNEL = {"display_name": "Python 3 (ipykernel)", "language": "python", "name": "python3"}


def read(path: Path) -> NotebookNode:
    return nbformat.read(path, as_version=4)


def execute(notebook: NotebookNode, folder: Path | str, **options: Any) -> None:
    """Run every cell in a new kernel that starts in `folder`. `options` go to `NotebookClient`."""
    NotebookClient(
        notebook,
        kernel_name="python3",
        timeout=3600,
        record_timing=False,
        store_widget_state=False,
        coalesce_streams=True,
        resources={"metadata": {"path": str(folder)}},
        config=Config({"KernelManager": {"transport_encryption": "auto"}}),
        **options,
    ).execute()


def tidy(notebook: NotebookNode) -> None:
    """Remove what differs from run to run or depends on other cells, and fold as the tags say."""
    notebook.metadata.pop("widgets", None)
    notebook.metadata.pop("jupytext", None)
    notebook.metadata.update(kernelspec=KERNEL, language_info={"name": "python"})
    notebook.metadata[KEY] = {"format": FORMAT}
    for cell in notebook.cells:
        for volatile in ("execution", "lines_to_next_cell", "trusted", "collapsed", "jupyter"):
            cell.metadata.pop(volatile, None)
        if "folded" in cell.metadata.get("tags", []):
            cell.metadata["jupyter"] = {"source_hidden": True}
        if cell.cell_type == "code":
            cell.execution_count = None
            cell.outputs = [output for output in cell.outputs if not _only_wakes(output)]
        else:  # `adapting` fills these
            cell.source = regions.fill(regions.fill(cell.source, "minutes", ""), "lessons", "")
        for output in unfold(cell.get("outputs", [])):
            if "execution_count" in output:
                output.execution_count = None
        for output in cell.get("outputs", []):
            data = output.get("data", {})
            data.pop(WIDGET, None)
            if "image/png" in data:
                data.pop("text/html", None)  # the same picture again
                data["image/png"] = _with_palette(data["image/png"])
        for record in records.read(cell.get("outputs", [])):
            for words in record.keys() - {"kind", "id"}:  # they stand in quiz.toml
                del record[words]
        if "reveal" in cell.metadata.get("tags", []) and cell.outputs == unfold(cell.outputs):
            cell.outputs = fold(cell.outputs)


def store(path: Path, notebook: NotebookNode) -> None:
    """Write a notebook in its committed form, with its entries in the ledgers."""
    tidy(notebook)
    steadying.keep_committed_outputs(path, notebook)
    nbformat.write(notebook, path)
    ledgers.write(ledgers.BOLD, path.stem, bold.pins(notebook))
    revisions = ledgers.read(ledgers.REVISIONS, path.stem)
    if revisions[-1:] != [digest(notebook)]:
        ledgers.write(ledgers.REVISIONS, path.stem, [*revisions, digest(notebook)])


def digest(notebook: NotebookNode) -> str:
    """Return the name of this revision of the notebook's text."""
    text = json.dumps([cell.source for cell in notebook.cells])
    return hashlib.sha256(text.encode()).hexdigest()[:12]


def _only_wakes(output: NotebookNode) -> bool:
    """The stand-in for a widget without a picture. A stored widget's own text says the same."""
    return "still" in output.get("metadata", {}) and "image/png" not in output.data


def _with_palette(encoded: str) -> str:
    """Store a picture in 128 colours, at a fraction of its size."""
    opened = Image.open(io.BytesIO(base64.b64decode(encoded)))
    if opened.mode == "P":  # stored so already, and a second time would shift its colours
        return encoded
    image, small = opened.convert("RGB"), io.BytesIO()
    image.quantize(128, Image.Quantize.MAXCOVERAGE, kmeans=1).save(small, "png", optimize=True)
    return base64.b64encode(small.getvalue()).decode()


@plainly()
def main(names: list[str]) -> None:
    course, chosen = syllabus.checked(), []
    for name in names or [""]:
        matches = [path for path in release.notebooks() if Path(name).stem in path.stem]
        if not matches:
            known = [path.stem for path in release.notebooks()]
            sys.exit(f"No lesson matches {name!r}. Choose from: {known}")
        chosen += matches
    # The lecture borrows questions, so it may be out of date too.
    chosen += [path for path in release.notebooks() if _has_old_questions(path)]
    for path in dict.fromkeys(chosen):
        notebook = read(path)
        with TemporaryDirectory() as scratch:  # whatever a lesson writes is not kept
            execute(notebook, scratch)
        store(path, notebook)
        print(f"{path.name}: {path.stat().st_size // 1000} KB")
    if not course.is_own:  # an instructor's rows would collide with ours
        _update_readme()


def _has_old_questions(path: Path) -> bool:
    """Return whether a notebook shows a question that its quiz no longer has in those words."""
    outputs = [output for cell in read(path).cells for output in cell.get("outputs", [])]
    asked = [o for o in outputs if "question" in [r["kind"] for r in records.read([o])]]
    if not asked:
        return False
    now = [question.markdown for question in quiz_of(path.name).questions().values()]
    return any(output.data["text/markdown"] not in now for output in asked)


def _update_readme() -> None:
    readme = release.ROOT / "README.md"
    text = maps.in_readme(readme.read_text("utf-8"), release.notebooks())
    readme.write_text(text, "utf-8", newline="\n")


if __name__ == "__main__":
    main(sys.argv[1:])
