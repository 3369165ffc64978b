"""A lesson and the slides in a second browser, opened from their files."""

import pytest

from tests import browser
from tests.site.parts import LESSON, settled, step

pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif(not (browser.AVAILABLE and browser.FIREFOX), reason="it needs Firefox"),
]


def test_a_lesson_and_the_slides_work(site):
    errors = []
    with browser.firefox((390, 844)) as page:
        page.on("pageerror", lambda error: errors.append(error))
        page.goto((site / f"{LESSON}.html").as_uri())
        page.locator(".he-prediction button").first.click()
        assert page.locator(".he-result[open]").count() == 1
        explorer = page.locator(".he-explorer:visible").first
        explorer.scroll_into_view_if_needed()
        before = settled(explorer)
        step(explorer.locator("[type=range]").first)
        assert (
            before
            != settled(explorer)
            == explorer.locator(".he-view img").last.get_attribute("src")
        )
        assert page.evaluate("document.documentElement.scrollWidth") <= 390

        page.set_viewport_size({"width": 1280, "height": 720})
        page.goto((site / "slides/index.html").as_uri())
        page.wait_for_function("Reveal.isReady()")
        k = page.evaluate("Reveal.getSlides().findIndex(slide => slide.querySelector('input'))")
        page.evaluate("k => Reveal.slide(k)", k)
        explorer = page.locator("section.present .he-explorer")
        before = settled(explorer)
        step(explorer.locator("[type=range]").first)
        assert settled(explorer) != before
        page.keyboard.press("PageDown")
        assert page.evaluate("Reveal.getIndices().h") == k + 1
    assert errors == []
