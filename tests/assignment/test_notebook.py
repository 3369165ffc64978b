"""The notebook from its first cell to its report, with a student's settings."""

from html.parser import HTMLParser

import numpy as np
import pandas as pd
import pytest
from nbclient.exceptions import CellExecutionError
from sklearn.base import clone
from sklearn.metrics import brier_score_loss, confusion_matrix, mean_absolute_error
from sklearn.model_selection import LeaveOneGroupOut, cross_val_predict
from sklearn.pipeline import make_pipeline

from helpers import Farm, explorer
from helpers.assignment.findings import findings
from helpers.assignment.report import write_report
from honest_eval.publishing import refresh
from tests import inspection
from tests.assignment.tables import noise, notebook_with, run, saved, survey

ODD = "<script>$x^$ & =1"


@pytest.fixture(autouse=True)
def own_explorers(monkeypatch):
    monkeypatch.setattr(explorer, "live", {})


def leads(names):
    return [note.lead for note in findings(names["result"])]


def sweep():
    return [problem for view in explorer.live.values() for problem in inspection.sweep(view)]


def plots(n=400):
    rows = Farm(0).plots(n, "assignment", prevalence=0.3).drop(columns="p_true").round(2)
    return rows.assign(farm=np.arange(n) % 4, field=np.arange(n) // 4 % 5)


@pytest.fixture(scope="module")
def by_field(tmp_path_factory):
    table = survey(8, 30).rename(columns={"yield": ODD, "clay": "<b>clay"})
    table = table.assign(crop=["<i>rye", "=oats", None] * 80, field=table.field.map("${}$".format))
    table.loc[::7, "moisture"] = np.nan
    folder = tmp_path_factory.mktemp("by_field")
    before = saved(folder, table).read_bytes()
    names = run(folder, table, TARGET=ODD, GROUP="FIELD", UNIT="<u>$/ha", CONCLUSION="</p> $seed")
    assert (folder / "table.csv").read_bytes() == before
    return names


def test_a_leak_through_fields_is_found(by_field):
    assert leads(by_field)[0] == "A gap"
    assert "field" not in by_field["X"]


def test_scores_file_agrees_with_scikit_learn(by_field):
    scores = pd.read_csv(by_field["folder"] / "scores.csv")
    assert list(scores) == ["split", "model", "metric", "value", "low", "high"]
    assert len(scores) == 12 and (scores.low < scores.high).all()
    X, y, fields = by_field["X"], by_field["y"], by_field["task"].keys.field
    model = make_pipeline(clone(by_field["preparation"]), by_field["models"]["linear"])
    p = cross_val_predict(model, X, y, groups=fields, cv=LeaveOneGroupOut())
    ours = scores.set_index(["split", "model", "metric"]).value["honest", "linear", "mae"]
    assert ours == pytest.approx(mean_absolute_error(y, p))


def test_report_is_self_contained_and_keeps_text_as_text(by_field):
    tags, texts, parser = [], [], HTMLParser()
    parser.handle_starttag = lambda tag, attributes: tags.append((tag, dict(attributes)))
    parser.handle_data = texts.append
    parser.feed((by_field["folder"] / "report.html").read_text("utf-8"))
    assert not {"script", "link", "a", "i", "u"} & {tag for tag, _ in tags}
    sources = [attributes["src"] for _, attributes in tags if "src" in attributes]
    assert len(sources) == 2 and all(source.startswith("data:image/png") for source in sources)
    for phrase in (ODD, "<b>clay", "<i>rye", "<u>$/ha", "</p> $seed", "Which question the error"):
        assert phrase in "".join(texts)


def test_an_earlier_report_is_never_overwritten(by_field):
    first = by_field["folder"]
    before = {path: path.read_bytes() for path in first.iterdir()}
    second = write_report(first.parent, by_field["result"], by_field["figures"], "Another", 0)
    assert (first.name, second.name) == ("report-001", "report-002")
    assert {path: path.read_bytes() for path in first.iterdir()} == before


def test_two_classes_by_a_list_of_groups(tmp_path):
    prices = {"FALSE_ALARM_PRICE": 2, "MISS_PRICE": 10}
    names = run(tmp_path, plots(), TARGET="diseased", GROUP=["farm", "field"], **prices)
    result, y, p = names["result"], names["y"], names["forest"]["honest"]
    assert result.n_groups == 20
    assert all(not set(names["groups"][a]) & set(names["groups"][b]) for a, b in names["honest"])
    _, false_alarms, misses, _ = confusion_matrix(y, p >= 1 / 6).ravel()
    cost = 1000 * (2 * false_alarms + 10 * misses) / len(y)
    assert result.score("honest", "forest", "cost").value == pytest.approx(cost)
    assert result.score("honest", "forest", "brier").value == pytest.approx(brier_score_loss(y, p))
    assert leads(names) == ["No gap", "Skill for the forest", "Skill for the linear model"]
    assert sweep() == []


def test_time_trains_on_the_past_and_scores_the_same_rows(tmp_path):
    days = pd.date_range("2023-01-01", periods=60, freq="5D").repeat(4)
    table = survey().assign(day=days.strftime("%d/%m/%Y"), **{"yield": noise(240)})
    names = run(tmp_path, table.sample(frac=1, random_state=0), TIME="day")
    day, scored = names["task"].keys.day, names["scored"]
    assert all(day.iloc[a].max() < day.iloc[b].min() for a, b in names["honest"])
    assert len(scored) == 200 and names["result"].n_groups == 20
    random = mean_absolute_error(names["y"][scored], names["forest"]["random"][scored])
    assert names["values"]["random", "forest", "mae"] == pytest.approx(random)
    assert leads(names)[1].startswith("No skill")
    assert sweep() == []


@pytest.mark.slow
@pytest.mark.parametrize("two_class", [False, True])
def test_coordinates_get_blocks_a_map_and_a_slider(tmp_path, two_class):
    table = survey().drop(columns="field")
    if two_class:
        table["yield"] = table["yield"] > table["yield"].median()
    names = run(tmp_path, table, COORDINATES=["x", "y"], BLOCK_SIZE=450)
    extent = names["task"].keys.groupby(names["groups"]).agg(np.ptp)
    assert (extent < 450).all(axis=None) and not {"x", "y"} & set(names["X"])
    assert len(names["pictures"]) == len(explorer.live) == 2
    assert sweep() == []


@pytest.mark.slow
@pytest.mark.parametrize("split", ["GROUP", "TIME"])
@pytest.mark.parametrize("target", ["diseased", "humidity"])
def test_two_groups_are_too_few_to_tell(tmp_path, split, target):
    table = plots(120).assign(year=[2023, 2024] * 60, 土壌=lambda rows: rows.pop(target))
    names = run(tmp_path, table, TARGET="土壌", **{split: "year"})
    assert not any(
        lead.startswith(("A gap", "No gap", "Skill", "No skill")) for lead in leads(names)
    )
    assert names["scores"].low.isna().all() == (split == "TIME")
    assert " nan" not in (names["folder"] / "report.html").read_text("utf-8")


@pytest.mark.slow
def test_a_bad_setting_reaches_the_student_as_one_message(tmp_path):
    saved(tmp_path, survey())
    notebook = notebook_with(DATA_FILE="table.csv", TARGET="yeild", GROUP="field")
    with pytest.raises(CellExecutionError):
        refresh.execute(notebook, tmp_path)
    [error] = [o for c in notebook.cells for o in c.get("outputs", []) if o.output_type == "error"]
    assert len(error.traceback) == 3 and "Did you mean 'yield'?" in error.traceback[1]
    assert not (tmp_path / "reports").exists()
