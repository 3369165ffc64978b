"""How a question, an exercise or an explorer describes itself, in its output's metadata.

The page of progress, the class summary and the web edition read these records.
"""

from collections.abc import Iterable, Mapping
from typing import Any

KEY = "record"
TO_TRY = "to_try"  # in the metadata of the output that lists an explorer's things to try


def metadata(kind: str, **about: Any) -> dict[str, Any]:
    """Return the metadata to pass to `display`."""
    return {KEY: {"kind": kind, **about}}


def read(outputs: Iterable[Mapping[str, Any]]) -> list[dict[str, Any]]:
    """Return the records in a cell's outputs."""
    return [output["metadata"][KEY] for output in outputs if KEY in output.get("metadata", {})]
