from unittest.mock import Mock

import ipywidgets as widgets
import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import accuracy_score, balanced_accuracy_score
from sklearn.model_selection import (
    GridSearchCV,
    KFold,
    LeaveOneOut,
    StratifiedKFold,
    cross_val_score,
    train_test_split,
)
from sklearn.neighbors import NearestCentroid
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import FunctionTransformer, StandardScaler
from sklearn.svm import SVC

from helpers import READINGS, Farm
from helpers.simulations.trials import N_CHANNELS, camera_plots
from honest_eval.lessons.splitting import checks, quiz
from honest_eval.lessons.splitting.game import TuningGame
from honest_eval.lessons.splitting.plots import LooksView
from tests import course


def off_by(table, splitter):
    return table.off_by[splitter].mean()


def coverage(table):
    return course.definitions("02_splitting")["coverage"](table)


def winner(tables):
    """The claimed and the delivered saving of the candidate that 100 plots choose."""
    savings = course.definitions("02_splitting")["savings"]
    claimed = savings(tables[0][:100], 0.05, 18)
    return max(claimed), savings(tables[1], 0.05, 18)[np.argmax(claimed)]


CLAIMS = {
    "tune_against_the_test_set": {
        "patient play reaches the game's target": lambda looks: looks.claimed.max() >= 0.7,
        "ten looks do not": lambda looks: looks.claimed[:10].max() < 0.7,
        "the winner is at chance on fresh plots": lambda looks: (
            abs(looks.delivered[looks.claimed.idxmax()] - 0.5) < 0.025
        ),
    },
    "compare_splitters": {
        "five folds are nearer than a hold-out": lambda table: (
            off_by(table, "5 folds") < 0.75 * off_by(table, "hold-out 80/20")
        ),
        "leave-one-out adds little to ten folds": lambda table: (
            off_by(table, "leave-one-out") > 0.9 * off_by(table, "10 folds")
        ),
        "the popular interval is too narrow": lambda table: coverage(table)["habit"] < 0.9,
        "Student's t is not enough": lambda table: coverage(table)["with t"] < 0.95,
        "the corrected one errs on the wide side": lambda t: coverage(t)["corrected"] > 0.95,
    },
    "camera_offer": {
        "the winner claims a saving, and under a quarter of it is left": lambda tables: (
            (saved := winner(tables))[0] > max(0, 4 * saved[1])
        ),
    },
    "best_and_nested": {
        "the best mean is too high": lambda scores: scores.iloc[0] > scores.iloc[2] + 0.09,
        "nesting is nearer to what is delivered": lambda scores: (
            abs(scores.iloc[1] - scores.iloc[2]) < abs(scores.iloc[0] - scores.iloc[2]) / 3
        ),
    },
}


def saved(seen):
    return [float(text.replace(",", "").replace("−", "-")) for text in seen.texts]


TO_TRY = {
    "Ten candidates": lambda see: see().numbers[-1] >= 60 and see(candidates=1).numbers[-1] <= 51,
    "A long search": lambda see: see().numbers[-1] > 70,
    "More test plots": lambda see: (
        0.45 < (see().numbers[-1] - 50) / (see(n=50).numbers[-1] - 50) < 0.55
    ),
    "Tiny test set": lambda see: np.ptp(see().numbers[1:3]) >= 40 and np.ptp(see().numbers[3:]) < 5,
    "Huge test set": lambda see: see().numbers[3] < see(share=0.2).numbers[3] - 5,
    "More plots to choose": lambda see: saved(see())[0] < saved(see(n=100))[0] / 4,
    "Poor sensors": lambda see: saved(see())[0] > 100 and saved(see())[1] < 0,
    "Five folds": lambda see: 0 < see().numbers[-1] < 10,
    "Leave one out": lambda see: (
        set(see().parts[-1].get_xdata()) == {0, 1}
        and abs(see().numbers[1] - see(k=5).numbers[1]) < 3
    ),
}


def lender(C=1.0):
    return make_pipeline(StandardScaler(), LogisticRegression(C=C))


def grid(candidates, cv=2):
    return GridSearchCV(lender(), {"logisticregression__C": candidates}, cv=cv)


def three_sets(choose="validation", report="test", seed=0, model=lender, pick=max, final=None):
    """Plain numpy, which scores every candidate everywhere. Any part can be given any job."""

    def attempt(X, bad, candidates):
        X, bad = X.to_numpy(float), bad.to_numpy()
        parts = np.array_split(np.random.default_rng(seed).permutation(len(X)), 5)
        rows = {"train": np.hstack(parts[:3]), "validation": parts[3], "test": parts[4]}
        scores = {}
        for C in candidates:
            right = model(C).fit(X[rows["train"]], bad[rows["train"]]).predict(X) == bad
            scores[C] = {name: right[part].mean() for name, part in rows.items()}
        best = pick(candidates, key=lambda C: scores[C][choose])
        return best, scores[best if final is None else candidates[final]][report]

    return attempt


def searched(search_on="train", score=accuracy_score):
    def attempt(X, bad, candidates):
        X_train, X_test, y_train, y_test = train_test_split(X, bad)
        rows = (X_train, y_train) if search_on == "train" else (X, bad)
        C = grid(candidates).fit(*rows).best_params_["logisticregression__C"]
        return C, round(score(y_test, lender(C).fit(X_train, y_train).predict(X_test)), 2)

    return attempt


def best_mean(X, bad, candidates):
    means = [cross_val_score(lender(C), X, bad, cv=2).mean() for C in candidates]
    return candidates[np.argmax(means)], max(means)


def nested_by_hand(X, bad, candidates):
    scores = []
    for train, test in KFold(3).split(X):  # each inner fold is also an outer one
        C, _ = best_mean(X.iloc[train], bad[train], candidates)
        scores.append(lender(C).fit(X.iloc[train], bad[train]).score(X.iloc[test], bad[test]))
    return best_mean(X, bad, candidates)[0], np.mean(scores)


def one_model_reused(X, bad, candidates):
    model, scores = lender(), {}
    for C in candidates:
        model.set_params(logisticregression__C=C).fit(X[:600], bad[:600])
        scores[C] = model.score(X[600:800], bad[600:800]), model.predict(X[800:])
    best = max(candidates, key=lambda C: scores[C][0])
    return best, np.mean(scores[best][1] == bad[800:])


def c_never_passed(X, bad, candidates):
    C, _ = three_sets(model=lambda C: lender())(X, bad, candidates)
    return three_sets()(X, bad, [C])


RIGHT = [
    three_sets(),
    three_sets(seed=np.random.default_rng(0)),
    searched(),
    nested_by_hand,
    one_model_reused,
]

WRONG = {
    "your_turn": {
        "was fitted on": three_sets(report="train"),
        "made from `bad`": lambda X, bad, Cs: three_sets()(X.assign(c=bad), bad, Cs),
        "on the test loans": three_sets(choose="test"),
        "loans aside first": three_sets(choose="test", seed=np.random.default_rng(0)),
        "your choice follows": three_sets(choose="test", model=lambda C: SVC(C=C)),
        "winner's validation score": three_sets(report="validation"),
        "tends to be too high": best_mean,
        "on all the loans": searched(search_on="all"),
        "`max(scores)`": three_sets(pick=lambda candidates, key: max(candidates)),
        "the loans that fitted them": three_sets(choose="train"),
        "the highest score": three_sets(pick=min),
        "get its own `C`": c_never_passed,
        "get the chosen `C`": three_sets(model=lambda C: lender()),
        "another `C`": three_sets(final=-1),
        "another score": searched(score=balanced_accuracy_score),
        "Loop over them": lambda X, bad, _: three_sets()(X, bad, [0.01, 1]),
        "one of `candidates`": lambda *given: three_sets()(*given)[::-1],
        "as a share": lambda X, bad, candidates: (candidates[0], 75),
    },
    "report": {
        "lowest validation": lambda correct, mask: correct[
            correct[:, mask].mean(axis=1).argmin(), ~mask
        ].mean(),
        "swapped": lambda correct, mask: checks.choose_and_report(correct, ~mask),
        "validation score": lambda correct, mask: correct[:, mask].mean(axis=1).max(),
        "did the choosing": lambda correct, mask: correct[:, ~mask].mean(axis=1).max(),
        "includes the validation": lambda correct, mask: correct[
            correct[:, mask].mean(axis=1).argmax()
        ].mean(),
        "chose on all": lambda correct, mask: correct[correct.mean(axis=1).argmax(), ~mask].mean(),
        "percentage": lambda correct, mask: 100 * checks.choose_and_report(correct, mask),
        "count": lambda correct, mask: correct[correct[:, mask].sum(axis=1).argmax(), ~mask].sum(),
        "position": lambda correct, mask: correct[:, mask].mean(axis=1).argmax(),
    },
    "dealing": {
        "diseased plots": lambda y, k: np.arange(len(y)) % k,
        "every fold number": lambda y, k: checks.deal_folds(y, k) + 1,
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


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(1, 4))
def test_your_turn_tells_where_the_choice_was_made_under_other_splits(seed):
    assert quiz.your_turn.judge(three_sets(seed=seed))[0] == "right"
    assert quiz.your_turn.judge(three_sets(choose="test", seed=seed))[0] == "wrong"


def test_the_checker_accepts_scikit_learns_stratified_folds():
    def deal(y, k):
        folds = np.zeros(len(y))
        for fold, (_, test) in enumerate(StratifiedKFold(k).split(y, y)):
            folds[test] = fold
        return folds

    assert quiz.dealing.judge(deal)[0] == "right"


@pytest.mark.slow
def test_a_test_set_of_200_is_good_to_the_stated_margin_and_five_folds_do_better():
    off_by, within = [], []
    for seed in range(200):
        plots = Farm(seed).plots(11_000, "table", prevalence=0.5)
        X, y = plots[READINGS].to_numpy(), plots.diseased.to_numpy()
        model = LogisticRegression().fit(X[:800], y[:800])
        p, delivered = model.score(X[800:1_000], y[800:1_000]), model.score(X[1_000:], y[1_000:])
        folds = cross_val_score(model, X[:1_000], y[:1_000]).mean()
        within.append(abs(p - delivered) <= 2 * np.sqrt(p * (1 - p) / 200))
        off_by.append([abs(p - delivered), abs(folds - delivered)])
    hold_out, five_folds = np.mean(off_by, axis=0)
    assert 0.9 < np.mean(within) < 0.99 and five_folds < 0.6 * hold_out


@pytest.fixture
def run_cell(lesson, monkeypatch):
    monkeypatch.setattr("helpers.explorer.show_controls", Mock())  # or every picture is printed
    monkeypatch.setattr("honest_eval.lessons.splitting.game._games", {})
    return lambda seed=0: TuningGame(*lesson["camera_game"](Farm(seed)), N_CHANNELS, LooksView())


@pytest.fixture
def game(run_cell):
    game = run_cell()
    yield game
    assert "error" not in game.view.player.opening


def click(game, *channels):
    for channel in channels:
        game.keypad.channels[channel].click()


def lit(game):
    return [c for c, button in enumerate(game.keypad.channels) if button.button_style]


def test_the_game_shows_test_scores_and_the_fresh_one_only_when_asked(run_cell):
    game = run_cell()
    game.attempt, game.board = lambda channels, test: (0.7, 0.4), Mock()
    click(game, 3)
    assert game.view.player.opening["headline"].endswith("channels score 70%\nYour best: 70%")
    game.keypad.reveal.click()
    assert game.view.player.opening["headline"].endswith("70%. On fresh plots it delivers 40%")
    assert [call.args[1] for call in game.board.draw.call_args_list] == [False, True]


def test_running_the_cell_again_keeps_the_game_and_frees_its_old_widgets(run_cell, game):
    click(game, 3, 5, 3, 8)
    game.keypad.reveal.click()
    before = len(widgets.widget._instances)
    again = run_cell()
    assert len(widgets.widget._instances) == before and game.keypad.reveal.comm is None
    assert (again.view.player.opening["headline"], again.scores) == (
        game.view.player.opening["headline"],
        game.scores,
    )
    assert lit(again) == [5, 8] and again.test.looks == 4
    click(again, 9)
    assert again.test.looks == 5


def test_another_farm_is_a_new_game(run_cell, game):
    click(game, 3, 5)
    other = run_cell(seed=1)
    assert other.test.looks == 0 and lit(other) == []


def test_starting_again_forgets_everything(run_cell, game):
    blank = game.view.player.opening["png"]
    click(game, 3, 5)
    game.keypad.reveal.click()
    game.keypad.restart.click()
    assert game.view.player.opening["png"] == blank and lit(game) == []
    click(game, 5)
    assert (
        game.test.looks == run_cell().test.looks == 1
        and "fresh" not in game.view.player.opening["headline"]
    )


def test_a_new_selection_costs_a_look_and_an_undo_does_not(game):
    assert game.test.looks == 0
    click(game, 0)
    first = game.view.player.opening["png"]
    assert lit(game) == [0]
    click(game, 7)
    assert game.test.looks == 2 and game.view.player.opening["png"] != first
    click(game, 7)
    assert game.test.looks == 2 and "test set: 2." in game.view.player.opening["headline"]


def test_fresh_plots_stay_hidden_until_asked_and_judge_the_best(game):
    click(game, *range(8))
    assert "fresh" not in game.view.player.opening["headline"]
    looks, hidden = game.test.looks, game.view.player.opening["png"]
    game.keypad.reveal.click()
    claimed, delivered = max(game.scores.values(), key=lambda scores: scores[0])
    assert game.view.player.opening["headline"].endswith(
        f"{claimed:.0%}. On fresh plots it delivers {delivered:.0%}"
    )
    assert game.test.looks == looks and game.view.player.opening["png"] != hidden


def test_switching_every_channel_off_is_said_in_words(game):
    game.keypad.reveal.click()
    assert "Switch on a channel" in game.view.player.opening["headline"]
    click(game, 0, 0)
    assert "No channel is on" in game.view.player.opening["headline"] and game.test.looks == 1


def test_taking_the_channels_in_order_is_seldom_a_quick_win(lesson):
    wins = 0
    for seed in range(20):
        attempt, test = lesson["camera_game"](Farm(seed))
        wins += any(attempt(list(range(n)), test)[0] >= 0.7 for n in range(1, 11))
    assert wins <= 2
