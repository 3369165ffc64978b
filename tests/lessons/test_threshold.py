import numpy as np
import pytest
from sklearn.metrics import confusion_matrix

from tests import course

CLAIMS = {
    "habit_and_formula": {
        "the derived cutoff saves at least half": lambda bills: (
            bills["cutoff from the prices"] <= bills["cutoff 0.5"] / 2
        ),
        "spraying everything beats the model at 0.5, but not at the derived cutoff": lambda bills: (
            bills["cutoff from the prices"] < bills["always spray"] < bills["cutoff 0.5"]
        ),
        "the derived cutoff comes within 5% of the oracle": lambda bills: (
            bills["cutoff from the prices"] < 1.05 * bills["oracle"]
        ),
    }
}


def search(alarm=np.greater_equal, swap=False, pick=np.argmin, give_bill=False):
    def attempt(y, p, cost_ratio, candidates):
        prices = (cost_ratio, 1) if swap else (1, cost_ratio)
        bills = [
            np.dot(prices, [np.sum(alarm(p, c) & (y == 0)), np.sum(~alarm(p, c) & (y == 1))])
            for c in candidates
        ]
        return min(bills) if give_bill else candidates[pick(bills)]

    return attempt


WRONG = {
    "search": {
        "`1 + cost_ratio`": lambda y, p, ratio, candidates: search()(y, p, 1 + ratio, candidates),
        "error rates": lambda y, p, ratio, candidates: min(
            candidates, key=lambda c: np.mean(p[y == 0] >= c) + ratio * np.mean(p[y == 1] < c)
        ),
        "candidates [0.05": lambda y, p, ratio, candidates: search()(y, p, ratio, np.unique(p)),
        "prices are swapped": search(swap=True),
        "dearest": search(pick=np.argmax),
        "`>=`": search(alarm=np.greater),
        "reach the bill": lambda y, p, cost_ratio, candidates: search()(y, p, 18, candidates),
        "not its bill": search(give_bill=True),
        "formula": lambda y, p, cost_ratio, candidates: 1 / (1 + cost_ratio),
    },
    "plot_by_plot": {
        "needed spray": lambda p, spray_price, loss: p >= spray_price / (spray_price + loss),
        "costs 1": lambda p, spray_price, loss: p >= 1 / (1 + loss),
        "every plot as diseased": lambda p, spray_price, loss: loss > spray_price,
        "average": lambda p, spray_price, loss: p >= spray_price / loss.mean(),
        "backwards": lambda p, spray_price, loss: p * loss < spray_price,
    },
}


@pytest.mark.parametrize("seed", range(12))
def test_counts_and_bill_agree_with_scikit_learn(seed):
    lesson, rng = course.definitions("10_threshold"), np.random.default_rng(seed)
    y = (rng.random(50) < [0, 0.3, 1][seed % 3]).astype(int)
    p = rng.integers(0, 10, 50) / 10
    cutoffs = np.array([0, 0.3, 0.35, 0.9, 1])
    cells = np.array(lesson["cells_at"](cutoffs, *lesson["sorted_by_class"](y, p)))
    for cutoff, ours in zip(cutoffs, cells.T, strict=True):
        tn, fp, fn, tp = confusion_matrix(y, p >= cutoff, labels=[0, 1]).ravel()
        assert ours == pytest.approx(np.array([tn, fp, fn, tp]) * 20)
        assert lesson["bill"](y, p >= cutoff, 7) == pytest.approx((fp + 7 * fn) * 20)
