import json
import os
import shutil
import subprocess
import sys

import nbformat
import numpy as np
import pandas as pd
import pytest

from honest_eval.classroom import form
from honest_eval.classroom.folder import ClassFolder
from honest_eval.classroom.homework import HOMEWORKS
from honest_eval.classroom.homework.paper import PrivateFarm
from honest_eval.refusal import Refusal
from tests import course


@pytest.fixture
def give(teach, tmp_path):
    def give(*ids, number=2, folder="class", refused=False):
        (tmp_path / "roster.csv").write_text("id,name\n" + "".join(f"{id},N\n" for id in ids))
        return teach(
            "homework", number, tmp_path / "roster.csv", tmp_path / folder, refused=refused
        )

    return give


def contents(folder):
    return {p.relative_to(folder): p.read_bytes() for p in folder.rglob("*") if p.is_file()}


def test_a_late_enrolment_changes_nothing_else(give, tmp_path):
    give("007", "b2")
    out = tmp_path / "class" / "hand-out"
    (out / "007" / "homework-2.ipynb").write_text("the instructor's edit")
    before = contents(out)
    said = give("c3", "007")
    assert "Written now: 1. There already: 1." in said and "kept in the class: b2" in said
    assert contents(out).items() > before.items() and (out / "c3" / "plots.csv").exists()
    assert [s.id for s in ClassFolder.open(tmp_path / "class").students] == ["007", "b2", "c3"]


def test_lost_files_come_back_the_same_or_not_at_all(give, tmp_path, monkeypatch):
    give("007")
    out = tmp_path / "class" / "hand-out"
    before = contents(out)
    shutil.rmtree(out)
    give("007")
    assert contents(out) == before
    shutil.rmtree(out)
    monkeypatch.setattr(ClassFolder, "farm", lambda *_: PrivateFarm(1))  # as after an upgrade
    assert "not those that were handed out" in give("007", refused=True)
    assert not out.exists()


def test_no_rerun_gives_a_student_other_data(give, tmp_path):
    give("007", "ab")
    assert "already has '007'" in give("7", refused=True)
    assert "already has 'ab'" in give("AB", refused=True)
    assert "holds homework 2" in give("007", number=1, refused=True)
    record = tmp_path / "class" / "private" / "class.json"
    record.write_text(record.read_text().replace('"format": 1', '"format": 2'))
    assert "newer release" in give("007", refused=True)
    record.write_text("{")
    assert "damaged" in give("007", refused=True)
    record.unlink()
    assert "restore that file" in give("007", refused=True)


@pytest.mark.parametrize("number", HOMEWORKS)
def test_data_come_from_the_secret_which_stays_at_home(give, tmp_path, number):
    give("a1", "b2", number=number)
    give("a1", number=number, folder="other class")
    folder = ClassFolder.open(tmp_path / "class")
    handed = b"".join(contents(folder.path / "hand-out").values())
    seeds = [folder.farm(student).seed for student in folder.students]
    secrets = [folder.secret.hex(), *map("{:064x}".format, seeds), *map(str, seeds)]
    assert [secret for secret in secrets if secret[:12].encode() in handed] == []
    tables = [path.read_bytes() for path in tmp_path.glob("*/hand-out/*/*.csv")]
    assert len(set(tables)) == len(tables) == 6
    new = next(folder.path.glob("hand-out/a1/ne*.csv"))
    assert not {"yield", "diseased", "p_true", "yield_true"} & set(pd.read_csv(new))
    if os.name != "nt":
        assert (folder.path / "private").stat().st_mode & 0o077 == 0


def test_traps_and_columns_differ_between_students():
    leaks = [HOMEWORKS[1].draw(PrivateFarm(seed)) for seed in range(12)]
    assert len({paper.key["leak"] for paper in leaks}) > 2
    assert len({list(p.tables["survey.csv"]).index(p.key["leak"]) for p in leaks}) > 2
    keys = [HOMEWORKS[3].draw(PrivateFarm(seed)).key for seed in range(20)]
    assert len({key["change"] for key in keys}) == len({key["first"] for key in keys}) == 3


SOLVED = {
    1: {
        "features": "features = [name for name in survey if name not in NOT_FEATURES]",
        "rounds": "from sklearn.model_selection import GroupKFold, cross_val_score\n"
        "rounds = list(GroupKFold(5).split(survey, groups=survey[FIELD]))",
        "claimed_mae": "from sklearn.linear_model import Ridge\n"
        "X, y = survey[features], survey['yield']\n"
        "claimed_mae = -cross_val_score(Ridge(), X, y, cv=rounds, "
        "scoring='neg_mean_absolute_error').mean()",
        "predicted": "predicted = Ridge().fit(X, y).predict(new_fields[features])",
    },
    2: {
        "probability": "known, new = plots, new_plots\nFIT\nprobability = p_new",
        "spray": "spray = p_new >= cutoff",
        "claimed_bill": "claimed_bill = 1000 * cost.mean()",
    },
    3: {
        "first_season": "first_season = FIRST",
        "change": "change = CHANGE",
        "spray": "known = seasons[seasons.season >= first_season]\n"
        "new = next_season.drop(columns='risk')\nFIT\nspray = p_new >= cutoff",
        "claimed_bill": "claimed_bill = 1000 * cost.mean()",
    },
}
FIT = """from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import cross_val_predict
X, y, cutoff = known[list(new)], known.diseased, FALSE_ALARM / (FALSE_ALARM + MISS)
alarm = cross_val_predict(LogisticRegression(), X, y, method="predict_proba")[:, 1] >= cutoff
cost = FALSE_ALARM * (alarm & (y == 0)) + MISS * (~alarm & (y == 1))
p_new = LogisticRegression().fit(X, y).predict_proba(new)[:, 1]"""


def solutions(number, key):
    """Code for each blank, by the name that it sets."""
    blanks = {"FIT": FIT, "FIRST": str(key.get("first")), "CHANGE": repr(key.get("change"))}
    blanks["NOT_FEATURES"] = repr(["yield", key.get("field"), key.get("leak")])
    blanks["FIELD"] = repr(key.get("field"))
    solved = SOLVED[number]
    for blank, value in blanks.items():
        solved = {name: code.replace(blank, value) for name, code in solved.items()}
    return solved


@pytest.mark.parametrize("number", HOMEWORKS)
def test_from_a_roster_through_the_notebook_to_a_gradebook(
    give, teach, tmp_path, monkeypatch, capsys, number
):
    folder = ClassFolder(tmp_path / "class", number, bytes(32), [])
    monkeypatch.setattr("secrets.token_bytes", lambda _: folder.secret)
    give("007", number=number)
    place = folder.path / "hand-out" / "007"
    monkeypatch.chdir(place)
    notebook = nbformat.read(f"homework-{number}.ipynb", 4)
    nbformat.validate(notebook)
    cells = [cell.source for cell in notebook.cells if cell.cell_type == "code"]
    assert "It is within 15% of what is delivered" in "".join(c.source for c in notebook.cells)

    exec("\n".join(cells), {})
    assert capsys.readouterr().out.count("is not filled in yet") >= 3
    assert list(place.glob("*.json")) == []

    solved = solutions(number, folder.key(ClassFolder.open(folder.path).students[0]))
    exec("\n".join(solved.get(cell.partition(" ")[0], cell) for cell in cells), {})
    assert "The form is right" in capsys.readouterr().out
    (file,) = place.glob("*.json")
    assert file.stat().st_size < 250_000 and json.loads(file.read_bytes())["format"] == 1
    shutil.copy(file, folder.path / "hand-in")
    assert "1 marked" in teach("mark", folder.path)
    assert pd.read_csv(folder.path / "gradebook.csv").total.tolist() == [100]


@pytest.mark.parametrize(
    ("number", "name", "value", "said"),
    [
        (1, "predicted", np.ones(10), "3,000 numbers, one for each row to predict, but it has 10"),
        (1, "predicted", [np.nan] * 3000, "missing or huge"),
        (1, "claimed_mae", -0.5, "change the sign"),
        (1, "claimed_mae", np.ones(5), "one number"),
        (1, "rounds", iter([]), r"list\(splitter"),
        (1, "rounds", [(np.arange(9) > 4, np.arange(9) <= 4)], "not True and False"),
        (1, "rounds", [([0], [10**6])], "counted from 0"),
        (2, "probability", np.ones((5000, 2)), "two columns"),
        (2, "probability", np.full(5000, 40), "between 0 and 1"),
        (2, "spray", np.full(5000, 0.3), "`True` or `False`"),
        (3, "change", "drift", "must be one of"),
        (3, "first_season", 2.5, "whole number"),
    ],
)
def test_the_last_cell_says_what_is_wrong_with_an_answer(number, name, value, said):
    with pytest.raises(Refusal, match=f"`{name}` .*{said}"):
        form.checked(number, {name: value})


def test_help_imports_no_heavy_library():
    code = (
        "import argparse, sys; from honest_eval.classroom.commands import declare\n"
        "declare(argparse.ArgumentParser().add_subparsers())\n"
        "assert not {'numpy', 'jinja2', 'nbformat'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", code], cwd=course.ROOT, check=True)
