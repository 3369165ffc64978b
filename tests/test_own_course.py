"""An instructor's fork, made with the blocks of docs/your-course.md, takes a fix from upstream."""

import inspect
import os
import re
import shlex
import shutil
import subprocess
import sys

import nbformat
import pytest

from helpers import syllabus
from honest_eval.publishing import refresh
from tests import course

pytestmark = pytest.mark.slow
PAGE = (course.ROOT / "docs/your-course.md").read_text("utf-8")
COURSE, QUESTION, ASK, OWN_TABLE, STORE, PULL = re.findall(r"(?s)```\w+\n(.*?)\n```", PAGE)
LESSON = "01_overfitting.ipynb"
MODULES = {"refresh": "publishing.refresh", "course": "teach course", "setup": "workspace"}
GIT = {f"GIT_{who}_{what}": "a" for who in ("AUTHOR", "COMMITTER") for what in ("NAME", "EMAIL")}
GIT |= {"GIT_CONFIG_GLOBAL": os.devnull, "GIT_CONFIG_NOSYSTEM": "1"}


def run(clone, lines, succeeds=True):
    """Run shell lines in a clone. `./run` uses this Python, and installs nothing."""
    env = os.environ | GIT | {"PYTHONPATH": str(clone), "JUPYTER_RUNTIME_DIR": str(clone / ".git")}
    del env[syllabus.VARIABLE]
    for line in lines.splitlines():
        command = shlex.split(line.replace("$UPSTREAM", "../upstream"))
        if command[0] == "./run":
            module = f"honest_eval.{MODULES[command[1]]}".split()
            command = [sys.executable, "-m", *module, *command[2:]]
        done = subprocess.run(command, cwd=clone, env=env, capture_output=True, encoding="utf-8")
        assert (done.returncode == 0) == succeeds, done.stdout + done.stderr
    return done.stdout + done.stderr


def edit(path, old, new=None, add=None):
    """Change the one cell that holds `old`, or add a code cell under it."""
    notebook = refresh.read(path)
    [place] = [k for k, cell in enumerate(notebook.cells) if old in cell.source]
    notebook.cells[place].source = notebook.cells[place].source.replace(old, new or old)
    if add:
        notebook.cells.insert(place + 1, nbformat.v4.new_code_cell(add))
    nbformat.write(notebook, path)


def test_a_fork_reaches_its_students_and_takes_a_fix(tmp_path):
    upstream, fork, student = (tmp_path / name for name in ("upstream", "fork", "student"))
    for name in ("helpers", "honest_eval", "notebooks", "data"):
        unused = shutil.ignore_patterns("__pycache__", "*.npz", "lecture.ipynb")
        shutil.copytree(course.ROOT / name, upstream / name, ignore=unused)
    for name in (".gitattributes", ".gitignore", "README.md", "pins.txt"):
        shutil.copy(course.ROOT / name, upstream)
    run(upstream, "git init -b main\ngit add --all\ngit commit -m a\ngit clone . ../fork")
    theirs, ours = (clone / "notebooks" / LESSON for clone in (upstream, fork))

    (fork / "course.toml").write_text(COURSE)
    assert "Left out: 09 Calibration (used by 10" in run(fork, "./run course")
    edit(ours, "## What to remember", "## What to remember\n\nOur words." + " More." * 700)
    with (fork / "honest_eval/lessons/overfitting/quiz.toml").open("a") as quiz:
        quiz.write(f"\n{QUESTION}\n")
    edit(ours, "## Your turn", add=ASK)
    rows = [f"{k},{k % 7},{int(k > 50)}\n" for k in [*range(30), *range(70, 100)]]
    (fork / "data/trial.csv").write_text("".join(["nitrogen,height,lodged\n", *rows]))
    edit(ours, "quiz.your_turn.check", add=OWN_TABLE)
    run(fork, f"{STORE}\ngit clone . ../student")

    start, copy = "./run setup my-lessons --no-launch", student / "my-lessons" / LESSON
    assert "added 7 notebooks" in run(student, start)
    solution = inspect.getsource(course.quiz(LESSON).your_turn.answer).partition("\n")[2]
    edit(copy, "(X, y, depth):\n    return ...\n", f"(X, y, depth):\n{solution}")

    edit(theirs, "## Your turn", "A fix." + " More." * 1400 + "\n\n## Your turn")
    edit(theirs, "SEED = 0", add="SEED + 1")
    run(upstream, STORE)
    run(fork, PULL)
    run(student, "git pull")
    assert "updated 01_overfitting. Your work is carried over" in run(student, start)
    cells = refresh.read(copy).cells
    text = "\n".join(cell.source for cell in cells)
    assert all(each in text for each in ("Our words.", "A fix.", ASK, "Next is [lesson 06]"))
    needed = [c for c in cells if "setup" in course.tags(c) or "def tree_errors" in c.source]
    code = [c.source.replace("quiz.your_turn.check", "") for c in needed]
    load, call = OWN_TABLE.split("\n")
    script = "\n".join([*code, load, f"print(*{call})"])
    assert run(student, shlex.join([sys.executable, "-c", f"exec({script!r})"])) == "0.0 0.0\n"

    for clone, path in ((upstream, theirs), (fork, ours)):
        edit(path, "A fix.", f"A fix by {clone.name}.")
        run(clone, "git commit -am a")
    run(fork, PULL, succeeds=False)
    said = run(fork, "./run refresh 01", succeeds=False)
    run(fork, "git commit -am a")
    run(student, "git pull")
    before = copy.read_bytes()
    for message in (said, run(student, start, succeeds=False)):
        assert f"{LESSON} cannot be read. A git merge" in message and "Traceback" not in message
    assert copy.read_bytes() == before
