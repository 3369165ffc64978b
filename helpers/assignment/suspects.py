"""What could flatter a score under any split. The evidence is ours, the verdict the student's."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from helpers.assignment.task import Task
from helpers.tables.messages import Note, counted, on_lines, quoted

CODES = (-99999, -9999, -999.9, -999, -99.9, -99, -9, -1, 99, 999, 999.9, 9999, 99999)
NEAR = 0.95
ASK = "Would you know it at the moment of predicting? If not, add it to EXCLUDE."


def find_suspects(task: Task) -> list[Note]:
    y = pd.Series(task.y, task.X.index, name=task.target)
    checks = (_near_target(task, y), _formula(task), _in_order(task), _duplicates(task, y))
    return [note for check in (*checks, _codes(task, y)) for note in check]


def _near_target(task: Task, y: pd.Series) -> Iterator[Note]:
    for name, column in task.X.items():
        known = column.notna()
        values, truth = column[known], y[known]
        evidence = None
        if task.two_class and not known.all() and abs(known.astype(float).corr(y)) >= NEAR:
            evidence = "Whether it is filled in nearly tells the class."
        elif len(values) < 20 or min(values.nunique(), truth.nunique()) < 2:
            continue
        elif column.dtype == object:
            # Each row is predicted from the others with its label, so rare labels earn nothing.
            alike = truth.groupby(values)
            others = (alike.transform("sum") - truth) / (alike.transform("size") - 1)
            others = others.where(np.isfinite(others), truth.mean())
            explained = 1 - np.mean((truth - others) ** 2) / truth.var(ddof=0)
            if explained >= NEAR**2:
                evidence = f"Its labels alone explain {explained:.0%} of the target's variance."
        elif task.two_class:
            ranks, cases = values.rank(), truth == 1
            auc = (ranks[cases].mean() - (cases.sum() + 1) / 2) / (~cases).sum()
            if max(auc, 1 - auc) >= 0.98:
                evidence = f"Alone it ranks the cases with a ROC-AUC of {max(auc, 1 - auc):.3f}."
        else:
            r = max(values.corr(truth), values.rank().corr(truth.rank()), key=abs)
            if abs(r) >= NEAR:
                evidence = f"Its correlation with the target is {r:.3f}."
        if evidence:
            yield Note(f"{name!r} is nearly the target", f"{evidence} {ASK}")


def _formula(task: Task) -> Iterator[Note]:
    """Parts that add up to the target need not resemble it one by one."""
    numbers = task.X.select_dtypes("number")
    numbers = numbers.loc[:, numbers.std() > 0]
    common = numbers.loc[:, numbers.notna().mean() >= 0.5]
    complete = common.notna().all(axis=1).to_numpy()
    if complete.sum() >= max(30, 3 * common.shape[1]):
        numbers, y = common[complete], task.y[complete]
    else:
        numbers, y = numbers.fillna(numbers.median()), task.y
    numbers = numbers.loc[:, numbers.std() > 0]
    if not 2 <= numbers.shape[1] <= len(y) / 3 or np.ptp(y) == 0:
        return
    z, y = ((numbers - numbers.mean()) / numbers.std()).to_numpy(), (y - y.mean()) / y.std()
    inverse = np.linalg.pinv(z.T @ z, 1e-10, hermitian=True)
    weights = inverse @ (z.T @ y)
    unexplained = np.mean((y - z @ weights) ** 2)
    loss_without = weights**2 / np.diag(inverse) / len(y)
    parts = numbers.columns[loss_without > max(unexplained, 1e-8)]
    if unexplained < 0.005 and len(parts) > 1:
        yield Note(
            f"{quoted(parts, 20)} add up to the target",
            f"A weighted sum explains {1 - unexplained:.2%} of its variance. If the target is "
            "computed from these columns, add them to EXCLUDE.",
        )


def _in_order(task: Task) -> Iterator[Note]:
    for name, column in task.X.select_dtypes("number").items():
        steps = column.dropna().diff().dropna()
        if len(steps) >= 20 and max((steps > 0).mean(), (steps < 0).mean()) >= 0.98:
            yield Note(
                f"{name!r} follows the order of the rows",
                "It moves the same way from nearly every line to the next, as a serial number or "
                "a clock does. If it is one, add it to EXCLUDE, or split by it with TIME.",
            )


def _duplicates(task: Task, y: pd.Series) -> Iterator[Note]:
    rows = pd.concat([task.X, y], axis=1)
    copies = rows.duplicated()
    if copies.any():
        across = (copies & ~pd.concat([rows, task.keys], axis=1).duplicated()).sum()
        leak = f"{across:,} of them, with another {quoted(task.keys)}, can leak through any split. "
        yield Note(
            counted(copies.sum(), "duplicated row"),
            f"The features and the target of an earlier row recur on {on_lines(y.index[copies])}. "
            f"{leak if across else ''}If they are copies and not observations, remove them.",
        )


def _codes(task: Task, y: pd.Series) -> Iterator[Note]:
    for name, column in pd.concat([y, task.X, task.keys], axis=1).select_dtypes("number").items():
        coded = column.isin(CODES)
        rest = column[~coded].dropna()
        if rest.nunique() < 2:
            continue
        low, high = rest.min(), rest.max()
        for code, count in column[coded].value_counts().sort_index().items():
            far = max(low - code, code - high) > (high - low) / 2 and abs(code) > 1
            if far or (code < 0 <= low and rest.nunique() > 2):
                yield Note(
                    f"{code:g} in {name!r} may mean 'not known'",
                    f"It fills {counted(count, 'cell')}, and the other values run from {low:g} to "
                    f"{high:g}. If so, set MISSING = {{{name!r}: [{code:g}]}}.",
                )
    if not task.two_class and y.nunique() <= 5:
        yield Note(
            f"{task.target!r} has only {y.nunique()} values",
            "It is scored as an amount. If the numbers stand for classes, that means nothing.",
        )
