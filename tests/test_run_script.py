"""./run, with a stand-in for Python that records what it is asked to do."""

import os
import shutil
import subprocess

import pytest

from tests import course

pytestmark = pytest.mark.skipif(os.name == "nt", reason="./run needs bash")

PYTHON = """#!/bin/sh
echo "$*" >> calls
case "$*" in
    -V) echo "Python 3.9.2" ;;
    *version_info*3,\\ 11*) exit "${TOO_OLD:-0}" ;;
    "-m venv"*) rm -rf .venv; mkdir -p .venv/bin; cp "$0" .venv/bin/python ;;
    "-m pip"*) eval "${PIP:-true}" ;;
esac
"""


@pytest.fixture
def run(tmp_path):
    for name in ("run", "pyproject.toml", "pins.txt"):
        shutil.copy(course.ROOT / name, tmp_path)
    (tmp_path / "python").write_text(PYTHON)
    (tmp_path / "python").chmod(0o755)

    def run(*arguments, **env):
        (tmp_path / "calls").write_text("")
        env = os.environ | {"PYTHON": str(tmp_path / "python")} | env
        done = subprocess.run([tmp_path / "run", *arguments], env=env, capture_output=True)
        return done.returncode, (tmp_path / "calls").read_text(), done.stderr.decode()

    return run


def test_installs_once_and_passes_arguments_on(run):
    assert "-m pip install" in run()[1]
    status, calls, _ = run("lab", "--port=9000")
    assert status == 0 and "-m pip" not in calls
    assert "honest_eval.workspace my-lessons -- --port=9000" in calls
    assert run("setup")[1].endswith("honest_eval.workspace my-lessons --no-launch\n")
    assert "publishing.edit --port=9000" in run("edit", "--port=9000")[1]
    _, calls, _ = run("site", "public", "--only", "10")
    assert ".[teach]" in calls and calls.endswith("teach site public --only 10\n")
    _, calls, _ = run("test", "--all", "-k", "drift")
    assert ".[dev]" in calls and calls.endswith("--all -k drift\n")


def test_an_old_python_is_named(run):
    status, calls, said = run(TOO_OLD="1")
    assert status == 1 and "3.11 or newer" in said and "3.9.2" in said and "venv" not in calls


def test_an_interrupted_install_starts_afresh(run):
    assert run(PIP="kill -KILL $PPID")[0] != 0
    status, calls, _ = run()
    assert status == 0 and "-m venv" in calls and "-m pip" in calls


def test_a_failed_install_leaves_the_course_working(run):
    run()
    assert run("test", PIP="exit 1")[0] == 1
    status, calls, _ = run(PIP="exit 1")
    assert status == 0 and "-m venv" not in calls
