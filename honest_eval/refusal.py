"""How a command stops."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager

from helpers.release import CourseError


class Refusal(Exception):
    """Something that only the user can mend. The message says what, and how."""


@contextmanager
def plainly() -> Iterator[None]:
    """End with the message alone, and no traceback, at a fault in one of the course's files."""
    try:
        yield
    except CourseError as fault:
        sys.exit(str(fault))
