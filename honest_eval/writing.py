"""How `honest-teach` writes a file."""

import os
import secrets
from functools import partial
from pathlib import Path


def write_whole(path: Path, content: bytes, *, public: bool = False) -> None:
    """An interruption leaves no half of a file. Unless it is public, only its owner can read it."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{secrets.token_hex(4)}")
    try:
        with open(draft, "xb", opener=partial(os.open, mode=0o666 if public else 0o600)) as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())  # or a power cut could leave the secret's file empty
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
