import re
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest

from tests import course

CELLS = course.stored("lecture").cells


def best_degree(seen):
    (star,) = [part for part in seen.parts if getattr(part, "get_marker", str)() == "*"]
    return star.get_xdata()[0]


def highest_degree_drawn(seen):
    training, _, test, _, _ = seen.parts[-5:]  # each line with its dot, and the upright line
    return max(*training.get_xdata(), *test.get_xdata())


def mean_bias(seen):
    *_, average, truth = seen.parts
    return np.abs(average.get_ydata() - truth.get_ydata()).mean()


def lowest_bill_at(seen):
    (curve,) = [p for p in seen.parts if len(getattr(p, "get_xdata", list)()) > 100]
    return curve.get_xdata()[curve.get_ydata().argmin()]


TO_TRY = {
    "Degree 15": lambda see: (
        see().numbers[1] < 0.01
        and see().numbers[2] > 10 * see(degree=3).numbers[2]
        and highest_degree_drawn(see(degree=4)) == 4
    ),
    "More plots": lambda see: 0.58 < see().numbers[2] < 0.7,
    "Many models": lambda see: see().numbers[-1] > 65,
    "A larger test": lambda see: 50 < see().numbers[-1] < 55,
    "Fields differ": lambda see: see().numbers[1] > 4 * see().numbers[0],
    "Hide whole fields": lambda see: (
        see().numbers[0] > 3 * see(split="random").numbers[0]
        and see().numbers[1] == see(split="random").numbers[1]
    ),
    "Degree 3": lambda see: mean_bias(see()) < mean_bias(see(degree=1)) / 10,
    "Degree 10": lambda see: see().numbers[1] > see().numbers[2] > see(degree=1).numbers[1],
    "The cubic": lambda see: see().numbers[1] == 0 and see().numbers[3] > 0.8 * see().numbers[4],
    "More noise": lambda see: best_degree(see()) == 1,
    "A larger trial": lambda see: (
        best_degree(see()) == 3
        and see().numbers[2] < see(n=40).numbers[2] / 4
        and see().numbers[3] == see(n=40).numbers[3]
    ),
    "Low cutoff": lambda see: see().numbers[0] > 90 and see().numbers[1] > 30,
    "High cutoff": lambda see: see().numbers[0] < 10 and see().numbers[2] > 85,
    "Dry season": lambda see: (
        see().numbers[2] < 15 and abs(see().numbers[0] - see(prevalence=0.146).numbers[0]) < 5
    ),
    "Partly balanced": lambda see: (
        see().numbers[0] == see(share=0.146).numbers[0] and see().numbers[2] < 55
    ),
    "Fully balanced": lambda see: 25 <= see().numbers[2] < 35,
    "Cutoff 0.05": lambda see: (
        0.6 < see().numbers[0] / see().numbers[2] < 0.7
        and see().numbers[1] < see(cutoff=0.5).numbers[1]
    ),
    "Equal prices": lambda see: 0.4 < lowest_bill_at(see()) < 0.6,
    "Four o'clock": lambda see: see().numbers[0] > see().numbers[1] + 20,
    "Six o'clock": lambda see: (
        see().numbers[0] > see(hour=16).numbers[0] and 50 <= see().numbers[1] < 56
    ),
}


def kind(cell):
    return cell.metadata.slideshow.slide_type


def slides():
    """Each slide's first cell, and the text of its notes."""
    found = []
    for cell in CELLS:
        if kind(cell) == "slide":
            found.append([cell, ""])
        elif kind(cell) == "notes":
            found[-1][1] += re.sub(r"\s*\n>\s*", " ", cell.source)
    return found


def test_the_notes_keep_a_clock_that_ends_at_ninety_minutes():
    clock = 0
    for _, notes in slides()[:-1]:
        timing = re.search(r"· (?:(\d) min|a few seconds) · until (\d):(\d\d)", notes)
        minutes, hour, minute = map(int, timing.groups("0"))
        clock += minutes
        assert 60 * hour + minute == clock, notes
    assert clock == 90


def things_to_try(cell):
    return re.findall(r'controls\.preset\(\s*"(.+?)",\s*"(.+?)"', cell.source)


def test_each_button_asks_one_short_question_and_the_notes_say_when_to_press_it():
    for cell, notes in slides():
        steps = things_to_try(cell)
        assert bool(steps) == ("explore(" in cell.source)
        assert re.findall(r"[Pp]ress \*(.+?)\*", notes) == [label for label, _ in steps]
        assert all(re.fullmatch(r"[^.?]{10,50}\?", question) for _, question in steps)


def test_the_notes_name_the_right_answer_to_each_of_the_four_questions():
    questions = course.quiz("lecture").questions()
    assert len(questions) == 4
    for name, question in questions.items():
        (notes,) = [notes for cell, notes in slides() if f"quiz.{name}.ask()" in cell.source]
        right = "ABCD"[[option.right for option in question.options].index(True)]
        assert re.findall(r" ([A-D])\.", notes) == [right]


def test_the_assignment_slide_has_the_rubric_and_the_files_of_the_manual():
    manual = (course.ROOT / "docs/teaching.md").read_text("utf-8")
    (slide,) = [cell.source for cell, _ in slides() if "Your assignment" in cell.source]
    rubric = re.findall(r"^\| (.+?) \(`ANSWER_.*?\) \| (\d+) \|", manual, re.MULTILINE)
    assert rubric and re.findall(r"^\| (.+?) \|.*\| (\d+) \|$", slide, re.MULTILINE) == rubric
    handed_in = re.search(r"Students hand in (`.+?` alone)", manual)[1]
    assert handed_in in slide


def test_each_explorer_names_a_thing_to_try_for_print():
    for cell, _ in slides():
        allowed = [[f"print:{k + 1}"] for k in range(len(things_to_try(cell)))] or [[]]
        assert [tag for tag in course.tags(cell) if tag.startswith("print:")] in allowed


def test_the_opening_figure_has_the_numbers_of_lesson_03():
    ours, theirs = (
        course.definitions(name)["two_splits"](0)[1] for name in ("lecture", "03_leakage")
    )
    assert ours.equals(theirs)


def test_the_notes_give_the_opening_figure_its_baseline():
    farm = lecture().farm
    misses = farm.fields(200, "fresh")["yield"] - farm.fields(9, "survey")["yield"].mean()
    assert any(f"miss by about {misses.abs().mean():.1f}." in notes for _, notes in slides())


def test_the_mean_of_the_trials_is_the_sum_of_the_three_parts():
    curves, parts = lecture().refits(0)
    means = [lecture().trial_errors(fits).mean() for fits in curves.values()]
    assert means == pytest.approx(list(parts.sum(axis=1)))


@pytest.mark.parametrize(("gain", "chosen"), [(0.01, 1), (0.05, 2)])
def test_the_ladder_has_the_two_rules_of_lesson_05(gain, chosen):
    errors = pd.DataFrame(np.random.default_rng(0).normal(0, 0.3, (12, 4)))
    errors += [2, 1, 1 - gain, 2] - errors.mean()
    champion, steps = lecture().climb(errors)
    theirs = course.definitions("05_model_families")["climb"](errors, errors.index, folds=5)
    assert champion == theirs[0] == chosen and steps.verdict[2] == "cannot tell"
    pd.testing.assert_frame_equal(steps, theirs[1])


def verdicts(lecture, seed):
    """The answer to each vote, and what the notes say of the sliders."""
    mae = lecture.two_splits(seed)[1].MAE
    none, strong, blocked = (
        lecture.survey_with(seed, *controls)[2:]
        for controls in ((0, "random"), (2, "random"), (2, "blocked"))
    )
    test_error = lecture.degree_sweep(seed)[2].test
    calm, stormy = (lecture.refits(seed, noise)[1].sum(axis=1) for noise in (0.25, 0.75))
    line, wild = (lecture.trial_errors(lecture.refits(seed)[0][degree]) for degree in (1, 10))
    on_soil, with_heat = lecture.family_errors(seed)
    champion, steps = lecture.climb(on_soil)
    y, p = lecture.fresh_season(seed, trained_at=0.5)
    bills, ranks = lecture.policies(seed), lecture.importances(seed)

    def recall_and_precision(prevalence):
        _, fp, fn, tp = lecture.cells_at(
            0.5, *lecture.by_class(*lecture.fresh_season(seed, prevalence))
        )
        return tp / (tp + fn), tp / (tp + fp)

    usual, dry = recall_and_precision(0.146), recall_and_precision(0.01)
    camera, photos, spotted = lecture.noon_camera(seed)
    noon, later = (
        lecture.judge(camera, lecture.redness(photos * lecture.daylight(hour)), spotted)
        for hour in (12, 16)
    )
    return {
        "new fields: five times the error": mae.delivered >= 5 * mae.random,
        "a small gap with no field effect": 1 < none[1] / none[0] < 2.5,
        "the delivered error soars, and the claim does not": (
            strong[1] > 4 * none[1] and strong[0] < 2 * none[0]
        ),
        "the blocked claim warns": blocked[0] > 3 * strong[0],
        "degree 3 wins on fresh plots": test_error[[1, 3, 15]].idxmin() == 3,
        "the line beats degree 10": calm[1] < calm[10],
        "but narrowly in the median trial": 1 < np.median(wild) / np.median(line) < 1.4,
        "a few trials make most of the mean": np.sort(wild)[-10:].sum() > wild.sum() / 2,
        "noise moves the best degree from 3 to 1": (calm.idxmin(), stormy.idxmin()) == (3, 1),
        "more plots win the cubic back": lecture.refits(seed, 0.75, 200)[1].sum(axis=1).idxmin()
        == 3,
        "we choose the line": champion == "linear",
        "no family can claim to beat it": "better" not in set(steps.verdict.iloc[1:]),
        "a new column beats every family": with_heat.mean() < on_soil.mean().min(),
        "only precision collapses": dry[0] > 0.75 * usual[0] and dry[1] < usual[1] / 3,
        "70% means about three in ten": 0.2 < y[abs(p - 0.7) < 0.05].mean() < 0.4,
        "spraying blindly wins": bills.head(3).idxmin() == "always spray",
        "the prices save about a third against spraying blindly": (
            0.3 < 1 - bills["cutoff from the prices"] / bills.head(3).min() < 0.4
        ),
        "the camera goes wrong": later["accuracy"] < noon["accuracy"] - 0.1,
        "the camera stays sure": later["confidence"] > noon["confidence"] - 0.03,
        "the ticket outranks liming only in the built-in importance": (
            list(ranks.loc["ticket"] > ranks.loc["limed"]) == [True, False]
        ),
    }


def lecture():
    return SimpleNamespace(**course.definitions("lecture"))


def test_the_answers_in_the_notes_hold_on_the_farm_that_is_shown():
    found = verdicts(lecture(), lecture().SEED)
    assert [claim for claim, holds in found.items() if not holds] == []


@pytest.mark.slow
def test_the_answers_in_the_notes_hold_on_18_of_20_farms():
    held = pd.DataFrame([verdicts(lecture(), seed) for seed in range(20)]).sum()
    print(held.to_dict())
    assert held.min() >= 18, held
