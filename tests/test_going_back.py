"""A reader who goes back and runs a cell again gets what it gave the first time."""

from collections import Counter

import pytest

from honest_eval.names import names
from tests import course

pytestmark = pytest.mark.parametrize("name", course.NOTEBOOKS)


def code_cells(notebook):
    return [cell for cell in notebook.cells if cell.cell_type == "code"]


def test_a_name_that_passes_between_cells_is_set_in_only_one(name):
    cells = [names(cell.source) for cell in code_cells(course.stored(name))]
    setters = Counter(each for cell in cells for each in cell.sets)
    assert sorted({each for cell in cells for each in cell.needs if setters[each] != 1}) == []
