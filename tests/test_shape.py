"""Every lesson has the parts, the length and the language that a beginner can follow."""

import ast
import re
import statistics
import warnings

import matplotlib.pyplot as plt
import pytest

from helpers import release
from honest_eval.publishing import length
from tests import course

full_lessons = pytest.mark.parametrize("name", course.FULL_LESSONS)
GLOSSARY = (release.NOTEBOOKS / "glossary.md").read_text("utf-8")
MODELLING = r"\.fit\w*\(|\.predict\w*\(|\.score\(|split\(|cross_val|_(score|error|loss)\(|def bill"
HARD_WORDS = (
    r"duds?|truce|dear(er|est)?|flatter(y|s|ed|ing)|to flatter|earns? (its|their) keep|plotted|"
    r"next to nothing|in disguise|at its word|red herring|rule of thumb|(scatter|box) plots?|"
    r'(?<![."])twins?'  # but not as a key: progress is kept under the name of an exercise
)


def source(cells, kind=None):
    return "\n".join(cell.source for cell in cells if kind in (None, cell.cell_type))


@full_lessons
def test_has_the_parts_of_a_lesson(name):
    cells = course.stored(name).cells
    questions = course.quiz(name).questions()
    exercises = course.quiz(name).exercises()
    assert len(questions) >= 3 and any(question.prediction for question in questions.values())
    assert len(exercises) >= 2
    assert all(f".{question}.ask()" in source(cells) for question in questions)
    assert all(f".{exercise}.check(" in source(cells) for exercise in exercises)
    assert {"setup", "claim", "reveal", "exercise"} <= set().union(*map(course.tags, cells))
    prose = source(cells, "markdown")
    last = ["What it costs", "Your turn", "What to remember", "Going further"]
    assert re.findall("^## (.+)", prose, re.MULTILINE)[-4:] == last
    last = ["A recipe to take home", "Further reading"]
    assert re.findall("^### (.+)", prose, re.MULTILINE)[-2:] == last
    core, _ = length.parts(course.stored(name))
    assert ".your_turn.check(" in source(core)


@full_lessons
def test_the_core_is_short_and_so_are_the_cells(name):
    notebook = course.stored(name)
    core = length.measure(length.parts(notebook)[0])
    assert core.words <= 1_800 and core.lines <= 125 and core.minutes <= 55
    code = [cell for cell in notebook.cells if cell.cell_type == "code"]
    on_show = [lines for lines in map(length.lines_on_show, code) if lines]
    assert max(on_show) <= 15 and statistics.mean(on_show) <= 6


@pytest.mark.parametrize("name", course.LESSONS)
def test_states_the_minutes_that_the_rule_gives(name):
    core, _ = length.parts(course.issued(name))
    assert core[0].source.startswith("# ")
    assert f"Allow {length.measure(core).time} minutes" in core[0].source


@pytest.mark.parametrize("name", course.LESSONS)
def test_only_plumbing_is_folded_and_says_what_it_does(name):
    for cell in course.stored(name).cells:
        if "folded" in course.tags(cell):
            assert cell.metadata.jupyter.source_hidden and re.match(r"# [A-Z].{8}", cell.source)
            assert not re.search(MODELLING, cell.source), cell.source
        elif cell.cell_type == "code":
            assert not re.search(r"\b(explore|show_bills)\(", cell.source), cell.source


@full_lessons
def test_the_code_on_show_is_plain(name):
    cells = [c for c in course.stored(name).cells if c.cell_type == "code"]
    ours = re.findall(r"^(?:from|import) (?:helpers|honest_eval).*", source(cells), re.MULTILINE)
    assert len(ours) == 2 and not any(line.endswith("(") for line in ours)
    for cell in (cell for cell in cells if "folded" not in course.tags(cell)):
        assert not re.search(r"None[,\]].*\]|, None\]|newaxis|einsum|np\.[cr]_", cell.source)
        for node in ast.walk(ast.parse(cell.source)):
            loops = [each for each in ast.walk(node) if isinstance(each, ast.comprehension)]
            assert not (hasattr(node, "generators") and len(loops) > 1), cell.source


@pytest.mark.parametrize("name", course.NOTEBOOKS)
def test_the_english_is_plain(name):
    folder = release.ROOT / "honest_eval" / "lessons" / course.topic(name)
    texts = [source(course.stored(name).cells), GLOSSARY]
    texts += [file.read_text("utf-8") for file in folder.glob("*.*")]
    found = re.finditer(rf"\b({HARD_WORDS})\b", " ".join(texts), re.IGNORECASE)
    assert {match[0] for match in found} == set()


@pytest.mark.parametrize("name", course.NOTEBOOKS)
def test_links_lead_to_lessons_terms_and_headings_that_exist(name):
    prose = source(course.stored(name).cells, "markdown")
    terms = re.findall("^### (.+)", GLOSSARY, re.MULTILINE)
    known = {f"{lesson}.ipynb" for lesson in course.NOTEBOOKS} | {"glossary.md"}
    known |= {f"glossary.md#{term.lower().replace(' ', '-')}" for term in terms}
    known |= {f"#{h.replace(' ', '-')}" for h in re.findall("^#+ (.+)", prose, re.MULTILINE)}
    links = set(re.findall(r"\]\((?!https://)([^)]+)", prose))
    assert links - known == set()
    assert name == "lecture" or sum(link.startswith("glossary.md#") for link in links) >= 5


@pytest.mark.parametrize("name", course.LESSONS[1:])
def test_the_recipe_runs_without_the_course(name, tmp_path, monkeypatch, capsys):
    prose = source(course.stored(name).cells, "markdown")
    recipe = re.search(r"### A recipe to take home.*?```python\n(.*?)```", prose, re.DOTALL)[1]
    assert len([line for line in recipe.splitlines() if line]) <= 15
    assert not re.search("helpers|honest_eval", recipe)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(plt, "show", lambda: None)
    plt.switch_backend("agg")
    with warnings.catch_warnings(action="error"):
        exec(recipe, {"__name__": "__main__"})
    plt.close("all")
    printed = capsys.readouterr()
    assert printed.err == "" and re.search(r"\d", printed.out) and "nan" not in printed.out.lower()
