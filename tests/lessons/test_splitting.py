from unittest.mock import Mock

import ipywidgets as widgets
import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import (
    GridSearchCV,
    KFold,
    LeaveOneOut,
    StratifiedKFold,
    cross_val_score,
)
from sklearn.neighbors import NearestCentroid
from sklearn.pipeline import Pipeline
from sklearn.preprocessing import FunctionTransformer

from helpers import Farm
from helpers.answers import splitting as quiz
from helpers.games import TuningGame
from helpers.plots.splitting import LooksView
from helpers.simulations.trials import N_CHANNELS, camera_plots
from tests import course

CLAIMS = {
    "tune_against_the_test_set": {
        "the best useless candidate looks good": lambda looks: looks.claimed.max() >= 0.62,
        "and is at chance on fresh plots": lambda looks: (
            abs(looks.delivered[looks.claimed.idxmax()] - 0.5) < 0.025
        ),
    },
    "splitters_on_trial": {
        "five folds are nearer than a hold-out": lambda trial: (
            trial.off_by["5 folds"] < 0.75 * trial.off_by["hold-out 80/20"]
        ),
        "leave-one-out adds little to ten folds": lambda trial: (
            trial.off_by["leave-one-out"] > 0.9 * trial.off_by["10 folds"]
        ),
        "the five-fold interval is too narrow": lambda trial: trial.covered["5 folds"] < 0.9,
    },
    "best_and_nested": {
        "the best mean flatters": lambda scores: scores.iloc[0] > scores.iloc[2] + 0.09,
        "nesting is nearer to what is delivered": lambda scores: (
            abs(scores.iloc[1] - scores.iloc[2]) < abs(scores.iloc[0] - scores.iloc[2]) / 3
        ),
    },
}

WRONG = {
    "report": {
        "lowest validation": lambda correct, mask: correct[
            correct[:, mask].mean(axis=1).argmin(), ~mask
        ].mean(),
        "swapped": lambda correct, mask: quiz.choose_and_report(correct, ~mask),
        "validation score": lambda correct, mask: correct[:, mask].mean(axis=1).max(),
        "did the choosing": lambda correct, mask: correct[:, ~mask].mean(axis=1).max(),
        "includes the validation": lambda correct, mask: correct[
            correct[:, mask].mean(axis=1).argmax()
        ].mean(),
        "chose on all": lambda correct, mask: correct[correct.mean(axis=1).argmax(), ~mask].mean(),
        "percentage": lambda correct, mask: 100 * quiz.choose_and_report(correct, mask),
        "count": lambda correct, mask: correct[correct[:, mask].sum(axis=1).argmax(), ~mask].sum(),
        "position": lambda correct, mask: correct[:, mask].mean(axis=1).argmax(),
    },
    "dealing": {
        "diseased plots": lambda y, k: np.arange(len(y)) % k,
        "every fold number": lambda y, k: quiz.deal_folds(y, k) + 1,
        "for each plot": lambda y, k: np.arange(k),
    },
}


@pytest.fixture
def lesson():
    return course.definitions("02_splitting")


@pytest.mark.parametrize("splitter", [KFold(3), StratifiedKFold(4), LeaveOneOut()])
@pytest.mark.parametrize("seed", range(3))
def test_fold_scores_agree_with_scikit_learn(lesson, seed, splitter):
    X, y = camera_plots(Farm(seed), 22, "table")
    theirs = cross_val_score(LogisticRegression(), X, y, cv=splitter)
    assert lesson["fold_scores"](X, y, splitter) == pytest.approx(theirs)


@pytest.mark.parametrize("seed", range(3))
def test_search_and_nesting_agree_with_scikit_learn(lesson, seed):
    # Inner folds of 16 rows make the accuracies exact in binary, so ties break alike.
    X, y = camera_plots(Farm(seed), 80, "table")
    X = X[:, :4]
    model = Pipeline([("pick", FunctionTransformer(np.take)), ("model", NearestCentroid())])
    grid = GridSearchCV(
        model, {"pick__kw_args": [{"indices": [c], "axis": 1} for c in range(4)]}, cv=4
    )
    grid.fit(X[:64], y[:64])
    assert lesson["search"](X[:64], y[:64]) == pytest.approx((grid.best_index_, grid.best_score_))
    assert lesson["nested_score"](X, y) == pytest.approx(cross_val_score(grid, X, y, cv=5).mean())


def test_the_checker_accepts_scikit_learns_stratified_folds():
    def deal(y, k):
        folds = np.zeros(len(y))
        for fold, (_, test) in enumerate(StratifiedKFold(k).split(y, y)):
            folds[test] = fold
        return folds

    assert quiz.dealing.judge(deal)[0] == "right"


@pytest.fixture
def game(lesson, monkeypatch):
    monkeypatch.setattr("helpers.explorer.DisplayHandle", Mock)  # or every picture is printed
    game = TuningGame(*lesson["camera_trial"](Farm()), N_CHANNELS, LooksView())
    yield game
    assert game.view.error is None


def click(button):
    button.value = not button.value


def test_running_the_cell_again_frees_the_old_game_and_starts_afresh(lesson, game):
    click(game.channels[0])
    before = len(widgets.widget._instances)
    again = TuningGame(*lesson["camera_trial"](Farm()), N_CHANNELS, LooksView())
    assert len(widgets.widget._instances) == before and game.reveal.comm is None
    assert again.test.looks == 0


def test_a_new_selection_costs_a_look_and_an_undo_does_not(game):
    assert game.test.looks == 0
    click(game.channels[0])
    first = game.view.image
    assert [bool(button.button_style) for button in game.channels[:2]] == [True, False]
    click(game.channels[7])
    assert game.test.looks == 2 and game.view.image != first
    click(game.channels[7])
    assert game.test.looks == 2 and "test set: 2." in game.view.headline


def test_fresh_plots_stay_hidden_until_asked_and_judge_the_best(game):
    for button in game.channels[:8]:
        click(button)
    assert "fresh" not in game.view.headline
    looks, hidden = game.test.looks, game.view.image
    click(game.reveal)
    claimed, delivered = max(game.tried.values(), key=lambda scores: scores[0])
    assert game.view.headline.endswith(f"{claimed:.0%}. On fresh plots it delivers {delivered:.0%}")
    assert game.test.looks == looks and game.view.image != hidden


def test_switching_every_channel_off_is_said_in_words(game):
    click(game.reveal)
    assert "Switch on a channel" in game.view.headline
    click(game.channels[0])
    click(game.channels[0])
    assert "No channel is on" in game.view.headline and game.test.looks == 1


def test_the_lessons_target_can_be_reached_in_two_passes(game):
    best = 0
    for button in 2 * game.channels:
        click(button)
        chosen = tuple(c for c, channel in enumerate(game.channels) if channel.value)
        if chosen and game.tried[chosen][0] >= best:
            best = game.tried[chosen][0]
        else:
            click(button)
    assert best >= 0.7
