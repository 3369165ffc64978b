"""The lecture as an instructor meets it: a fresh copy, Run All, and the deck on a projector."""

import pytest

from tests import browser, course

pytestmark = [pytest.mark.slow, pytest.mark.skipif(not browser.AVAILABLE, reason=browser.MISSING)]

CELLS = course.stored("lecture").cells
KINDS = [cell.metadata.slideshow.slide_type for cell in CELLS]
STEPS = [i for i, kind in enumerate(KINDS) if kind in ("slide", "fragment")]

# What the room can see, and whatever leaves the screen, scrolls or lies under the deck's arrows.
LOOK = """() => {
    const seen = e => e.checkVisibility({visibilityProperty: true}) && e.offsetHeight > 0;
    const all = selector => [...panel.node.querySelectorAll(selector)].filter(seen);
    const arrows = document.querySelector('.jp-Deck-Remote').getBoundingClientRect();
    const frame = panel.node.getBoundingClientRect();
    const parts = all('.jp-Cell :is(h1, h2, p, li, table, img, button, [role=status])');
    const astray = ({left, right, top, bottom}) =>
        top < 0 || bottom > innerHeight || left < frame.left || right > frame.right
        || (right > arrows.left && bottom > arrows.top);
    const scrolls = e => /auto|scroll/.test(getComputedStyle(e).overflow)
        && (e.scrollHeight > e.clientHeight + 1 || e.scrollWidth > e.clientWidth + 1);
    return {
        cells: panel.content.widgets.flatMap((cell, i) => seen(cell.node) ? [i] : []),
        code: all('.cm-editor').length,
        astray: parts.filter(e => astray(e.getBoundingClientRect())).map(e => e.tagName),
        scrolling: all('*').filter(scrolls).map(e => e.className),
        smallest: Math.min(...all('.jp-Cell :is(h1, h2, p, li, td, label, [role=status])')
            .map(e => parseFloat(getComputedStyle(e).fontSize))),
    };
}"""


class Deck:
    def __init__(self, tab):
        self.page = tab.page
        self.forward = self.page.locator(".jp-deck-mod-direction-forward")
        self.slide = self.page.locator(".jp-Cell.jp-mod-active")

    def at(self, index):
        self.page.wait_for_function("i => panel.content.activeCellIndex === i", arg=index)

    def jump(self, index):
        self.page.evaluate("i => { panel.content.activeCellIndex = i }", index)

    def faults(self, index):
        """What is wrong with the screen, when it should show the cell at `index`."""
        self.page.wait_for_timeout(300)  # slides fade in
        found = self.page.evaluate(LOOK)
        first = max(i for i in STEPS if i <= index and KINDS[i] == "slide")
        faults = {name: found[name] for name in ("code", "astray", "scrolling") if found[name]}
        if found["cells"] != [i for i in STEPS if first <= i <= index]:
            faults["shows the cells"] = found["cells"]
        if found["smallest"] < 20:
            faults["small type"] = found["smallest"]
        return faults


def steps_with(code):
    return [i for i in STEPS if code in CELLS[i].source]


def after(index):
    return STEPS[STEPS.index(index) + 1]


@pytest.fixture(scope="module")
def deck(tmp_path_factory):
    folder = tmp_path_factory.mktemp("lessons")
    with browser.lab(folder) as address, browser.chromium() as chromium:
        tab = browser.Tab(chromium, address, "lecture", size=(1280, 720))
        tab.run_all()
        tab.page.set_default_timeout(30_000)
        tab.page.locator(".jp-MarkdownOutput li").first.click()
        tab.page.locator(".jp-NotebookPanel-toolbar [data-command='deck:toggle']").click()
        tab.page.wait_for_timeout(2000)  # the deck closes the side bars a second after it starts
        yield Deck(tab)
        tab.close()


@pytest.fixture(scope="module")
def expect():
    from playwright.sync_api import expect

    expect.set_options(timeout=60_000)
    return expect


def test_every_slide_fits_and_shows_no_notes_or_code(deck, tmp_path):
    """Pass --basetemp to find the screenshots."""
    faults = {}
    for index in STEPS:
        if index == STEPS[1]:
            deck.forward.click()
        elif index:
            deck.page.keyboard.press("ArrowRight")
        deck.at(index)
        faults[index] = deck.faults(index)
        deck.page.screenshot(path=tmp_path / f"{index:03}.png")
    assert {index: found for index, found in faults.items() if found} == {}


def test_a_slider_takes_the_arrow_keys_until_the_deck_is_clicked(deck, expect):
    for index in steps_with("explore("):
        deck.jump(index)
        picture = deck.slide.locator(".he-player img")
        expect(deck.slide.locator(".noUi-handle").first).to_be_visible()
        for handle in deck.slide.locator(".noUi-handle").all():
            before = picture.get_attribute("src")
            handle.click()
            deck.page.keyboard.press("ArrowRight")
            expect(picture).not_to_have_attribute("src", before)
        assert deck.faults(index) == {}
        deck.forward.click()
        deck.at(after(index))
        deck.page.keyboard.press("ArrowLeft")
        deck.at(index)


def test_a_slide_fills_a_larger_screen_and_its_slider_follows_a_drag(deck, expect, tmp_path):
    index = steps_with("controls.cutoff()")[0]
    deck.jump(index)
    deck.page.set_viewport_size({"width": 1920, "height": 1080})
    assert deck.faults(index) == {}
    picture, handle = deck.slide.locator(".he-player img"), deck.slide.locator(".noUi-handle").first
    assert picture.bounding_box()["height"] > 700
    before, box = picture.get_attribute("src"), handle.bounding_box()
    handle.hover()
    deck.page.mouse.down()
    deck.page.mouse.move(box["x"] - 150, box["y"], steps=4)
    expect(picture).not_to_have_attribute("src", before)
    deck.page.mouse.up()
    deck.page.screenshot(path=tmp_path / "large.png")
    deck.page.set_viewport_size({"width": 1280, "height": 720})


def test_an_answer_appears_only_on_a_click_and_fits(deck, expect, tmp_path):
    for index in steps_with(".ask()"):
        deck.jump(index)
        buttons, answer = deck.slide.locator(".widget-button"), deck.slide.get_by_role("status")
        expect(buttons.first).to_be_visible()
        expect(answer).to_have_count(0)
        for button in buttons.all():
            button.click()
            expect(answer).to_contain_text(f"{button.inner_text()}: ")
            assert deck.faults(index) == {}
        deck.page.screenshot(path=tmp_path / f"{index:03}.png")


def test_a_stray_key_neither_shows_the_notes_nor_strands_the_speaker(deck):
    """After a click on a slide, the down key is JupyterLab's, and selects the slide's notes.

    A plain notes cell would blank the screen and disable the arrows. So each is also marked as a
    layer, which the deck steps over and the notebook's style sheet hides.
    """
    index = steps_with("## Predict")[0]
    deck.jump(index)
    deck.slide.locator("h2").click()
    deck.page.keyboard.press("ArrowDown")
    deck.at(index + 1)
    assert deck.faults(index) == {}
    deck.forward.click()
    deck.at(after(index))


def test_leaving_brings_back_the_notes_and_the_code(deck, expect):
    deck.jump(0)
    deck.page.get_by_title("Exit Deck").click()
    expect(deck.page.locator(".jp-CodeCell .cm-editor").first).to_be_visible()
    notes = deck.page.locator(".jp-Cell blockquote").first
    notes.scroll_into_view_if_needed()
    expect(notes).to_be_visible()
