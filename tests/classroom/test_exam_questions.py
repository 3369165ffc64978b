"""Many variants of every exam question, against solutions that share no code with the key."""

import ast
import re
import shutil
from collections import Counter
from functools import cache
from itertools import product
from types import SimpleNamespace

import numpy as np
import pytest
from sklearn import metrics

from honest_eval.classroom.exam import drawing
from honest_eval.classroom.exam.writing import MOST_VARIANTS
from honest_eval.refusal import Refusal

LESSONS = list(drawing.lessons())


@cache
def kinds(lesson):
    """For each kind of question, its variants in three exams."""
    exams = [drawing.draw(secret, lesson, MOST_VARIANTS) for secret in "abc"]
    return [sum(variants, []) for variants in zip(*exams, strict=True)]


def everything():
    return [variants for lesson in LESSONS for variants in kinds(lesson)]


def right(question):
    return question.options["ABCD".index(question.letter)]


def number(text):
    """The value that an option prints and the size of its last digit, or None for words."""
    if found := re.fullmatch(r"(?:± )?([+−]?[\d,]+\.?(\d*))(%?)(?: t/ha)?", text):
        scale = 100 if found[3] else 1
        value = float(found[1].replace("−", "-").replace(",", ""))
        return value / scale, 10 ** -len(found[2]) / scale


def table(question):
    """The cells of the printed table, row by row."""
    rows = re.findall(r"^\| (.*) \|$", question.text, re.MULTILINE)
    return [row.split(" | ") for row in rows]


def cells(question):
    """The printed table's numbers, without its headings."""
    return np.array([[number(cell)[0] for cell in row[1:]] for row in table(question)[1:]])


def code(question):
    return question.text.split("```")[1].strip()


def first(text, **signs):
    """The name of the first sign that the text shows."""
    return next(name for name, sign in signs.items() if sign in text)


def read(chart, series, x):
    return chart.series[series][list(chart.x).index(x)]


def learning_curves(q, g):
    training, test = (curve[-1] for curve in q.chart.series)
    if test < g.enough:
        return f"near {test}."
    return "more flexible" if training > g.enough else "simpler"


def depth(q, g):
    training, test = q.chart.series
    assert training == sorted(training, reverse=True) and test.count(min(test)) == 1
    return f"Depth {np.argmin(test) + 1}, and {min(test)} "


def looks(q, g):
    *_, search, _, last = code(q).splitlines()
    if "fit(X, y)" in last:
        return "was fitted to"
    return "honest" if "X_b" in last and "X_b" not in search else "best of many"


def hunt(q, g):
    shuffled = "shuffle=True" in code(q)
    leaks = {
        "A group": shuffled and "points" in q.text,
        "A time": shuffled and "next day" in q.text,
        "A target": "straw" in code(q),
        "A preprocessing": "fit_transform" in code(q),
    }
    [found] = [name for name in leaks if leaks[name]] or ["None"]
    return found


def split(q, g):
    use = first(q.text, random="lost", cows="other cows", farms="other farms", weeks="coming")
    return {"cows": "some cows", "farms": "some of the farms"}.get(use, use)


def next_step(q, g):
    parts = {"training plots": g.variance, "feature": g.noise**2}
    parts["bend"] = round(g.mse, 2) - sum(parts.values())
    return max(parts, key=parts.get)


def choose_and_claim(q, g):
    choice = "Use boosting. Its" if g.old - g.new > g.price else "Stay linear. Boosting's"
    return f"{choice} error has {'been' if g.low > 0 else 'not'}"


def intervals(q, g):
    [clear] = [x for x, ends in zip(q.chart.x, q.chart.series, strict=True) if min(ends) >= 0]
    return f"Challenger {clear}"


def contest(q, g):
    folds = re.findall(r"by_\w+", code(q))
    faults = {
        "not scored on the same": folds[0] != folds[1],
        "do not match the use": folds == ["by_row"] * 2,
        "scaled": "Scaler" not in code(q),
    }
    [found] = [name for name in faults if faults[name]] or ["Nothing"]
    return found


def matrix(q, g):
    head, *rows = table(q)
    counts = {frozenset([row[0], head[k]]): int(row[k]) for row in rows for k in (1, 2)}
    among, share = re.search(r"When (.*), how often (.*)\?”", q.text).groups()
    signs = {"No alarm": "no alarm", "Alarm": "an alarm"}
    signs |= {"Healthy": "healthy", "Diseased": "diseased"}
    among, share = ([s for s in signs if re.search(signs[s], part)][0] for part in (among, share))
    return counts[frozenset([among, share])] / sum(counts[key] for key in counts if among in key)


def cutoff(q, g):
    p, ill = (np.array(row[1:]) for row in table(q))
    return metrics.precision_score(ill == "yes", p.astype(float) >= g.at)


def of_a_season(score, prevalence, recall, specificity):
    shares = [prevalence * recall, prevalence * (1 - recall)]
    shares += [(1 - prevalence) * (1 - specificity), (1 - prevalence) * specificity]
    return score([1, 1, 0, 0], [1, 0, 1, 0], sample_weight=shares)


def roc_curve(q, g):
    [rate] = [x for x, y in zip(q.chart.x, q.chart.series[0], strict=True) if y == g.recall]
    return rate * (g.plots - g.cases)


def rival(q, g):
    plain, smote = q.chart.series
    assert read(q.chart, 0, g.recall) == g.precision > g.new_precision
    assert read(q.chart, 1, g.new_recall) == g.new_precision
    [sign] = set(np.sign(np.subtract(smote, plain)))
    return f"equal recall, precision is {['lower', 'equal', 'higher'][int(sign) + 1]}"


def sampler(q, g):
    mix = "too large a" if "train_test_split(X_even" in code(q) else "the farm's"
    seen = "Over" in code(q) and "fit_resample(X, y)" in code(q)
    return f"{mix} share of disease. The model has seen {'some' if seen else 'none'}"


def prices(q, g):
    p = np.linspace(0, 1, 100_001)
    return p[np.argmax(p * g.miss >= (1 - p) * g.alarm)]


def saving(q, g):
    y = np.arange(1000) < g.cases
    plans = [np.sum(alarm & ~y) + g.ratio * np.sum(~alarm & y) for alarm in np.array([False, True])]
    return min(plans) - g.fp - g.ratio * g.fn


def kind(q, g):
    old, new = cells(q).reshape(2, 2, 2)

    def stays(shares):
        return np.allclose(shares(old), shares(new))

    if stays(lambda t: t / t.sum()):
        return "No drift"
    kinds = {
        "Covariate": stays(lambda t: t[:, 1] / t.sum(axis=1)),
        "Label": stays(lambda t: t[1] / t.sum(axis=0)),
        "Concept": stays(lambda t: t.sum(axis=1) / t.sum()),
    }
    [found] = [name for name in kinds if kinds[name]]
    return found


def audit(q, g):
    [(_, false_alarms, misses)] = [row for row in table(q) if "random," in row[0].split()]
    return (int(false_alarms) + g.ratio * int(misses)) / g.n * 1000


def two_splits(q, g):
    split = "Split by field" if "nobody" in q.text else "Random split"
    gain = read(q.chart, 0, split) - read(q.chart, 1, split)
    assert not np.isclose(gain, q.chart.series).any()
    return gain


# Each takes a question and its values, and gives the number, or words that only one option has.
SOLUTIONS = {
    solve.__name__: solve
    for solve in [learning_curves, depth, looks, hunt, split, two_splits, next_step, contest]
    + [choose_and_claim, intervals, matrix, cutoff, roc_curve, rival, sampler, prices, saving]
    + [kind, audit]
} | {
    "r_squared": lambda q, g: metrics.r2_score(*cells(q)),
    "report": lambda q, g: cells(q)[1, cells(q)[0].argmax()],
    "luck": lambda q, g: 200 * (g.p * (1 - g.p) / (g.rows * g.share / 100)) ** 0.5,
    "parts": lambda q, g: np.mean(
        [(said - g.truth - luck) ** 2 for said in g.said for luck in (-g.noise, g.noise)]
    ),
    "fits": lambda q, g: f"Method {abs(np.mean(q.chart.series, axis=1) - g.truth).argmin() + 1}",
    "outbreak": lambda q, g: of_a_season(metrics.accuracy_score, g.new, g.recall, g.specificity),
    "dry_season": lambda q, g: of_a_season(metrics.precision_score, g.new, g.recall, 1 - g.rate),
    "pairs": lambda q, g: np.mean([case > other for case, other in product(g.p[:3], g.p[3:])]),
    "same_alarms": lambda q, g: 1 / (1 + (1 / g.cutoff - 1) * g.healthy / g.cases),
    "reliability": lambda q, g: g.plots * read(q.chart, 0, g.p),
    "prior": lambda q, g: 1 / (1 + (1 / g.p - 1) * (1 / g.prevalence - 1)),
    "brier": lambda q, g: np.mean((g.p - [1, 1, 0, 0]) ** 2),
    "repair": lambda q, g: first(q.text, spare="forest", prior="logistic"),
    "cost_curves": lambda q, g: q.chart.series[1][np.argmin(q.chart.series[0])],
    "monitor": lambda q, g: f"{sum(4 * p < g.level for p in g.p)}. That does not",
    "shuffle": lambda q, g: float(table(q)[2][2]) - float(table(q)[2][1]),
    "rankings": lambda q, g: (
        f"Column {np.argmax(q.chart.series[1 if 'rely' in q.text else 2]) + 1}"
    ),
    "spraying": lambda q, g: cells(q)[1] @ [1, -1],
}


def test_each_of_the_first_twelve_lessons_has_three_kinds():
    assert all(len(kinds(f"{lesson:02}")) >= 3 for lesson in range(1, 13))


@pytest.mark.parametrize("lesson", LESSONS)
def test_only_the_keys_option_is_the_independent_solution(lesson):
    for question in sum(kinds(lesson), []):
        answer = SOLUTIONS[question.kind](question, SimpleNamespace(**question.given))
        if isinstance(answer, str):
            fit = [option for option in question.options if answer in option.text]
        else:
            printed = {option: number(option.text) for option in question.options}
            fit = [o for o, (value, digit) in printed.items() if abs(value - answer) < digit / 2]
        assert fit == [right(question)], question
        assert len({option.text for option in question.options}) == 4
        assert sum(bool(option.mistake) for option in question.options) == 3


def test_the_commonest_mistake_is_offered_in_every_variant():
    needed = {"report": "best_test", "prices": "ratio", "roc_curve": "of_all", "prior": "same"}
    for question in sum(everything(), []):
        offered = {option.name for option in question.options}
        assert needed.get(question.kind, right(question).name) in offered
        if question.kind == "matrix":  # the same cell, divided by its other total
            assert offered >= {"precision", "recall"} or offered >= {"specificity", "clear"}


def test_variants_differ_and_more_of_them_leave_the_first_alone():
    for variants in everything():
        assert len({(q.text, repr(q.chart)) for q in variants[:MOST_VARIANTS]}) == MOST_VARIANTS
        assert len({right(q).text for q in variants}) > 1, "the answer can be learnt by heart"
    assert repr(drawing.draw("a", "10", 2)) == repr([variants[:2] for variants in kinds("10")])


def test_no_option_is_given_away_by_its_place_length_or_size():
    places, lengths, sizes = Counter(), Counter(), Counter()
    for variants in everything():
        ranks = Counter()
        for question in variants:
            places[question.letter] += 1
            wrong = [option.text for option in question.options if option.mistake]
            text = right(question).text
            if number(text):
                ranks[sum(number(other) < number(text) for other in wrong)] += 1
            else:
                others = list(map(len, wrong))
                assert 0.8 * min(others) <= len(text) <= 1.2 * max(others), question
                lengths[(len(text) > max(others)) - (len(text) < min(others))] += 1
        assert max(ranks.values(), default=0) <= 0.8 * len(variants), question.kind
        sizes += ranks
    assert max(places.values()) < 0.3 * places.total()
    assert max(lengths[-1], lengths[1]) < 0.3 * lengths.total()
    assert max(sizes.values()) < 0.4 * sizes.total()


def test_a_figure_shows_all_its_values_and_those_to_read_lie_on_its_grid():
    for question in sum(everything(), []):
        if chart := question.chart:
            values = np.array(chart.series)
            assert chart.limits[0] <= values.min() <= values.max() <= chart.limits[1], question
            assert np.ptp(chart.limits) / chart.step < 20.5
            if chart.kind == "lines" or question.kind == "two_splits":
                assert np.allclose(values / chart.step, (values / chart.step).round()), question
            assert "{" not in str(chart.words.values()), "a figure's words hold no drawn value"


def test_code_is_five_lines_of_python_and_the_words_are_the_courses():
    for question in sum(everything(), []):
        if "```" in question.text:
            assert len(ast.parse(code(question)).body) == 5
            assert max(map(len, code(question).splitlines())) <= 84, "wider than the paper"
        words = " ".join([question.text, question.working, *map(" ".join, question.options)])
        assert not re.search(r"twin|\bnan\b|np\.float|\d\.\d{7}|−0\.0+\b", words), question


@pytest.mark.parametrize(
    "old, new, said",
    [
        ("{alarm} euros", "{alram} euros", r"threshold.toml, under \[prices\]: 'alram' is unknown"),
        ('"{:.3f}"', '"{:.3f}', r"threshold.toml: .*line 5"),
        ('"Swaps the two prices."', '""', r"under \[prices\]: a mistake has no words"),
    ],
)
def test_a_slip_in_the_words_is_refused_with_its_place(old, new, said, tmp_path, monkeypatch):
    shutil.copy(drawing.QUESTIONS / "threshold.py", tmp_path)
    words = (drawing.QUESTIONS / "threshold.toml").read_text("utf-8")
    (tmp_path / "threshold.toml").write_text(words.replace(old, new), "utf-8-sig")
    monkeypatch.setattr(drawing, "QUESTIONS", tmp_path)
    with pytest.raises(Refusal, match=said):
        drawing.draw("a", "10", 1)
