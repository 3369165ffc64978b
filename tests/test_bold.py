"""Proof that the check of bold numbers can fail."""

import re

import pytest
from nbformat import v4

from honest_eval.publishing import bold, ledgers
from tests import course


@pytest.mark.parametrize(
    "prose, printed, agrees",
    [
        ("**0.12** and **1,569**", "0.1249 1569.2", True),
        ("**65%**, **F1**, **R²** and 7", "0.651", True),
        ("**−1.3**", "R² -1.257", True),
        ("**1.3**", "R² -1.257", False),
        ("**0.13**", "0.1249", False),
        ("**65**", "65%", False),
        ("**costs 12\nor 13**", "12", False),
    ],
)
def test_rounding_signs_and_percentages(prose, printed, agrees):
    code = v4.new_code_cell(outputs=[v4.new_output("stream", text=printed)])
    notebook = v4.new_notebook(cells=[code, v4.new_markdown_cell(prose)])
    assert (list(bold.mismatches(notebook)) == []) == agrees


def test_a_changed_number_in_a_real_lesson_is_caught():
    notebook = course.stored("10_threshold")
    for cell in notebook.cells:
        cell.source = cell.source.replace("**0.053**", "**0.054**")
    (found,) = bold.mismatches(notebook)
    assert "0.054" in found


@pytest.mark.parametrize("name", course.FULL_LESSONS)
def test_any_two_neighbouring_results_that_change_places_are_caught(name):
    notebook, swaps = course.stored(name), 0
    known = set(ledgers.read(ledgers.BOLD, name))
    for code, prose in zip(notebook.cells, notebook.cells[1:], strict=False):
        if code.cell_type != "code" or prose.cell_type != "markdown":
            continue
        printed = bold.numbers(bold.text_output(code))
        parts = re.split(r"(?<=\*\*)([-−]?[\d.,]+%?)(?=\*\*)", prose.source)
        for k in range(1, len(parts) - 2, 2):
            a, b = bold.numbers(f"{parts[k]} {parts[k + 2]}")
            if any(bold.agrees(a, number) and bold.agrees(b, number) for number in printed):
                continue  # one result, quoted twice
            prose.source = "".join([*parts[:k], *parts[k : k + 3][::-1], *parts[k + 3 :]])
            pair = v4.new_notebook(cells=[code, prose])
            assert set(bold.pins(pair)) <= known  # a refresh must not make it right
            assert list(bold.mismatches(pair)), prose.source
            swaps += 1
    assert swaps
