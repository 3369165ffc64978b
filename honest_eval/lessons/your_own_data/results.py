"""Showing the parts of a result in the notebook."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import pandas as pd
from IPython.display import clear_output, display

from helpers.figures import show
from helpers.running import silenced
from helpers.tables.messages import Note
from honest_eval.judging import numbers
from honest_eval.report import markup, plots
from honest_eval.report.evaluation import Evaluation
from honest_eval.report.words import statements


def two_numbers(attempt: Callable[..., Any], *arguments: Any) -> list[float] | None:
    """Return the exercise's two errors, or None. An unfinished one must not stop the lesson."""
    try:
        with silenced():
            return numbers(attempt(*(each.copy() for each in arguments)), "random", "honest")
    except Exception:  # the exercise's own check says what is wrong
        print("Finish the exercise above. Then run this cell, and the placebo test, again.")
        return None


def say_done(result: Evaluation) -> None:
    """Replace the bar of progress. The warnings of a student's own model stay."""
    if result.task.user_model is None:
        clear_output()
    print(f"Done: {len(result.task.y):,} rows of {result.task.reading.file_name}.")


def show_reading(result: Evaluation) -> None:
    _show([*markup.reading_notes(result.task.reading), *markup.account(result.task)])
    _show(markup.column_table(result.task.reading))


def show_suspects(result: Evaluation) -> None:
    _show(result.suspects or markup.NO_SUSPECTS)


def show_folds(result: Evaluation) -> None:
    _show([statements(result)[0], *result.task.reminders])
    for picture in result.pictures.folds:
        show(*picture)


def show_scores(result: Evaluation) -> None:
    show(*result.pictures.scores)
    _show([*statements(result)[1:], *result.findings])


def show_checks(result: Evaluation) -> None:
    _show(markup.score_table(result))
    for picture in plots.checks(result):
        show(*picture)
    _show(result.limits)


def print_folder(folder: Path, words: dict[str, Any]) -> None:
    print(f"Wrote report.html and scores.csv to {folder.as_posix()}")
    if empty := [name.upper() for name, text in words.items() if not markup.as_words(text)]:
        print("Still empty:", ", ".join(empty))


def _show(content: Sequence[Note] | pd.DataFrame) -> None:
    if isinstance(content, pd.DataFrame):
        page, plain = markup.table_html(content), content.to_string(index=False)
    else:
        page = markup.notes_html(content, fold=True)
        plain = "\n".join(": ".join(note) for note in content)
    display({"text/html": markup.without_maths(page), "text/plain": plain}, raw=True)
