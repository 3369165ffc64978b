import pytest

from helpers import controls
from honest_eval.publishing.site import grids

STEPS = [
    controls.preset("Low", "?", cutoff=0.07),
    controls.preset("Dear", "?", ratio=45, noise=2.35),
]


def closing():
    return {
        "cutoff": controls.cutoff(),
        "ratio": controls.cost_ratio(),
        "noise": controls.noise_level(),
    }


def line(grid, k, through):
    return [p for p in grid.places if (*p[:k], *p[k + 1 :]) == (*through[:k], *through[k + 1 :])]


def test_the_defaults_and_each_thing_to_try_are_drawn_exactly():
    grid = grids.grid(closing(), STEPS, 0)
    assert [tuple(grid.values(place).values()) for place in grid.anchors] == [
        (0.5, 18, 1.0),
        (0.07, 18, 1.0),
        (0.5, 45, 2.35),
    ]
    assert set(grid.anchors) <= set(grid.places)


def test_from_each_of_them_every_control_has_all_its_stops_and_the_first_slider_forty():
    grid = grids.grid({"kind": controls.choice("Kind", "ab")} | closing(), STEPS, 0)
    assert [len(axis.stops) for axis in grid.axes] == [2, 41, 11, 12]
    for anchor in grid.anchors:
        assert [len(line(grid, k, anchor)) for k in range(4)] == [2, 41, 11, 12]


@pytest.mark.parametrize("budget", [250, 500, 1_500])
def test_the_budget_is_kept_and_mostly_used_for_a_coarse_grid(budget):
    grid = grids.grid(closing(), STEPS, budget)
    assert 0.8 * budget <= len(grid.places) <= budget
    assert [len(line(grid, k, grid.places[-1])) for k in range(3)] == grid.coarse


def test_a_small_explorer_is_kept_whole_with_its_types_and_the_first_control_fastest():
    given = {"k": controls.slider("K", 2, 1, 2), "x": controls.slider("X", 0.1, 0, 0.3, 0.1)}
    grid = grids.grid(given, [], 500)
    drawn = [tuple(grid.values(place).values()) for place in grid.places]
    assert repr(drawn) == repr([(k, x) for x in (0.0, 0.1, 0.2, 0.3) for k in (1, 2)])


def test_choices_and_switches_are_never_thinned():
    given = {"choice": controls.choice("Split", "abcde"), "switch": controls.switch("Heat")}
    assert len(grids.grid(given, [], 0).places) == 10


def test_a_price_becomes_a_slider_that_has_what_a_step_asks_for():
    step = controls.preset("Cheap", "?", miss=31_000)
    [axis] = grids.grid({"miss": controls.price("Miss", 240_000)}, [step], 0).axes
    assert axis.kind == "slider"
    assert [stop.readout for stop in axis.stops][:3] == ["24,000", "31,000", "60,000"]


def test_many_controls_do_not_multiply_the_frames_and_each_still_has_a_line():
    given = {name: controls.slider(name, 5, 0, 9) for name in "abcdef"}
    grid = grids.grid(given, [], 0)
    assert len(grid.places) < 6 * 10 + grids.LARGEST_CORE
    assert grid.coarse == [7, 3, 3, 3, 3, 3]
    assert [len(line(grid, k, grid.anchors[0])) for k in range(6)] == [10] * 6
