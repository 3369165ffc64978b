"""Lesson 04: bias, variance and noise."""

import numpy as np

from helpers.exercises import Answer, Exercise, expect
from helpers.questions import Option, Question

line_or_ten = Question(
    "Degree 10 can draw the true curve exactly. A straight line cannot come close. Averaged over "
    "the 300 trials, how will their errors on fresh plots compare?",
    [
        Option(
            "Degree 10 wins, because it contains the truth.",
            "It could set its seven spare coefficients to zero. But nobody tells it to, and forty "
            "noisy plots suggest other values. Run the next cell.",
            id="a",
        ),
        Option(
            "The line wins narrowly, because degree 10 overfits a little.",
            "The direction is right, and in a typical trial the gap is modest. But an average "
            "includes the unlucky trials too. Run the next cell.",
            id="b",
        ),
        Option(
            "The line wins by a factor of ten or more.",
            "Being able to draw the truth is not the same as finding it from forty noisy plots. "
            "Run the next cell.",
            right=True,
            id="c",
        ),
    ],
    prediction=True,
    id="bias_variance.line_or_ten",
)

which_part = Question(
    "Five neighbours each fit the same kind of model to a trial of their own. Their curves agree "
    "almost perfectly. What have they shown?",
    [
        Option(
            "The model has little bias.",
            "Agreement feels like confirmation. But five straight lines would agree too, and all "
            "miss the bend in the same way. Bias is the error that they share.",
            id="a",
        ),
        Option(
            "The model has little variance.",
            "That is all that agreement shows. Whether they agree on the right curve takes a "
            "comparison with yields that none of them was fitted to.",
            right=True,
            id="b",
        ),
        Option(
            "The yields have little noise.",
            "Less noise does bring fits together, but so do a stiff model and a large trial. "
            "Fits can agree closely while single plots scatter widely.",
            id="c",
        ),
    ],
    id="bias_variance.which_part",
)

noisier = Question(
    "A stormy season triples the noise level, to 0.75 t/ha. The truth is the same cubic, and a "
    "trial still has 40 plots. Which degree now has the lowest error?",
    [
        Option(
            "Degree 1",
            "The line's bias stays what it was, while the cubic's variance grows ninefold. Run "
            "the next cell.",
            right=True,
            id="a",
        ),
        Option(
            "Still degree 3",
            "It is still the true form, and still has no bias. But its four coefficients must now "
            "be read from much worse data. Run the next cell.",
            id="b",
        ),
        Option(
            "Degree 5 or more",
            "The plots do look more complicated. But what was added is noise, and a curve that "
            "follows it learns nothing about fresh plots. Run the next cell.",
            id="c",
        ),
    ],
    prediction=True,
    id="bias_variance.noisier",
)

next_step = Question(
    "A straight line predicts yield with a test MSE of 0.40. Its variance is 0.02, and twin plots "
    "put the noise at 0.10. What is most likely to help?",
    [
        Option(
            "Ten times as many training plots.",
            "More data seldom hurts, and it can cut the bias of a tree. But a line stays a line: "
            "more plots remove only its variance, and there is just 0.02 of that.",
            id="a",
        ),
        Option(
            "A stronger penalty.",
            "That is the usual cure for overfitting. It buys less variance with more bias, and "
            "this model has little variance to sell.",
            id="b",
        ),
        Option(
            "Nothing: the model is at the floor.",
            "It is stable, which can look like finished. But the floor is 0.10, a quarter of "
            "its error.",
            id="c",
        ),
        Option(
            "A more flexible model.",
            "0.40 − 0.02 − 0.10 leaves 0.28 of bias², by far the largest part. It is worth "
            "taking on some variance to reduce it.",
            right=True,
            id="d",
        ),
    ],
    id="bias_variance.next_step",
)


def pooled_variance(curves: np.ndarray, k: int) -> float:
    pooled = curves.reshape(-1, k, curves.shape[1]).mean(axis=1)
    return pooled.var(axis=0).mean()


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
            "That is what theory expects. Measure it on the pooled curves.": pooled_variance(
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


pooling = Exercise(
    _check_pooling,
    pooled_variance,
    [
        "First build the pooled curves: the mean of rows 0 to k − 1, the mean of the next k rows, "
        "and so on. Then treat them as `decompose` treats its curves.",
        "`curves.reshape(-1, k, curves.shape[1])` puts the members of each group along axis 1.",
    ],
    "Try `pooled_variance(curves[3], 5)` against `k=1`: about a fifth is left. The average of all "
    "the curves has not moved, so the bias is the same. But it took the plots of five "
    "trials.",
    id="bias_variance.pooling",
    passes="`curves` is a 2-D numpy array. `k` is a whole number.",
)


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
            "That includes the real differences between pairs. Compare each plot with its own "
            "twin.": np.var([first, second]),
        }
        # Loose, because sound estimators differ a little on the same twins.
        expect(answer(first, second), wanted, f"a noise level of {level}", mistakes, tol=0.02)


twins = Exercise(
    _check_twins,
    noise_floor,
    [
        "Twins share their true yield. What is left when you subtract one from the other?",
        "The variances of independent noises add up, in a difference as in a sum. So how many "
        "floors does the mean squared difference hold?",
    ],
    "No model and no truth were needed. This is one reason why field trials repeat each treatment.",
    id="bias_variance.twins",
    passes="`first` and `second` are numpy arrays of equal length.",
)
