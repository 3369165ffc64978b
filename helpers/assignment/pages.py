"""HTML for the notebook and the report. Every piece of text passes through `escape` here."""

from collections.abc import Iterator, Sequence
from html import escape
from typing import TypeVar

import ipywidgets as widgets
import pandas as pd
from IPython.display import display

from helpers.assignment.findings import Result
from helpers.assignment.task import Task
from helpers.tables.messages import Note, counted, quoted
from helpers.tables.reading import Reading

METRICS = {
    "mae": "MAE",
    "r2": "Pooled R²",
    "roc_auc": "ROC-AUC",
    "average_precision": "Average precision",
    "brier": "Brier score",
    "cost": "Bill per 1,000 rows",
}
NO_SUSPECTS = [Note("No suspects", "These checks find only the blatant leaks.")]
Item = TypeVar("Item")


def notes_html(notes: Sequence[Note]) -> str:
    def body(text: str) -> str:
        if len(text) <= 600:
            return escape(text)
        return f"<details><summary>{escape(text[:80])}…</summary>{escape(text)}</details>"

    items = "".join(f"<li><b>{escape(lead)}:</b> {body(text)}</li>" for lead, text in notes)
    return f'<ul style="max-width: 60em; line-height: 1.5">{items}</ul>'


def table_html(table: pd.DataFrame) -> str:
    def row(tag: str, cells: Sequence[object]) -> str:
        style = 'style="text-align: left"'
        return f"<tr>{''.join(f'<{tag} {style}>{escape(str(c))}</{tag}>' for c in cells)}</tr>"

    body = "".join(row("td", cells) for cells in table.itertuples(index=False))
    return f"<table><thead>{row('th', list(table))}</thead><tbody>{body}</tbody></table>"


def score_table(result: Result) -> pd.DataFrame:
    """Each score with its interval, a model's two splits one above the other."""
    scores = result.scores[result.scores.metric != "prevalence"]
    return pd.DataFrame(
        {"Model": model, "Split": split}
        | {METRICS.get(m, m): result.text(split, model, m) for m in scores.metric.unique()}
        for model in scores.model.unique()
        for split in scores.split.unique()
    )


def column_table(reading: Reading) -> pd.DataFrame:
    def summary(column: pd.Series) -> tuple[str, str]:
        values = column.dropna()
        if values.empty:
            return "gaps", ""
        if column.dtype.kind == "f":
            return "numbers", f"{values.min():.8g} to {values.max():.8g}"
        if column.dtype.kind == "M":
            return "dates", f"{values.min():%d %b %Y} to {values.max():%d %b %Y}"
        return "labels", quoted(values.unique(), 3)

    rows = [(name, *summary(c), c.isna().sum()) for name, c in reading.table.items()]
    return pd.DataFrame(rows, columns=["Column", "Read as", "Values", "Gaps"])


def reading_notes(reading: Reading) -> list[Note]:
    rows, columns = reading.table.shape
    size = Note(reading.file_name, f"{counted(rows, 'row')} and {counted(columns, 'column')} read")
    return [size, *reading.how, *reading.changes]


def account(task: Task) -> list[Note]:
    rows, features = task.X.shape
    target = repr(task.target) + (f" = {task.positive!r}" if task.two_class else "")
    used = f"{counted(rows, 'row')}, to predict {target} from {quoted(task.X, features)}"
    left_out = [Note(f"Left out · {lead}", text) for lead, text in task.left_out]
    return [Note("Used", used), *left_out]


def show(content: Sequence[Note] | pd.DataFrame) -> None:
    """Display notes or a table, where neither tags nor dollar signs are interpreted."""
    if isinstance(content, pd.DataFrame):
        page, plain = table_html(content), content.to_string(index=False)
    else:
        page, plain = notes_html(content), "\n".join(": ".join(note) for note in content)
    page = f'<div class="mathjax_ignore tex2jax_ignore">{page}</div>'
    display({"text/html": page, "text/plain": plain}, raw=True)


def progress(items: Sequence[Item], label: str) -> Iterator[Item]:
    """Yield the items while a bar fills."""
    bar = widgets.IntProgress(max=len(items), description=label)
    text = {"text/plain": "Run this cell to see its progress bar"}
    display(bar._repr_mimebundle_() | text, raw=True)
    for item in items:
        yield item
        bar.value += 1
    bar.bar_style = "success"
