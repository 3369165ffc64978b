"""Carrying a student's work from their copy of a lesson into its new text."""

import re
from collections import defaultdict
from dataclasses import dataclass, field

import nbformat
from nbformat import NotebookNode

from honest_eval.workspace import copies, statements
from honest_eval.workspace.copies import Cell
from honest_eval.workspace.statements import Statement

EARLIER = "From your earlier copy"
LEAD = f"> **{EARLIER} of this lesson.**"


@dataclass
class Carried:
    """The new lesson with the student's edits in it, and the cells to go between its own."""

    notebook: NotebookNode
    after: dict[str, list[NotebookNode]] = field(default_factory=lambda: defaultdict(list))
    edits: dict[str, list[str]] = field(default_factory=lambda: defaultdict(list))
    places: dict[str, str] = field(default_factory=dict)  # where each old cell would now stand
    worked_in: bool = False


def shown(code: str, why: str) -> NotebookNode:
    """Code that is there to read, and does not run."""
    fence = "`" * max(3, *(len(run) + 1 for run in re.findall("`*", code)))
    return nbformat.v4.new_markdown_cell(f"{LEAD} {why}\n\n{fence}python\n{code}\n{fence}")


def carry(copy: NotebookNode, original: list[Cell], fresh: NotebookNode) -> Carried:
    carried, lesson = Carried(fresh), _Lesson(fresh)
    here = fresh.cells[0].id
    for cell, was in zip(copy.cells, _originals(copy, original, fresh), strict=True):
        target = lesson.successor(was) if was else None
        here = target.id if target else here
        if cell.source.strip() and not (was and cell.source == was.source):
            carried.worked_in = True
            carried.after[here] += _carry_cell(cell, was, target, lesson, carried)
        carried.places[cell.id] = here
    for cell in fresh.cells:
        if cell.id in lesson.changed:
            cell.source = statements.join(lesson.code[cell.id])
    return carried


class _Lesson:
    """The new text, open to edits statement by statement."""

    def __init__(self, notebook: NotebookNode) -> None:
        self.cells = {cell.id: cell for cell in notebook.cells}
        self.released = copies.text(notebook)
        self.code = {c.id: _split(c.source) for c in notebook.cells if c.cell_type == "code"}
        self.changed: set[str] = set()
        self.exercises: dict[object, tuple[str, Statement]] = {}
        for id, code in self.code.items():
            is_exercise = "exercise" in self.cells[id].metadata.get("tags", [])
            for statement in code:
                if is_exercise and statement.text.startswith("def "):
                    self.exercises[statement.role] = id, statement

    def setting(self, name: str, near: NotebookNode | None = None) -> tuple[str, Statement | None]:
        """The cell and the statement that set it: in the cell `near` if possible."""
        for id in sorted(self.code, key=lambda id: near is None or id != near.id):
            for statement in self.code[id]:
                if name in statement.text and name in statement.settings:
                    return id, statement
        return "", None

    def successor(self, was: Cell) -> NotebookNode | None:
        """The cell that holds its exercise, else has its id or its text, else its settings."""
        code = _split(was.source) if was.cell_type == "code" else []
        alike = [cell for cell in self.released if cell.cell_type == was.cell_type]
        ids = [self.exercises[s.role][0] for s in code if s.role in self.exercises]
        ids += [cell.id for cell in alike if cell.id == was.id]
        ids += [cell.id for cell in alike if cell.source == was.source]
        ids += filter(None, (self.setting(name)[0] for s in code for name in s.settings))
        return self.cells[ids[0]] if ids else None


def _originals(copy: NotebookNode, original: list[Cell], fresh: NotebookNode) -> list[Cell | None]:
    """What each cell began as, or None if the student added it. Pasting can change an id."""
    by_id = {cell.id: cell for cell in original}
    current, present = set(copies.text(fresh)), {cell.id for cell in copy.cells}
    missing = [cell for cell in original if cell.id not in present]
    found: list[Cell | None] = []
    for cell in copies.text(copy):
        was = by_id.pop(cell.id, cell if cell in current and cell not in found else None)
        if was is None:
            twins = [old for old in missing if old.source == cell.source]
            twins = twins or [old for old in missing if _landmarks(old) & _landmarks(cell)]
            was = missing.pop(missing.index(twins[0])) if twins else None
        found.append(was if was and was.cell_type == cell.cell_type else None)
    return found


def _landmarks(cell: Cell) -> set[str]:
    pattern = r"^(def \w+\(|[A-Z][A-Z_]+ =)" if cell.cell_type == "code" else r"\A#+ .+"
    return set(re.findall(pattern, cell.source, re.MULTILINE))


def _carry_cell(
    cell: NotebookNode,
    was: Cell | None,
    target: NotebookNode | None,
    lesson: _Lesson,
    carried: Carried,
) -> list[NotebookNode]:
    """Put what fits into the lesson, and return the cells that hold the rest."""
    if was is None:
        return [cell]
    if target and target.id not in lesson.changed and target.source in (was.source, cell.source):
        target.update({key: cell[key] for key in ("source", "attachments") if key in cell})
        if cell.cell_type == "code":
            lesson.code[target.id] = _split(cell.source)
            carried.edits[target.id].append(cell.source)
        return []
    if cell.cell_type != "code":
        theirs = [line for line in cell.source.split("\n") if line not in was.source.split("\n")]
        why = "The text here has changed. These are the lines that you wrote or edited."
        note = nbformat.v4.new_markdown_cell(f"{LEAD} {why}\n\n" + "\n".join(theirs))
        note.update({"attachments": cell.attachments} if "attachments" in cell else {})
        return [note] if theirs else []
    if not _split(cell.source):
        return [shown(cell.source, "This cell has changed, and yours was not yet valid Python.")]

    loose, unplaced = _carry_code(cell, was, target, lesson, carried)
    why = "The lesson has changed here, so this edit of yours has no place in it."
    cells = [nbformat.v4.new_code_cell(statements.join(loose))] if loose else []
    return cells + ([shown(statements.join(unplaced), why)] if unplaced else [])


def _carry_code(
    cell: NotebookNode, was: Cell, target: NotebookNode | None, lesson: _Lesson, carried: Carried
) -> tuple[list[Statement], list[Statement]]:
    """Returns the statements that need a cell of their own, and those that cannot be placed."""
    theirs, before = _split(cell.source), _split(was.source)
    untouched = {statement.text for statement in before}
    replaced = [old for old in before if old.text not in {s.text for s in theirs}]
    defaults = {name: code for old in before for name, code in old.settings.items()}
    our_comments = {comment for old in before for comment in old.comments}
    # Settings made for one table belong together, also those that happen to equal a default.
    all_settings = "parameters" in cell.metadata.get("tags", [])
    code: list[Statement] = lesson.code[target.id] if target else []
    cursor, unplaced = 0, []

    def put(id: str, text: str) -> None:
        lesson.changed.add(id)
        carried.edits[id].append(text)

    for statement in theirs:
        edited, slot = statement.text not in untouched, None
        old = next((s for s in replaced if s.role == statement.role), None) if edited else None
        if old:
            replaced.remove(old)

        if statement.settings and statement.settings.keys() <= defaults.keys():
            lost = bool(statement.comments - our_comments)
            for name, value in statement.settings.items():
                changed = value != defaults[name]
                id, slot = lesson.setting(name, target)
                if slot is None:
                    lost |= changed
                elif lost and slot.role == statement.role:
                    slot.text, lost = statement.text, False
                    put(id, statement.text)
                elif (changed or all_settings) and slot.settings[name] != value:
                    slot.set(name, value)
                    put(id, f"{name} = {value}")
            unplaced += [statement] if lost else []
        elif not edited:
            slot = next((s for s in code if s.text == statement.text), None)
        elif old and old.role in lesson.exercises:
            id, slot = lesson.exercises[old.role]
            slot.text = statement.text
            put(id, statement.text)
        elif old and not (slot := next((s for s in code if s.text == old.text), None)):
            unplaced.append(statement)
        else:
            if slot is None:
                code.insert(cursor, slot := statement)
            slot.text = statement.text
            if target:
                put(target.id, statement.text)
        cursor = code.index(slot) + 1 if slot in code else cursor
    return [] if target else code, unplaced


def _split(source: str) -> list[Statement]:
    try:
        return statements.split(source)
    except (SyntaxError, ValueError):
        return []
