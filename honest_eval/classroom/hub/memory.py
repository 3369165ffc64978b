"""The cap on the memory of each of a student's processes.

It counts private, writable memory. A cap on address space would also count libraries, and what
threads reserve and never use.
"""

import os
import resource
from pathlib import Path

MB, GB = 2**20, 2**30
DEFAULT, LEAST = 2 * GB, 3 * GB // 2  # under the least, some lessons would fail
RESERVE = 256 * MB  # kept from a cell, so that a kernel can report its error and go on


def set_cap() -> None:
    """Cap this process and all that it starts. `c.Spawner.mem_limit` arrives as MEM_LIMIT."""
    limit = max(LEAST, int(os.environ.get("MEM_LIMIT", DEFAULT)))
    resource.setrlimit(resource.RLIMIT_DATA, (limit, limit))
    os.environ.setdefault("LOKY_MAX_CPU_COUNT", "2")  # or n_jobs=-1 starts a worker on every core


def cap() -> int:
    """Return the cap, in bytes."""
    return resource.getrlimit(resource.RLIMIT_DATA)[1]


def used() -> int:
    """Return the bytes that count against the cap."""
    return int(Path("/proc/self/statm").read_text().split()[5]) * resource.getpagesize()


def for_a_cell() -> int:
    """Return the bytes that the kernel may hold while the next cell runs."""
    now = used()  # with the memory full, a cell still needs some, if only to run `del`
    return max(cap() - RESERVE, now + (cap() - now) // 4)
