import numpy as np
import pytest
from sklearn.linear_model import Ridge
from sklearn.metrics import mean_squared_error
from sklearn.neighbors import KNeighborsRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import PolynomialFeatures
from sklearn.tree import DecisionTreeRegressor

from helpers import Farm
from helpers.answers.bias_variance import twins
from tests import course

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
            (t["sum"] - t["test error"]).abs() <= 3 * t["MC error"]
        ),
        "the cubic has no bias beyond the wobble of its average": lambda t: (
            t["bias²"][3] <= 4 * t["variance"][3] / 300
        ),
    },
    "best_degrees": {
        "cubic: less noise keeps 3, more gives 1": lambda best: list(best.cubic) == [3, 3, 1],
        "wave: a fifth of the noise turns 3 into 5": lambda best: list(best.wave)[:2] == [5, 3],
    },
    "cures": {
        "degree 10 claims least and delivers most": lambda t: (
            t.claimed.idxmin() == t.delivered.idxmax() == "degree 10"
        ),
        "more plots or a mild penalty come within a fifth of the floor": lambda t: all(
            t.delivered[["degree 10, 200 plots", "degree 10, penalty 1"]] < 1.2 * 0.25**2
        ),
        "more plots halve the bias of a penalised model": lambda t: (
            t["bias²"]["the same, 200 plots"] < 0.5 * t["bias²"]["degree 10, penalty 30"]
        ),
        "and leave the line's": lambda t: t["bias²"]["degree 1, 200 plots"] > 0.02,
        "a heavy penalty overshoots": lambda t: (
            t.delivered["degree 10, penalty 30"] > t.delivered["degree 10, penalty 1"]
        ),
    },
}


def pool(curves, k):
    return curves.reshape(-1, k, curves.shape[1]).mean(axis=1)


WRONG = {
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
        "own twin": lambda first, second: np.var(np.r_[first, second]),
    },
}


def test_the_floor_may_be_found_from_the_covariance_of_twins():
    state, _ = twins.judge(lambda first, second: first.var() - np.cov(first, second)[0, 1])
    assert state == "right"


@pytest.mark.parametrize("degree", [1, 3, 10])
@pytest.mark.parametrize("penalty", [0, 1])
@pytest.mark.parametrize("n", [20, 200])
def test_stacked_fits_agree_with_scikit_learn(degree, penalty, n):
    lesson = course.definitions("04_bias_variance")
    x, y = lesson["trials"](Farm(degree), "training", n)
    w = lesson["fit"](x, y, degree, penalty)
    curves, errors = lesson["predict"](w, lesson["DOSES"]), lesson["mse"](w, x, y)
    model = make_pipeline(
        PolynomialFeatures(degree, include_bias=False), Ridge(penalty, solver="svd")
    )
    # The wildest fit is where solving the normal equations loses most digits.
    for trial in (0, 1, np.abs(curves).max(axis=1).argmax()):
        model.fit(x[trial, :, None], y[trial])
        theirs = model.predict(lesson["DOSES"][:, None])
        assert curves[trial] == pytest.approx(theirs, abs=1e-3 * np.abs(theirs).max())
        fitted = model.predict(x[trial, :, None])
        assert errors[trial] == pytest.approx(mean_squared_error(y[trial], fitted), rel=1e-4)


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
        x, y = lesson["trials"](Farm(seed), "training", n)
        curves = [model.fit(x[k, :, None], y[k]).predict(doses[:, None]) for k in range(20)]
        return lesson["decompose"](np.array(curves), lesson["cubic"](doses))["bias²"]

    assert all(bias(seed, 200) < bias(seed, 40) / 4 for seed in range(20))


@pytest.mark.slow
def test_degree_ten_has_a_wild_mean_and_a_steady_median():
    lesson = course.definitions("04_bias_variance")
    doses = lesson["DOSES"]
    fits = [lesson["fit"](*lesson["trials"](Farm(seed), "training"), 10) for seed in range(200)]
    errors = 0.25**2 + np.array([lesson["mse"](w, doses, lesson["cubic"](doses)) for w in fits])
    means, medians = errors.mean(axis=1), np.median(errors, axis=1)
    assert means.min() < means[0] / 5 and means.max() > 200 * means[0]
    assert errors.mean() > 5 * np.median(means) and medians.max() < 1.3 * medians.min()
