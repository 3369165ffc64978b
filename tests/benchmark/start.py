"""`python -m tests.benchmark.start`: a student's waits on a later day, as Markdown."""

import time
from statistics import median
from tempfile import TemporaryDirectory
from urllib.parse import urlsplit

from playwright.sync_api import sync_playwright

from tests import browser, course

LESSON, DAYS = "07_rare_classes", 3
READING = 3  # seconds on a lesson's first paragraphs, before its first cell


def one_day(playwright, folder, port=0, lesson=None):
    """The port, and seconds from the command to the server, the lesson and its first live slider.

    The browser keeps its cache from day to day, as a student's does.
    """
    window = playwright.chromium.launch_persistent_context(
        f"{folder}/.browser", executable_path=browser.CHROMIUM, args=browser.OFFLINE
    )
    time.sleep(2)  # it was open already
    start = time.perf_counter()
    with browser.lab(folder, port=port) as address:
        times = [time.perf_counter()]
        tab = browser.Tab(window, address, lesson, size=None)
        times.append(time.perf_counter())
        explorer = tab.explorers()[0]
        tab.run_to(explorer)
        tab.output(explorer).locator(".he-player img").wait_for()
        times.append(time.perf_counter())
        tab.command("docmanager:save")
        window.close()
    return urlsplit(address.format("")).port, [each - start for each in times]


def first_cell(chromium, address, name):
    tab = browser.Tab(chromium, address, name)
    first = tab.find("from helpers import")[0]
    time.sleep(READING)
    start = time.perf_counter()
    tab.run_to(first)
    seconds = time.perf_counter() - start
    tab.close()
    return seconds


def main():
    with TemporaryDirectory() as folder:
        with sync_playwright() as playwright:
            port, _ = one_day(playwright, folder, lesson=LESSON)
            days = [one_day(playwright, folder, port)[1] for _ in range(DAYS)]
        for name, times in zip(
            ["Server", "Lesson", "Slider"], zip(*days, strict=True), strict=True
        ):
            print(f"| {name} | {median(times):.1f} s |", flush=True)
        with browser.chromium() as chromium, browser.lab(folder) as address:
            cells = [first_cell(chromium, address, name) for name in course.LESSONS[::3]]
    print(f"| A first cell | {median(cells):.2f} s, and at most {max(cells):.2f} s |")


if __name__ == "__main__":
    main()
