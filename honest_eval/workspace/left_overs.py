"""The example's values that stayed in lesson 13's settings beside a student's own table.

In 0.1.0 they were the defaults, and an update carried them along with the student's.
"""

import ast
from contextlib import suppress
from copy import deepcopy

from nbformat import NotebookNode

from honest_eval.workspace import copies, statements
from honest_eval.workspace.carrying import shown

LAST = (2, 17)  # a format and a revision. In a later copy, the student wrote every value
EXAMPLE = {
    "UNIT": "'percentage points'",
    "GROUP": "'field'",
    "EXCLUDE": "['ph', 'clay', 'epsg', 'x', 'y']",
}
WHY = (
    "These were the example's settings, beside your own file, so they are now `None`. If one is "
    "right for your table too, write it in again."
)


def remove(name: str, copy: NotebookNode) -> NotebookNode:
    """Return the copy of the lesson `name` without them, and with a note that says so."""
    about = copy.metadata.get(copies.KEY, {})
    if not name.startswith("13_") or (about.get("format", 1), about.get("revision", 0)) > LAST:
        return copy
    copy = deepcopy(copy)
    for cell in [cell for cell in copy.cells if cell.cell_type == "code"]:
        with suppress(SyntaxError, ValueError):
            code = statements.split(cell.source)
            values = {n: _plain(value) for s in code for n, value in s.settings.items()}
            if found := _left_over(values):
                for statement in code:
                    for setting in statement.settings.keys() & found:
                        statement.set(setting, "None")
                cell.source = statements.join(code)
                lines = "\n".join(f"{setting} = {values[setting]}" for setting in found)
                copy.cells.insert(copy.cells.index(cell) + 1, shown(lines, WHY))
    return copy


def _plain(code: str) -> str:
    """Return code with its quotes and spaces written in one way."""
    return ast.unparse(ast.parse(code, mode="eval"))


def _left_over(values: dict[str, str]) -> list[str]:
    file = values.get("DATA_FILE", "None")
    if file == "None" or "soil_fields.csv" in file or values.get("TARGET") == "'organic_carbon'":
        return []
    found = [name for name, value in EXAMPLE.items() if values.get(name) == value]
    # Many tables have fields. Only beside another split, and the example's unit, is it left over.
    other_split = any(values.get(name, "None") != "None" for name in ("TIME", "COORDINATES"))
    return [name for name in found if name != "GROUP" or (other_split and "UNIT" in found)]
