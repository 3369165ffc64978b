import re

import numpy as np
import pytest
from sklearn.ensemble import RandomForestRegressor
from sklearn.linear_model import LinearRegression
from sklearn.metrics import mean_squared_error
from sklearn.model_selection import GroupKFold, GroupShuffleSplit, ShuffleSplit
from sklearn.neighbors import KNeighborsRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import PolynomialFeatures, StandardScaler
from sklearn.tree import DecisionTreeRegressor

from honest_eval.lessons.bias_variance import plots, quiz
from tests import course


def bills(dressing, cutoff=-0.3):
    """Of degrees 1, 3 and 10, by default where the sliders start."""
    return course.definitions("04_bias_variance")["bills"](*dressing, cutoff, 3)


def monte_carlo_error(table):
    """Of the sum minus the test error: two batches of noise, and one's product with the fits."""
    off_truth = table["bias²"] + table["variance"]
    return np.sqrt((4 * 0.25**4 + 4 * 0.25**2 * off_truth) / (300 * 200))


CLAIMS = {
    "three_parts": {
        "the best degree is 3": lambda t: t["test error"].idxmin() == 3,
        "degree 10 is at least 10 times worse": lambda t: (
            t["test error"][10] >= 10 * t["test error"][3]
        ),
        "the line beats degree 10 tenfold too": lambda t: (
            t["test error"][10] >= 10 * t["test error"][1]
        ),
        "at every degree the sum is within three Monte Carlo errors": lambda t: all(
            (t["sum"] - t["test error"]).abs() <= 3 * monte_carlo_error(t)
        ),
        "the cubic has no bias beyond the wobble of its average": lambda t: (
            t["bias²"][3] <= 4 * t["variance"][3] / 300
        ),
    },
    "cures": {
        "more plots cut degree 10's variance to a tenth of the floor": lambda t: (
            t.variance["degree 10, 200 plots"] < 0.1 * 0.25**2 < t.variance["degree 10, 40 plots"]
        ),
        "and leave the line's bias": lambda t: t["bias²"]["degree 1, 200 plots"] > 0.02,
    },
    "penalties": {
        "a mild penalty comes within a fifth of the floor": lambda t: (
            t.loc["penalty 1, 40 plots"].sum() < 0.2 * 0.25**2
        ),
        "a heavy penalty overshoots": lambda t: (
            t.loc["penalty 30, 40 plots"].sum() > t.loc["penalty 1, 40 plots"].sum()
        ),
        "more plots halve the bias of a penalised model": lambda t: (
            t["bias²"]["penalty 30, 200 plots"] < 0.5 * t["bias²"]["penalty 30, 40 plots"]
        ),
    },
    "top_dressing": {
        "bias costs half as much again": lambda d: bills(d)[0] > 1.5 * bills(d)[1],
        "variance costs too, but far less than tenfold": lambda d: (
            1.1 < bills(d)[2] / bills(d)[1] < 1.5
        ),
        "a higher cutoff repairs the line, and not degree 10": lambda d: (
            bills(d, -0.05)[0] < 1.06 * bills(d, -0.1)[1] < bills(d, -0.05)[2]
        ),
    },
}


def star(seen):
    return seen.numbers[5]


def bars(seen):
    """Never, degrees 1, 3 and 10, and always."""
    return np.array([float(text.replace(",", "")) for text in seen.texts])


def part(seen, name):
    return float(re.search(rf"{name} ([\d.]+)", seen.headline)[1])


TO_TRY = {
    "Step by step": lambda see: (
        part(see(degree=2), "bias²") > 0.02
        and part(see(degree=3), "bias²") < 0.001
        and part(see(degree=7), "variance") > 5 * part(see(degree=3), "variance")
    ),
    "A large stormy trial": lambda see: (star(see(n=40)), star(see())) == (1, 3),
    "A calm season": lambda see: star(see()) == 3 and part(see(), "bias²") == 0,
    "A calm wave": lambda see: star(see()) == 5 and part(see(), "bias²") > 0.0005,
    "Little noise": lambda see: (
        (ratio := bars(see()) / bars(see(noise=0.25)))[1] > 0.95 and max(ratio[2:4]) < 0.5
    ),
    "A higher cutoff": lambda see: max((found := bars(see()))[1:3]) < found[3],
    "A storm": lambda see: max((found := bars(see()))[1:3]) < min(found[[0, 4]]) < found[3],
}


def refitted(splitter=None, seed=None, depth=None, variance=None, error=None, leaf=1):
    """Numpy, draws with replacement and a pipeline. Each argument can bring in a mistake."""

    def attempt(X, milk, cow, asked):
        X, y, found = X.to_numpy(), milk.to_numpy(), []
        chosen = splitter or GroupShuffleSplit(1, test_size=0.1)
        for train, test in chosen.split(X, groups=None if type(chosen) is ShuffleSplit else cow):
            said = []
            for k in range(10):
                rows = np.random.default_rng(seed or k).choice(train, 1_000)
                tree = DecisionTreeRegressor(max_depth=depth or asked, min_samples_leaf=leaf)
                said.append(
                    make_pipeline(StandardScaler(), tree).fit(X[rows], y[rows]).predict(X[test])
                )
            said = np.array(said)
            spread = variance(said) if variance else said.var(axis=0).mean()
            found.append([spread, np.mean(((error or np.array)(said) - y[test]) ** 2)])
        return np.mean(found, axis=0)

    return attempt


def in_a_table(X, milk, cow, depth):
    """Predicts the last cows from disjoint parts of the rest, with pandas' variance, and rounds."""
    train, test = X[cow < 8_400].sample(frac=1), X[cow >= 8_400]
    said = test[[]].copy()
    for k in range(12):
        tree = DecisionTreeRegressor(max_depth=depth).fit(train[k::12], milk[train.index[k::12]])
        said[k] = tree.predict(test)
    error = np.mean([mean_squared_error(milk[test.index], said[k]) for k in said])
    return round(said.var(axis=1).mean(), 1), round(error, 1)


def drawn_before_the_split(X, milk, cow, depth):
    test, said = cow % 5 == 0, []
    for _ in range(10):
        drawn = X.sample(1_000)
        tree = DecisionTreeRegressor(max_depth=depth).fit(drawn, milk[drawn.index])
        said.append(tree.predict(X[test]))
    return np.var(said, axis=0).mean(), np.mean((said - milk[test].to_numpy()) ** 2)


def two_draws(X, milk, cow, depth):
    test, said = cow % 5 == 0, []
    for _ in range(10):
        tree = DecisionTreeRegressor(max_depth=depth)
        said.append(tree.fit(X[~test].sample(1_000), milk[~test].sample(1_000)).predict(X[test]))
    return np.var(said, axis=0).mean(), np.mean((said - milk[test].to_numpy()) ** 2)


RIGHT = [refitted(), refitted(leaf=30), refitted(GroupKFold(2)), in_a_table]


def pool(curves, k):
    return curves.reshape(-1, k, curves.shape[1]).mean(axis=1)


WRONG = {
    "your_turn": {
        "training cows only": drawn_before_the_split,
        "for a new cow": refitted(ShuffleSplit(1)),
        "made from `milk`": lambda X, milk, *rest: refitted()(X.assign(c=milk), milk, *rest),
        "the same rows from both": two_draws,
        "a new draw": refitted(seed=1),
        "standard deviation": refitted(variance=lambda said: said.std(axis=0).mean()),
        "max_depth=depth": refitted(depth=5),
        "Is it a root": lambda *given: refitted()(*given) ** [1, 0.5],
        "`axis=0`": refitted(variance=np.var),
        "average prediction": refitted(error=lambda said: said.mean(axis=0)),
        "add the variance": lambda *given: np.cumsum(refitted()(*given)),
        "wrong order": lambda *given: refitted()(*given)[::-1],
    },
    "pooling": {
        "single curves": lambda curves, k: curves.var(axis=0).mean(),
        "theory": lambda curves, k: curves.var(axis=0).mean() / k,
        "along the doses": lambda curves, k: pool(curves, k).var(axis=1).mean(),
        "shape of the curve": lambda curves, k: pool(curves, k).var(),
        "interleaved": lambda curves, k: np.mean(np.split(curves, k), axis=0).var(axis=0).mean(),
        "one number": lambda curves, k: pool(curves, k).var(axis=0),
    },
    "twins": {
        "noise level of 1.5": lambda first, second: first.var() - 1,
        "twice": lambda first, second: np.var(first - second),
        "half": lambda first, second: np.var([first, second], axis=0).mean(),
        "its square": lambda first, second: np.std(first - second) / np.sqrt(2),
        "of each pair": lambda first, second: np.var(np.r_[first, second]),
    },
}


def test_the_floor_may_be_found_from_the_covariance_of_the_pairs():
    state, _ = quiz.twins.judge(lambda first, second: first.var() - np.cov(first, second)[0, 1])
    assert state == "right"


@pytest.mark.parametrize("degree", [1, 3, 10])
def test_refits_agree_with_scikit_learn(degree):
    lesson = course.definitions("04_bias_variance")
    x, y = lesson["trials"](degree)
    curves = lesson["refit"](x, y, degree)
    model = make_pipeline(PolynomialFeatures(degree), LinearRegression(tol=1e-12))
    for trial in (0, 1, np.abs(curves).max(axis=1).argmax()):
        theirs = model.fit(x[trial, :, None], y[trial]).predict(lesson["DOSES"][:, None])
        assert curves[trial] == pytest.approx(theirs, abs=1e-3 * np.abs(theirs).max())


@pytest.mark.parametrize("truth", ["cubic", "wave"])
@pytest.mark.parametrize("noise", [0.05, 0.75])
def test_no_column_up_to_the_best_is_cut_off(truth, noise):
    lesson, view = course.definitions("04_bias_variance"), plots.TradeOffView()
    _, parts = lesson["every_degree"](0, noise, truth=lesson[truth])
    view.draw_errors(parts, 1)
    total = parts.sum(axis=1).to_numpy()
    tops = np.array([segment[1, 1] for segment in view.errors.collections[-1].get_segments()])
    whole = max(3, total.argmin() + 1)
    highest = max(view.errors.texts, key=lambda text: text.get_position()[1])
    unit = float(highest.get_text()) / highest.get_position()[1]
    assert unit * tops[:whole] == pytest.approx(total[:whole])
    assert tops[:whole].max() < view.errors.get_ylim()[1]


@pytest.mark.slow
@pytest.mark.parametrize(
    "noise, n, truth, wanted",
    [
        (0.75, 40, "cubic", 1),
        (0.75, 200, "cubic", 3),
        (0.05, 40, "cubic", 3),
        (0.05, 40, "wave", 5),
    ],
)
def test_the_best_degree_follows_the_noise_and_the_plots(noise, n, truth, wanted):
    lesson = course.definitions("04_bias_variance")
    parts = [lesson["every_degree"](seed, noise, n, lesson[truth])[1] for seed in range(20)]
    assert sum(each.sum(axis=1).idxmin() == wanted for each in parts) >= 18


@pytest.mark.slow
@pytest.mark.parametrize("model", [DecisionTreeRegressor(), RandomForestRegressor(10)])
def test_more_rows_leave_the_variance_of_trees_with_no_limit(model):
    lesson, variances = course.definitions("04_bias_variance"), []
    for n in (40, 1_000):
        x, y = lesson["trials"](0, n)
        fits = [model.fit(x[k, :, None], y[k]).predict(lesson["DOSES"][:, None]) for k in range(20)]
        variances.append(np.var(fits, axis=0).mean())
    assert variances[1] > 0.7 * variances[0]


@pytest.mark.parametrize("seed", range(6))
def test_bias_and_variance_add_up_to_scikit_learns_error(seed):
    rng = np.random.default_rng(seed)
    curves, true = rng.integers(0, 3, ([1, 2, 25][seed % 3], 9)), rng.normal(size=9)
    parts = course.definitions("04_bias_variance")["decompose"](curves, true)
    assert parts["bias²"] == pytest.approx(mean_squared_error(true, curves.mean(axis=0)))
    assert sum(parts.values()) == pytest.approx(
        mean_squared_error(np.broadcast_to(true, curves.shape), curves)
    )


@pytest.mark.slow
@pytest.mark.parametrize(
    "model", [KNeighborsRegressor(15), DecisionTreeRegressor(min_samples_leaf=15)]
)
def test_more_rows_cut_the_bias_of_neighbours_and_trees(model):
    lesson = course.definitions("04_bias_variance")
    doses = lesson["DOSES"]

    def bias(seed, n):
        x, y = lesson["trials"](seed, n)
        curves = [model.fit(x[k, :, None], y[k]).predict(doses[:, None]) for k in range(20)]
        return lesson["decompose"](np.array(curves), lesson["cubic"](doses))["bias²"]

    assert all(bias(seed, 200) < bias(seed, 40) / 4 for seed in range(20))


@pytest.mark.slow
def test_degree_ten_has_a_wild_mean_and_a_steady_median():
    lesson = course.definitions("04_bias_variance")
    doses = lesson["DOSES"]
    fits = (lesson["refit"](*lesson["trials"](seed), 10) for seed in range(200))
    errors = 0.25**2 + np.array([((f - lesson["cubic"](doses)) ** 2).mean(axis=1) for f in fits])
    means, medians = errors.mean(axis=1), np.median(errors, axis=1)
    assert means.min() < means[0] / 5 and means.max() > 200 * means[0]
    assert errors.mean() > 5 * np.median(means) and medians.max() < 1.3 * medians.min()
