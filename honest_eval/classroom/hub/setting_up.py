"""`honest-teach hub`: a private folder with the hub's configuration."""

import shlex
import shutil
import stat
import sys
from importlib.util import find_spec
from pathlib import Path

from helpers import release
from honest_eval.refusal import Refusal

CONFIG = Path(__file__).with_name("jupyterhub_config.py")


def set_up(path: Path) -> list[str]:
    """Returns what to tell the instructor."""
    if sys.platform == "win32":
        raise Refusal("JupyterHub does not run on Windows. Its students' browsers can.")
    path.mkdir(mode=0o700, parents=True, exist_ok=True)
    if path.stat().st_mode & 0o077:
        raise Refusal(
            f"Others can enter {path}, and the hub keeps secrets there. Name a new folder."
        )
    config = path.resolve() / CONFIG.name
    if config.exists():
        done = f"Left {config} as it is."
    else:
        shutil.copyfile(CONFIG, config)
        done = f"Wrote {config}."
    start = shlex.join([sys.executable, "-m", "jupyterhub", "-f", str(config)])
    return [done, *obstacles(), f"Start the hub as root: {start}"]


def obstacles() -> list[str]:
    """What would keep the hub, or a student's server, from starting."""
    found = []
    if not find_spec("jupyterhub"):
        found.append("First install JupyterHub: it is in the course's `hub` extra.")
    if not shutil.which("configurable-http-proxy"):
        found.append("First install configurable-http-proxy, and put it on the PATH.")
    needed = [Path(sys.prefix), Path(sys.executable).resolve(), release.ROOT]
    places = {place for path in needed for place in (path, *path.parents)}
    if closed := sorted(place for place in places if not place.stat().st_mode & stat.S_IXOTH):
        found.append(
            f"Students cannot enter {closed[0]}, which holds this Python or the course. First "
            "install both where everyone can read them, such as in /opt."
        )
    return found
