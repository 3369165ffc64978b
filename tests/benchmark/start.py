"""`python -m tests.benchmark.start`: a student's waits on a later day, as Markdown."""

import time
from statistics import median
from tempfile import TemporaryDirectory

from tests import browser, course

LESSON, RUNS = "07_rare_classes", 3
READING = 3  # seconds on a lesson's first paragraphs, before its first cell


def run_to(tab, index):
    tab.page.evaluate("i => { panel.content.activeCellIndex = i }", index)
    tab.command("notebook:run-all-above")
    tab.command("notebook:run-cell")


def later_day(chromium, folder):
    """Seconds from the command to the server, to the lesson, and to its first live slider."""
    window, start = chromium.new_context(), time.perf_counter()
    with browser.lab(folder) as address:
        times = [time.perf_counter()]
        tab = browser.Tab(window, address, size=None)
        times.append(time.perf_counter())
        run_to(tab, tab.explorers()[0])
        tab.output(tab.explorers()[0]).locator(".he-player img").wait_for()
        times.append(time.perf_counter())
        tab.command("docmanager:save")
        window.close()
    return [each - start for each in times]


def first_cell(chromium, address, name):
    tab = browser.Tab(chromium, address, name)
    first = tab.find("from helpers import")[0]
    time.sleep(READING)
    start = time.perf_counter()
    run_to(tab, first)
    seconds = time.perf_counter() - start
    tab.close()
    return seconds


def main():
    with TemporaryDirectory() as folder, browser.chromium() as chromium:
        with browser.lab(folder) as address:  # the day before
            tab = browser.Tab(chromium, address, LESSON)
            run_to(tab, tab.explorers()[0])
            tab.command("docmanager:save")
            tab.close()
        runs = [later_day(chromium, folder) for _ in range(RUNS)]
        for name, times in zip(
            ["Server", "Lesson", "Slider"], zip(*runs, strict=True), strict=True
        ):
            print(f"| {name} | {median(times):.1f} s |", flush=True)
        with browser.lab(folder) as address:
            cells = {name: first_cell(chromium, address, name) for name in course.LESSONS}
    slowest = max(cells, key=cells.get)
    print(f"| A first cell | {median(cells.values()):.2f} s; {cells[slowest]:.2f} s in {slowest} |")


if __name__ == "__main__":
    main()
