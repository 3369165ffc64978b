"""The lecture as an instructor meets it: on a projector, with a clicker, and on paper."""

import re

import pytest
from bs4 import BeautifulSoup

from tests import course
from tests.site.parts import serious_faults, settled, step

pytestmark = pytest.mark.slow
SLIDES, PROJECTOR = "slides/index.html", (1280, 720)
KINDS = [cell.metadata.slideshow.slide_type for cell in course.stored("lecture").cells]
COUNT = KINDS.count("slide") + KINDS.count("fragment")

LOOK = """() => {
    const slide = Reveal.getCurrentSlide().firstElementChild, frame = slide.getBoundingClientRect();
    const kinds = 'h1, h2, p, li, td, img, label, button, b, math, [role=status]';
    const parts = [...slide.querySelectorAll(kinds)].filter(part => part.checkVisibility());
    const astray = ({left, right, top, bottom}) => top < Math.max(0, frame.top) || left < 0
        || bottom > Math.min(innerHeight, frame.bottom) || right > innerWidth;
    const small = part => part.tagName === 'IMG'
        ? part.offsetHeight < 330 || !part.naturalWidth
        : parseFloat(getComputedStyle(part).fontSize) < 24;
    return parts.filter(part => astray(part.getBoundingClientRect()) || small(part))
        .map(part => part.outerHTML.slice(0, 80));
}"""
OVERFLOWING = """async notes => {
    const pane = document.getElementById('speaker-controls'), found = [];
    for (const note of notes) {
        pane.querySelector('.speaker-controls-notes .value').innerHTML = note;
        await null;
        if (pane.scrollHeight > pane.clientHeight || pane.scrollTop) found.push(note.slice(0, 60));
    }
    return found;
}"""


def deck(visit, size=PROJECTOR, name=SLIDES, **options):
    page = visit(name, size, **options)
    page.wait_for_function("Reveal.isReady()")
    return page


def where(page):
    return page.evaluate("Reveal.getIndices().h")


def each_with(page, selector):
    """Go to each slide that has such a part."""
    having = "s => Reveal.getSlides().flatMap((slide, k) => slide.querySelector(s) ? [k] : [])"
    indices = page.evaluate(having, selector)
    assert indices
    for k in indices:
        page.evaluate("k => Reveal.slide(k)", k)
        yield k, page.locator(f"section.present {selector}")


def test_page_down_shows_every_slide_whole_and_in_large_type(visit):
    page, faults = deck(visit, (1024, 768)), {}
    for k in range(COUNT):
        assert where(page) == k
        for explorer in page.locator("section.present .he-explorer").all():
            settled(explorer)
        page.wait_for_function(
            "[...Reveal.getCurrentSlide().querySelectorAll('img')].every(i => i.complete)"
        )
        faults[k] = page.evaluate(LOOK)
        for option in page.locator("section.present button").all():
            option.click()
            faults[k] += page.evaluate(LOOK)
        assert not re.search(r"</?[a-z]+|\*\*|\$", page.locator("section.present").inner_text())
        assert not page.locator("section.present .notes").is_visible()
        page.keyboard.press("PageDown")
    assert {k: found for k, found in faults.items() if found} == {}
    assert page.evaluate("Reveal.isLastSlide()")


def test_arrows_move_a_control_and_the_clicker_still_turns_the_slide(visit):
    page = deck(visit)
    for k, explorer in each_with(page, ".he-explorer"):
        for control in explorer.locator("input, select").all():
            before = settled(explorer)
            step(control) if control.get_attribute("type") else control.press("ArrowDown")
            moved = settled(explorer)
            assert moved != before and where(page) == k
            for away, back, offset in (("PageDown", "PageUp", 1), ("PageUp", "PageDown", -1)):
                control.press(away)
                assert where(page) == k + offset
                page.keyboard.press(back)
            assert settled(explorer) == moved


def test_an_answer_shows_only_when_asked(visit, expect):
    page = deck(visit)
    for k, question in each_with(page, ".he-question"):
        answer = question.get_by_role("status")
        expect(answer).to_have_count(0)
        page.keyboard.press("a")
        expect(answer).to_contain_text("Right.")
        page.keyboard.press("a")
        expect(answer).to_have_count(0)
        question.locator("[data-verdict=wrong]").first.click()
        expect(answer).to_contain_text("Not quite.")
        page.keyboard.press("PageDown")
        assert where(page) == k + 1
        page.keyboard.press("PageUp")
        expect(answer).to_have_count(0)  # or a rehearsal would leave it open
    for _, later in each_with(page, ".he-later"):
        expect(later).to_be_hidden()
        page.keyboard.press("PageDown")
        expect(page.locator("section.present .he-step")).to_be_visible()


def test_no_key_changes_the_slides(visit):
    page, words = deck(visit), "Reveal.getSlides().map(slide => slide.textContent)"
    before = page.evaluate(words)
    for key in [*"xddbbmz", "Delete", "Backspace", "Enter", "PageDown"]:
        page.keyboard.press(key)
    assert page.evaluate(words) == before and where(page) == 1


def test_the_clicker_turns_the_slide_after_a_stray_key(visit):
    page = deck(visit)
    for k, key in enumerate([*"gb.v/?", "F1"], 1):
        page.keyboard.press(key)
        page.wait_for_timeout(100)  # the jump box takes the focus a moment later
        page.keyboard.press("PageDown")
        assert (key, where(page), page.evaluate("Reveal.isPaused()")) == (key, k, False)


def test_a_click_steps_a_dropdown_and_the_clicker_still_turns_the_slide(visit):
    page = deck(visit)
    for k, explorer in each_with(page, ".he-explorer:has(select)"):
        before = settled(explorer)
        explorer.locator("select").click()
        assert settled(explorer) != before
        page.keyboard.press("PageDown")
        assert where(page) == k + 1


@pytest.mark.parametrize("host", [False, True])
def test_the_speaker_view_has_notes_clock_and_next_slide_and_drives_the_room(visit, expect, host):
    page = deck(visit, host=host)
    k, explorer = next(each_with(page, ".he-explorer"))
    before = settled(explorer)
    with page.expect_popup() as opened:
        page.keyboard.press("s")
    speaker = opened.value
    expect(speaker.locator(".speaker-controls-notes")).to_contain_text("until 0:")
    expect(speaker.locator(".speaker-controls-time .clock")).to_contain_text(re.compile(r"\d:\d\d"))
    title = page.evaluate("k => Reveal.getSlide(k).querySelector('h1, h2').textContent", k + 1)
    expect(
        speaker.frame_locator("#upcoming-slide iframe").locator("section.present")
    ).to_contain_text(title)
    slider = speaker.frame_locator("#current-slide iframe").locator("section.present input").first
    step(slider)
    expect(explorer.locator(".he-player img")).not_to_have_attribute("src", before)
    slider.press("PageDown")
    page.wait_for_function("k => Reveal.getIndices().h === k", arg=k + 1)


def test_the_preview_takes_no_click_and_the_notes_fit_a_laptop(visit, expect):
    page = deck(visit)
    k, question = next(each_with(page, ".he-question"))
    page.evaluate("k => Reveal.slide(k)", k - 1)
    with page.expect_popup() as opened:
        page.keyboard.press("s")
    speaker = opened.value
    speaker.set_viewport_size({"width": 1100, "height": 620})
    preview = speaker.frame_locator("#upcoming-slide iframe")
    expect(speaker.locator(".speaker-controls-notes")).to_contain_text("until")
    option = preview.locator("section.present .he-options button").first.bounding_box()
    speaker.mouse.click(option["x"] + 20, option["y"] + 5)
    speaker.keyboard.press("PageDown")
    page.wait_for_function("k => Reveal.getIndices().h === k", arg=k)
    expect(question.get_by_role("status")).to_have_count(0)
    notes = page.locator("aside.notes").evaluate_all("all => all.map(notes => notes.innerHTML)")
    assert speaker.evaluate(OVERFLOWING, notes) == []


def test_the_students_handout_has_every_question_and_no_answer(site):
    handout, slides = (
        BeautifulSoup((site / "slides" / name).read_bytes(), "html.parser")
        for name in ("worksheet.html", "index.html")
    )
    for part in (".he-question", ".he-vote"):
        assert len(handout.select(part)) == len(slides.select(part)) > 0
    assert handout.select("template, [data-verdict], button[value], .he-step, .he-explorer") == []
    words = " ".join(handout.get_text().split())
    answers = [
        vote.find_parent("section").find_next("section") for vote in slides.select(".he-vote")
    ]
    for secret in [slide.h2 for slide in answers] + slides.select(
        ".notes p:nth-child(2), .he-step"
    ):
        assert " ".join(secret.get_text().split()) not in words


def pages_of(page):
    return len(re.findall(rb"/Type /Page\b", page.pdf(prefer_css_page_size=True)))


@pytest.mark.parametrize("query", ["", "?print-pdf"])
def test_printing_gives_one_slide_a_page(visit, query):
    page = deck(visit, name=SLIDES + query)
    if query:
        page.wait_for_function(
            "n => document.querySelectorAll('.pdf-page').length === n", arg=COUNT
        )
    assert pages_of(page) == COUNT


def test_the_handout_has_every_note_and_every_explorer_as_a_picture(visit):
    page = visit("slides/handout.html")
    assert page.locator(".he-notes", has_text="until").count() == KINDS.count("notes")
    assert page.locator(".he-still img:visible").count() == page.locator(".he-explorer").count()
    assert page.locator("input:visible").count() == 0
    assert pages_of(page) < COUNT / 3


def test_axe_finds_no_serious_fault(visit):
    page = deck(visit)
    assert serious_faults(page) == {}
    for selector in (".he-explorer", ".he-question", "table"):
        next(each_with(page, selector))
        assert serious_faults(page) == {}
