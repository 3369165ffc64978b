"""Drawing frames ahead while the kernel has nothing else to do."""

import asyncio
from collections.abc import Callable, Sequence
from typing import Any

from helpers import cells

PAUSE = 0.002  # seconds between frames, in which the kernel takes up any message

_tasks: list[asyncio.Task[None]] = []  # at most one


def start(draw: Callable[[Any], None], positions: Sequence[Any]) -> None:
    """Call `draw` on each position in turn, until `stop` or the next cell."""
    stop()
    if not cells.is_running():  # it can be, where callbacks have a thread of their own
        _tasks.append(asyncio.create_task(_draw_all(draw, positions)))


def stop(_cause: object = None) -> None:
    """Draw nothing more ahead, for any explorer."""
    while _tasks:
        task = _tasks.pop()
        if not task.done():
            task.get_loop().call_soon_threadsafe(task.cancel)


async def _draw_all(draw: Callable[[Any], None], positions: Sequence[Any]) -> None:
    for position in positions:
        draw(position)
        await asyncio.sleep(PAUSE)


cells.before_each(stop)
