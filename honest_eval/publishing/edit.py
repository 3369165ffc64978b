"""Open the released notebooks themselves, for authors: `./run edit [JupyterLab options]`."""

import sys

from helpers import release
from honest_eval.workspace.lab import open_lab

if __name__ == "__main__":
    open_lab(release.NOTEBOOKS, f"/lab/tree/{release.notebooks()[0].name}", sys.argv[1:])
