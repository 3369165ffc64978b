"""Keeping what one notebook cell made apart from what later cells do."""

import threading
from collections.abc import Callable, Iterator
from contextvars import ContextVar
from functools import lru_cache
from types import CodeType, FunctionType
from typing import Any
from weakref import WeakSet

from IPython import get_ipython

_shell: Any = get_ipython()
_running = threading.Event()
_watch: ContextVar["Watch | None"] = ContextVar("watch")
_watches: WeakSet["Watch"] = WeakSet()


def current_cell() -> str:
    """The id of the running cell, or "" where the front end sends none."""
    request = getattr(get_ipython(), "parent_header", {})
    return request.get("metadata", {}).get("cellId", "")


def is_running() -> bool:
    return _running.is_set()


def newest(name: str) -> Any:
    """What a name holds now. An explorer that reads it so is drawn again when it changes."""
    if watch := _watch.get(None):
        watch.seen[name] = _shell.user_ns[name]
    return _shell.user_ns[name]


class Watch:
    """Notes what `newest` gives inside its `with` blocks, and calls back if a cell changes that."""

    def __init__(self, changed: Callable[[], None]) -> None:
        self.changed = changed
        self.seen: dict[str, Any] = {}
        _watches.add(self)

    def __enter__(self) -> None:
        _watch.set(self)

    def __exit__(self, *_error: object) -> None:
        _watch.set(None)

    def stop(self) -> None:
        _watches.discard(self)


def _after_cell(_result: object) -> None:
    _running.clear()
    for watch in list(_watches):
        if any(_shell.user_ns.get(name) is not value for name, value in watch.seen.items()):
            watch.seen.clear()
            watch.changed()


if _shell:
    _shell.events.register("pre_run_cell", lambda _info: _running.set())
    _shell.events.register("post_run_cell", _after_cell)


def frozen(function: Any) -> Callable[..., Any]:
    """Copy a function so that it keeps today's values of the notebook names it reads.

    Otherwise a later `model = ...` would silently change an earlier explorer. The notebook's
    own functions that it calls, cached or not, are copied too.
    """
    notebook = function.__globals__
    kept = {name: notebook[name] for name in ("__name__", "__builtins__") if name in notebook}

    def keep(value: Any) -> Any:
        if hasattr(value, "cache_parameters") and value.__module__ == function.__module__:
            return lru_cache(**value.cache_parameters())(keep(value.__wrapped__))
        if not isinstance(value, FunctionType) or value.__globals__ is not notebook:
            return value
        for name in _names(value.__code__):
            if name in notebook and name not in kept:
                kept[name] = None  # stops the descent into a function that calls itself
                kept[name] = keep(notebook[name])
        copy = FunctionType(value.__code__, kept, None, value.__defaults__, value.__closure__)
        copy.__kwdefaults__ = value.__kwdefaults__
        return copy

    return keep(function)


def _names(code: CodeType) -> Iterator[str]:
    yield from code.co_names
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _names(constant)
