"""The course works from a wheel and from a git URL, with no checkout in sight."""

import os
import shutil
import subprocess
import sys
import venv
import zipfile

import pytest

from tests import course

pytestmark = pytest.mark.slow
PINS = ["-c", course.ROOT / "pins.txt"] if sys.version_info < (3, 14) else []


def call(*command, cwd, env=None):
    done = subprocess.run(command, cwd=cwd, env=env, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.fixture
def repository(tmp_path):
    """The working tree as a one-commit repository, so that uncommitted changes are tested too."""
    copy = tmp_path / "repository"
    listed = call("git", "ls-files", "--cached", "--others", "--exclude-standard", cwd=course.ROOT)
    for name in listed.splitlines():
        if (course.ROOT / name).is_file():
            (copy / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(course.ROOT / name, copy / name)
    call("git", "init", cwd=copy)
    call("git", "add", ".", cwd=copy)
    call("git", "-c", "user.name=test", "-c", "user.email=test", "commit", "-m", "test", cwd=copy)
    return copy


@pytest.mark.parametrize("route", ["wheel", "git"])
def test_an_installed_copy_runs_a_lesson_on_real_data(route, repository, tmp_path):
    venv.create(tmp_path / "env", with_pip=True)
    scripts = tmp_path / "env" / ("Scripts" if os.name == "nt" else "bin")
    source = f"git+{repository.as_uri()}"
    if route == "wheel":
        call(scripts / "pip", "wheel", "--no-deps", repository, cwd=tmp_path)
        (source,) = tmp_path.glob("*.whl")
        packed = zipfile.ZipFile(source).namelist()
        assert sum(name.endswith(".ipynb") for name in packed) == len(course.NOTEBOOKS)
        for data in (course.ROOT / "data").glob("*.*"):
            assert f"honest_eval_course/data/{data.name}" in packed
    call(scripts / "pip", "install", "--no-compile", *PINS, source, cwd=tmp_path)
    repository.rename(tmp_path / "out of sight")

    env = os.environ | {"PATH": f"{scripts}{os.pathsep}{os.environ['PATH']}"}
    call(scripts / "honest-eval", "lessons", "--no-launch", cwd=tmp_path)
    lesson = tmp_path / "lessons" / "10_threshold.ipynb"
    printed = call(
        *(scripts / "jupyter-nbconvert", "--execute", "--to=markdown", "--stdout", lesson),
        cwd=tmp_path,
        env=env,
    )
    assert "all alarms  bill   700" in printed  # refusing all 700 good loans in german_credit
