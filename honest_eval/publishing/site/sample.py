"""A report on the example table, for a reader of the web edition who cannot make one."""

from pathlib import Path
from tempfile import TemporaryDirectory

from helpers import datasets
from honest_eval import evaluate
from honest_eval.lessons.your_own_data.form import EXAMPLE
from honest_eval.publishing.site import fingerprints
from honest_eval.publishing.site.folder import WORK, write
from honest_eval.report.example import EXAMPLE_FILE

LESSON, PAGE = "_your_own_data", "sample-report.html"  # how the lesson's name ends
WORDS = {
    "author": "A sample from the course",
    "answer_use": "An adviser wants the soil carbon of a field that nobody has sampled. "
    "So each test holds out one whole field.",
    "answer_leaks": "Terrain and satellite colours are known before any sampling. Clay and pH come "
    "from the same laboratory as the target, so they are left out. So are the coordinates.",
    "answer_number": "The adviser needs an error well below that of guessing one value for every "
    "field. The interval does not show that.",
    "answer_gap": "Samples from one field lie close together and are alike. A random split lets "
    "the forest recognise the field, and copy its level.",
    "answer_limits": "Nothing else was tried. Seven fields are few, and they lie far apart. "
    "More fields would help more than more samples in each.",
    "conclusion": "Not on a new field. There it is not shown to beat a constant guess.",
}


def write_report(site: Path) -> None:
    """Write it, unless the one from an earlier build still holds."""
    files = fingerprints.of_files()
    makers = ("helpers/", "honest_eval/report/", "honest_eval/publishing/site/sample.py")
    used = sorted(name for name in files if name.startswith(makers))
    now, kept = (
        fingerprints.of(fingerprints.of_surroundings(used, files), EXAMPLE),
        site / WORK / "sample",
    )
    if (site / PAGE).exists() and kept.exists() and kept.read_text() == now:
        return
    result = evaluate(datasets.path(EXAMPLE_FILE), group="field", **EXAMPLE)
    with TemporaryDirectory() as scratch:
        write(site / PAGE, (result.write(scratch, **WORDS) / "report.html").read_bytes())
    write(kept, now)
