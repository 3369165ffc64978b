"""Settings are checked, what is left out is accounted for, and suspects are named."""

import numpy as np
import pytest

from helpers.assignment.report import check_folder
from helpers.assignment.suspects import find_suspects
from helpers.assignment.task import check_folds
from helpers.tables.messages import Problem
from tests.assignment.tables import noise, saved, survey, task_from

ROWS = survey()
N = len(ROWS)
SICK = ROWS.assign(sick=np.where(noise(N) > 0.5, "ill", "well"))


@pytest.mark.parametrize(
    "table, settings, message",
    [
        (ROWS, {"target": "yeild"}, "Did you mean 'yield'"),
        (ROWS, {"target": None}, "Set TARGET"),
        (ROWS, {"target": "field"}, "cannot be the TARGET"),
        (ROWS, {"group": None}, "all three are None"),
        (ROWS, {"group": "field", "time": "x"}, "GROUP and TIME are set"),
        (ROWS, {"coordinates": "x"}, "two columns"),
        (ROWS, {"coordinates": ["x", "y"], "block_size": 1e6}, "one block"),
        (ROWS, {"prices": (1, 5)}, "target is numeric"),
        (ROWS, {"positive": 1}, "more than two classes"),
        (ROWS.head(29), {}, "Too few rows"),
        (ROWS.assign(field=1), {}, "only one group"),
        (ROWS.assign(z=np.nan), {"target": "z"}, "is empty"),
        (ROWS.assign(sick="no"), {"target": "sick"}, "only one class"),
        (ROWS.assign(sick=list("abc") * 80), {"target": "sick"}, "more than two classes"),
        (ROWS.assign(sick=ROWS.index < 3), {"target": "sick"}, "Too few rows of the class"),
        (ROWS[["field", "yield"]], {}, "No column is left"),
        (SICK, {"time": "sick"}, "TIME needs numbers"),
        (SICK, {"target": "sick"}, "Set POSITIVE"),
        (SICK, {"target": "sick", "positive": "il"}, "Did you mean 'ill'"),
        (SICK, {"target": "sick", "positive": "ill", "prices": (1, None)}, "Set both"),
    ],
)
def test_bad_input_gets_its_message(tmp_path, table, settings, message):
    with pytest.raises(Problem, match=message):
        task_from(tmp_path, table, **settings)


@pytest.mark.parametrize(
    "labels, positive",
    [((1, 0), None), ((2, 1), 2), (("Yes", "No"), " yes"), ((True, False), True)],
)
def test_the_positive_class_is_coded_one(tmp_path, labels, positive):
    table = ROWS.assign(sick=np.where(ROWS.index < 50, *labels))
    task = task_from(tmp_path, table, "sick", positive=positive)
    assert task.y.tolist() == [1] * 50 + [0] * (N - 50)


def test_rows_and_columns_left_out_are_accounted_for(tmp_path):
    table = ROWS.assign(n=range(N), code=[f"s{k}" for k in range(N)], crop="wheat")
    table.loc[[0, 1], "yield"], table.loc[5, "field"], table.loc[9, "clay"] = np.nan, np.nan, np.nan
    task = task_from(tmp_path, table)
    account = dict(task.left_out)
    assert account["2 rows without 'yield'"] == "lines 2 to 3"
    assert account["1 row without 'field'"] == "line 7"
    assert "row number" in account["Column 'n'"] and "identifier" in account["Column 'code'"]
    assert list(task.X) == ["x", "y", "elevation", "clay", "moisture", "nitrogen"]
    assert len(task.X) == N - 3 and task.X.clay.isna().sum() == 1
    assert "n" in task_from(tmp_path, table, keep="n").X


def test_a_clean_table_has_no_suspects(tmp_path):
    assert find_suspects(task_from(tmp_path, ROWS)) == []


@pytest.mark.parametrize(
    "table, target, lead",
    [
        (ROWS.assign(z=ROWS["yield"] ** 3), "yield", "'z' is nearly the target"),
        (ROWS.assign(z=ROWS["yield"].map("grade {:.0f}".format)), "yield", "'z' is nearly"),
        (ROWS.assign(t=ROWS.clay + ROWS.moisture), "t", "'clay', 'moisture' add up"),
        (ROWS.assign(t=ROWS.clay > 25), "t", "'clay' is nearly the target"),
        (ROWS.assign(t=noise(N) > 0, dose=ROWS.x.where(noise(N) > 0)), "t", "'dose' is nearly"),
        (ROWS.assign(z=7 * ROWS.index), "yield", "'z' follows the order"),
        (ROWS.iloc[[*range(N), 3, 4]], "yield", "2 duplicated rows"),
        (ROWS.assign(clay=ROWS.clay.mask(ROWS.index < 4, -999)), "yield", "-999 in 'clay'"),
        (ROWS.assign(t=ROWS.clay.mask(ROWS.index < 4, 9999)), "t", "9999 in 't'"),
    ],
)
def test_planted_suspects_are_named(tmp_path, table, target, lead):
    assert any(lead in note.lead for note in find_suspects(task_from(tmp_path, table, target)))


def test_a_fold_with_one_class_to_train_on_stops_the_run(tmp_path):
    task = task_from(tmp_path, ROWS.assign(sick=ROWS.field == 0), "sick")
    with pytest.raises(Problem, match="only one class"):
        check_folds(task, [(np.arange(20, N), np.arange(20))])


def test_a_file_is_no_report_folder(tmp_path):
    with pytest.raises(Problem, match="REPORT_DIR"):
        check_folder(saved(tmp_path, ROWS) / "reports")
