"""Which of a notebook's names a piece of code sets, and which it needs from elsewhere."""

import ast
import builtins
import dis
import warnings
from collections.abc import Iterator
from types import CodeType
from typing import NamedTuple

ALWAYS_THERE = {*vars(builtins), "display", "get_ipython", "In", "Out", "_", "__annotations__"}


class Names(NamedTuple):
    sets: set[str]
    needs: set[str]


def names(source: str) -> Names:
    """Raises SyntaxError for code that cannot run."""
    from IPython.core.inputtransformer2 import TransformerManager  # slow to import

    python = TransformerManager().transform_cell(source)
    with warnings.catch_warnings(action="ignore"):
        code = compile(python, "cell", "exec", ast.PyCF_ALLOW_TOP_LEVEL_AWAIT)
    sets: set[str] = set()
    needs: set[str] = set()
    for step in dis.get_instructions(code):
        if step.opname in ("STORE_NAME", "STORE_GLOBAL"):
            sets.add(step.argval)
        elif step.opname in ("LOAD_NAME", "LOAD_GLOBAL") and step.argval not in sets:
            needs.add(step.argval)
    return Names(sets, (needs | (set(_read_inside(code)) - sets)) - ALWAYS_THERE)


def _read_inside(code: CodeType) -> Iterator[str]:
    for inner in code.co_consts:
        if isinstance(inner, CodeType):
            yield from (s.argval for s in dis.get_instructions(inner) if s.opname == "LOAD_GLOBAL")
            yield from _read_inside(inner)
