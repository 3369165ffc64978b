"""A reader who goes back and runs a cell again gets what it gave the first time."""

import copy
from collections import Counter

import pytest

from honest_eval.names import names
from honest_eval.publishing import refresh
from tests import course

pytestmark = pytest.mark.parametrize("name", course.NOTEBOOKS)


def code_cells(notebook):
    return [cell for cell in notebook.cells if cell.cell_type == "code"]


def shown(cell):
    """Text and pictures. A widget, and the HTML that stands in for it, has a new id each time."""
    return [
        output.get("text")
        or [output.data.get(f) for f in ("text/plain", "text/markdown", "image/png")]
        for output in cell.outputs
    ]


def test_a_name_that_passes_between_cells_is_set_in_only_one(name):
    cells = [names(cell.source) for cell in code_cells(course.stored(name))]
    setters = Counter(each for cell in cells for each in cell.sets)
    assert sorted({each for cell in cells for each in cell.needs if setters[each] != 1}) == []


@pytest.mark.slow
def test_every_cell_repeats_its_output_after_run_all(name, tmp_path):
    """Backwards, so that no cell has just had its inputs made afresh."""
    notebook = course.stored(name)
    first = code_cells(notebook)
    again = copy.deepcopy(first)
    for cell in again:
        cell.id += "-again"
    notebook.cells += reversed(again)
    refresh.execute(notebook, tmp_path)
    changed = [
        cell.source
        for cell, rerun in zip(first, again, strict=True)
        if shown(cell) != shown(rerun) and "nbval-ignore-output" not in course.tags(cell)
    ]
    assert changed == []
