"""Holds the bold numbers in a lesson's prose to the output of the code cell above them.

A number is pinned to its place in that output for as long as the words of both stay the same,
so two results cannot change places unnoticed.
"""

import hashlib
import re
from collections.abc import Iterator

from nbformat import NotebookNode

from helpers.presets import TO_TRY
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


def pin(notebook: NotebookNode) -> None:
    """Note where each bold number stands in the output, unless that is known for these words."""
    for cell, output in _prose(notebook):
        places = _places(cell, output)
        if not places or not all(places):
            cell.metadata.pop("bold", None)
        elif not _pinned(cell, output):
            listed = " ".join(",".join(map(str, each)) for each in places)
            cell.metadata["bold"] = f"{_wording(cell, output)} {listed}"


def mismatches(notebook: NotebookNode) -> Iterator[str]:
    for cell, output in _prose(notebook):
        pinned, places = _pinned(cell, output), _places(cell, output)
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


def _pinned(cell: NotebookNode, output: str) -> list[set[int]]:
    wording, *places = cell.metadata.get("bold", "none").split()
    known = wording == _wording(cell, output)
    return [set(map(int, each.split(","))) for each in places] if known else []


def _wording(cell: NotebookNode, output: str) -> str:
    words = NUMBER.sub("#", f"{cell.source} {output}".replace("−", "-")).split()
    return hashlib.sha256(" ".join(words).encode()).hexdigest()[:8]
