import re

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone
from sklearn.inspection import permutation_importance
from sklearn.linear_model import LinearRegression
from sklearn.metrics import mean_absolute_error, root_mean_squared_error
from sklearn.neighbors import KNeighborsRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.tree import DecisionTreeRegressor

from helpers import Farm
from helpers.simulations.records import soil_records, spray_records
from honest_eval.lessons.explanations import quiz
from honest_eval.lessons.explanations.checks import linear_shapley, real_towers
from honest_eval.lessons.explanations.plots import Waterfall
from tests import course

HELD_OUT = "Shuffled, held-out rows"


def share(ways, name, of, *settings):
    found = course.bills("12_explanations", ways, *settings)
    return found[name] / found[of]


CLAIMS = {
    "bills_without": {
        "no sensor with a near copy seems to matter": lambda bills: (
            bills.filter(regex="wetness|greenness").max() < 1.02 * bills["none"]
        ),
        "the other two have the largest rises": lambda bills: (
            set(bills.nlargest(2).index) == {"humidity", "canopy_heat"}
        ),
    },
    "mistake_and_repair": {
        "the mistake costs a third more than it claims": lambda ways: (
            share(ways, "mistake_delivered", "mistake_claimed") > 1.33
        ),
        "the repair keeps the better sensors": lambda ways: (
            share(ways, "repair_delivered", "mistake_delivered") < 0.85
        ),
    },
    "three_rankings": {
        "built-in importance puts the ticket above lime": lambda t: (
            t["Built-in"].ticket > t["Built-in"].limed
        ),
        "permutation on held-out rows does not": lambda t: t[HELD_OUT].ticket < t[HELD_OUT].limed,
        "on training rows the ticket still looks useful": lambda t: (
            t["Shuffled, training rows"].ticket > 3 * abs(t[HELD_OUT].ticket)
        ),
    },
    "near_copies": {
        "with a near copy, shuffling costs over five times what dropping does": lambda t: (
            t.shuffled.moisture > 5 * abs(t.dropped.moisture)
        )
    },
    "effect_of_spraying": {
        "the scout's records get the sign wrong": lambda e: (
            e.filter(like="scout").max() < 0 < e.delivered
        ),
        "the trial is within 0.15 t/ha": lambda e: (
            abs(e["coin's plots, two means"] - e.delivered) < 0.15
        ),
    },
}


def bars(seen):
    return [float(text.replace(",", "")) for text in seen.texts]


def cloud_widths(seen):
    """How far moisture and radar lie apart, in the shuffled and in the real plots."""
    clouds = [part.get_xydata() for part in seen.parts if hasattr(part, "get_xydata")]
    return [np.std(cloud[:, 0] - cloud[:, 1]) for cloud in clouds]


def ticket_is_used(see):
    return sum(float(see(number=n).texts[6]) != 0 for n in range(46, 51)) >= 3


TO_TRY = {
    "A near copy": lambda see: (
        see().numbers[0] > 0.7 * see(correlation=0).numbers[0]
        and see().numbers[1] < 0.2 * see(correlation=0).numbers[1]
    ),
    "Impossible plots": lambda see: max(cloud_widths(see())) > 5 * min(cloud_widths(see())),
    "A perfect copy": lambda see: 0.4 < bars(see())[0] / bars(see(correlation=0))[0] < 0.6,
    "A cheap crop": lambda see: (b := bars(see()))[0] - b[3] > 2 * (b[0] - b[2]) > 0,
    "Poor sensors": lambda see: bars(see())[2] == pytest.approx(bars(see())[3], rel=0.02),
    "The lowest plot": lambda see: see().numbers[0] == see().numbers[1] != see().numbers[2],
    "The highest plot": ticket_is_used,
}


def shuffle(aligned=False, subtract=True, copy=True):
    def attempt(predict, X, y, columns, order):
        before = np.mean((predict(X) - y) ** 2)
        X = X.copy() if copy else X
        moved = X[columns].iloc[order]
        X[columns] = moved if aligned else moved.to_numpy()
        return np.mean((predict(X) - y) ** 2) - subtract * before

    return attempt


TREE, LINE = DecisionTreeRegressor(), LinearRegression()


def with_library(model=TREE, fit="train", on="test", score=mean_absolute_error, give=None, **how):
    def attempt(X, y, held):
        rows = {"train": ~held, "test": held, "all": held | ~held}
        fitted = clone(model).fit(X[rows[fit]], y[rows[fit]])
        settings = {"scoring": "neg_mean_absolute_error", "n_repeats": 1} | how
        rises = permutation_importance(fitted, X[rows[on]], y[rows[on]], **settings)
        rises = pd.Series(rises.importances_mean, X.columns)
        return score(y[held], fitted.predict(X[held])), give(rises) if give else rises.to_numpy()

    return attempt


def by_hand(mix=np.random.permutation, copy=True, before="once", model=LINE):
    def attempt(X, y, held):
        fitted, test, rises = clone(model).fit(X[~held], y[~held]), X[held], []
        mae = mean_absolute_error(y[held], fitted.predict(test))
        for name in X:
            table = test.copy() if copy else test
            start = {"once": mae, "never": 0, "each": abs(y[held] - fitted.predict(table)).mean()}
            table[name] = mix(table[name])
            rises.append(round(abs(y[held] - fitted.predict(table)).mean() - start[before], 2))
        return round(mae, 2), rises

    return attempt


def whole_table_in_numpy(X, y, held):
    X, y, held = np.column_stack([X, np.ones(len(X))]), y.to_numpy(), held.to_numpy()
    weights, errors = np.linalg.lstsq(X[~held], y[~held])[0], []
    for column in range(6):
        shuffled = X.copy()
        np.random.shuffle(shuffled[:, column])
        errors.append(abs(y - shuffled @ weights)[held].mean())
    mae = abs(y - X @ weights)[held].mean()
    return mae, np.array(errors) - mae


def built_in(X, y, held):
    tree = DecisionTreeRegressor().fit(X[~held], y[~held])
    return mean_absolute_error(y[held], tree.predict(X[held])), tree.feature_importances_


def dropped(X, y, held):
    def error(kept):
        return abs(y - clone(LINE).fit(kept[~held], y[~held]).predict(kept))[held].mean()

    return error(X), [error(X.drop(columns=name)) - error(X) for name in X]


RIGHT = [
    with_library(give=lambda rises: rises.sort_values().round(1)),
    with_library(DecisionTreeRegressor(max_depth=1), give=dict),
    with_library(make_pipeline(StandardScaler(), KNeighborsRegressor()), give=pd.DataFrame),
    with_library(LINE, give=lambda rises: list(rises.sort_values().items())),
    by_hand(),
    whole_table_in_numpy,
]

WRONG = {
    "your_turn": {
        "Did pandas undo": by_hand(lambda column: column.sample(frac=1)),
        "another column had a large rise": by_hand(copy=False),
        "fresh copy": by_hand(copy=False, before="each"),
        "matter equally": by_hand(
            copy=False, before="each", model=clone(TREE).set_params(max_depth=2)
        ),
        "empty values": by_hand(lambda c: c.sample(frac=1).reset_index(drop=True), model=TREE),
        "keep its own values": by_hand(lambda column: column.mean()),
        "Subtract the MAE before": by_hand(before="never"),
        "the training rows": with_library(on="train"),
        "Use the held-out rows": with_library(LINE, on="train"),
        "or all rows": with_library(LINE, on="all"),
        "and then fit again": dropped,
        "keep the sign": with_library(give=abs),
        "`X[~held]` alone": with_library(LINE, fit="all"),
        "no other split": lambda X, y, held: by_hand()(X, y, held.sample(frac=1).to_numpy()),
        "score on `X[held]`": lambda X, y, held: by_hand()(X, y, ~held),
        "does not use the `held`": lambda X, y, held: by_hand()(X, y, X.index % 4 == 0),
        "does not use the `X`": lambda X, y, held: by_hand()(*real_towers()),
        "Are they the built-in": built_in,
        "Did you ask for": with_library(scoring=None),
        "no squares": with_library(scoring="neg_mean_squared_error"),
        "add up to": with_library(scoring="neg_root_mean_squared_error"),
        "root of a squared": with_library(score=root_mean_squared_error),
        "Change its sign": with_library(score=lambda *pair: -mean_absolute_error(*pair)),
        "rise was below 0": with_library(give=np.negative),
        "order of the columns": with_library(give=sorted),
        "six numbers, one for each": with_library(give=max),
    },
    "together": {
        "columns ['c']": lambda *given: abs(shuffle()(*given)),
        "by their index": shuffle(aligned=True),
        "Subtract": shuffle(subtract=False),
        "Use a copy": shuffle(copy=False),
        "other way": lambda predict, X, y, columns, order: shuffle()(
            predict, X, y, columns, np.argsort(order)
        ),
        "separate shuffles": lambda predict, X, y, columns, order: sum(
            shuffle()(predict, X, y, [name], order) for name in columns
        ),
    },
    "linear": {
        "position 2": lambda weights, plot, background: (
            weights * abs(plot - background.mean(axis=0))
        ),
        "all zero": lambda weights, plot, background: weights * plot,
        "total": lambda weights, plot, background: weights @ (plot - background.mean(axis=0)),
        "average over": lambda weights, plot, background: weights * (plot - background),
        "how unusual each": lambda weights, plot, background: plot - background.mean(axis=0),
        "axis=0": lambda weights, plot, background: weights * (plot - background.mean()),
    },
}


@pytest.fixture
def lesson():
    return course.definitions("12_explanations")


@pytest.mark.parametrize("seed", range(12))
def test_best_improvement_agrees_with_scikit_learn(lesson, seed):
    rng = np.random.default_rng(seed)
    column = rng.integers(0, [1, 2, 5, 1_000][seed % 4], 20)
    y = rng.integers(0, [1, 2, 50][seed % 3], 20).astype(float)
    tree = DecisionTreeRegressor(max_depth=1).fit(column[:, None], y).tree_
    before, *sides = tree.impurity * tree.n_node_samples
    assert lesson["best_improvement"](column, y) == pytest.approx(
        before - sum(sides) if sides else 0
    )


@pytest.mark.parametrize("seed", range(3))
def test_shuffling_agrees_with_scikit_learn(lesson, seed):
    farm, repeats = Farm(seed), 40
    records = soil_records(farm, 300, "test").assign(constant=1)
    X, y = records[[*lesson["COLUMNS"], "constant"]], records["yield"]
    model = LinearRegression().fit(X, y)
    theirs = permutation_importance(
        model, X, y, scoring="neg_mean_squared_error", n_repeats=repeats, random_state=seed
    )
    ours = [lesson["rise_when_shuffled"](model, records, n, farm.rng(n), repeats) for n in X]
    luck = theirs.importances_std * np.sqrt(2 / repeats)
    assert np.all(np.abs(ours - theirs.importances_mean) <= 4 * luck + 1e-12)


@pytest.mark.parametrize("seed", range(4))
def test_shapley_values_of_a_linear_model_have_their_closed_form(lesson, seed):
    rng = np.random.default_rng(seed)
    X = pd.DataFrame(rng.integers(0, 3, (30, seed + 1))).add_prefix("x")
    model = LinearRegression().fit(X, rng.normal(size=30))
    ours = lesson["shapley"](model.predict, X.iloc[0], X)
    assert ours.to_numpy() == pytest.approx(linear_shapley(model.coef_, X.values[0], X.values))
    assert ours.sum() == pytest.approx(model.predict(X)[0] - model.predict(X).mean())


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(3))
def test_shapley_values_agree_with_shap(lesson, seed):
    shap = pytest.importorskip("shap")
    columns, train = lesson["COLUMNS"], soil_records(Farm(seed), 500, "train")
    forest, background = lesson["grow"](train, columns, seed), train[columns].head(100)
    plots = soil_records(Farm(seed), 5, "test")[columns]
    ours = [lesson["shapley"](forest.predict, plot, background) for _, plot in plots.iterrows()]
    theirs = shap.TreeExplainer(forest, background).shap_values(plots)
    assert np.array(ours) == pytest.approx(theirs, abs=1e-5)


@pytest.mark.slow
def test_what_is_said_of_the_ends_of_the_slider_holds_on_18_of_20_farms(lesson):
    alone, copied = (
        pd.DataFrame([lesson["near_copies"](seed, r).loc["moisture"] for seed in range(20)])
        for r in (0, 1)
    )
    left = copied / alone
    assert (alone.shuffled / alone.dropped).between(1.5, 2.5).sum() >= 18
    assert left["built-in"].between(0.4, 0.6).sum() >= 18
    assert (left.shuffled < left["built-in"]).sum() >= 18


def test_shallow_trees_on_a_large_table_put_lime_above_the_ticket(lesson):
    records = soil_records(Farm(0), 3_000, "train")
    *_, limed, ticket = lesson["grow"](records, lesson["COLUMNS"], 0, leaf=20).feature_importances_
    assert limed > 2 * ticket


def test_the_waterfall_steps_from_the_average_by_each_features_own_value():
    values = pd.Series({"nitrogen": 0.5, "moisture": 0.25, "sprayed": -1.0})
    view = Waterfall(list(values.index), limits=(5, 11))
    view.draw(8, values, values)
    ax = view.ax
    names = {t.get_position()[1]: t.get_text() for t in ax.get_yticklabels()}
    drawn = {names[round(b.get_center()[1])]: (b.get_x(), b.get_width()) for b in ax.patches}
    assert drawn == {"nitrogen": (8, 0.5), "moisture": (8.5, 0.25), "sprayed": (8.75, -1)}


def test_spraying_helps_the_diseased_plots_and_harms_none():
    always, never = (spray_records(Farm(0), 5_000, "any", policy) for policy in ("always", "never"))
    saved = always["yield"] - never["yield"]
    assert set(saved.round(9)) == {0, 1.5}
    assert np.mean(saved > 0) == pytest.approx(0.3, abs=0.02)


@pytest.mark.slow
def test_on_the_lessons_towers_the_leak_leads_and_the_model_has_skill_without_it(lesson):
    shown, cells = dict(lesson), course.stored("12_explanations").cells
    exec(next(cell.source for cell in cells if "flux_towers" in cell.source), shown)
    for name, ours in zip(("clues", "water", "new_site"), real_towers(), strict=True):
        assert ours.equals(shown[name])
    _, message = quiz.your_turn.judge(quiz.your_turn.answer)
    leaky, _, without, baseline = map(int, re.findall(r"[0-9]+", message))
    assert "for `evaporation_share`" in message and 2 * leaky < without < 0.75 * baseline
