"""Drawing frames ahead while the kernel has nothing else to do."""

import asyncio
from collections.abc import Callable, Sequence
from time import perf_counter
from typing import Any

from helpers import cells

PAUSE = 0.002  # seconds between frames, in which the kernel takes up any message
FIRST_SHARE = 3  # the first line gets this many times the time of another

_tasks: list[asyncio.Task[None]] = []  # at most one


def start(draw: Callable[[Any], None], lines: Sequence[list[Any]]) -> None:
    """Call `draw` on each position of these lines, until `stop` or the next cell.

    The lines share the time, so one whose frames refit a model cannot hold up the others.
    """
    stop()
    if not cells.is_running():  # it can be, where callbacks have a thread of their own
        _tasks.append(asyncio.create_task(_draw_all(draw, lines)))


def stop(_cause: object = None) -> None:
    """Draw nothing more ahead, for any explorer."""
    while _tasks:
        task = _tasks.pop()
        if not task.done():
            task.get_loop().call_soon_threadsafe(task.cancel)


async def _draw_all(draw: Callable[[Any], None], lines: Sequence[list[Any]]) -> None:
    spent = [0.0] * len(lines)
    while waiting := [k for k, line in enumerate(lines) if line]:
        k, began = min(waiting, key=spent.__getitem__), perf_counter()
        draw(lines[k].pop(0))
        spent[k] += (perf_counter() - began) / (FIRST_SHARE if k == 0 else 1)
        await asyncio.sleep(PAUSE)


cells.before_each(stop)
