"""What a build takes from a notebook, and what a second build does again."""

import re

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell

pytest.importorskip("sphinx_revealjs", reason="the site needs the teach extra")

from honest_eval.publishing.site import (  # noqa: E402
    build,
    fingerprints,
    markup,
    pages,
    recording,
    sample,
    web,
)
from honest_eval.refusal import Refusal  # noqa: E402
from honest_eval.report.settings import WORDS  # noqa: E402
from tests import course  # noqa: E402

EXPLORER = """from helpers import controls, explore, panels
figure, ax = panels(height=2, width=3)
def draw(k):
    ax.axvline(k / 10)
    return f"</script> {k}"
explore(figure, draw, alt="<b>A line</b>", k=controls.slider("K", 2, 1, 4))"""


def write(path, *sources):
    cells = [new_code_cell(s) if "(" in s else new_markdown_cell(s) for s in sources]
    nbformat.write(nbformat.v4.new_notebook(cells=cells), path)


@pytest.mark.slow
def test_a_rebuild_redoes_only_what_changed(tmp_path, monkeypatch):
    site, path = tmp_path / "site", tmp_path / "01_small.ipynb"

    def frames(*sources):
        write(path, *sources)
        assert not recording.is_current(site, path)
        recording.record(site, path, lambda: None)
        assert recording.is_current(site, path)
        recording.remove_unused_pictures(site / "pictures/01_small", recording.earlier(site, path))
        return {file: file.stat().st_mtime_ns for file in site.glob("pictures/*/*/?.webp")}

    first = frames("# Small", EXPLORER)
    assert len(first) == 4
    assert frames("# Other words", EXPLORER, "print(1)") == first
    moved = frames("# Other words", EXPLORER.replace("k / 10", "k / 5"))
    assert len(moved) == 4 and not moved.keys() & first.keys()

    record = recording.earlier(site, path)
    page = markup.outputs(record.cells[1], "pictures", slide=False)
    assert page.count("</script>") == 1 and "<b>A line" not in page
    assert "helpers/frames.py" in record.metadata.modules
    assert "honest_eval/lessons/drift/plots.py" not in record.metadata.modules
    with monkeypatch.context() as upgraded:
        upgraded.setattr(recording, "FORMAT", 0)
        assert recording.earlier(site, path) is None
    monkeypatch.setattr(fingerprints, "PACKAGES", tmp_path)  # as if those modules were edited
    assert not recording.is_current(site, path)


@pytest.mark.slow
def test_a_data_set_that_is_edited_during_a_run_leaves_the_run_out_of_date(tmp_path, monkeypatch):
    monkeypatch.setattr(fingerprints.release, "ROOT", tmp_path)
    (table := tmp_path / "data/table.csv").parent.mkdir()
    table.write_text("1")
    write(path := tmp_path / "01_small.ipynb", "print(1)")
    recording.record(tmp_path, path, lambda: table.write_text("2"))
    assert not recording.is_current(tmp_path, path)
    table.write_text("1")
    assert recording.is_current(tmp_path, path)


@pytest.mark.slow
def test_old_pictures_stay_until_the_pages_no_longer_need_them(tmp_path, monkeypatch):
    site, path = tmp_path / "site", tmp_path / "01_small.ipynb"
    write(path, "# Small", "print(1)")
    (site / ".honest-site").mkdir(parents=True)
    (old := site / "pictures/01_small/old.webp").parent.mkdir(parents=True)
    old.touch()
    monkeypatch.setattr("helpers.release.NOTEBOOKS", tmp_path)
    monkeypatch.setattr(pages, "sources", lambda *_: {})
    there = []
    monkeypatch.setattr(web, "make", lambda *_: there.append(old.exists()))
    build.build(site, [], None)
    assert there == [True] and not old.exists()


@pytest.mark.slow
def test_a_game_shows_its_picture_and_the_way_to_the_notebook(tmp_path):
    game = """from helpers import panels
from honest_eval.lessons.splitting import game
from helpers.explorer import Explorer
keypad = game.Keypad(3, game.GameState())
_ = Explorer(panels()[0], lambda p: str(len(p.tried)), "A board.", False, {"p": keypad})"""
    write(path := tmp_path / "01_small.ipynb", game)
    recording.record(tmp_path, path, lambda: None)
    page = markup.outputs(recording.earlier(tmp_path, path).cells[0], "pictures", slide=False)
    assert 'alt="A board. 30"' in page and 'href="run.html"' in page and "Run this cell" not in page


@pytest.mark.slow
def test_a_cell_that_fails_stops_the_build_and_is_named(tmp_path):
    write(path := tmp_path / "01_small.ipynb", "int('a dozen')")
    with pytest.raises(Refusal, match=r"(?s)01_small\.ipynb stopped.*a dozen"):
        recording.record(tmp_path / "site", path, lambda: None)
    assert recording.earlier(tmp_path / "site", path) is None


@pytest.mark.slow
def test_only_changed_pages_are_written_again_and_no_sidebar_goes_stale(tmp_path):
    def make(**others):
        index = "# Front\n\n```{toctree}\n" + "\n".join(others) + "\n```"
        web.make(tmp_path, {f"{n}.md": text for n, text in (others | {"index": index}).items()})
        return (tmp_path / "kept.html").stat().st_mtime_ns

    written = make(kept="# Kept", first="# First")
    assert make(kept="# Kept", first="# First\n\nMore.") == written
    (tmp_path / "CNAME").write_text("theirs")
    make(kept="# Kept", second="# Second")
    sidebar = (tmp_path / "kept.html").read_text("utf-8")
    assert "second.html" in sidebar and "first.html" not in sidebar
    assert not (tmp_path / "first.html").exists() and (tmp_path / "CNAME").exists()


def test_a_cell_for_the_notebook_alone_is_left_out_and_no_words_are_changed():
    words = "Run All, or press Shift+Enter. Then run the next cell."
    cells = [new_markdown_cell(text) for text in ("# Title", "Left out", words)]
    cells[1].metadata["tags"] = ["notebook-only"]
    page = pages._lesson("01_small", nbformat.v4.new_notebook(cells=cells), {})
    assert [cell.source for cell in page.cells[1:]] == [words]


@pytest.mark.parametrize("name", course.LESSONS)
def test_a_web_reader_is_not_told_to_run_cells(name):
    cells = [c for c in course.stored(name).cells if "notebook-only" not in course.tags(c)]
    words = [cell.source for cell in cells if cell.cell_type == "markdown"]
    words += [o.feedback for q in course.quiz(name).questions().values() for o in q.options]
    told = r"Run All|Shift ?\+ ?Enter|my-progress|Run the (next )?cell"
    assert re.findall(f".*(?:{told}).*", "\n".join(words)) == []


@pytest.mark.parametrize("name", course.NOTEBOOKS)
def test_every_formula_can_be_set(name):
    prose = "\n\n".join(c.source for c in course.stored(name).cells if c.cell_type == "markdown")
    shown = markup.markdown(prose)
    assert ("<math" in shown) == ("$" in prose)
    assert "$$" not in shown


@pytest.mark.slow
def test_the_sample_report_is_made_once_and_has_no_empty_answer(tmp_path, monkeypatch):
    sample.write_report(tmp_path)
    report = (tmp_path / sample.PAGE).read_text("utf-8")
    assert "organic_carbon" in report and "No skill shown" in report
    assert {name.upper() for name in sample.WORDS} == set(WORDS)
    assert sample.WORDS["conclusion"] in report
    assert sum(name.endswith(sample.LESSON) for name in course.LESSONS) == 1
    monkeypatch.delattr(sample, "evaluate")
    sample.write_report(tmp_path)
