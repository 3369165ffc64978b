"""Small tables with a known truth, and the notebook run on them."""

import warnings

import nbformat
import numpy as np
import pandas as pd

from helpers import Farm
from helpers.assignment.task import prepare
from helpers.tables.reading import read
from tests import course

LESSON = "13_your_own_data"


def survey(n_fields=12, points=20, field_effect=2.0):
    """Fields whose hidden levels a random split can learn, and a split by field cannot."""
    rows = Farm(0).fields(n_fields, "assignment", points, field_effect)
    return rows.drop(columns=["season", "yield_true"]).round(2)


def saved(folder, table, name="table.csv"):
    table.to_csv(folder / name, index=False)
    return folder / name


def task_from(folder, table, target="yield", **settings):
    settings = (
        settings if {"time", "coordinates"} & set(settings) else {"group": "field"} | settings
    )
    return prepare(read(saved(folder, table), group=settings.get("group")), target, **settings)


def noise(n):
    return pd.Series(np.random.default_rng(0).normal(size=n)).round(3)


def notebook_with(**settings):
    """The lesson with these settings, and none of the soil data's."""
    notebook = course.stored(LESSON)
    [k] = [k for k, cell in enumerate(notebook.cells) if "parameters" in course.tags(cell)]
    settings = {"GROUP": None, "EXCLUDE": None, "UNIT": None} | settings
    source = "\n".join(f"{name} = {value!r}" for name, value in settings.items())
    notebook.cells.insert(k + 1, nbformat.v4.new_code_cell(source))
    return notebook


def run(folder, table, **settings):
    """Run every cell in this process, which is quicker than a kernel, and return its names."""
    places = {"DATA_FILE": str(saved(folder, table)), "REPORT_DIR": str(folder / "reports")}
    names = {"__name__": "__lesson__"}
    with warnings.catch_warnings(action="error"):
        for cell in notebook_with(**places | {"TARGET": "yield"} | settings).cells:
            if cell.cell_type == "code":
                exec(cell.source, names)
    return names
