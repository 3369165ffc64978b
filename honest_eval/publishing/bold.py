"""Holds the bold numbers in a lesson's prose to the output of the code cell above them.

A number is pinned to its place in that output for as long as the words of both stay the same,
so two results cannot change places unnoticed.
"""

import hashlib
import re
from collections.abc import Iterator

from nbformat import NotebookNode

from helpers.records import TO_TRY
from honest_eval.publishing import ledgers
from honest_eval.publishing.folding import unfold

NUMBER = re.compile(r"(?<![\w.])(-?\d+(?:,\d{3})*(?:\.\d+)?)(%?)(?![A-Za-z\d])")
Number = tuple[str, str]  # its digits, and "%" or nothing


def numbers(text: str) -> list[Number]:
    found = NUMBER.findall(text.replace("−", "-"))
    return [(digits.replace(",", ""), percent) for digits, percent in found]


def bold_numbers(markdown: str) -> list[Number]:
    prose = re.sub(r"```.*?```|`[^`]*`", "", markdown, flags=re.DOTALL)
    return numbers(" ".join(re.findall(r"\*\*(.+?)\*\*", prose, flags=re.DOTALL)))


def text_output(cell: NotebookNode) -> str:
    """What a cell printed or returned. Alt text and things to try are written, not computed."""
    shown = [o for o in unfold(cell.outputs) if "image/png" not in o.get("data", {})]
    shown = [o for o in shown if TO_TRY not in o.get("metadata", {})]
    return "\n".join(o.get("text") or o.get("data", {}).get("text/plain", "") for o in shown)


def agrees(quoted: Number, printed: Number) -> bool:
    (digits, percent), (value, printed_percent) = quoted, printed
    if printed_percent and not percent:
        return False
    scale = 100 if percent and not printed_percent else 1
    half_step = 0.5 * 10 ** -len(digits.partition(".")[2])
    return abs(float(digits) - scale * float(value)) <= half_step * (1 + 1e-9)


def pins(notebook: NotebookNode) -> list[str]:
    """Return the ledger's entries: where each bold number stands, as first noted for its words."""
    known, entries = _known(), []
    for cell, output in _prose(notebook):
        key, places = _key(cell, output), _places(cell, output)
        if places and all(places):
            listed = " ".join(",".join(map(str, each)) for each in places)
            entries.append(f"{key} {known.get(key, listed)}")
    return entries


def mismatches(notebook: NotebookNode) -> Iterator[str]:
    known = _known()
    for cell, output in _prose(notebook):
        listed, places = known.get(_key(cell, output), ""), _places(cell, output)
        pinned = [set(map(int, each.split(","))) for each in listed.split()]
        for k, quoted in enumerate(map("".join, bold_numbers(cell.source))):
            if not places[k]:
                yield f"**{quoted}** is not in the output above it:\n{output}"
            elif pinned and not pinned[k] & set(places[k]):
                yield f"**{quoted}** stands where another result was quoted, from:\n{output}"


def _prose(notebook: NotebookNode) -> Iterator[tuple[NotebookNode, str]]:
    output = ""
    for cell in notebook.cells:
        if cell.cell_type == "code":
            output = text_output(cell)
        else:
            yield cell, output


def _places(cell: NotebookNode, output: str) -> list[list[int]]:
    printed = list(enumerate(numbers(output)))
    return [[k for k, n in printed if agrees(quoted, n)] for quoted in bold_numbers(cell.source)]


def _known() -> dict[str, str]:
    return dict(entry.partition(" ")[::2] for entry in ledgers.read(ledgers.BOLD))


def _key(cell: NotebookNode, output: str) -> str:
    words = NUMBER.sub("#", f"{cell.source} {output}".replace("−", "-")).split()
    return f"{cell.id}:{hashlib.sha256(' '.join(words).encode()).hexdigest()[:8]}"
