"""`evaluate`: read, check, split, fit, score, judge, write."""

from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from textwrap import fill
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd
from tqdm.auto import tqdm

from helpers.tables.messages import Note, respelling
from honest_eval.report import checks, findings, fitting, markup, scoring, suspects
from honest_eval.report.limits import limits
from honest_eval.report.result import Result
from honest_eval.report.settings import NAMES, SETTINGS, WORDS, Settings, check_names
from honest_eval.report.splitting import Plan, make_plan
from honest_eval.report.words import statements

if TYPE_CHECKING:
    from honest_eval.report.plots import MainPictures


class Evaluation(Result):
    """The scores, with what they mean in words. Print it for the findings."""

    @cached_property
    def findings(self) -> list[Note]:
        return self.task.settings.respelt(findings.judge(self))

    @cached_property
    def suspects(self) -> list[Note]:
        found = suspects.find_suspects(self.task) or suspects.perfect_score(self)
        return self.task.settings.respelt(found)

    @cached_property
    def limits(self) -> list[Note]:
        return limits(self)

    @cached_property
    def pictures(self) -> "MainPictures":
        """The figures that the lesson and every report share, so that they are drawn once."""
        from honest_eval.report import plots  # here, so that scores need no matplotlib

        return plots.MainPictures(plots.folds(self.plan), plots.two_splits(self))

    def write(self, report_dir: str | Path = "reports", **words: Any) -> Path:
        """Write report.html and scores.csv into a new folder in `report_dir`, and return it.

        `words` are your own: `author`, `answer_use`, `answer_leaks`, `answer_number`,
        `answer_gap`, `answer_limits` and `conclusion`.
        """
        from honest_eval.report.writing import write  # here, so that scores need no matplotlib

        check_names(words, WORDS)
        with respelling(NAMES, self.task.settings.spelling):
            return write(self, self.suspects, self.limits, self.pictures, report_dir, words)

    def __repr__(self) -> str:
        return "\n\n".join(fill(f"{lead}: {text}", 100) for lead, text in self._summary())

    def _repr_html_(self) -> str:
        return markup.without_maths(markup.notes_html(self._summary()))

    def _summary(self) -> list[Note]:
        doubts = [Note(f"Suspect · {lead}", text) for lead, text in self.suspects]
        return [*statements(self), *self.findings, *doubts]


def evaluate(data_file: str | Path | pd.DataFrame, **settings: Any) -> Evaluation:
    """Score a baseline, a linear model and a forest, under a random split and an honest one.

        result = evaluate("trial.csv", target="yield", group="field")
        print(result)
        result.scores
        result.write("reports")

    Bad input raises one ValueError that lists every mistake. The settings are:
    """
    check_names(settings, [*SETTINGS, "spelling"])
    return run(Settings(data_file, **settings))


evaluate.__doc__ = (evaluate.__doc__ or "") + "".join(
    f"\n    {name.lower():18} {about['meaning']}" for name, about in SETTINGS.items()
)


def run(settings: Settings, mistakes: Sequence[str] = (), quiet_seconds: float = 2) -> Evaluation:
    """Evaluate, unless there are mistakes. Progress shows after `quiet_seconds`."""
    with respelling(NAMES, settings.spelling):
        plan = prepare(settings, mistakes)
        with tqdm(
            desc="Fitting", total=plan.rounds, unit=" folds", delay=quiet_seconds, leave=False
        ) as bar:
            fits = fitting.fit(plan, bar.update)
    return Evaluation(**vars(scoring.score(fits)))


def prepare(settings: Settings, earlier: Sequence[str] = ()) -> Plan:
    """Read, check and split, or raise one Problem with every mistake that can be found."""
    mistakes, plan = checks.Mistakes(earlier), None
    task = checks.check(settings, mistakes)
    if task and checks.splits_as_asked(task):
        with mistakes.noted():
            plan = make_plan(task)
    if mistakes and task and task.user_model is not None and not task.X.empty:
        rows = np.arange(len(task.y))  # without folds, the whole table can still show a failure
        folds = plan.splits["honest"] if plan else [(rows, rows)]
        with mistakes.noted():
            fitting.held_out_predictions(task, {"my_model": task.user_model}, folds)
    mistakes.stop()
    assert plan
    return plan
