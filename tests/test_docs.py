import re

import pytest

from tests import course

PAGES = [*course.ROOT.glob("*.md"), *course.ROOT.glob("docs/*.md"), course.ROOT / "data/README.md"]
PAGES.append(course.ROOT / "notebooks/glossary.md")


@pytest.mark.parametrize("page", sorted(PAGES), ids=lambda page: str(page.relative_to(course.ROOT)))
def test_local_links_lead_somewhere(page):
    prose = re.sub(r"```.*?```|`[^`]*`", "", page.read_text("utf-8"), flags=re.DOTALL)
    links = re.findall(r"\]\((?!https?://)([^)#]+)", prose)
    assert [link for link in links if not (page.parent / link).exists()] == []


@pytest.mark.parametrize("page", ["README.md", "notebooks/00_start_here.ipynb"])
def test_the_maps_list_every_lesson(page):
    text = (course.ROOT / page).read_text("utf-8")
    assert [name for name in course.LESSONS[1:] if f"{name}.ipynb" not in text] == []
