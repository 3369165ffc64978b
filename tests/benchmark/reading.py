"""`python -m tests.benchmark.reading`: the reader beside its libraries, and at its limits."""

import csv
import re
import subprocess
import sys
import time
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from zipfile import ZIP_DEFLATED, ZipFile

import numpy as np
import pandas as pd
from openpyxl import Workbook
from python_calamine import load_workbook

from helpers import read_table

# Run in a process of its own. On Linux, ru_maxrss would count the parent's peak too.
ALONE = """
import re, sys, time
from helpers.tables.reading import read
start = time.process_time()
try:
    outcome = "{:,} by {:,}".format(*read(sys.argv[1]).table.shape)
except ValueError as problem:
    outcome = problem
peak = int(re.search(r"VmHWM:\\s+(\\d+)", open("/proc/self/status").read())[1]) / 2**10
print(f"{outcome} | {time.process_time() - start:.1f} | {peak:,.0f} |")
"""


def table(n):
    """Twenty columns: a date, two of labels, two of counts, and 15 of decimals with gaps."""
    rng = np.random.default_rng(0)
    numbers = rng.normal(50, 20, (n, 15)).round(3)
    return (
        pd.DataFrame(numbers)
        .add_prefix("x")
        .mask(rng.random(numbers.shape) < 0.02)
        .assign(
            date=pd.Timestamp("2015") + pd.to_timedelta(rng.integers(3_000, size=n), "D"),
            field=[f"field {k}" for k in rng.integers(40, size=n)],
            variety=[f"variety {k}" for k in rng.integers(3_000, size=n)],
            plants=rng.integers(500, size=n),
            pests=rng.poisson(3, n),
        )
    )


def cpu_seconds(path, *readers):
    """The best of five turns for each reader, taken in rotation."""
    times = np.empty((5, len(readers)))
    for turn, k in np.ndindex(times.shape):
        start = time.process_time()
        readers[k](path)
        times[turn, k] = time.process_time() - start
    return times.min(axis=0)


def calamine(path, merged=True):
    """By default it also reads the merged cells, as we must."""
    return load_workbook(path).get_sheet_by_index(0, load_merged_cells=merged).to_python()


def save_workbook(rows, path):
    book = Workbook(write_only=True)
    sheet = book.create_sheet()
    sheet.append(list(rows))
    for row in rows.astype(object).where(rows.notna(), None).itertuples(index=False):
        sheet.append(row)
    book.save(path)


def save_with_formulas(plain, path):
    """A copy in which one column is computed, with its results saved."""
    with ZipFile(plain) as source, ZipFile(path, "w", ZIP_DEFLATED) as copy:
        for name in source.namelist():
            copy.writestr(
                name, re.sub(rb'(<c r="T\d+" t="n">)', rb"\1<f>S2</f>", source.read(name))
            )


def speed(folder):
    rows = table(100_000)
    rows.to_csv(folder / "table.csv", index=False)
    rows.to_csv(folder / "quoted.csv", index=False, quoting=csv.QUOTE_NONNUMERIC)
    rows.assign(field=rows.field + ", east").to_csv(folder / "commas.csv", index=False)
    save_workbook(rows, folder / "table.xlsx")
    save_with_formulas(folder / "table.xlsx", folder / "computed.xlsx")
    print(
        "| File | `read_table` | Library | Ratio | With no merged cells |" + "\n" + "|---" * 5 + "|"
    )
    for name in ["table.csv", "quoted.csv", "commas.csv", "table.xlsx", "computed.xlsx"]:
        libraries = [pd.read_csv] if "csv" in name else [calamine, partial(calamine, merged=False)]
        ours, *theirs = cpu_seconds(folder / name, read_table, *libraries)
        ratios = " | ".join(f"{ours / seconds:.1f}" for seconds in theirs)
        print(f"| {name} | {ours:.2f} s | {theirs[0]:.2f} s | {ratios} |", flush=True)


def digits(rows, columns):
    cells = np.random.default_rng(0).integers(10, size=(100, columns)).astype(str)
    body = "".join(",".join(row) + "\n" for row in cells)
    return ",".join(f"x{k}" for k in range(columns)) + "\n" + body * (rows // 100)


def names(rows, columns):
    """Text that never repeats."""
    lines = (",".join(f"s{k}x{n:07}" for k in range(columns)) for n in range(rows + 1))
    return "\n".join(lines)


def memory(folder):
    header, body = table(10_000).to_csv(index=False).split("\n", 1)
    texts = {
        "mixed.csv": lambda: f"{header}\n{body * (99_000_000 // len(body))}",
        "long.csv": lambda: digits(1_000_000, 49),
        "wide.csv": lambda: digits(49_000, 1_000),
        "names.csv": lambda: names(1_000_000, 9),
        "too_wide.csv": lambda: digits(30_000, 1_500),
        "too_long.csv": lambda: digits(1_000_100, 40),
    }
    for name, text in texts.items():
        (folder / name).write_text(text())
    books = {
        "large.xlsx": table(350_000),  # just under the limit once unpacked
        "formula.xlsx": table(100_000).assign(pests=[0] * 99_999 + ["=1+1"]),
        "too_wide.xlsx": pd.DataFrame(np.ones((1_000, 1_500))),
        "too_long.xlsx": pd.DataFrame(np.ones((1_000_100, 2))),
    }
    for name, rows in books.items():
        save_workbook(rows, folder / name)
    print("\n| File | MB | Outcome | CPU seconds | Peak MB |\n|---|---|---|---|---|")
    for path in (folder / name for name in ["table.csv", "table.xlsx", *books, *texts]):
        print(f"| {path.name} | {path.stat().st_size / 1e6:.0f} | ", end="", flush=True)
        subprocess.run([sys.executable, "-c", ALONE, path], check=True)


if __name__ == "__main__":
    with TemporaryDirectory() as scratch:
        speed(Path(scratch))
        if sys.platform == "linux":
            memory(Path(scratch))
