import nbformat
import numpy as np
import pandas as pd
import pytest
from matplotlib.colors import to_rgba_array
from scipy.special import logit
from sklearn import metrics
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import (
    FixedThresholdClassifier,
    cross_val_predict,
    cross_validate,
    train_test_split,
)
from sklearn.naive_bayes import MultinomialNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.tree import DecisionTreeClassifier

from helpers import colours
from honest_eval.lessons.confusion_matrix import plots
from honest_eval.publishing import bold, refresh
from tests import course

LESSON = "06_confusion_matrix"


def costs(detectors, cost_ratio=18):
    """The bills of never spraying, the camera, the sensors at 0.10 and always spraying."""
    y, spots, p = detectors
    bill = course.definitions(LESSON)["bill"]
    alarms = {"never": 0 * y, "camera": spots, "sensors": p >= 0.1, "always": 0 * y + 1}
    return pd.Series({name: bill(y, alarm, cost_ratio) for name, alarm in alarms.items()})


TO_TRY = {
    "Catch nearly all": lambda see: see().numbers[0] > 90 and see().numbers[1] < 30,
    "Only sure alarms": lambda see: see().numbers[0] < 10 and see().numbers[1] > 85,
    "No alarms": lambda see: "precision is undefined" in see().headline,
    "Rare fives": lambda see: see().numbers[0] < see().numbers[1],
    "Rare, and strict": lambda see: (
        see().numbers[0] > see(cutoff=0).numbers[0] and see().numbers[2] < 40
    ),
    "Common, and strict": lambda see: see().numbers[0] < 70,
    "Equal prices": lambda see: see().headline.count("the camera") == 2,
    "A miss costs 5": lambda see: (
        "accurate: the camera" in see().headline and "Cheapest: the sensors" in see().headline
    ),
    "Poor sensors": lambda see: (
        "always spray" in see().headline and int(see().texts[-2]) < see().numbers[0]
    ),
    "Recall": lambda see: "TP + FN" in see().texts,
    "F1": lambda see: "TP + TP + FP + FN" in see().texts,
}
CLAIMS = {
    "two_detectors": {
        "accuracy chooses the camera, and ranks the sensors below never spraying": lambda found: (
            list(costs(found, 1).sort_values().index[:3]) == ["camera", "never", "sensors"]
        ),
        "the camera costs over twice the sensors, and more than always spraying": lambda found: (
            costs(found).camera > max(2 * costs(found).sensors, costs(found).always)
        ),
    },
    "into_an_outbreak": {
        "accuracy falls by at least ten points": lambda a: a["claimed"] - a["delivered"] >= 0.1,
        "the four cells predict it within two points": lambda a: (
            abs(a["from the four cells"] - a["delivered"]) < 0.02
        ),
    },
}


def cells_of(tn=None, catches_twice=False):
    def attempt(matrix, digit):
        tp = matrix[digit, digit]
        fp, fn = (m[digit].sum() - (0 if catches_twice else tp) for m in (matrix.T, matrix))
        return tn(matrix) - tp if tn else matrix.sum() - tp - fp - fn, fp, fn, tp

    return attempt


def mail_filter():
    return make_pipeline(StandardScaler(), LogisticRegression(C=0.01))


def both(y, alarm):
    return metrics.precision_score(y, alarm), metrics.recall_score(y, alarm)


def held_out(model=mail_filter, scores=both, alarm=np.greater_equal, on_training=False):
    def attempt(words, spam, cutoff):
        X_train, X_test, y_train, y_test = train_test_split(words, spam)
        X, y = (X_train, y_train) if on_training else (X_test, y_test)
        return scores(y, alarm(model().fit(X_train, y_train).predict_proba(X)[:, 1], cutoff))

    return attempt


def by_hand(words, spam, cutoff):
    lesson, X, y = course.definitions(LESSON), words.to_numpy(), spam.to_numpy()
    model = mail_filter().fit(X[::2], y[::2])
    cells = lesson["four_cells"](y[1::2], model.predict_proba(X[1::2])[:, 1] >= cutoff)
    return round(lesson["precision"](cells), 3), round(lesson["recall"](cells), 3)


def last_rows(words, spam, cutoff):
    p = mail_filter().fit(words[:3_000], spam[:3_000]).predict_proba(words[3_000:])[:, 1]
    return [
        score(spam[3_000:], p >= cutoff, zero_division=0)
        for score in (metrics.precision_score, metrics.recall_score)
    ]


def predicts_all(words, spam, cutoff):
    test = np.random.permutation(len(spam))[3_000:]
    model = MultinomialNB().fit(words.drop(index=test), spam.drop(index=test))
    return np.round(both(spam[test], model.predict_proba(words)[test, 1] >= cutoff), 2)


def neighbours_in_file_order(words, spam, cutoff):
    test = np.random.random(len(spam)) < 0.3
    model = KNeighborsClassifier(15).fit(words[~test], spam[~test])
    return both(spam[test], model.predict_proba(words[test])[:, 1] >= cutoff)


def pooled(words, spam, cutoff):
    p = cross_val_predict(mail_filter(), words, spam, cv=2, method="predict_proba")[:, 1]
    return both(spam, p >= cutoff)


def mean_of_folds(model):
    def attempt(words, spam, cutoff):
        folds = cross_validate(model(cutoff), words, spam, cv=2, scoring=["precision", "recall"])
        return folds["test_precision"].mean(), folds["test_recall"].mean()

    return attempt


RIGHT = [
    by_hand,
    pooled,
    predicts_all,
    neighbours_in_file_order,
    held_out(DecisionTreeClassifier),
    lambda words, *rest: held_out()(StandardScaler().fit_transform(words), *rest),  # a tiny leak
    mean_of_folds(lambda cutoff: FixedThresholdClassifier(mail_filter(), threshold=cutoff)),
    held_out(lambda: RandomForestClassifier(10), alarm=np.greater),
]

WRONG = {
    "your_turn": {
        "was fitted on": held_out(on_training=True),
        "made from `spam`": lambda words, spam, cutoff: pooled(words.assign(c=spam), spam, cutoff),
        "split random": last_rows,
        "every probability reaches": held_out(alarm=lambda p, cutoff: logit(p) >= cutoff),
        '"yes" first': held_out(scores=lambda y, alarm: both(~y, ~alarm)),
        "column 1": held_out(alarm=lambda p, cutoff: 1 - p >= cutoff),
        "swapped": held_out(scores=lambda y, alarm: both(alarm, y)),
        "use `predict`": mean_of_folds(lambda _: mail_filter()),
        "stay the same": held_out(alarm=lambda p, cutoff: p.round() >= cutoff),
        "a fixed cutoff": lambda words, spam, _: held_out()(words, spam, 0.5),
        "first number the accuracy": held_out(
            scores=lambda y, alarm: (np.mean(y == alarm), both(y, alarm)[1])
        ),
        "the same emails": held_out(scores=lambda y, alarm: both(y.sort_index(), alarm)),
        "between 0 and 1": held_out(scores=lambda *given: np.multiply(both(*given), 100)),
    },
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
        for metric in ("precision", "recall", "specificity"):
            if ours[metric] is not None:
                assert lesson[f"{metric}_of"](cells) == pytest.approx(theirs[metric])
        if 0 < y.mean() < 1:
            assert lesson["accuracy_at"](y.mean(), cells) == pytest.approx(theirs["accuracy"])


@pytest.mark.parametrize(
    "catches, false_alarms",
    [(600, 280), (1_460, 8_540), (1_459, 8_000), (700, 760), (1_460, 0), (90, 0), (0, 50), (0, 0)],
)
def test_the_circles_cover_pixels_in_proportion_to_the_counts(catches, false_alarms):
    counts = {"TP": catches, "FN": 1_460 - catches, "FP": false_alarms}
    counts["TN"] = 10_000 - sum(counts.values())
    view = plots.CirclesView(cases=1_460, rows=10_000)
    view.draw(counts)
    for outline in (patch for patch in view.circles.patches if not patch.get_fill()):
        outline.set_visible(False)
    view.circles.get_legend().set_visible(False)
    view.figure.set_dpi(400)
    view.figure.canvas.draw()
    picture = np.asarray(view.figure.canvas.buffer_rgba())[:, : round(view.circles.bbox.x1)]
    fills = to_rgba_array([colours.MODEL, colours.CASE, colours.NON_CASE, colours.FAINT])
    packed = (255 * fills).round().astype(np.uint8).view(np.uint32)
    pixels = np.array([np.sum(picture.view(np.uint32) == fill) for fill in packed])
    radius = np.ptp(view.circles.transData.transform([(0, 0), (1, 0)])[:, 0])
    drawn = 1_460 * pixels / (np.pi * radius**2)
    assert drawn == pytest.approx([*counts.values()], rel=0.01, abs=30)  # edges are blurred


@pytest.mark.parametrize("seed", range(4))
def test_one_against_rest_agrees_with_scikit_learn(seed):
    truth, said = np.random.default_rng(seed).integers(5, size=(2, 200))
    matrix = metrics.confusion_matrix(truth, said)
    for digit, theirs in enumerate(metrics.multilabel_confusion_matrix(truth, said)):
        assert course.checks(LESSON).one_against_rest(matrix, digit) == tuple(theirs.ravel())


def test_the_four_cells_may_come_back_by_name():
    def by_name(matrix, digit):
        tn, fp, fn, tp = cells_of()(matrix, digit)
        return {"TP": tp, "FN": fn, "FP": fp, "TN": tn}

    assert course.quiz(LESSON).one_digit.judge(by_name)[0] == "right"


@pytest.mark.slow
def test_all_60_000_images_give_the_published_figures(tmp_path):
    notebook = course.stored(LESSON)
    [parameters] = [cell for cell in notebook.cells if "parameters" in course.tags(cell)]
    parameters.source = "N_IMAGES = 60_000"
    notebook.cells.append(nbformat.v4.new_code_cell(course.inspecting("problems()")))
    refresh.execute(notebook, tmp_path)
    code = [cell for cell in notebook.cells if cell.cell_type == "code"]
    printed = " ".join(" ".join(map(bold.text_output, code)).split())
    for published in (
        "one fold 0.95035 one fold 0.96035 one fold 0.96040",
        "dummy accuracy 0.90965 5421 fives",
        "{'TN': 53892, 'FP': 687, 'FN': 1891, 'TP': 3530}",
        "precision 83.7%, library 83.7% recall 65.1%, library 65.1%",
    ):
        assert published in printed
    assert [o.text for cell in code for o in cell.outputs if o.get("name") == "stderr"] == []
    assert code[-1].outputs[-1].text.splitlines()[-1] == "[]"


@pytest.mark.slow
@pytest.mark.parametrize(
    "ending",
    [
        "precision = precision_of(cells); recall = recall_of(cells); return precision, recall",
        "return precision(cells), recall(cells)",
    ],
)
def test_an_attempt_may_name_its_results_or_call_the_short_names(ending):
    lesson = course.definitions(LESSON)
    exec(f"def scores(y, alarm): cells = four_cells(y, alarm); {ending}", lesson)
    assert course.quiz(LESSON).your_turn.judge(held_out(scores=lesson["scores"]))[0] == "right"
