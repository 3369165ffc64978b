"""Lesson 02's figures draw the numbers that they are given."""

import numpy as np
import pandas as pd

from helpers import colours
from honest_eval.lessons.splitting import plots
from tests.figures.artists import panel, pixels, read


def test_fresh_plots_judge_the_best_look_so_far():
    history = pd.DataFrame({"claimed": [0.6, 0.55, 0.7], "delivered": [0.51, 0.48, 0.49]})
    [ax] = plots.looks(history).axes
    assert read(ax, "one look").along("Accuracy") == [0.6, 0.55, 0.7]
    assert read(ax, "best so far").y == [0.6, 0.6, 0.7]
    assert read(ax, "that best on fresh plots").y == [0.51, 0.51, 0.49]
    assert read(ax, "coin").y == [0.5, 0.5]
    hidden = plots.LooksView()
    hidden.draw(history, reveal=False)
    assert read(hidden.ax, "that best on fresh plots").y == []


def test_three_sets():
    [ax] = plots.three_sets().axes
    middles = {
        text.get_text().split()[0]: bar.get_center()[0]
        for text, bar in zip(ax.texts, ax.patches, strict=True)
    }
    assert middles == {"Training": 30, "Validation": 70, "Test": 90}
    assert [read(ax, colour=c).x for c in (colours.CLAIMED, colours.HONEST)] == [[80], [100]]


def test_the_best_of_useless_candidates():
    view = plots.LuckView()
    view.draw(np.array([0.4, 0.7]), np.array([0.52, 0.61]))
    assert read(view.ax, "one candidate").y == [0.4, 0.7]
    assert read(view.ax, "best so far, averaged over searches").y == [0.52, 0.61]
    assert read(view.ax, "what each delivers").y == [0.5, 0.5]


FOLDS = [(np.array([1, 2, 3]), np.array([0])), (np.array([0, 1]), np.array([2, 3]))]


def test_each_split_is_level_with_its_score():
    view = plots.SplitView("Rounds")
    view.draw(FOLDS, np.array([0.6, 0.9]), np.array([0.7, 0.8]))
    assert pixels(view.rows, "test") == [[1, 0, 0, 0], [0, 0, 1, 1]]
    assert read(view.scores, "test score").xy.tolist() == [[0.6, 0.25], [0.9, 0.75]]
    assert read(view.scores, "delivered").along("Accuracy") == [0.7, 0.8]
    assert view.scores.get_ylim() == view.rows.get_ylim() == (1, 0)


def test_the_diseased_plots_that_each_round_tests():
    figure = plots.splitters({"plain": FOLDS, "other": FOLDS[::-1]}, np.array([0, 1, 0, 1]))
    assert read(panel(figure, "plain"), "diseased test plot").xy.tolist() == [[0.875, 0.75]]
    assert read(panel(figure, "other"), "diseased test plot").xy.tolist() == [[0.875, 0.25]]


def test_inner_folds_stay_out_of_the_outer_test():
    outer, inner = plots.nesting(outer=4, inner=2).axes
    assert pixels(outer, "test")[-1] == [0] * 6 + [1] * 2
    assert set(read(inner, "validation").x) == {0, 0.375, 0.75}
    assert set(read(inner, "test, not yet opened").x) == {0.75, 1}


def test_the_winner_is_chosen_on_the_validation_plots():
    view = plots.SavingView()
    headline = view.draw([20, 90], [5, -30], today=600)
    assert read(view.ax, "the winner").by_tick("x") == {
        "On the validation plots": [90],
        "On fresh plots": [-30],
    }
    assert "90 less than the sensors" in headline and "30 more than their bill of 600" in headline
