import numpy as np
import pytest
from sklearn import metrics

from honest_eval.publishing import bold
from tests import course

LESSON = "06_confusion_matrix"

CLAIMS = {
    "into_an_outbreak": {
        "accuracy falls by at least ten points": lambda a: a["claimed"] - a["delivered"] >= 0.1,
        "the hit rates foresee it within two points": lambda a: (
            abs(a["from the two hit rates"] - a["delivered"]) < 0.02
        ),
    }
}


def cells_of(tn=None, catches_twice=False):
    def attempt(matrix, digit):
        tp = matrix[digit, digit]
        fp, fn = (m[digit].sum() - (0 if catches_twice else tp) for m in (matrix.T, matrix))
        return tn(matrix) - tp if tn else matrix.sum() - tp - fp - fn, fp, fn, tp

    return attempt


WRONG = {
    "waste_heap": {
        "specificity": lambda m: m[0, 0] / m[0].sum(),
        "precision": lambda m: m[1, 1] / m[:, 1].sum(),
        "pebbles on top": lambda m: m[1, 0] / m[:, 0].sum(),
        "all the stones": lambda m: m[0, 0] / m.sum(),
    },
    "one_digit": {
        "swapped": lambda matrix, digit: cells_of()(matrix.T, digit),
        "rest of the diagonal": cells_of(tn=np.trace),
        "include the catches": cells_of(catches_twice=True),
        "twice": lambda matrix, digit: np.subtract(
            cells_of()(matrix, digit), [matrix[digit, digit], 0, 0, 0]
        ),
        "counts are right": lambda matrix, digit: cells_of()(matrix, digit)[::-1],
        "four counts": lambda matrix, digit: matrix[digit, digit],
    },
}


@pytest.mark.parametrize("seed", range(12))
def test_cells_and_fractions_agree_with_scikit_learn(seed):
    lesson, rng = course.definitions(LESSON), np.random.default_rng(seed)
    y, p = (rng.random(50) < [0, 0.3, 1][seed % 3]).astype(int), rng.integers(0, 10, 50) / 10
    for cutoff in (0, 0.3, 0.35, 1):
        alarm = (p >= cutoff).astype(int)
        cells = lesson["four_cells"](y, alarm)
        assert [*cells.values()] == [*metrics.confusion_matrix(y, alarm, labels=[0, 1]).ravel()]
        theirs = {
            "precision": metrics.precision_score(y, alarm, zero_division=np.nan),
            "recall": metrics.recall_score(y, alarm, zero_division=np.nan),
            "specificity": metrics.recall_score(1 - y, 1 - alarm, zero_division=np.nan),
            "accuracy": metrics.accuracy_score(y, alarm),
            "error rate": metrics.zero_one_loss(y, alarm),
            "F1": metrics.f1_score(y, alarm, zero_division=np.nan),
        }
        ours = {metric: lesson["fraction"](metric, cells) for metric in lesson["FRACTIONS"]}
        assert ours == pytest.approx({m: None if np.isnan(v) else v for m, v in theirs.items()})
        weighted = lesson["accuracy_at"](y.mean(), ours["recall"] or 0, ours["specificity"] or 0)
        assert weighted == pytest.approx(theirs["accuracy"])


@pytest.mark.parametrize("seed", range(4))
def test_one_against_rest_agrees_with_scikit_learn(seed):
    truth, said = np.random.default_rng(seed).integers(5, size=(2, 200))
    matrix = metrics.confusion_matrix(truth, said)
    for digit, theirs in enumerate(metrics.multilabel_confusion_matrix(truth, said)):
        assert course.answers(LESSON).one_against_rest(matrix, digit) == tuple(theirs.ravel())


def test_the_four_cells_may_come_back_by_name():
    def by_name(matrix, digit):
        tn, fp, fn, tp = cells_of()(matrix, digit)
        return {"TP": tp, "FN": fn, "FP": fp, "TN": tn}

    assert course.answers(LESSON).one_digit.judge(by_name)[0] == "right"


@pytest.mark.slow
def test_all_60_000_images_give_the_published_figures():
    notebook = course.stored(LESSON)
    [parameters] = [cell for cell in notebook.cells if "parameters" in course.tags(cell)]
    parameters.source = "N_IMAGES = 60_000"
    notebook, found = course.run(notebook)
    code = [cell for cell in notebook.cells if cell.cell_type == "code"]
    printed = " ".join(" ".join(map(bold.text_output, code)).split())
    for published in (
        "accuracy by fold [0.95035 0.96035 0.9604 ]",
        "dummy accuracy 0.90965 5421 fives",
        "{'TN': 53892, 'FP': 687, 'FN': 1891, 'TP': 3530}",
        "precision 83.7% recall 65.1%",
    ):
        assert published in printed
    assert [o.text for cell in code for o in cell.outputs if o.get("name") == "stderr"] == []
    assert found["problems"] == []
