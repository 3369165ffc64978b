"""The whole build: run what has changed, then make the pages and the slides."""

import os
import shutil
import threading
from concurrent.futures import ThreadPoolExecutor, as_completed
from copy import deepcopy
from pathlib import Path
from urllib.parse import urlsplit

from nbformat import NotebookNode
from tqdm import tqdm

from helpers import syllabus
from helpers.syllabus import Syllabus
from honest_eval.publishing import refresh
from honest_eval.publishing.adapting import adapt
from honest_eval.publishing.site import folder, pages, recording, sample, slides, web
from honest_eval.publishing.site.folder import PICTURES, WORK
from honest_eval.refusal import Refusal
from honest_eval.workspace.copies import issued

MOST_KERNELS = 4  # each may take a gigabyte


def build(site: Path, only: list[str], repository: str | None) -> None:
    course = syllabus.read()
    site, chosen = site.expanduser().resolve(), _chosen(only, course.notebooks)
    if repository and urlsplit(repository).scheme not in ("https", "http"):
        raise Refusal(f"--repository takes an address that begins with https://, not {repository}")
    with folder.claimed(site):
        stale = [path for path in chosen if not recording.is_current(site, path)]
        print(f"{len(stale)} of {len(chosen)} notebooks to run.", flush=True)
        if stale:
            _record(site, stale)
        runs = {p: run for p in course.notebooks if (run := recording.earlier(site, p))}
        lessons = {path.stem: _adapted(path, run, course) for path, run in runs.items()}
        lecture = lessons.pop("lecture", None)

        print("Making the pages.", flush=True)
        web.make(site, pages.sources(lessons, bool(lecture), repository or course.repository))
        if any(name.endswith(sample.LESSON) for name in lessons):
            sample.write_report(site)
        else:
            (site / sample.PAGE).unlink(missing_ok=True)
        if lecture:
            for name, page in slides.files(lecture, list(lessons)).items():
                folder.write(site / "slides" / name, page)
        # Last, because the old pages need their pictures if the build stops before this.
        _forget_removed(site, course)
        for path, run in runs.items():
            recording.remove_unused_pictures(site / PICTURES / path.stem, run)
    print(f"The site has {folder.megabytes(site):.0f} MB. Open {(site / 'index.html').as_uri()}")


def _adapted(path: Path, run: NotebookNode, course: Syllabus) -> NotebookNode:
    """Adapt after the run, so that a change to course.toml needs no new one."""
    adapt(path, run := deepcopy(run), course)
    run.cells[0].source = issued(path, course).cells[0].source  # its minutes go by stored outputs
    return run


def _chosen(only: list[str], known: list[Path]) -> list[Path]:
    for name in only:
        if not any(Path(name).stem in path.stem for path in known):
            names = ", ".join(path.stem for path in known)
            raise Refusal(f"No notebook matches {name!r}. Choose from: {names}")
    return [path for path in known if any(Path(name).stem in path.stem for name in only or [""])]


def _record(site: Path, paths: list[Path]) -> None:
    cells = {p: sum(c.cell_type == "code" for c in refresh.read(p).cells) for p in paths}
    longest_first = sorted(paths, key=cells.__getitem__, reverse=True)
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    stopped = threading.Event()
    bar = tqdm(total=sum(cells.values()), desc="Drawing", unit="cell", smoothing=0, mininterval=1)

    def cell_done() -> None:
        if stopped.is_set():
            raise Refusal("Stopped.")
        bar.update()

    with bar, ThreadPoolExecutor(min(cores or 1, MOST_KERNELS)) as pool:
        jobs = [pool.submit(recording.record, site, path, cell_done) for path in longest_first]
        try:
            for job in as_completed(jobs):
                job.result()
        finally:
            stopped.set()
            pool.shutdown(cancel_futures=True)


def _forget_removed(site: Path, course: Syllabus) -> None:
    for record in (site / WORK / "records").glob("*.ipynb"):
        if record.name not in [path.name for path in course.notebooks]:
            shutil.rmtree(site / PICTURES / record.stem, ignore_errors=True)
            record.unlink()
