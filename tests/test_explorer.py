"""The explorer, and proof that the sweep of its controls can fail."""

import asyncio
import base64
import io
from functools import cache, partial
from importlib import import_module
from types import SimpleNamespace

import ipywidgets as widgets
import numpy as np
import pytest
from PIL import Image
from threadpoolctl import ThreadpoolController

from helpers import controls, explore, explorer, panels
from helpers.cells import frozen
from helpers.player import ahead
from tests.inspection import ask, sweep


def line_explorer(headline=lambda ax, cutoff: f"at {cutoff}"):
    figure, ax = panels(height=2, width=4)

    def draw(cutoff):
        ax.bar([cutoff], [0.5], 0.1, color="black")
        return headline(ax, cutoff)

    explore(figure, draw, alt="a bar", cutoff=controls.cutoff())
    return explorer.live["", "a bar"]


def test_moving_parts_leave_no_trace():
    view = line_explorer()
    first, children = view.player.opening["png"], len(view.frames._artists())
    assert ask(view, {"cutoff": 0.9})["png"] != first
    assert ask(view, {"cutoff": 0.5})["png"] == first
    assert len(view.frames._artists()) == children and view.frames.figure.axes[0].containers == []


@pytest.mark.parametrize(
    ("values", "message"),
    [({"cutof": 0.1}, "cutof, which is not a control"), ({"cutoff": 0.125}, "no such position")],
)
def test_a_thing_to_try_must_name_a_position_that_exists(values, message):
    to_try = [controls.preset("Low", "Why?", **values)]
    with pytest.raises(ValueError, match=message):
        explore(panels()[0], lambda cutoff: "", alt="", to_try=to_try, cutoff=controls.cutoff())


def test_running_a_cell_again_keeps_the_positions_unless_a_default_has_changed(monkeypatch):
    monkeypatch.setattr(explorer.cells, "current_cell", lambda: "a cell")

    def run(default, ratios):
        both = {"cutoff": controls.cutoff(default), "ratio": controls.steps("Ratio", 1, ratios)}
        explore(panels(height=1, width=1)[0], lambda cutoff, ratio: "", alt="kept", **both)
        return both.values()

    for control, value in zip(run(0.5, [1, 2, 3]), (0.07, 3), strict=True):
        control.value = value
    assert [control.value for control in run(0.5, [1, 3])] == [0.07, 3]
    assert [control.value for control in run(0.5, [1, 2])] == [0.07, 1]
    assert [control.value for control in run(0.2, [1, 2])] == [0.2, 1]


def test_an_error_is_sent_in_place_of_its_frame_and_spoils_no_other():
    view = line_explorer(lambda ax, cutoff: {0.5: "fine"}.get(cutoff) or int("<b>"))
    assert ask(view, {"cutoff": 0.6})["error"].startswith("ValueError: invalid literal")
    assert ask(view, {"cutoff": 0.5})["png"] == view.player.opening["png"]


@pytest.mark.parametrize(("slow", "threads"), [(False, "1"), (True, "3")])
def test_a_frame_is_fitted_on_one_thread_unless_it_is_slow(slow, threads):
    import_module("sklearn.ensemble")  # which loads OpenMP
    pools = ThreadpoolController().select(user_api="openmp")

    def in_use():
        return str(max(pool["num_threads"] for pool in pools.info()))

    with pools.limit(limits=3):
        explore(panels()[0], lambda a: in_use(), alt="threads", slow=slow, a=controls.cutoff())
        assert ask(explorer.live["", "threads"], {"a": 0.2})["headline"] == threads
        assert in_use() == "3"


def test_a_colour_that_the_first_frame_lacks_is_exact():
    view = line_explorer(
        lambda ax, cutoff: ax.axvspan(0, cutoff, color=f"#12{cutoff * 100:02.0f}ab") and ""
    )
    image = Image.open(io.BytesIO(base64.b64decode(ask(view, {"cutoff": 0.77})["png"])))
    commonest = [colour for _, colour in sorted(image.getcolors(1 << 24))[-2:]]
    assert (0x12, 0x77, 0xAB, 0xFF) in commonest


@pytest.mark.parametrize(
    "control, value",
    [
        (lambda: controls.slider("a", 1, 0, 9), 4),
        (lambda: controls.slider("a", 0.5, 0, 2, 0.5), 1.0),
        (lambda: controls.steps("a", 1, [1, 20, (1, 2)], "{}"), (1, 2)),
        (lambda: controls.choice("a", ["no", "ye"]), "ye"),
        (lambda: widgets.Dropdown(options={"one": 1, "none": None}), None),
        (lambda: controls.switch("a"), True),
        (lambda: controls.price("a", 5), 0.5),
    ],
)
def test_draw_gets_the_value_that_the_control_would_give(control, value):
    explore(panels()[0], lambda a: repr(a), alt="value", a=control())
    assert ask(explorer.live["", "value"], {"a": value})["headline"] == repr(value)


def test_any_other_control_is_followed_by_the_kernel_and_never_drawn_ahead():
    words = widgets.Text("one")
    explore(panels()[0], lambda words: words, alt="words", words=words)
    words.value = "two"
    player = explorer.live["", "words"].player
    assert player.opening["headline"] == "two" and not player.about["asks"]


def drawn_ahead(positions, draw=lambda position: None):
    """The positions in the order in which they are drawn, on an event loop like the kernel's."""
    drawn = []

    async def kernel():
        ahead.start(lambda position: (drawn.append(position), draw(position)), positions)
        await asyncio.gather(*ahead._tasks, return_exceptions=True)

    asyncio.run(kernel())
    return drawn


def test_a_move_of_a_control_ends_the_drawing_ahead():
    cutoff = line_explorer().controls["cutoff"]
    assert drawn_ahead([0.5, 0.6, 0.7], lambda p: setattr(cutoff, "value", p)) == [0.5, 0.6]


def test_nothing_is_drawn_ahead_while_a_cell_runs(monkeypatch):
    monkeypatch.setattr("helpers.cells.is_running", lambda: True)
    assert drawn_ahead([1, 2]) == []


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


@pytest.mark.parametrize(
    "draw", ["partial(plain, 1)", "cache(partial(plain, 1))", "View().draw", "lambda: helper()"]
)
def test_any_kind_of_function_keeps_the_notebooks_values(draw):
    notebook = {"partial": partial, "cache": cache, "a": 10}
    exec(
        "def plain(n): return a + n\n"
        "helper = partial(plain, 1)\n"
        "class View:\n"
        "    def draw(self): return a + 1\n",
        notebook,
    )
    kept = frozen(eval(draw, notebook))
    notebook["a"] = 20
    assert kept() == 11


def test_a_partial_or_a_callable_object_can_draw():
    class Draw:
        def __call__(self, cutoff):
            return f"at {cutoff}"

    for draw in (Draw(), partial("{word} {cutoff}".format, word="at")):
        explore(panels()[0], draw, alt="callable", cutoff=controls.cutoff())
        assert ask(explorer.live["", "callable"], {"cutoff": 0.2})["headline"] == "at 0.2"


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


def test_a_figure_can_be_explored_again():
    view = line_explorer()
    first = view.player.opening["png"]
    explore(view.frames.figure, view.frames.draw, alt="again", cutoff=controls.cutoff())
    assert explorer.live["", "again"].player.opening["png"] == first


def test_a_frozen_function_keeps_its_defaults():
    assert frozen(lambda a, b=2, *, c=3: (a, b, c))(1) == (1, 2, 3)
