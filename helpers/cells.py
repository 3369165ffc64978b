"""Keeping what one notebook cell made apart from what later cells do."""

import threading
from collections.abc import Callable
from contextvars import ContextVar
from functools import lru_cache, partial
from types import FunctionType, MethodType
from typing import Any
from weakref import WeakSet

from IPython import get_ipython

_CACHED: Any = type(lru_cache(len))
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


def before_each(callback: Callable[[object], None]) -> None:
    """Have `callback` called whenever a cell starts to run."""
    if _shell:
        _shell.events.register("pre_run_cell", callback)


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


before_each(lambda _info: _running.set())
if _shell:
    _shell.events.register("post_run_cell", _after_cell)


def frozen(function: Callable[..., Any]) -> Callable[..., Any]:
    """Return a copy of a notebook's function that keeps today's values of the notebook's names.

    All cells share one namespace, so a later `view = ...` would change an earlier explorer. Python
    looks a global up at each call, and the one way to give a function other globals is to copy it.
    Swapping the namespace while drawing will not do: a cell may be running in another thread.
    """
    notebook = _globals(function)
    kept = dict(notebook)

    def rebound(value: Any) -> Any:
        if not notebook or _globals(value) is not notebook:
            return value
        if isinstance(value, partial):
            return partial(rebound(value.func), *value.args, **value.keywords)
        if isinstance(value, MethodType):
            return MethodType(rebound(value.__func__), value.__self__)
        if isinstance(value, _CACHED):
            return lru_cache(**value.cache_parameters())(rebound(value.__wrapped__))
        copy = FunctionType(value.__code__, kept, None, value.__defaults__, value.__closure__)
        copy.__kwdefaults__ = value.__kwdefaults__
        return copy

    kept.update({name: rebound(value) for name, value in kept.items()})
    return rebound(function)


def _globals(function: Any) -> dict[str, Any]:
    """Return the namespace that a function reads, or an empty one for any other object."""
    if isinstance(function, partial):
        return _globals(function.func)
    if isinstance(function, MethodType):
        return _globals(function.__func__)
    if isinstance(function, _CACHED):
        return _globals(function.__wrapped__)
    return function.__globals__ if isinstance(function, FunctionType) else {}
