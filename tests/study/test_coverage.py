"""A small seeded part of the study. The bounds leave room for so few tables."""

from unittest.mock import patch

import numpy as np
import pytest

from honest_eval.report import fitting
from tests.study import runs, summary, worlds


@pytest.mark.parametrize("split", worlds.SPLITS)
@pytest.mark.slow
def test_intervals_hold_the_truth_and_are_not_endless(split):
    designs = worlds.designs([split], [5, 20], ["equal"], ["strong"], worlds.TARGETS)
    jobs = [(design, seed, False) for design in designs for seed in range(2_000, 2_010)]
    intervals, _, limits = summary.run(jobs)
    excused = (intervals.target == "rare") & (split == "time")  # its cases may come too late
    assert not intervals.withheld[~excused].any() and intervals.withheld.mean() < 0.1
    assert intervals.held.mean() >= 0.9
    errors = intervals.query("metric == 'mae' and groups == 20")
    assert (errors.width / errors.value).median() < (3 if split == "time" else 0.7)
    assert limits["false slice"].mean() <= 0.1
    assert limits.measured.mean() == pytest.approx(limits.delivered.mean(), abs=0.1)


@pytest.mark.slow
def test_false_gaps_are_rare_and_real_ones_are_found():
    false = worlds.designs(worlds.SPLITS, [20], ["equal"], ["none"], worlds.TARGETS)
    real = worlds.designs(worlds.SPLITS, [5], ["equal"], ["dominant"], ["amount"])
    with patch.object(fitting, "TREES", 5):
        _, gaps, _ = summary.run([(design, 2_000, True) for design in false + real])
    found = gaps.groupby("effect").found.sum()
    assert found["none"] <= 1 and found["dominant"] >= 2


def test_the_quick_preparation_is_the_reports():
    X = worlds.draw(worlds.LINKED[0], 0)[0].X
    ours, theirs = runs.Scaler(), fitting.preparation_for(X)
    assert np.allclose(ours.fit_transform(X[:200]), theirs.fit_transform(X[:200]))
    assert np.allclose(ours.transform(X[200:]), theirs.transform(X[200:]))
