"""What the tests of pages and of slides both need."""

LESSON = "10_threshold"
NOTEBOOKS = ["00_start_here", LESSON, "lecture"]


def settled(explorer):
    """Wait for the frame of the controls' present position, and return its address."""
    explorer.page.wait_for_function(
        """box => box.querySelector('.he-player').dataset.state === 'shown'
            && /\\d\\.webp$/.test(box.querySelector('.he-player img').src)""",
        arg=explorer.element_handle(),
    )
    return explorer.locator(".he-player > img").get_attribute("src")


def step(slider):
    """Move a slider by one position, with the keyboard."""
    slider.press("ArrowRight" if slider.input_value() == "0" else "ArrowLeft")


def serious_faults(page):
    from axe_playwright_python.sync_playwright import Axe

    found = Axe().run(page).response["violations"]
    return {
        fault["id"]: [node["html"][:120] for node in fault["nodes"][:3]]
        for fault in found
        if fault["impact"] in ("serious", "critical")
    }
