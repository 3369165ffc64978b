"""A class folder in format 1. The expected values are what commit 0c584e1 gave."""

import json

import nbformat
import numpy as np
import pytest

from honest_eval.classroom.handing_out import hand_out
from tests.classroom.fairness import SimulatedClass


def middling(key):
    """Answers for any of the three homeworks, which earn a part of the marks."""
    true, rows = key["true"], np.arange(8_000)
    return {
        "rounds": [(rows[:300], rows[300:])],
        "predicted": (true + true.mean()) / 2,
        "claimed_mae": 0.7 * true.std(),
        "probability": true / 3,
        "spray": true >= 0.12,
        "claimed_bill": 300 * key.get("miss", 0) * true.mean(),
        "first_season": key.get("first"),
        "change": "no change",
    }


@pytest.mark.parametrize(
    ("number", "tables", "total", "why"),
    [
        (1, "23ee25d99746", 78.3, "random split; weak model"),
        (2, "17f142a373df", 48.3, "poor probabilities; claim too low"),
        (3, "495b5266dba7", 50, "wrong kind of change; claim too high"),  # the repair is right
    ],
)
def test_an_old_folder_keeps_its_tables_and_its_rule(
    tmp_path, monkeypatch, number, tables, total, why
):
    group = SimulatedClass(tmp_path, number, size=1, version=1)
    key = group.folder.key(student := group.students[0])
    assert key["tables"].startswith(tables)

    group.roster.write_text("id\nlate\n")
    hand_out(number, group.roster, group.path)
    monkeypatch.chdir(group.path / "hand-out" / "late")
    cells = nbformat.read(f"homework-{number}.ipynb", 4).cells
    exec([cell.source for cell in cells if cell.cell_type == "code"][-1], middling(key))
    late = (group.path / "hand-out" / "late" / f"homework-{number}-late.json").read_bytes()
    assert json.loads(late)["format"] == 1

    book = group.marked({"a": group.file(student, middling(key)), "b": late})
    assert (book.total[0], book.why[0], book.status[1]) == (total, why, "marked")
    assert "reasons" not in book and set(book.format) == {1}
