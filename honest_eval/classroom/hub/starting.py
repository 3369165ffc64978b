"""What the hub does, as root, before it starts a student's server."""

import asyncio
import os
import socket
from collections.abc import Awaitable, Callable
from pathlib import Path
from typing import Any

# A start's time limit runs from its turn, so that a large room cannot use it up.
AT_ONCE = 4 * (os.cpu_count() or 1)
_turns = asyncio.Semaphore(AT_ONCE)


def prepare(spawner: Any) -> Awaitable[None]:
    """Close the student's home, wait for their turn, and give their server a port."""
    close_home(spawner.user.name)  # at once, even for an instructor's hook that does not await us
    return _take_turn(spawner)


async def _take_turn(spawner: Any) -> None:
    await _turns.acquire()
    _after_start(spawner, _turns.release)
    held = hold_port(spawner.ip)
    _after_start(spawner, held.close)
    spawner.port = held.getsockname()[1]


def close_home(name: str) -> None:
    """Make a home private. Many systems make a new one readable by everyone."""
    import pwd  # not on Windows

    account = pwd.getpwnam(name)
    home = Path(account.pw_dir)
    if not home.is_dir() or home.stat().st_uid != account.pw_uid:
        raise RuntimeError(f"{account.pw_name} needs a home folder of their own, and has {home}.")
    home.chmod(0o700)


def hold_port(address: str) -> socket.socket:
    """Return a socket on a free port, which Linux will then give to nobody who asks for any port.

    It does not listen, so the server that asks for this very port can bind it too.
    """
    held = socket.socket(socket.AF_INET6 if ":" in address else socket.AF_INET)
    held.bind((address, 0))
    held.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
    return held


def _after_start(spawner: Any, release: Callable[[], None]) -> None:
    """Call `release` once the server answers, or has failed."""
    if spawner.pending == "spawn":
        asyncio.get_running_loop().call_later(0.1, _after_start, spawner, release)
    else:
        release()
