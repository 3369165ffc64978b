"""What the hub starts for a student, as that student: an update, then JupyterLab."""

import os
import sys
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from helpers.release import CourseError
from honest_eval.classroom.hub import memory
from honest_eval.workspace import lab
from honest_eval.workspace.command import summary
from honest_eval.workspace.updating import update

FOLDER = "honest-evaluation"
# Anyone on the machine could listen to a kernel's TCP ports. Sockets in a folder have an owner.
PRIVATE_KERNELS = "--KernelManager.transport=ipc"


def main() -> None:
    os.umask(0o077)
    memory.set_cap()
    folder = Path.home() / FOLDER
    try:
        print(*summary(folder, update(folder)), sep="\n", flush=True)
    except (OSError, CourseError) as error:  # with a full disk, JupyterLab is how to make room
        print(f"Cannot update {folder}: {error}", file=sys.stderr)
    lab.add_our_settings()
    # First in the search, so that our kernels/python3 takes the place of the usual one.
    os.environ["JUPYTER_PATH"] = f"{Path(__file__).parent}{os.pathsep}{os.environ['JUPYTER_PATH']}"
    with suppress(OSError):
        os.chdir(folder)
    with TemporaryDirectory() as sockets:  # a socket's path must be short, and a home's may not be
        os.environ["JUPYTER_RUNTIME_DIR"] = sockets

        from jupyterhub.singleuser import main as serve

        sys.argv.append(PRIVATE_KERNELS)
        serve()


if __name__ == "__main__":
    main()
