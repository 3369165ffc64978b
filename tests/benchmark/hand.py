"""Key presses and drags on a slider, timed by stopwatch.js."""

import time
from pathlib import Path
from statistics import median

STOPWATCH = Path(__file__).with_name("stopwatch.js")
READING, BETWEEN_STEPS = 3.0, 0.4  # seconds for which a reader looks, before a click and a step


def sliders(tab, cells=None):
    """The output area, label and handle of each slider in these cells, or in every explorer."""
    for index in cells or tab.explorers():
        area = tab.output(index)
        tab.page.wait_for_timeout(300)
        for slider in area.locator(".widget-slider").all():
            yield area, slider.locator("label").inner_text(), slider.locator(".noUi-handle")


def position(handle):
    return [float(handle.get_attribute(f"aria-value{name}")) for name in ("min", "now", "max")]


def press(area, handle, key, pause=BETWEEN_STEPS):
    handle.focus()
    area.evaluate("area => stopwatch.step(area)")
    time.sleep(pause)
    area.page.keyboard.press(key)
    return area.page.evaluate("stopwatch.result")


def step_time(area, handle, steps=7):
    """Median ms over steps towards the farther end, each to a new value."""
    low, start, high = position(handle)
    key = "ArrowRight" if high - start >= start - low else "ArrowLeft"
    times = [press(area, handle, key)]
    while len(times) < steps and position(handle)[1] not in (low, high):
        times.append(press(area, handle, key))
    return median(times) if all(times) else None


def click(area, handle, share=None, reading=READING):
    """Milliseconds to any picture and to the exact one, after a click at that share of the track.

    With no share, the click is far from the handle.
    """
    low, now, high = position(handle)
    share = share or (0.13 if now > (low + high) / 2 else 0.87)
    track = handle.locator("xpath=ancestor::*[contains(@class, 'noUi-base')]")
    size = track.bounding_box()
    for pause in (reading - 0.3, 0.3):  # the page may still be scrolling the first time
        track.hover(position={"x": share * size["width"], "y": size["height"] / 2})
        time.sleep(max(pause, 0))
    area.evaluate("area => stopwatch.step(area)")
    area.page.mouse.down()
    times = area.page.evaluate("Promise.all([stopwatch.first, stopwatch.result])")
    area.page.mouse.up()
    return times


def drag(area, handle, share):
    """Drag along that share of the track in a second, and report what the page showed."""
    page, track = area.page, area.locator(".noUi-base").first.bounding_box()
    handle.hover()
    time.sleep(READING)
    box = handle.bounding_box()
    x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
    page.mouse.down()
    area.evaluate("area => stopwatch.drag(area)")
    start = time.perf_counter()
    while (elapsed := time.perf_counter() - start) < 1:
        page.mouse.move(x + share * track["width"] * elapsed, y)
    seen = page.evaluate("stopwatch.result")
    page.mouse.up()
    return seen
