"""Open the released notebooks themselves, for authors: `./run edit [JupyterLab options]`."""

import sys

from helpers import release, syllabus
from honest_eval.refusal import plainly
from honest_eval.workspace.lab import open_lab

if __name__ == "__main__":
    with plainly():
        first = syllabus.checked().lessons[0]
    open_lab(release.NOTEBOOKS, f"/lab/tree/{first.name}", sys.argv[1:])
