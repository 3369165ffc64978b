"""What `refresh` remembers of each lesson, in text files beside the notebooks.

Inside a notebook, these notes would make two people's edits collide. In these files git keeps
the lines of both sides, as .gitattributes tells it to.
"""

from helpers import release, storage

REVISIONS = "revisions.txt"  # a digest of each text that a lesson has had
BOLD = "bold-numbers.txt"  # which printed number each bold one quotes


def read(ledger: str, lesson: str = "") -> list[str]:
    """Return the entries of the lesson, such as "03_leakage", or else of all."""
    return [entry for name, entry in _lines(ledger) if lesson in ("", name)]


def write(ledger: str, lesson: str, entries: list[str]) -> None:
    """Replace the entries of one lesson."""
    lines = [line for line in _lines(ledger) if line[0] != lesson] + [(lesson, e) for e in entries]
    text = "".join(f"{name} {entry}\n" for name, entry in sorted(lines, key=lambda line: line[0]))
    storage.write(release.NOTEBOOKS / ledger, text.encode())


def _lines(ledger: str) -> list[tuple[str, str]]:
    path = release.NOTEBOOKS / ledger
    lines = path.read_text("utf-8").splitlines() if path.exists() else []
    return [line.partition(" ")[::2] for line in lines if " " in line]
