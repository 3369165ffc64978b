"""The report to hand in: one new folder for each run."""

import base64
import os
from collections.abc import Mapping
from html import escape
from importlib.resources import files
from pathlib import Path
from string import Template
from typing import Any

import sklearn
from matplotlib.figure import Figure

from helpers.assignment import pages
from helpers.assignment.findings import Result, findings, statements
from helpers.assignment.suspects import find_suspects
from helpers.figures import png
from helpers.tables.messages import Note, Problem

UNWRITTEN = "Not written yet. Put yours in CONCLUSION, and run the notebook again."


def check_folder(report_dir: Any) -> Path:
    """Stop before the long part if the report would have nowhere to go."""
    if not isinstance(report_dir, str | Path):
        raise Problem('Set REPORT_DIR to the name of a folder, in quotes: "reports".')
    path = Path(report_dir).expanduser()
    existing = next(place for place in (path, *path.parents) if os.path.exists(place))
    if not existing.is_dir() or not os.access(existing, os.W_OK):
        raise Problem(f"{str(existing)!r} is not a folder you can write in. Change REPORT_DIR.")
    return path


def write_report(
    report_dir: Any, result: Result, figures: Mapping[str, Figure], conclusion: Any, seed: int
) -> Path:
    """Write report.html and scores.csv. `figures` are keyed by their captions."""
    page = _page(result, figures, str(conclusion or "").strip(), seed)
    try:
        folder = _new_folder(check_folder(report_dir))
        (folder / "report.html").write_text(page, encoding="utf-8")
        result.scores.to_csv(folder / "scores.csv", index=False)
    except OSError as error:
        raise Problem(
            f"The report could not be written: {error.strerror}. Change REPORT_DIR, then run the "
            "settings and this cell again. The scores are still in memory."
        ) from None
    return folder


def _new_folder(parent: Path) -> Path:
    parent.mkdir(parents=True, exist_ok=True)
    endings = [path.name.removeprefix("report-") for path in parent.glob("report-*")]
    last = max((int(ending) for ending in endings if ending.isdecimal()), default=0)
    folder = parent / f"report-{last + 1:03}"
    folder.mkdir()
    return folder


def _page(result: Result, figures: Mapping[str, Figure], conclusion: str, seed: int) -> str:
    task, suspects = result.task, find_suspects(result.task)
    doubt = Note("Suspects remain", "They can flatter both splits. Read their section below.")
    main, *others = [_figure(figure, caption) for caption, figure in figures.items()]
    template = files("helpers.assignment").joinpath("report.html").read_text("utf-8")
    return Template(template).substitute(
        target=escape(task.target),
        file_name=escape(task.reading.file_name),
        statements="".join(
            f"<dt>{escape(a)}</dt><dd>{escape(b)}</dd>" for a, b in statements(result)
        ),
        main_figure=main,
        findings=pages.notes_html(findings(result) + ([doubt] if suspects else [])),
        conclusion=escape(conclusion) or f"<em>{UNWRITTEN}</em>",
        scores=pages.table_html(pages.score_table(result)),
        other_figures="".join(others),
        suspects=pages.notes_html(suspects or pages.NO_SUSPECTS),
        account=pages.notes_html(pages.account(task)),
        reading=pages.notes_html(pages.reading_notes(task.reading)),
        columns=pages.table_html(pages.column_table(task.reading)),
        footer=escape(f"Seed {seed}, scikit-learn {sklearn.__version__}."),
    )


def _figure(figure: Figure, caption: str) -> str:
    figure.canvas.draw()
    source = f"data:image/png;base64,{base64.b64encode(png(figure)).decode()}"
    text = escape(caption)
    return f'<figure><img src="{source}" alt="{text}"><figcaption>{text}</figcaption></figure>'
