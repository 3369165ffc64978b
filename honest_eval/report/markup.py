"""HTML for the notebook and the report. Every piece of text passes through `escape` here."""

import re
from collections.abc import Sequence
from html import escape
from typing import Any

import pandas as pd

from helpers.tables.messages import QUOTED, Note, as_list, counted, quoted
from helpers.tables.reading import Reading
from honest_eval.report.result import Result
from honest_eval.report.task import Task
from honest_eval.report.words import METRICS, score_text, short_name

NO_SUSPECTS = [Note("No suspects", "These checks find only the most obvious leaks.")]


def as_words(value: Any) -> str:
    return "\n".join(map(str, as_list(value))).strip()


def isolated(text: str) -> str:
    """Return a user's words as HTML with a direction of their own, as Persian or Hebrew needs."""
    return escape(text) if text.isascii() else f'<bdi dir="auto">{escape(text)}</bdi>'


def sentence(text: str) -> str:
    """Return our own text as HTML, with the user's quoted words isolated."""
    parts = re.split(f"({QUOTED})", text)
    return "".join(isolated(part) if k % 2 else escape(part) for k, part in enumerate(parts))


def without_maths(page: str) -> str:
    """Return HTML in which Jupyter leaves dollar signs alone."""
    return f'<div class="mathjax_ignore tex2jax_ignore">{page}</div>'


def notes_html(notes: Sequence[Note], fold: bool = False) -> str:
    """Return the notes as an HTML list.

    With `fold`, a long note opens on a click, which a printed page cannot.
    """

    def body(text: str) -> str:
        if not fold or len(text) <= 600:
            return sentence(text)
        return f"<details><summary>{escape(text[:80])}…</summary>{sentence(text)}</details>"

    items = "".join(f"<li><b>{sentence(lead)}:</b> {body(text)}</li>" for lead, text in notes)
    return f'<ul style="max-width: 60em; line-height: 1.5">{items}</ul>'


def table_html(table: pd.DataFrame) -> str:
    def row(tag: str, cells: Sequence[object]) -> str:
        style = 'dir="auto" style="text-align: left"'
        return f"<tr>{''.join(f'<{tag} {style}>{sentence(str(c))}</{tag}>' for c in cells)}</tr>"

    body = "".join(row("td", cells) for cells in table.itertuples(index=False))
    return f"<table><thead>{row('th', list(table))}</thead><tbody>{body}</tbody></table>"


def score_table(result: Result) -> pd.DataFrame:
    """Return each score with its interval, with a model's two splits one above the other."""
    metrics = [metric for metric in result.scores.metric.unique() if metric != "prevalence"]
    return pd.DataFrame(
        {"Model": short_name(model), "Split": split}
        | {METRICS[metric]: score_text(result, split, model, metric) for metric in metrics}
        for model in result.models
        for split in result.plan.splits
        if (split, model) in result.fits.predicted
    )


def column_table(reading: Reading) -> pd.DataFrame:
    def summary(column: pd.Series) -> tuple[str, str]:
        values = column.dropna()
        if values.empty:
            return "missing", ""
        if column.dtype.kind == "f":
            return "numbers", f"{values.min():.8g} to {values.max():.8g}"
        if column.dtype.kind == "M":
            return "dates", f"{values.min():%d %b %Y} to {values.max():%d %b %Y}"
        return "categories", quoted(values.unique(), 3)

    rows = [(name, *summary(c), c.isna().sum()) for name, c in reading.table.items()]
    return pd.DataFrame(rows, columns=["Column", "Read as", "Values", "Missing"])


def reading_notes(reading: Reading) -> list[Note]:
    rows, columns = reading.table.shape
    size = Note(reading.file_name, f"{counted(rows, 'row')} and {counted(columns, 'column')} read")
    return [size, *reading.how, *reading.changes]


def account(task: Task) -> list[Note]:
    rows, features = task.X.shape
    target = f"the amount {task.target!r}"
    if task.two_class:
        target = f"{task.target!r} = {task.classes[1]!r}"
    elif task.classes:
        target = f"the class of {task.target!r} ({quoted(task.classes, len(task.classes))})"
    used = f"{counted(rows, 'row')}, to predict {target}"
    used += f" from {quoted(task.X, features)}" if features else ""
    left_out = [Note(f"Left out · {lead}", text) for lead, text in task.left_out]
    return [Note("Used", used), *left_out]
