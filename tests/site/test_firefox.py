"""A lesson and the slides in a second browser, opened from their files."""

import pytest

from tests import browser
from tests.site.parts import LESSON

pytestmark = [pytest.mark.slow, pytest.mark.skipif(not browser.FIREFOX, reason="it needs Firefox")]
RIGHT, PAGE_DOWN = "\ue014", "\ue00f"  # WebDriver's names for the keys


def step_changes_the_picture(page, explorer, picture):
    page.until(f"window.box = {explorer}, box.querySelector('[type=range]').focus(), true")
    frame = f"(each => /\\d.webp$/.test(each.src) && each.naturalWidth && each.src)({picture})"
    before = page.until(frame)
    page.press(RIGHT)
    page.until(f"![false, 0, {before!r}].includes({frame})")


def test_a_lesson_and_the_slides_work(site):
    with browser.firefox() as page:
        page.open((site / f"{LESSON}.html").as_uri(), (390, 844))
        page.until("document.querySelector('.he-prediction button').click(), true")
        assert page.until("document.querySelectorAll('.he-result[open]').length") == 1
        first = "document.querySelector('.he-explorer')"
        step_changes_the_picture(page, first, "box.querySelector('.he-view img')")
        assert page.until("document.documentElement.scrollWidth") <= 390

        page.open((site / "slides/index.html").as_uri(), (1280, 720))
        page.until("Reveal.isReady()")
        k = page.until("Reveal.getSlides().findIndex(slide => slide.querySelector('input'))")
        page.until(f"Reveal.slide({k}), true")
        step_changes_the_picture(page, "Reveal.getCurrentSlide()", "box.querySelector('img')")
        page.press(PAGE_DOWN)
        assert page.until("Reveal.getIndices().h") == k + 1
        assert page.errors == []
