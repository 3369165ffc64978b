"""An author who releases a small lesson, and a student who works in its copy."""

from contextlib import contextmanager

import nbformat
from nbformat import v4

from helpers import release, storage
from honest_eval.publishing import refresh
from honest_eval.workspace import command

NAME = "00_trial.ipynb"
LESSON = {
    "title": "# A trial\n\nFirst words.",
    "setup": "import math\nfrom math import floor\n\nSEED = 0",
    "parameters": 'TARGET = "carbon"  # a column\nLOW, HIGH = 1, 2\nNOTE = """\n"""',
    "prose": "## Some prose\n\nSecond words.",
    "rows": "rows = [SEED, LOW, HIGH]\ntotal = sum(rows)",
    "exercise": "def double(x):\n    return ...\n\n\nchecked = double(2)",
    "end": "print(total)",
}


def notebook(cells):
    """From sources by id. An id is also the cell's tag, and prose starts with a heading."""
    made = []
    for id, source in cells.items():
        new = v4.new_markdown_cell if source.startswith("#") else v4.new_code_cell
        made.append(new(source, id=id, metadata={"tags": [id.partition("-")[0]]}))
    return v4.new_notebook(cells=made)


class Desk:
    def __init__(self, folder, capsys):
        self.folder, self.path, self.capsys = folder, folder / NAME, capsys

    def release(self, cells=LESSON, **changes):
        """A source of None removes that cell."""
        new = notebook({id: source for id, source in (cells | changes).items() if source})
        refresh.store(release.NOTEBOOKS / NAME, new)

    def launch(self):
        command.main([str(self.folder), "--no-launch"])
        return self.capsys.readouterr().out

    @contextmanager
    def working(self):
        copy = refresh.read(self.path)
        yield copy
        nbformat.write(copy, self.path)

    def edit(self, id, old, new):
        with self.working() as copy:
            [cell] = [cell for cell in copy.cells if cell.id == id]
            assert old in cell.source
            cell.source = cell.source.replace(old, new)

    def add(self, after, source, kind="code"):
        with self.working() as copy:
            place = [cell.id for cell in copy.cells].index(after) + 1
            copy.cells.insert(place, cell := getattr(v4, f"new_{kind}_cell")(source))
        return cell.id

    def cells(self):
        copy = refresh.read(self.path)
        nbformat.validate(copy)
        return {cell.id: cell for cell in copy.cells}

    def run(self):
        names = {}
        for cell in self.cells().values():
            exec(cell.source if cell.cell_type == "code" else "", names)
        return names

    def shown(self):
        return [c.source for c in self.cells().values() if "From your earlier copy" in c.source]

    def previous(self):
        return [path.read_bytes() for path in sorted(self.folder.glob(f"{storage.PREVIOUS}/*"))]

    def files(self):
        paths = (path for path in self.folder.rglob("*") if storage.PRIVATE not in path.parts)
        return {path: path.read_bytes() for path in paths if path.is_file()}
