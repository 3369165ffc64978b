"""Keeping each student's files from the others. The hub runs this as root."""

from pathlib import Path
from typing import Any


def close_home(spawner: Any) -> None:
    """Many systems make a new home readable by everyone."""
    import pwd  # not on Windows

    account = pwd.getpwnam(spawner.user.name)
    home = Path(account.pw_dir)
    if not home.is_dir() or home.stat().st_uid != account.pw_uid:
        raise RuntimeError(f"{account.pw_name} needs a home folder of their own, and has {home}.")
    home.chmod(0o700)
