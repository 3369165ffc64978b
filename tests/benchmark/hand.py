"""Key presses and drags on a slider, timed by stopwatch.js."""

import time
from pathlib import Path
from statistics import median

STOPWATCH = Path(__file__).with_name("stopwatch.js")
PAUSE, BETWEEN_STEPS = 1.0, 0.4  # seconds for which a reader looks, before a first step and a next


def sliders(tab, cells=None):
    """The output area, label and handle of each slider in these cells, or in every explorer."""
    for index in cells or tab.explorers():
        area = tab.output(index)
        tab.page.wait_for_timeout(700)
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
    """Median ms over steps away from the default, each to a new value. Returns to the default."""
    low, start, high = position(handle)
    key, back = ("ArrowRight", "ArrowLeft")[:: 1 if high - start >= start - low else -1]
    times = [press(area, handle, key, PAUSE)]
    while len(times) < steps and position(handle)[1] not in (low, high):
        times.append(press(area, handle, key))
    for _ in times:
        press(area, handle, back, pause=0)
    return median(ms for ms in times if ms is not None)


def jump(area, handle, share):
    """Milliseconds after a click at that share of the track."""
    track = area.locator(".noUi-base").first
    size = track.bounding_box()
    for _ in range(2):  # the page may still be scrolling the first time
        track.hover(position={"x": share * size["width"], "y": size["height"] / 2})
        time.sleep(PAUSE)
    area.evaluate("area => stopwatch.step(area)")
    area.page.mouse.down()
    ms = area.page.evaluate("stopwatch.result")
    area.page.mouse.up()
    return ms


def drag(area, handle, share):
    """Drag along that share of the track in a second, and report what the page showed."""
    page, track = area.page, area.locator(".noUi-base").first.bounding_box()
    handle.hover()
    time.sleep(PAUSE)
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
