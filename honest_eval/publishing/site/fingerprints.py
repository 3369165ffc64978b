"""What a build's work depends on, so that the next build can tell whether it still holds."""

import hashlib
import json
import sys
from collections.abc import Iterable
from importlib.metadata import version
from pathlib import Path
from typing import Any

import helpers
from helpers import release

PACKAGES = Path(helpers.__file__).resolve().parent.parent
LIBRARIES = ("numpy", "scipy", "pandas", "scikit-learn", "imbalanced-learn", "matplotlib", "pillow")


def of(*parts: Any) -> str:
    return hashlib.sha256(json.dumps(parts).encode()).hexdigest()[:12]


def imported() -> list[str]:
    """The course's own files that this process has imported."""
    ours = [
        m for name, m in list(sys.modules.items()) if name.startswith(("helpers", "honest_eval"))
    ]
    files = [Path(module.__file__).resolve() for module in ours if module.__file__]
    return sorted(f.relative_to(PACKAGES).as_posix() for f in files if f.is_relative_to(PACKAGES))


def of_surroundings(modules: Iterable[str]) -> str:
    """Of those modules, the data sets and the libraries."""
    files = [*(PACKAGES / name for name in modules), *sorted(release.ROOT.glob("data/*.*"))]
    read = [file.read_bytes() for file in files if file.exists() and file.suffix != ".md"]
    return of([hashlib.sha256(each).hexdigest() for each in read], list(map(version, LIBRARIES)))
