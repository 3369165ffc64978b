"""Writing in a student's folder, so that a crash, a full disk or a second kernel loses nothing."""

import hashlib
import itertools
import os
import re
import shutil
from datetime import date
from pathlib import Path

from filelock import BaseFileLock, FileLock

PRIVATE = ".honest-eval"  # a folder that has this one inside is a student's copy
PREVIOUS = "previous-versions"
MARK = "<!-- Written by honest-eval, and replaced when it is out of date. {} -->\n"


def lock(folder: Path) -> BaseFileLock:
    """Hold this around every call below."""
    return FileLock(folder / PRIVATE / "lock", timeout=20)


def write(folder: Path, name: str | Path, content: bytes) -> None:
    """Afterwards the file is whole: the new one, or else the old."""
    draft, path = folder / PRIVATE / "draft", folder / name
    draft.unlink(missing_ok=True)
    try:
        with draft.open("wb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        if path.exists():
            shutil.copymode(path, draft)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def keep_previous(folder: Path, name: str) -> None:
    """Copy a file into `PREVIOUS`, byte for byte, unless it is there already."""
    path, content = folder / name, (folder / name).read_bytes()
    (folder / PREVIOUS).mkdir(exist_ok=True)
    for k in itertools.count(1):
        kept = Path(PREVIOUS, f"{path.stem}.{date.today()}.{k}{path.suffix}")
        if not (folder / kept).exists():
            return write(folder, kept, content)
        if (folder / kept).read_bytes() == content:
            return


def write_page(folder: Path, name: str, text: str) -> bool:
    """Write one of our Markdown pages. False if a file of the student's own has its name."""
    if (folder / name).exists():
        mark, _, old = (folder / name).read_text("utf-8", "replace").partition("\n")
        if not re.fullmatch(MARK.format(r"\w+"), f"{mark}\n"):
            return False
        if _fingerprint(text) in mark:  # any notes of theirs can stay
            return True
        if _fingerprint(old) not in mark:
            keep_previous(folder, name)
    write(folder, name, (MARK.format(_fingerprint(text)) + text).encode())
    return True


def _fingerprint(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:12]
