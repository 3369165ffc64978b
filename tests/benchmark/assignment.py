"""The report's time and memory, three ways, beside a plain loop that makes the same fits.

Each run has a process of its own, and its times include starting Python and the imports.
"""

import argparse
import subprocess
import sys
import time
from itertools import product
from pathlib import Path
from tempfile import TemporaryDirectory

import nbformat
import numpy as np
import pandas as pd

from honest_eval.publishing import refresh
from tests.report.tables import notebook_with

# It ends every run. Linux counts the peak in kB, macOS in bytes.
USAGE = """
import resource, sys, time
peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
peak /= 2**20 if sys.platform == "darwin" else 2**10
print("\\n", time.time(), time.process_time(), peak)
"""
# The same folds and models, with nothing read twice, checked, judged or written.
PLAIN = """
import pandas as pd
from types import SimpleNamespace
from sklearn.base import clone
from sklearn.model_selection import GroupKFold, KFold
from honest_eval.report.fitting import models_for, preparation_for

X = pd.read_csv("table.csv")
y, field = X.pop("target"), X.pop("field")
classes = () if y.dtype == float else tuple(y.unique())
models = models_for(SimpleNamespace(X=X, y=y, classes=classes, seed=0, user_model=None))
for train, test in [*KFold(5, shuffle=True).split(X), *GroupKFold(5).split(X, y, field)]:
    preparation = preparation_for(X)
    known, new = preparation.fit_transform(X.iloc[train]), preparation.transform(X.iloc[test])
    for model in models.values():
        fitted = clone(model).fit(known, y.iloc[train])
        fitted.predict_proba(new) if classes else fitted.predict(new)
"""
WAYS = {
    "plain loop": PLAIN,
    "call": """
from honest_eval import evaluate
evaluate("table.csv", target="target", group="field").write()
""",
    "command": """
from honest_eval.report.command import main
main(["table.csv", "--target", "target", "--group", "field"])
""",
}
ALL_WAYS = [*WAYS, "loop in a notebook", "notebook"]


def table(n, classes):
    """Thirty columns: 40 fields, 27 numbers with missing values, 3,000 varieties and the target."""
    rng = np.random.default_rng(0)
    field, numbers = rng.integers(40, size=n), rng.normal(size=(n, 27))
    target = numbers[:, :5].sum(axis=1) + rng.normal(size=40)[field] + rng.normal(size=n)
    if classes == 2:
        target = target > 2
    elif classes:
        target = pd.qcut(target, classes, [f"class {k}" for k in range(classes)])
    rows = pd.DataFrame(numbers).add_prefix("x").mask(rng.random(numbers.shape) < 0.02)
    variety = [f"variety {k}" for k in rng.integers(3_000, size=n)]
    return rows.assign(field=field, variety=variety, target=target).round(5)


def in_notebook(folder):
    """Run lesson 13, and yield its usage once the report is written and after the last cell."""
    notebook = notebook_with(DATA_FILE="table.csv", TARGET="target", GROUP="field")
    [report] = [k for k, cell in enumerate(notebook.cells) if "result.write(" in cell.source]
    notebook.cells.insert(report + 1, nbformat.v4.new_code_cell(USAGE))
    notebook.cells.append(nbformat.v4.new_code_cell(USAGE))
    start = time.time()
    refresh.execute(notebook, folder)
    for way, k in {"notebook": report + 1, "with Going further": -1}.items():
        yield way, start, notebook.cells[k].outputs[0].text


def loop_in_notebook(folder):
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(PLAIN + USAGE)])
    start = time.time()
    refresh.execute(notebook, folder)
    yield "loop in a notebook", start, notebook.cells[0].outputs[0].text


def measure(way, folder):
    """Yield the name of a run, when it started, and what it printed."""
    if way not in WAYS:
        yield from in_notebook(folder) if way == "notebook" else loop_in_notebook(folder)
        return
    start, command = time.time(), [sys.executable, "-c", WAYS[way] + USAGE]
    yield way, start, subprocess.run(command, cwd=folder, capture_output=True, check=True).stdout


def main(sizes, targets, ways):
    print("| Rows | Classes | Way | Clock s | CPU s | Peak MB |\n" + "|---" * 6 + "|")
    for n, classes in product(sizes, targets):
        with TemporaryDirectory() as folder:
            table(n, classes).to_csv(Path(folder, "table.csv"), index=False)
            for way, start, printed in (run for each in ways for run in measure(each, folder)):
                end, cpu, peak = map(float, printed.split()[-3:])
                figures = f"{end - start:.1f} | {cpu:.1f} | {peak:,.0f}"
                print(f"| {n:,} | {classes} | {way} | {figures} |", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser("python -m tests.benchmark.assignment", description=__doc__)
    parser.add_argument("rows", type=int, nargs="*", default=[10_000, 100_000])
    parser.add_argument("--classes", type=int, nargs="+", default=[0, 2, 40], help="0: an amount")
    parser.add_argument("--ways", nargs="+", choices=ALL_WAYS, default=ALL_WAYS)
    options = parser.parse_args()
    main(options.rows, options.classes, options.ways)
