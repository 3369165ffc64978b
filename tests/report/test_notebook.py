"""The notebook from its first cell to its report, with a student's settings."""

import hashlib
from contextlib import ExitStack, suppress
from dataclasses import replace
from html.parser import HTMLParser
from unittest.mock import patch

import nbformat
import numpy as np
import pandas as pd
import pytest
from nbclient import NotebookClient

from helpers import Farm, explorer
from helpers.tables.messages import Problem, number
from honest_eval.lessons.your_own_data.plots import BillView, errors_with_blocks
from honest_eval.report import fitting, splitting
from honest_eval.report.findings import judge
from honest_eval.report.plots import drift
from honest_eval.report.settings import QUESTIONS
from tests import course, inspection
from tests.figures.artists import read
from tests.report.tables import (
    LESSON,
    code_cells,
    noise,
    notebook_with,
    run,
    run_quickly,
    saved,
    survey,
    up_to,
)

ODD = "<script>$x^$ & =1"
pytestmark = pytest.mark.slow


@pytest.fixture(autouse=True)
def own_explorers(monkeypatch):
    monkeypatch.setattr(explorer, "live", {})


@pytest.fixture(autouse=True, scope="module")
def small_forests():
    with patch.object(fitting, "TREES", 5), patch.object(splitting, "random_splits", lambda _: 2):
        yield


def leads(names):
    return [note.lead for note in judge(names["result"])]


def page(names):
    return (names["folder"] / "report.html").read_text("utf-8")


def sweep():
    return [problem for view in explorer.live.values() for problem in inspection.sweep(view)]


def plots(n=400):
    rows = Farm(0).plots(n, "assignment", prevalence=0.3).drop(columns="p_true").round(2)
    return rows.assign(farm=np.arange(n) % 4, field=np.arange(n) // 4 % 5)


@pytest.fixture(scope="module")
def by_field(tmp_path_factory):
    table = survey(4, 15).rename(columns={"yield": ODD, "clay": "<b>clay"})
    table = table.assign(crop=["<i>rye", "=oats", None] * 20, field=table.field.map("${}$".format))
    table = table.assign(**{f"a long name for band {k}": noise(60, k) for k in range(30)})
    folder = tmp_path_factory.mktemp("by_field")
    before = saved(folder, table).read_bytes()
    words = {"CONCLUSION": "</p> $seed", "AUTHOR": "<s>Me", "ANSWER_GAP": "Soil differs."}
    names = run(folder, table, TARGET=ODD, GROUP="FIELD", UNIT="<u>$^/ha$", **words)
    assert (folder / "table.csv").read_bytes() == before
    return names | {"fingerprint": hashlib.sha256(before).hexdigest()}


def test_the_report_states_the_honest_error_of_the_scores_file(by_field):
    scores = pd.read_csv(by_field["folder"] / "scores.csv")
    assert list(scores) == ["split", "model", "metric", "value", "low", "high"]
    assert len(scores) == 12 and (scores.low < scores.high).all()
    [error] = scores.query("split == 'honest' and model == 'forest' and metric == 'mae'").value
    assert f"The mean absolute error of the forest is {number(error)} " in page(by_field)


def test_report_is_self_contained_and_keeps_text_as_text(by_field):
    tags, texts, parser = [], [], HTMLParser()
    parser.handle_starttag = lambda tag, attributes: tags.append((tag, dict(attributes)))
    parser.handle_data = texts.append
    parser.feed(page(by_field))
    # What is folded into <details> would be lost in print.
    assert not {"script", "link", "a", "i", "u", "s", "details"} & {tag for tag, _ in tags}
    sources = [attributes["src"] for _, attributes in tags if "src" in attributes]
    assert len(sources) == 3 and all(source.startswith("data:image/png") for source in sources)
    for phrase in (ODD, "<b>clay", "<i>rye", "<u>$^/ha$", "</p> $seed", "<s>Me", "band 29"):
        assert phrase in "".join(texts)


def test_report_can_be_marked(by_field):
    html, prose = page(by_field), "".join(c.source for c in course.stored(LESSON).cells)
    assert all(f"| `{name}` | {question} |" in prose for name, question in QUESTIONS.items())
    assert all(question in html for question in QUESTIONS.values())
    assert (
        '<blockquote dir="auto">Soil differs.</blockquote>' in html
        and html.count("Not answered") == 4
    )
    assert by_field["fingerprint"] in html and "GROUP = &#x27;FIELD&#x27;" in html
    assert 'class="example"' not in html and str(by_field["folder"].parent.parent) not in html


def test_the_example_is_marked_as_the_example(tmp_path):
    names = run(tmp_path, survey(), DATA_FILE=None, TARGET=None)
    assert 'class="example"' in page(names) and leads(names)[0] == "A gap"


def test_words_may_follow_the_fitting_and_an_earlier_report_is_kept(by_field):
    first = by_field["folder"]
    before = {path: path.read_bytes() for path in first.iterdir()}
    names = by_field["settings"].__globals__ | {"CONCLUSION": "On second thoughts"}
    exec(up_to("result.write(", code_cells())[-1], names)
    second = names["folder"]
    assert (first.name, second.name) == ("report-001", "report-002")
    assert "On second thoughts" in page({"folder": second})
    assert {path: path.read_bytes() for path in first.iterdir()} == before


@pytest.mark.parametrize("change", ["another file", "same file", "fails late", "skips cells"])
def test_one_tables_report_is_never_written_for_another(by_field, change):
    names, folder = by_field["settings"].__globals__, by_field["folder"].parent.parent
    file, reports = folder / "table.csv", set((folder / "reports").iterdir())
    table, content = pd.read_csv(file), file.read_bytes()
    settings = {
        name: names[name] for name in ("DATA_FILE", "TARGET", "GROUP", "UNIT", "REPORT_DIR")
    }
    with patch.dict(names), ExitStack() as afterwards:  # the other tests share this run
        afterwards.callback(file.write_bytes, content)
        if change == "another file":
            settings["DATA_FILE"] = str(saved(folder, table.head(5), "short.csv"))
        elif change == "same file":
            saved(folder, table.head(5))
        elif change == "fails late":  # it is read and checked, and then no fold has both classes
            saved(folder, table.assign(**{ODD: table.field == "$0$"}))
        else:
            settings["TARGET"] = "<b>clay"
        *cells, last = up_to("result.write(", code_cells(**settings))
        for source in up_to("evaluate(**", cells)[:-1] if change == "skips cells" else cells:
            with suppress(Problem):
                exec(source, names)
        with pytest.raises(Problem, match="belong to an earlier run"):
            exec(last, names)
    assert set((folder / "reports").iterdir()) == reports


@pytest.fixture(scope="module")
def two_classes(tmp_path_factory):
    folder, prices = tmp_path_factory.mktemp("classes"), {"FALSE_ALARM_PRICE": 2, "MISS_PRICE": 13}
    settings = {"TARGET": "diseased", "GROUP": ["farm", "field"]} | prices
    with patch.object(explorer, "live", {}) as live:
        return run_quickly(folder, plots(), "fold_view", **settings) | {"live": live}


def test_two_classes_by_a_list_of_groups(two_classes):
    names = two_classes
    assert names["result"].plan.groups.max() == 19 and leads(names)[0].startswith("No gap")
    assert leads(names)[1:] == ["Skill for the forest", "Skill for the linear model"]
    assert [inspection.sweep(view) for view in names["live"].values()] == [[], []]


def test_the_bill_sliders_start_at_the_reports_bill(two_classes):
    names = two_classes
    view = BillView(names["result"])
    values, y = names["result"].values, names["task"].y
    headline = view.draw(view.cutoff, 6.5)
    bills = [values[split, "forest", "cost"] for split in ("random", "honest")]
    never, always = 13_000 * y.mean(), 2_000 * (1 - y.mean())
    shown = [text.get_text().rstrip(" ↑") for text in view.bars.texts[-4:]]
    assert view.cutoff == 2 / 15 and shown == list(map(number, [never, *bills, always]))
    assert f"{bills[1] / always:.0%} under the honest split" in headline


@pytest.mark.parametrize("prices", [(2, 13), (1, 18.000001), (1, 19.001)])
def test_costly_misses_can_be_tried_at_any_prices(two_classes, prices):
    result = two_classes["result"]
    plan = replace(result.plan, task=replace(result.task, prices=prices))
    view = BillView(replace(result, fits=replace(result.fits, plan=plan)))
    own, costly = (step.values for step in view.to_try())
    assert own == {} and costly == pytest.approx({"cutoff": 0.05, "cost_ratio": 18}, rel=1e-3)
    assert costly["cutoff"] in view.cutoffs and costly["cost_ratio"] in view.ratios


def test_a_finished_exercise_gets_its_figure_and_its_placebos_and_a_broken_one_stops_nothing(
    capsys,
):
    names, cells = {}, up_to("placebo(", code_cells())
    for attempt in ("1 / 0", "quiz.your_turn.answer(X, y, groups)"):
        for source in cells:
            exec(
                source.replace("return ...", f"return {attempt}").partition("quiz.your_turn.ch")[0],
                names,
            )
    printed = capsys.readouterr().out
    assert (
        printed.count("Finish the exercise") == 1
        and 2.5 < names["errors"][1] / names["errors"][0] < 3.5
    )
    assert "random split: Too hopeful" in printed and "honest split: Passed" in printed


def test_drift_shows_in_the_level_and_in_the_input_that_moved(tmp_path):
    step = np.arange(240) // 40
    table = pd.DataFrame({"year": 2015 + step, "still": noise(240), "moving": step + noise(240, 1)})
    table["yield"] = step**2 + noise(240, 2)
    names = run_quickly(tmp_path, table, "fold_view", TIME="year")
    error, level, inputs = drift(names["result"]).figure.axes
    assert read(level).y == pytest.approx(np.arange(6) ** 2, abs=0.5)
    assert read(inputs, "moving").y[5] > 2 > 0.7 > np.abs(read(inputs, "still").y).max()
    for model in ("forest", "baseline"):
        assert np.mean(read(error, model).y) == pytest.approx(
            names["result"].values["honest", model, "mae"]
        )
    assert -4 < level.get_ylim()[0] < min(read(level).y)  # no room for impossible levels
    assert "from 2015 to 2020" in page(names) and "period by period" in page(names)
    assert sweep() == []


@pytest.mark.parametrize("classes", [0, 2, 3])
def test_the_block_slider_gives_what_a_report_would(tmp_path, classes):
    table = survey().drop(columns="field")
    if classes:
        table["yield"] = pd.qcut(table["yield"], classes, ["yes", "no", "maybe"][:classes])
    other = run(tmp_path, table, "evaluate(**", COORDINATES=["x", "y"], BLOCK_SIZE=300)["result"]
    names = run(tmp_path, table, COORDINATES=["x", "y"], BLOCK_SIZE=450)
    _, errors = errors_with_blocks(names["result"], 300)
    assert errors == [other.values["honest", name, other.error] for name in ("forest", "baseline")]
    assert len(explorer.live) == 2 + (classes == 2) and sweep() == []


@pytest.mark.parametrize(
    "settings",
    [
        {"INDEPENDENT_ROWS": True},
        {"GROUP": "field", "TIME": "file order", "HORIZON": 5},
        {"GROUP": "field", "MY_PREDICTIONS": "mine"},
        {"TIME": "file order", "MY_PREDICTIONS": "mine", "EXCLUDE": ["field", "a"]},
    ],
)
@pytest.mark.parametrize("values", [None, ["yes", "no"], ["oats", "rye", "$^$"]])
def test_every_kind_of_task_reaches_a_report(tmp_path, settings, values):
    y = pd.qcut(noise(150), len(values), values) if values else noise(150)
    table = pd.DataFrame({"field": np.arange(150) % 5, "a": noise(150) + noise(150, 1), "yield": y})
    names = run_quickly(
        tmp_path, table.assign(mine=y.where(noise(150, 2) < 1, y[0])), None, **settings
    )
    assert " nan" not in page(names)
    assert ("your predictions" in leads(names)[0] + leads(names)[1]) == (
        "MY_PREDICTIONS" in settings
    )


@pytest.mark.parametrize("split", ["GROUP", "TIME"])
@pytest.mark.parametrize("target", ["diseased", "humidity"])
def test_two_groups_are_too_few_to_tell(tmp_path, split, target):
    table = plots(120).assign(year=[2023, 2024] * 60, 土壌=lambda rows: rows.pop(target))
    names = run(tmp_path, table, TARGET="土壌", **{split: "year"})
    assert all(lead.startswith("Too few") for lead in leads(names)[1:3])
    assert "No intervals" in leads(names) and names["result"].scores.low.isna().all()
    assert " nan" not in page(names)


def test_in_a_kernel_a_slip_in_the_settings_stops_every_later_cell(tmp_path):
    """A good run, a file name without quotes, and a misspelt target, each stepped to the end."""
    saved(tmp_path, survey(3, 15))
    notebook = notebook_with(DATA_FILE="table.csv", TARGET="yield", GROUP="field")
    [check] = [cell.source for cell in notebook.cells if "evaluate(**" in cell.source]
    write = up_to("result.write(", code_cells())[-1]
    slips = ["DATA_FILE = other.csv", 'DATA_FILE = "table.csv"; TARGET = "yeild"']
    added = [nbformat.v4.new_code_cell(source) for slip in slips for source in (slip, check, write)]
    notebook.cells += added
    NotebookClient(
        notebook, allow_errors=True, resources={"metadata": {"path": tmp_path}}
    ).execute()
    messages = [" ".join(o.traceback) for cell in added for o in cell.outputs]
    assert "ended in an error" in messages[1] and "ended in an error" in messages[2]
    assert "Did you mean 'yield'?" in messages[3] and "TARGET changed" in messages[4]
    assert "Traceback" not in messages[3] and len(list((tmp_path / "reports").iterdir())) == 1


def test_noise_has_no_skill_against_a_baseline_that_leans(tmp_path):
    field = np.arange(160) % 8
    table = pd.DataFrame(
        {"field": field, "a": noise(160), "yield": 5 * (field < 4) + noise(160, 1)}
    )
    names = run_quickly(tmp_path, table.assign(mine=2.5), GROUP="field", MY_PREDICTIONS="mine")
    assert names["result"].ratio(("honest", "linear"), ("honest", "baseline"), "mae").high < 1
    assert [lead.startswith("No skill") for lead in leads(names)[1:4]] == [True] * 3
    summary = page(names).partition("<h2>")[0]
    assert "easy to beat" in summary and "judged as they stand" in summary


@pytest.mark.slow
def test_many_classes_are_told_how_to_get_a_bill(tmp_path, capsys):
    table = survey(4, 15).assign(crop=["rye", "oats", "peas"] * 20)
    run_quickly(tmp_path, table, "BillView(", TARGET="crop", GROUP="field")
    assert "Name the class that you look for in POSITIVE" in capsys.readouterr().out
