"""Every file that was handed in, however it is nested or zipped. Nothing is unpacked to disk."""

import io
import zlib
from collections.abc import Iterator
from pathlib import Path, PurePosixPath
from typing import IO, NamedTuple
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile

from helpers.storage import PRIVATE

MOST_BYTES = 2_000_000
# Of a platform's zip, and of a student's own zip inside that one.
MOST_MEMBERS, MOST_INNER_MEMBERS, MOST_INNER_BYTES = 20_000, 200, 20_000_000
DEEPEST = 3
CLUTTER = {"__MACOSX", ".DS_Store", "Thumbs.db", "desktop.ini", ".ipynb_checkpoints", PRIVATE}
UNREADABLE = (OSError, BadZipFile, zlib.error, EOFError, RuntimeError, ValueError)


class File(NamedTuple):
    path: str  # below the folder, and on through any zip
    content: bytes  # only the start, if the file is too large
    fault: str = ""  # "oversized" or "damaged"


def files_in(folder: Path) -> Iterator[File]:
    """In the order of their paths. Links are not followed. `folder` may be one zip file."""
    for path in [folder] if folder.is_file() else sorted(folder.rglob("*")):
        name = path.name if path == folder else path.relative_to(folder).as_posix()
        if path.is_file() and not path.is_symlink() and not _is_clutter(name):
            # A name that is not valid text could be neither printed nor saved.
            name = name.encode(errors="replace").decode()
            try:
                with path.open("rb") as stream:
                    yield from _opened(name, stream, depth=0)
            except OSError:
                yield File(name, b"", "damaged")


def _is_clutter(name: str) -> bool:
    path = PurePosixPath(name)
    return bool(CLUTTER.intersection(path.parts)) or path.name.startswith("._")


def _opened(name: str, stream: IO[bytes], depth: int) -> Iterator[File]:
    start = stream.read(MOST_BYTES + 1)
    if not start.startswith(b"PK\x03\x04"):
        yield File(name, start, "oversized" if len(start) > MOST_BYTES else "")
        return
    if depth:
        start += stream.read(MOST_INNER_BYTES + 1 - len(start))
        if len(start) > MOST_INNER_BYTES or depth >= DEEPEST:
            yield File(name, b"", "oversized")
            return
    try:
        with ZipFile(io.BytesIO(start) if depth else stream) as archive:
            yield from _members(name, archive, depth)
    except UNREADABLE:
        yield File(name, b"", "damaged")


def _members(name: str, archive: ZipFile, depth: int) -> Iterator[File]:
    members = [m for m in archive.infolist() if not m.is_dir() and not _is_clutter(m.filename)]
    if len(members) > (MOST_INNER_MEMBERS if depth else MOST_MEMBERS):
        yield File(name, b"", "oversized")
        return
    for member in sorted(members, key=lambda member: member.filename):
        inner = f"{name}/{member.filename}"
        try:
            if member.compress_type not in (ZIP_STORED, ZIP_DEFLATED):
                raise BadZipFile("Python unpacks the other methods with no limit on their size")
            with archive.open(member) as stream:
                yield from _opened(inner, stream, depth + 1)
        except UNREADABLE:
            yield File(inner, b"", "damaged")
