"""The report's worst slice, the groups that would halve its interval, and its range."""

import numpy as np
import pandas as pd
import pytest

from helpers.assignment import outlook, ranges
from helpers.assignment.slices import slices
from tests import course
from tests.assignment.tables import noise, result_for, run, task_from


def judged(folder, errors, groups, features=None, **settings):
    """A student's own predictions with these errors. Features come after the fitting."""
    y = noise(len(errors), 99)
    table = pd.DataFrame({"field": groups, "yield": y, "mine": y + errors})
    result = result_for(task_from(folder, table, my_predictions="mine", **settings))
    for name, column in (features or {}).items():
        result.task.X[name] = pd.Series(column).to_numpy()
    return result


def said(result):
    return dict(outlook(result))


def useless(n, seed):
    return {f"x{k}": noise(n, [seed, k]) for k in range(8)}


@pytest.mark.parametrize(
    ("column", "name"),
    [
        (np.where(np.arange(600) % 3, "rye", "oats").astype(object), "'it' is 'oats'"),
        (np.where(np.arange(600) % 3, 1.0, np.nan), "'it' is missing"),
        (np.arange(600) % 3 * 2.5, "'it' is 0"),
        (np.arange(600) % 3 + np.linspace(0, 0.5, 600), "'it' is low"),
    ],
)
def test_a_slice_with_three_times_the_error_is_named(tmp_path, column, name):
    errors = noise(600) * np.where(np.arange(600) % 3, 1, 3)
    result = judged(tmp_path, errors, np.arange(600) // 30, useless(600, 0))
    result.task.X["it"] = pd.Series(column, result.task.X.index, dtype=column.dtype)
    worst = slices(result)[0]
    assert (worst.name, worst.rows.sum()) == (name, 200)
    assert worst.ratio == pytest.approx(errors[::3].abs().mean() / errors.abs().mean())
    assert f"200 rows where {name}" in said(result)["The worst slice is more than luck"]


def test_hard_groups_are_not_taken_for_a_bad_slice(tmp_path):
    """Rows of a field share their luck. Counted as independent, most of these would be found."""
    found, field = 0, np.arange(600) // 30
    for seed in range(20):
        errors = noise(600, seed) * np.exp(0.6 * noise(20, [seed, 50]).to_numpy()[field])
        by_field = {name: column.to_numpy()[field] for name, column in useless(20, seed).items()}
        result = judged(tmp_path, errors, field, by_field)
        assert slices(result)[0].ratio > 1.15
        found += "The worst slice is more than luck" in said(result)
    assert found <= 2


def test_a_slice_that_lies_in_one_group_is_not_judged(tmp_path):
    field = np.arange(300) // 30
    result = judged(
        tmp_path, noise(300) * (1 + 5 * (field == 0)), field, {"wet": 1.0 * (field == 0)}
    )
    assert "Too few groups" in said(result)["The worst slice is hard to judge"]


@pytest.mark.parametrize("groups", [6, 20])
def test_that_many_groups_do_halve_the_interval(tmp_path, groups):
    def table(n, seed):
        field = np.arange(20 * n) // 20
        return judged(tmp_path, noise(20 * n, seed) + 0.5 * noise(n, [seed, 1])[field].array, field)

    def width(result):
        _, low, high = result.interval("honest", "my_predictions", "mae")
        return high - low

    few = [table(groups, seed) for seed in range(25)]
    many = [table(result.groups_to_halve(), seed) for seed, result in enumerate(few, 100)]
    assert np.mean(list(map(width, many))) / np.mean(list(map(width, few))) == pytest.approx(
        0.5, abs=0.1
    )
    more = few[0].groups_to_halve() - groups
    assert f"You have {groups} groups. About {more} more" in said(few[0])["To halve the interval"]


def test_no_number_is_promised_for_the_next_period_or_without_an_interval(tmp_path):
    timed = judged(tmp_path, noise(120), np.arange(120) // 20 + 2010, time="field")
    assert "No number" in said(timed)["To halve the interval"]
    assert "To halve the interval" not in said(judged(tmp_path, noise(120), np.arange(120) % 2))


@pytest.mark.parametrize("n", [39, 40, 99, 200])
def test_the_reach_is_that_of_lesson_16(tmp_path, n):
    found = ranges.for_one_prediction(judged(tmp_path, noise(n), np.arange(n) % 5))
    reach_of = course.definitions("16_prediction_intervals")["reach_of"]
    assert found.reach == pytest.approx(reach_of(noise(n).abs()))


def test_coverage_is_measured_on_rows_that_did_not_set_the_reach(tmp_path):
    field = np.arange(200) // 40
    found = ranges.for_one_prediction(judged(tmp_path, noise(200) + 50 * (field == 0), field))
    assert found[1:] == (0.8, 0)


def test_in_time_only_the_past_sets_a_reach(tmp_path):
    year = np.arange(240) // 40
    growing = judged(tmp_path, 2.0**year + noise(240) / 100, year + 2010, time="field")
    assert ranges.for_one_prediction(growing).coverage == 0
    two_years = judged(tmp_path, noise(80), year[:80] + 2010, time="field")
    assert "Too few" in said(two_years)["A range for one new prediction"]


def test_the_report_has_all_three_and_classes_get_no_range(tmp_path):
    table = pd.DataFrame({"field": np.arange(200) % 8, "<b>": noise(200), "yield": noise(200, 1)})
    for rows, has_range in ((table, True), (table.assign(**{"yield": noise(200, 1) > 0}), False)):
        page = (run(tmp_path, rows, GROUP="field")["folder"] / "report.html").read_text("utf-8")
        assert "where &#x27;&lt;b&gt;&#x27; is" in page and "To halve the interval" in page
        assert ("A range for one new prediction" in page) == has_range
