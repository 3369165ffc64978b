import re

import pytest

from helpers import release
from honest_eval.publishing import maps
from tests import course

PAGES = [*course.ROOT.glob("*.md"), *course.ROOT.glob("docs/*.md"), course.ROOT / "data/README.md"]
PAGES.append(course.ROOT / "notebooks/glossary.md")


@pytest.mark.parametrize("page", sorted(PAGES), ids=lambda page: str(page.relative_to(course.ROOT)))
def test_local_links_lead_somewhere(page):
    prose = re.sub(r"```.*?```|`[^`]*`", "", page.read_text("utf-8"), flags=re.DOTALL)
    links = re.findall(r"\]\((?!https?://)([^)#]+)", prose)
    assert [link for link in links if not (page.parent / link).exists()] == []


@pytest.mark.skipif(course.IS_FORK, reason="refresh leaves an instructor's README alone")
def test_the_readme_lists_the_lessons():
    readme = (course.ROOT / "README.md").read_text("utf-8")
    assert maps.in_readme(readme.replace("| [07 ", "| [Gone "), release.notebooks()) == readme
    assert all(f"{name}.ipynb" in readme for name in course.NOTEBOOKS)


def test_the_map_lists_the_lessons():
    [cell] = [c for c in course.issued("00_start_here").cells if c.source.startswith("## The map")]
    assert all(f"({name}.ipynb)" in cell.source for name in course.LESSONS[1:])
