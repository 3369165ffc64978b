"""The explorer, and proof that the sweep of its controls can fail."""

from types import SimpleNamespace

import ipywidgets as widgets
import numpy as np
import pytest

from helpers import controls, explore, explorer, panels
from helpers.cells import frozen
from tests.inspection import sweep


def line_explorer(headline=lambda ax, cutoff: f"at {cutoff}"):
    figure, ax = panels(height=2, width=4)

    def draw(cutoff):
        ax.bar([cutoff], [0.5], 0.1, color="black")
        return headline(ax, cutoff)

    explore(figure, draw, alt="a bar", cutoff=controls.cutoff())
    return explorer.live["", "a bar"]


def test_moving_parts_leave_no_trace():
    view = line_explorer()
    first, children = view.image, len(view._artists())
    view.controls["cutoff"].value = 0.9
    assert view.image != first
    view.controls["cutoff"].value = 0.5
    assert view.image == first
    assert len(view._artists()) == children and view.figure.axes[0].containers == []


def test_an_error_is_shown_as_text_until_a_step_succeeds():
    view = line_explorer(lambda ax, cutoff: {0.5: "fine"}.get(cutoff) or int("<b>"))
    view.controls["cutoff"].value = 0.6
    assert "ValueError" in view.status.value and "&lt;b&gt;" in view.status.value
    view.controls["cutoff"].value = 0.5
    assert view.status.value == "" and view.error is None


def test_running_a_cell_again_frees_its_widgets():
    line_explorer()
    before = len(widgets.widget._instances)
    line_explorer()
    assert len(widgets.widget._instances) == before


@pytest.mark.parametrize(
    "headline, problem",
    [
        (lambda ax, cutoff: f"{1 / (1 - cutoff):.1f}", "ZeroDivisionError"),
        (lambda ax, cutoff: f"{cutoff or np.nan}", "shows 'nan'"),
        (lambda ax, cutoff: f"{np.log(cutoff) < 0}", "warned"),
        (lambda ax, cutoff: "long " * 30, "clips"),
        (lambda ax, cutoff: str(ax.set_xlim(0, 2 * cutoff + 0.0001 * (cutoff == 0))), "backdrop"),
    ],
)
def test_the_sweep_finds_a_fault_at_one_end(headline, problem):
    assert any(problem in found for found in sweep(line_explorer(headline)))


def test_the_sweep_passes_a_sound_explorer_and_not_a_dead_control():
    assert sweep(line_explorer()) == []
    explore(panels()[0], lambda cutoff: "still", alt="dead", cutoff=controls.cutoff())
    assert "does not change" in sweep(explorer.live["", "dead"])[0]


def test_later_cells_do_not_reach_an_earlier_explorer():
    notebook = {"__name__": "__main__"}
    exec(
        "from functools import cache\n"
        "a, b = 1, 10\n"
        "@cache\n"
        "def inner(n): return inner(n - 1) if n else b\n"
        "def draw(n): return [a + inner(n) for _ in 'x'][0]",
        notebook,
    )
    draw = frozen(notebook["draw"])
    notebook.update(a=2, b=20)
    assert (draw(3), notebook["draw"](3)) == (11, 22)


def test_the_cutoff_reaches_the_values_that_lessons_derive():
    cutoff = controls.cutoff()
    assert (cutoff.min, cutoff.step, cutoff.continuous_update) == (0, 0.01, True)


def test_two_cells_with_the_same_alt_text_keep_an_explorer_each(monkeypatch):
    def run_in(cell):
        shell = SimpleNamespace(parent_header={"metadata": {"cellId": cell}})
        monkeypatch.setattr("helpers.cells.get_ipython", lambda: shell)
        explore(panels()[0], lambda cutoff: "", alt="twin", cutoff=(cutoff := controls.cutoff()))
        return cutoff

    first, second, first_again = map(run_in, ["first", "second", "first"])
    assert [c.comm is not None for c in (first, second, first_again)] == [False, True, True]
