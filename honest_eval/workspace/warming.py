"""Getting a lesson's kernel ready while the page loads and the student reads."""

from typing import Any

LIBRARIES = ("pandas", "matplotlib.figure", "sklearn.ensemble", "sklearn.linear_model", "anywidget")
IMPORTS = "; ".join(f"__import__({name!r})" for name in LIBRARIES)  # it leaves no name behind


async def start_kernel(sessions: Any, lesson: str, kernel_name: str | None) -> None:
    """Start the session that JupyterLab would ask for once its page has loaded."""
    if not await sessions.session_exists(path=lesson):
        await sessions.create_session(lesson, lesson, "notebook", kernel_name)


async def import_libraries(sessions: Any, lesson: str) -> None:
    """Have the lesson's kernel import what its first cell will."""
    if not await sessions.session_exists(path=lesson):
        return
    session = await sessions.get_session(path=lesson)
    client = sessions.kernel_manager.get_kernel(session["kernel"]["id"]).client()
    try:
        await client.execute(IMPORTS, silent=True, stop_on_error=False, reply=True, timeout=120)
    finally:
        client.stop_channels()
