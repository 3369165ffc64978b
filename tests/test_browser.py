"""What only a browser can show: that a hand on a control changes the page."""

import shutil

import pytest

from helpers import release
from tests import browser

pytestmark = [pytest.mark.slow, pytest.mark.skipif(not browser.AVAILABLE, reason=browser.MISSING)]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("lessons")


@pytest.fixture(scope="module")
def open_tab(folder):
    with browser.lab(folder) as address, browser.chromium() as chromium:
        yield lambda *name, **options: browser.Tab(chromium, address, *name, **options)


@pytest.fixture(scope="module")
def expect():
    from playwright.sync_api import expect

    expect.set_options(timeout=60_000)
    return expect


def test_a_prediction_is_told_only_when_the_reader_opens_it(open_tab, folder, expect):
    shutil.copy(release.notebooks()[0], folder / "released.ipynb")
    tab = open_tab("released")
    (reveal,) = [k for k, c in enumerate(tab.cells()) if "reveal" in c["metadata"].get("tags", [])]
    tab.output(reveal)
    for index in (reveal, reveal + 1):
        fold = tab.page.locator(f'.jp-Cell[data-windowed-list-index="{index}"] details')
        told = fold.locator("pre, strong").first
        expect(told).to_be_hidden()
        fold.locator("summary").click()
        expect(told).to_be_visible()
    tab.close()


def test_sliders_follow_keys_and_an_unfinished_drag_and_questions_answer(open_tab, expect):
    tab = open_tab("10_threshold")
    tab.run_all()
    area = tab.output(tab.find("explore(")[0])
    picture, handles = area.locator(".he-player img"), area.locator(".noUi-handle")
    expect(handles).to_have_count(3)
    for handle in handles.all():
        before = picture.get_attribute("src")
        handle.press("ArrowLeft")
        expect(picture).not_to_have_attribute("src", before)

    before, box = picture.get_attribute("src"), handles.first.bounding_box()
    handles.first.hover()
    tab.page.mouse.down()
    tab.page.mouse.move(box["x"] - 40, box["y"], steps=4)
    expect(picture).not_to_have_attribute("src", before)
    tab.page.mouse.up()

    question = tab.output(tab.find("two_prices.ask")[0])
    question.get_by_role("button", name="A", exact=True).click()
    expect(question).to_contain_text("A: Not quite.")
    question.get_by_role("button", name="B", exact=True).click()
    expect(question).to_contain_text("B: Right.")
    tab.close()
