"""`./run bench [lesson ...]`: time the course in real JupyterLab and Chromium, as Markdown."""

import sys
import time
from contextlib import closing, contextmanager
from functools import partial
from importlib.metadata import version
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from tests import browser, course
from tests.benchmark import hand, memory, references

SIGNATURE = "07_rare_classes"


def row(*cells):
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def header(*names):
    print()
    row(*names)
    row(*["---"] * len(names))


@contextmanager
def running(chromium, address, name):
    with closing(browser.Tab(chromium, address, name, (1366, 768))) as tab:
        tab.page.add_script_tag(path=hand.STOPWATCH)
        start = time.perf_counter()
        tab.run_all()
        tab.seconds = time.perf_counter() - start
        yield tab


def side_by_side(opened):
    """Forty steps of each, in turns of five, so that a slow minute falls on all alike."""
    with opened("side_by_side") as tab:
        last = len(tab.cells()) - 1
        cells = {"Floor": last - 1, "Baseline": last, "Lesson 07": tab.find("explore(")[0]}
        cells["Lesson 07, ten times the rows"] = last - 2
        steps = {name: [] for name in cells}
        for _ in range(8):
            for name, index in cells.items():
                area, _, handle = next(hand.sliders(tab, [index]))
                pauses = [hand.PAUSE] + 4 * [hand.BETWEEN_STEPS]
                steps[name] += [hand.press(area, handle, "ArrowRight", pause) for pause in pauses]
    times = {name: median(each) for name, each in steps.items()}
    header("Cutoff step", "ms", "Times faster than the baseline", "Times the floor")
    for name, ms in times.items():
        row(name, f"{ms:.0f}", f"{times['Baseline'] / ms:.1f}", f"{ms / times['Floor']:.1f}")
    return times["Baseline"]


def run_first_explorer(tab):
    index = tab.explorers()[0]
    tab.page.evaluate("i => { panel.content.activeCellIndex = i }", index)
    tab.command("notebook:run-cell")
    return index


def anew(tab):
    """Run the first explorer's cell again, so that no frame is remembered."""
    tab.page.mouse.move(0, 0)
    index = run_first_explorer(tab)
    tab.page.wait_for_timeout(800)
    area, _, handle = next(hand.sliders(tab, [index]))
    return area, handle


def away_from_home(opened):
    """What drawing ahead cannot foresee, and what it must not get in the way of."""
    jumps, waits = [], []
    with opened(SIGNATURE) as tab:

        def run_code():
            start = time.perf_counter()
            tab.python("pass")
            return 1000 * (time.perf_counter() - start)

        for _ in range(5):
            area, handle = anew(tab)
            jumps += [hand.jump(area, handle, share) for share in (0.1, 0.9, 0.3, 0.7)]
            area, handle = anew(tab)
            idle = run_code()
            handle.focus()
            time.sleep(0.15)
            waits.append(run_code() - idle)
        area, handle = anew(tab)
        tab.page.evaluate("stopwatch.delay(100)")
        distant = hand.step_time(area, handle, steps=20)
    header("A far jump (ms)", "A step, 100 ms further away", "Code waits for drawing ahead")
    row(*(f"{ms:.0f}" for ms in (median(jumps), distant, median(waits))))


def endurance(opened):
    with opened(SIGNATURE) as tab:
        drags = {"out": [], "back": []}
        for _ in range(7):
            area, handle = anew(tab)
            hand.jump(area, handle, 0.85)
            for runs, share in zip(drags.values(), (-0.7, 0.7), strict=True):
                runs.append(hand.drag(area, handle, share))
        header("A 1 s drag", "Pictures", "Last one after (ms)", "Blank frames", "Jump (px)")
        for name, runs in drags.items():
            seen = {key: [run[key] for run in runs] for key in runs[0]}
            pictures, settled = seen["pictures"], f"{median(seen['settled']):.0f}"
            counted = f"{median(pictures)} ({min(pictures)} to {max(pictures)})"
            row(name, counted, settled, sum(seen["blank"]), max(seen["jump"]))
        hand.jump(area, handle, 0.3)

        def move(turn):
            hand.press(area, handle, "ArrowRight" if turn // 50 % 2 == 0 else "ArrowLeft", 0)

        def run_again(_):
            run_first_explorer(tab)

        header("MB gained in 500 moves", "MB gained in 20 re-runs")
        row(*(f"{memory.growth_mb(tab, *job):.1f}" for job in ((move, 500), (run_again, 20))))


def every_slider(opened, names, baseline):
    header("Lesson", "Run All (s)", "Peak MB", "Each slider (ms)", "Slowest against the baseline")
    every = []
    for name in names:
        with opened(name) as tab:
            peak = memory.peak_mb(tab)
            times = [(label, hand.step_time(area, h)) for area, label, h in hand.sliders(tab)]
        listed = ", ".join(f"{label} {ms:.0f}" for label, ms in times)
        slowest = f"{baseline / max(ms for _, ms in times):.1f}× faster" if times else ""
        row(name, f"{tab.seconds:.1f}", f"{peak:.0f}", listed, slowest)
        every += [ms for _, ms in times]
    print(f"\nThe median of {len(every)} sliders is {baseline / median(every):.1f}× faster.")


def main(wanted):
    if not browser.AVAILABLE:
        sys.exit(f"Cannot measure: {browser.MISSING}")
    names = [name for name in course.NOTEBOOKS if any(part in name for part in wanted or [""])]
    print(f"JupyterLab {version('jupyterlab')}, Python {sys.version.split()[0]}")
    with (
        TemporaryDirectory() as folder,
        browser.lab(folder) as address,
        browser.chromium() as chromium,
    ):
        references.write(Path(folder))
        opened = partial(running, chromium, address)
        baseline = side_by_side(opened)
        if SIGNATURE in names:
            away_from_home(opened)
            endurance(opened)
        every_slider(opened, names, baseline)


if __name__ == "__main__":
    main(sys.argv[1:])
