"""What becomes of a student's work when a lesson's text changes."""

import random

import pytest

from tests.workspace.desk import LESSON

# No id, no sentence and no neighbour stays the same.
REWRITTEN = {
    "title-2": "# The trial again",
    "setup-2": "import math\n\nSEED = 0  # another farm",
    "exercise-2": 'def double(x):\n    """Twice x."""\n    return ...\n\n\nseen = double(2)',
    "parameters-2": 'HIGH = 2\nLOW = 1\nTARGET = "clay"  # to predict\nNOTE = ""\nEXTRA = 7',
    "rows-2": "rows = [SEED, LOW, HIGH, EXTRA]",
}


@pytest.fixture(autouse=True)
def first_copy(desk):
    desk.release()
    desk.launch()


@pytest.mark.parametrize("text", [LESSON | {"prose": "## New prose"}, REWRITTEN])
def test_settings_exercise_and_added_cells_arrive_and_run(desk, text):
    desk.edit("setup", "SEED = 0", "SEED = 7")
    desk.edit("parameters", "1, 2", "1, 'ü' and 20")
    desk.edit("parameters", '"""\n"""', '"""\n# mine\n\n  ü\n"""')
    desk.edit("exercise", "return ...", "# my idea\n    return twice(x)\n    # done")
    desk.edit("exercise", "def double", "def twice(x):\n    return 2 * x\n\n\ndef double")
    desk.add("rows", "mine = floor(len(rows) / 2)")
    note = desk.add("exercise", "My *note*", "markdown")
    before = desk.path.read_bytes()

    desk.release(text)
    said = desk.launch()

    names, cells = desk.run(), desk.cells()
    assert [names[name] for name in ("SEED", "LOW", "HIGH", "TARGET")] == [7, 1, 20, "carbon"]
    assert names["NOTE"] == "\n# mine\n\n  ü\n" and names["double"](4) == 8
    assert names["mine"] == len(names["rows"]) // 2
    above_note = cells[list(cells)[list(cells).index(note) - 1]].source
    assert "# my idea" in above_note and "# done" in above_note
    assert text.keys() <= cells.keys() and desk.shown() == []
    assert desk.previous() == [before]
    assert said.count("\n") == 1 and "updated 00_trial. Your work is carried over" in said


def test_a_value_is_carried_and_the_new_comment_and_new_settings_stay(desk):
    desk.edit("parameters", '"carbon"', '"yield"')
    desk.release(REWRITTEN)
    desk.launch()
    source = desk.cells()["parameters-2"].source
    assert 'TARGET = "yield"  # to predict' in source and "EXTRA = 7" in source


def test_settings_that_were_never_edited_take_the_new_defaults(desk):
    desk.edit("setup", "SEED = 0", "SEED = 3  # my place on the list")
    desk.release(REWRITTEN)
    desk.launch()
    assert desk.run()["TARGET"] == "clay"
    assert desk.cells()["setup-2"].source == "import math\n\nSEED = 3  # my place on the list"


def test_an_import_that_a_setting_needs_comes_with_it(desk):
    desk.edit("parameters", 'TARGET = "carbon"', "from math import tau\nTARGET = (1 +\n tau)")
    desk.release(REWRITTEN)
    desk.launch()
    assert desk.run()["TARGET"] == pytest.approx(7.283, abs=0.001)


def test_edits_to_different_statements_of_one_cell_both_hold(desk):
    desk.edit("rows", "sum(rows)", "max(rows)")
    desk.release(rows="rows = [SEED, LOW, HIGH, 9]\ntotal = sum(rows)")
    desk.launch()
    assert desk.run()["total"] == 9


@pytest.mark.parametrize(
    "edit, changes, kept",
    [
        (("rows", "sum(rows)", "max(rows)"), {"rows": "total = 5"}, "total = max(rows)"),
        (("exercise", "...", "x + x"), {"exercise": None}, "    return x + x"),
        (("exercise", "...", "x +"), {"exercise": "def double(x): ..."}, "    return x +"),
        (("parameters", '"carbon"', '"```"'), {"parameters": "LOW = HIGH = 1"}, "````python\nTAR"),
        (("prose", "words.", "words.\nWhy?"), {"prose": "## Other prose"}, "\n\nWhy?"),
        (("end", "total", "total, rows"), {"rows": "total = 5"}, "print(total, rows)"),
    ],
)
def test_what_cannot_be_placed_is_shown_and_the_lesson_runs(desk, edit, changes, kept):
    desk.edit(*edit)
    desk.release(**changes)
    assert "In 00_trial, some of it is in notes" in desk.launch()
    [shown] = desk.shown()
    assert kept in shown and desk.run()

    desk.release(**changes, title="# A third title")
    assert "in notes" not in desk.launch() and desk.shown() == [shown]


def test_code_that_may_fail_in_the_new_text_is_marked_and_a_setting_is_not(desk):
    desk.edit("setup", "SEED = 0", "SEED = 7")
    desk.edit("rows", "sum(rows)", "sum(rows)\nrows[2]")
    added = desk.add("end", "rows[2]")
    desk.release(rows="rows = [SEED]\ntotal = sum(rows)")
    desk.launch()
    tags = {id: set(cell.metadata.get("tags", [])) for id, cell in desk.cells().items()}
    assert {id for id in tags if {"raises-exception", "carried"} <= tags[id]} == {"rows", added}


def test_an_added_cell_waits_for_its_names_or_says_which_are_gone(desk):
    first = desk.add("rows", "size = len(rows)")
    desk.add(first, "twice = 2 * size")
    desk.add("end", "print(total)  # mine")
    desk.add("end", "from helpers.no_longer import here")
    desk.release({k: v for k, v in LESSON.items() if k != "rows"}, end="rows = [1, 2]")
    desk.launch()
    assert desk.run()["twice"] == 4
    assert [("`here`" in text, "`total`" in text) for text in desk.shown()] == [(1, 0), (0, 1)]


def test_an_exercise_cell_that_was_cut_and_pasted_is_still_the_exercise(desk):
    desk.edit("exercise", "...", "2 * x")
    with desk.working() as copy:
        for number, cell in enumerate(copy.cells):
            cell.id = f"pasted-{number}"
    desk.release(REWRITTEN)
    desk.launch()
    assert list(desk.cells()) == list(REWRITTEN) and desk.run()["seen"] == 4


def test_magics_and_pasted_pictures_are_carried(desk):
    desk.edit("exercise", "checked =", "%time double(1)\nchecked =")
    desk.edit("exercise", "...", "x * 2")
    picture = desk.add("end", "![](attachment:a.png)", "markdown")
    with desk.working() as copy:
        copy.cells[-1].attachments = {"a.png": {"image/png": "AAAA"}}
    desk.release(REWRITTEN)
    desk.launch()
    assert "x * 2\n\n\n%time double(1)" in desk.cells()["exercise-2"].source
    assert desk.cells()[picture].attachments == {"a.png": {"image/png": "AAAA"}}


@pytest.mark.parametrize("seed", range(40))
def test_no_line_that_a_student_typed_is_ever_lost(desk, seed):
    rng, marks = random.Random(seed), []
    forms = ["# {}", "{} = 1", "print('{}')", "SEED = '{}'", "  {} (", "def double(x): return '{}'"]
    with desk.working() as copy:
        for cell in rng.sample(copy.cells, 4):
            lines, mark = cell.source.split("\n"), f"typed_{len(marks)}"
            place = rng.randrange(len(lines) + 1)
            lines[place : place + rng.randrange(2)] = [rng.choice(forms).format(mark)]
            cell.source, marks = "\n".join(lines), [*marks, mark]
    text = rng.choice([LESSON, REWRITTEN])
    changed = {id: rng.choice([None, text[id] + "\n# new"]) for id in rng.sample(sorted(text), 3)}
    desk.release(text, **changed)
    assert "Left alone" not in desk.launch()
    now = "\n".join(cell.source for cell in desk.cells().values())
    assert [mark for mark in marks if mark not in now] == []


def test_a_cell_that_holds_a_students_edit_is_not_folded(desk):
    plumbing = {"folded-1": "a = 1", "folded-2": "b = 1"}
    desk.release(LESSON | plumbing)
    desk.launch()
    desk.edit("folded-1", "a = 1", "a = 2")
    desk.release(LESSON | plumbing, prose="## New prose")
    desk.launch()
    hidden = ["jupyter" in desk.cells()[id].metadata for id in plumbing]
    assert hidden == [False, True] and desk.run()["a"] == 2
