"""The worked solutions of lesson 04, and the checkers of its exercises."""

import numpy as np
import pandas as pd

from helpers import datasets
from helpers.exercises import Answer, Wrong, expect
from honest_eval.judging import control, numbers, require_use


def pooled_variance(curves: np.ndarray, k: int) -> float:
    pooled = []
    for start in range(0, len(curves), k):
        pooled.append(curves[start : start + k].mean(axis=0))
    return np.var(pooled, axis=0).mean()


def _check_pooling(answer: Answer) -> None:
    rng = np.random.default_rng(0)
    for trials, k, doses in ((12, 3, 7), (20, 2, 9), (30, 5, 4)):
        curves = np.linspace(-2, 2, doses) + rng.normal(size=(trials, doses))
        pooled = curves.reshape(-1, k, doses).mean(axis=1)
        wanted = pooled_variance(curves, k)
        mistakes = {
            "That is the variance of the single curves. Average each group first.": pooled_variance(
                curves, 1
            ),
            "That is what theory expects. Measure it on the averaged curves.": pooled_variance(
                curves, 1
            )
            / k,
            "That is how much a curve changes along the doses. Variance is across trials: "
            "`axis=0`.": pooled.var(axis=1).mean(),
            "That mixes the shape of the curve into its variance. Take the variance at each dose "
            "first, with `axis=0`.": pooled.var(),
            "That is a standard deviation. The parts of the error are squares.": pooled.std(
                axis=0
            ).mean(),
            "Nearly: now average over the doses, to get one number.": pooled.var(axis=0),
            "Nearly: use numpy's default `ddof=0`, as the lesson does.": pooled.var(
                axis=0, ddof=1
            ).mean(),
            "That makes `k` groups. Make groups of `k` curves each.": pooled_variance(
                curves, trials // k
            ),
            "Your groups are interleaved. Each should be `k` rows that follow one another.": (
                curves.reshape(k, -1, doses).mean(axis=0).var(axis=0).mean()
            ),
        }
        expect(answer(curves, k), wanted, f"{trials} curves in groups of {k}", mistakes)


def noise_floor(first: np.ndarray, second: np.ndarray) -> float:
    # The truth cancels in the difference, which holds the noise of two plots.
    return np.mean((first - second) ** 2) / 2


def _check_twins(answer: Answer) -> None:
    rng = np.random.default_rng(0)
    for level, spread, pairs in ((0.6, 1, 20_000), (1.5, 2, 30_000), (3.0, 1.5, 25_000)):
        true = rng.normal(8, spread, pairs)
        first, second = true + level * rng.normal(size=(2, len(true)))
        wanted = noise_floor(first, second)
        mistakes = {
            "That is twice the floor: a difference holds the noise of both plots.": 2 * wanted,
            "That is half the floor. A pair's own mean is fitted to the pair, so it lies closer "
            "to them than the truth does.": wanted / 2,
            "That is the noise level. The floor is its square.": np.sqrt(wanted),
            "That includes the real differences between pairs. Compare the two plots of each "
            "pair.": np.var([first, second]),
        }
        # Loose, because sound estimators differ a little on the same pairs.
        expect(answer(first, second), wanted, f"a noise level of {level}", mistakes, tol=0.02)


def variance_and_error(X: pd.DataFrame, milk: pd.Series, cow: pd.Series, depth: int) -> tuple:
    from sklearn.metrics import mean_squared_error
    from sklearn.tree import DecisionTreeRegressor

    test = cow % 5 == 0  # about a fifth of the cows, with all their rows
    said, errors = [], []
    for seed in range(10):
        X_drawn = X[~test].sample(1_000, random_state=seed)
        milk_drawn = milk.loc[X_drawn.index]  # the same rows
        tree = DecisionTreeRegressor(max_depth=depth, random_state=seed).fit(X_drawn, milk_drawn)
        predicted = tree.predict(X[test])
        said.append(predicted)
        errors.append(mean_squared_error(milk[test], predicted))
    return np.var(said, axis=0).mean(), np.mean(errors)


UNIT = 10_000  # of the control tables' milk: so large that a root or a square stands out


def _require_quantities(variance: float, error: float) -> None:
    """Judge trees of depth 1 on a single step. They agree, and their error is the noise, 1."""
    if error < 0.5 < variance < 2:
        raise Wrong(
            "On a table where the trees agree, your first number is as large as the noise, and "
            "your second is far smaller. Are they in the wrong order? Return `variance, "
            "test_error`."
        )
    if error < 0.5:
        raise Wrong(
            "On a table with a known noise floor, your test error is far below it. No MSE can be. "
            "Is it a root, an absolute error, or the R² that `score` gives? Return the mean of "
            "the trees' MSEs."
        )
    if error > 3:
        raise Wrong(
            "On a table with an easy pattern, your test error is far above the noise floor. Do "
            "you draw from `X` and from `milk` separately? Take the same rows from both, with "
            "`milk.loc[X_drawn.index]`. Or do you add the MSEs up, and not take their mean?"
        )
    if variance > 0.05:  # with draws of 1,000 rows, it is about 0.002
        raise Wrong(
            "On a table where the trees agree, your variance is large. Do you take it across the "
            "trees, and then the mean? That is `axis=0` if each tree has a row, and `axis=1` if "
            "each has a column. Do you use only predictions, all for the same test rows?"
        )


def _check_turn(answer: Answer) -> str:
    records = datasets.milk_records()
    X = pd.get_dummies(records[["breed", "lactation", "days_in_milk"]])
    milk, cow = records.milk_yield, records.cow
    names = "the variance", "the test error"
    real = {depth: numbers(answer(X, milk, cow, depth), *names) for depth in (2, 20)}
    require_use(answer, (X, milk, cow, 1), X=0, milk=1)

    def measured(values: np.ndarray, target: np.ndarray, depth: int) -> np.ndarray:
        table = pd.DataFrame(np.broadcast_to(values, X.shape), columns=X.columns)
        result = answer(table, pd.Series(UNIT * (10 + target), name=milk.name), cow, depth)
        return np.array(numbers(result, *names)) / UNIT**2

    rng, number, test = np.random.default_rng(0), pd.factorize(cow)[0], cow % 5 == 0
    step, noise = rng.choice([-1.0, 1.0], (2, len(X)))
    column = (2 * step + rng.random(len(X)))[:, None]
    with control("a table of made-up milk records"):
        shallow, deep = (measured(column, 3 * step + noise, depth) for depth in (1, 20))
        if np.allclose(shallow, deep, rtol=1e-6, atol=0):
            raise Wrong(
                "On a noisy table of ours, your function gives the same numbers at depth 1 and at "
                "depth 20. Did you write `DecisionTreeRegressor(max_depth=depth)`?"
            )
        _require_quantities(*shallow)
        # The columns tell the cow, and each cow has a level of her own, -1 or 1.
        traits, level = rng.random((cow.nunique(), X.shape[1])), rng.permutation(cow.nunique()) % 2
        if measured(traits[number], 2.0 * level[number] - 1, 20)[1] < 0.7:
            raise Wrong(
                "We gave each cow one random yield, which nobody could predict for a new cow. Your "
                "test error says that you can. Do you draw from the training cows only, "
                "`X[~test]`, and score on the test cows only? Is a column made from `milk`?"
            )
        if deep[0] < 0.008:
            raise Wrong(
                "On a noisy table, deep trees disagree a lot. Yet your variance is very small. "
                "Does each round make a new tree, and a new draw with another seed? Is your number "
                "a standard deviation? Do you take each test row's variance first, then the mean?"
            )
        # With no noise in the test cows, even a steady model's error is nearly all variance.
        quiet = measured(column, 3 * step + noise * ~test.to_numpy(), 20)
        # If the test rows are all the same too, a single tree is often nearly perfect, by luck.
        alike = np.where(test, 0.5, rng.random(len(X)))[:, None]
        tries = (measured(alike, np.where(test, 0, rng.normal(size=len(X))), 50) for _ in range(6))
        lucky = any(error < 0.6 * variance for variance, error in tries)
        if deep[1] < deep[0] + 0.75 or quiet[1] < 0.6 * quiet[0] or lucky:
            raise Wrong(
                "A test error is at least the variance plus the noise. On one of our tables, yours "
                "is less. Is it the MSE of the average prediction, or of only the last or the best "
                "tree? Score each tree, and take the mean of the scores."
            )
        # Guessing a target of -1 or 1 gives an MSE of 2 at worst. The variance is nearly 1 more.
        if measured(rng.random(X.shape), noise, 50)[1] > 2.25:
            raise Wrong(
                "On a table of random yields, your test error is higher than a tree's MSE can be. "
                "Do you add the variance to it? Each tree's MSE already holds the variance. "
                "Return just the mean of the MSEs."
            )

    sentences = [
        f"At depth {depth} your test error is {error:.1f} kg², of which {variance:.1f} is variance."
        for depth, (variance, error) in real.items()
    ]
    baseline = np.mean((milk[test] - milk[~test].mean()) ** 2)
    sentences.append(f"On the task's split, always saying the mean scores {baseline:.1f}.")
    return " ".join(sentences)


EXERCISES = {
    "pooling": (_check_pooling, pooled_variance),
    "twins": (_check_twins, noise_floor),
    "your_turn": (_check_turn, variance_and_error),
}
