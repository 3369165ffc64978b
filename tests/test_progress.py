"""Questions, exercises, and what is remembered of them."""

import errno
import json
import re
import subprocess
import sys
from dataclasses import replace

import nbformat
import pytest
from filelock import Timeout

from helpers import outline, overview, progress, questions, storage
from helpers.quiz import Quiz
from honest_eval.lessons.start_here import quiz
from honest_eval.publishing import refresh
from tests import course
from tests.workspace.in_use import held_open

QUESTION = quiz.which_to_trust


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    (tmp_path / storage.PRIVATE).mkdir()
    monkeypatch.setattr(progress, "folder", tmp_path)
    monkeypatch.setattr(progress, "_this_kernel", {})
    return tmp_path


@pytest.fixture
def ask(monkeypatch):
    """Returns the buttons and the feedback."""
    boxes = []
    monkeypatch.setattr(questions, "show_controls", boxes.append)

    def ask(question):
        question.ask()
        row, feedback = boxes[-1].children
        return row.children, feedback

    return ask


def each(kind, names=course.LESSONS):
    return [item for name in names for item in kind(course.quiz(name)).values()]


def test_every_option_gets_its_own_verdict_and_feedback(ask, monkeypatch):
    monkeypatch.setattr(progress, "folder", None)
    for question in each(Quiz.questions, course.NOTEBOOKS):
        buttons, feedback = ask(question)
        assert feedback.value == ""
        for letter, button, option in zip("ABCD", buttons, question.options, strict=False):
            button.click()
            lead = f"{letter}: Right." if option.right else f"{letter}: Not quite."
            state = "right" if option.right else "wrong"
            assert feedback.value == questions.note(state, lead, option.feedback)


def test_ids_are_there_and_differ():
    ids = [item.id for item in each(Quiz.questions) + each(Quiz.exercises)]
    assert all(ids) and len(set(ids)) == len(ids)
    assert sorted(task.id for each in outline.lessons() for task in each.activities) == sorted(ids)
    for question in each(Quiz.questions):
        assert len({option.id for option in question.options} - {""}) == len(question.options)


def test_the_first_and_the_latest_answer_are_kept_and_outlast_a_rewrite(ask, folder):
    buttons, _ = ask(QUESTION)
    for k in (1, 0, 2):
        buttons[k].click()
    entry = json.loads((folder / progress.FILE).read_text())["questions"][QUESTION.id]
    assert [(e["answer"], e["right"]) for e in entry.values()] == [("b", False), ("c", True)]
    options = [replace(option, text="new") for option in QUESTION.options[::-1]]
    assert "A: Right." in ask(replace(QUESTION, text="New words", options=options))[1].value


def test_the_lecture_shows_no_answer_from_the_last_class(ask, folder):
    question = each(Quiz.questions, ["lecture"])[0]
    ask(question)[0][0].click()
    assert ask(question)[1].value == "" and not (folder / progress.FILE).exists()


def test_an_untried_exercise_changes_nothing(folder):
    for attempt in (lambda a, b: ..., lambda a, b: 0, quiz.warm_up.answer, lambda a, b: ...):
        quiz.warm_up.check(attempt)
    entry = progress.read(folder)["exercises"][quiz.warm_up.id]
    assert (entry["first"]["right"], entry["latest"]["right"]) == (False, True)


def test_the_page_says_what_is_done_and_what_is_next(ask, folder):
    def page():
        return (folder / overview.PAGE).read_text("utf-8")

    ask(QUESTION)[0][0].click()
    quiz.warm_up.check(lambda a, b: 0)
    assert "(00_start_here.ipynb) | 1 of 1 | 0 | 0 of 1 | [Exercise: a first" in page()
    assert "**Next:** [00 Start here](00_start_here.ipynb): [Exercise: a first" in page()
    quiz.warm_up.check(quiz.warm_up.answer)
    assert "| 1 of 1 | ✓ Done |" in page() and "**Next:** [01 Overfitting]" in page()
    progress.record("questions", "threshold.cheapest_policy", answer="c", right=True)
    assert "**Next:** [10 The threshold](10_threshold.ipynb): [the question" in page()


def test_two_kernels_at_once_lose_no_answer(folder):
    script = (
        "import sys; from helpers import progress\n"
        "for k in range(25): progress.record('exercises', f'{sys.argv[1]}{k}', right=True)"
    )
    kernels = [subprocess.Popen([sys.executable, "-c", script, n], cwd=folder) for n in "ab"]
    assert [kernel.wait() for kernel in kernels] == [0, 0]
    assert len(progress.read(folder)["exercises"]) == 50


@pytest.mark.parametrize("content", ["{", "[]", '{"format":1,"questions":{"a":1},"exercises":{}}'])
def test_a_damaged_file_is_kept_and_a_new_one_begun(ask, folder, content):
    (folder / progress.FILE).write_text(content)
    ask(QUESTION)[0][0].click()
    assert list(progress.read(folder)["questions"]) == [QUESTION.id]
    assert [path.read_text() for path in (folder / storage.PREVIOUS).iterdir()] == [content]


def test_a_newer_format_is_left_alone(ask, folder):
    (folder / progress.FILE).write_text('{"format": 2}')
    buttons, feedback = ask(QUESTION)
    buttons[0].click()
    assert "newer release" in feedback.value
    assert (folder / progress.FILE).read_text() == '{"format": 2}'


def test_a_full_disk_is_named_and_the_answer_still_shown(ask, monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, "No space left")

    monkeypatch.setattr("os.fsync", full)
    buttons, feedback = ask(QUESTION)
    buttons[2].click()
    assert "C: Right." in feedback.value and "No space left" in feedback.value
    assert "C: Right." in ask(QUESTION)[1].value


def test_refresh_neither_reads_nor_writes_progress(folder, monkeypatch):
    source = (
        "from helpers import progress\n"
        "print(progress.latest('exercises', 'a'), progress.record('exercises', 'b', right=True))"
    )
    lesson = folder / "00_trial.ipynb"
    nbformat.write(nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(source)]), lesson)
    progress.record("exercises", "a", right=True)
    monkeypatch.setattr("helpers.release.NOTEBOOKS", folder)
    monkeypatch.setattr(refresh, "_update_readme", lambda: None)
    monkeypatch.chdir(folder)
    refresh.main(["00"])
    assert refresh.read(lesson).cells[0].outputs[0].text.strip() == "{}"
    assert list(progress.read(folder)["exercises"]) == ["a"]


def test_the_page_counts_only_questions_as_right_the_first_time(ask, folder):
    ask(QUESTION)[0][2].click()
    quiz.warm_up.check(lambda a, b: 0)
    page = (folder / overview.PAGE).read_text("utf-8")
    assert "(00_start_here.ipynb) | 1 of 1 | 1 | 0 of 1 |" in page
    assert re.search(r"01_overfitting.ipynb\) \| 0 of \d \|  \| 0 of \d \|  \|", page)


@pytest.mark.parametrize("prediction, lead", [(True, "Predict"), (False, "Question")])
def test_a_question_shows_its_text_and_each_option_by_its_letter(
    ask, monkeypatch, prediction, lead
):
    shown = []
    monkeypatch.setattr(questions, "display", lambda markdown, **_: shown.append(markdown))
    ask(replace(QUESTION, prediction=prediction))
    options = [f"**{letter}.** {o.text}" for letter, o in zip("ABC", QUESTION.options, strict=True)]
    assert shown[0].data.split("\n\n") == [f"**{lead}.** {QUESTION.text}", *options]


def test_a_kernel_reads_under_the_lock(folder, monkeypatch):
    progress.record("exercises", "a", right=True)

    def read(place, read=progress.read):
        with pytest.raises(Timeout):
            storage.lock(folder).acquire(timeout=0)
        return read(place)

    monkeypatch.setattr(progress, "read", read)
    assert progress.latest("exercises", "a")["right"]


def test_an_answer_waits_for_a_program_that_reads_without_the_lock(folder, monkeypatch):
    progress.record("exercises", "a", right=True)
    with held_open(folder / progress.FILE) as file:
        monkeypatch.setattr(storage.time, "sleep", lambda _: file.close())
        assert progress.record("exercises", "b", right=True) == ""
    assert list(progress.read(folder)["exercises"]) == ["a", "b"]


def test_an_answer_counts_as_saved_while_only_the_page_is_in_use(folder, monkeypatch):
    monkeypatch.setattr(storage, "RETRY_PAUSES", [0])
    progress.record("exercises", "a", right=True)
    with held_open(folder / overview.PAGE):
        assert progress.record("questions", QUESTION.id, answer="a", right=False) == ""
    assert QUESTION.id in progress.read(folder)["questions"]


def page_of(folder):
    return (folder / overview.PAGE).read_text("utf-8")


def test_a_finished_core_leads_to_the_next_lesson_and_not_to_an_optional_exercise(folder):
    [lesson] = [each for each in outline.lessons() if each.file == "03_leakage.ipynb"]
    core = [task for task in lesson.activities if not task.optional]
    assert core[-1].id == "leakage.your_turn" and len(core) < len(lesson.activities)
    for task in core:
        progress.record(task.kind, task.id, right=True)
    assert "done the core of [03 Leakage](03_leakage.ipynb). **Next:** [04 " in page_of(folder)
    assert "| ✓ Core done. Optional: [Exercise: a feature" in page_of(folder)


@pytest.mark.parametrize("older_file", [False, True])
def test_a_solved_exercise_stays_solved(folder, older_file):
    for right in (False, True):
        progress.record("exercises", quiz.warm_up.id, right=right)
    if older_file:
        stored = progress.read(folder)
        del stored["exercises"][quiz.warm_up.id]["solved"]
        (folder / progress.FILE).write_text(json.dumps(stored))
    quiz.warm_up.check(lambda a, b: 0)
    assert "(00_start_here.ipynb) | 0 of 1 |  | 1 of 1 |" in page_of(folder)
    assert not progress.latest("exercises", quiz.warm_up.id)["right"]
