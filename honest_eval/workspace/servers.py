"""Which lessons the student's running Jupyter servers have open."""

import json
import urllib.request
from http.client import HTTPException
from pathlib import Path

from jupyter_server.serverapp import list_running_servers


def has_open(lesson: Path) -> bool:
    """A server that could reach the lesson, and will not say, is taken to have it open."""
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    for server in list_running_servers():
        root = Path(server.get("root_dir", "")).resolve()
        if not lesson.resolve().is_relative_to(root):
            continue
        try:
            token = {"Authorization": f"token {server['token']}"}
            request = urllib.request.Request(f"{server['url']}api/sessions", headers=token)
            with direct.open(request, timeout=3) as reply:
                if any((root / s["path"]).resolve() == lesson.resolve() for s in json.load(reply)):
                    return True
        except (OSError, ValueError, HTTPException) as error:
            # After a crash its file stays behind, and its process number may be used again.
            if not isinstance(getattr(error, "reason", None), ConnectionRefusedError):
                return True
    return False
