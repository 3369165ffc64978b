"""Errors of the workspace, explained under their tracebacks even before `helpers` is imported."""

import html
import json
import os
import re
from contextlib import suppress
from pathlib import Path
from typing import Any

from honest_eval.names import names

CARRIED = "carried"  # the tag of a cell into which an update put a student's code
CHANGED = (
    "If it worked before the update, the lesson has changed under it. Mend or remove your line. "
    "The old lesson is in `previous-versions`."
)
FAILED_ABOVE = (
    "The cell above that makes `{}` ended in an error. Mend it and run it, then this one."
)
CATCH_UP = (
    "After a break the page still shows your results, but Python has forgotten them, and `{}` "
    "with them. Click this cell and choose Run ▸ Run All Above Selected Cell, or press the button. "
    "Then run this cell again."
)
BUTTON = (
    '<p><button class="jp-mod-styled jp-mod-accept" '
    'data-commandlinker-command="notebook:run-all-above">Run the cells above</button></p>'
)
STYLE = "border-left: 5px solid #0072B2; padding: 6px 12px; line-height: 1.5; max-width: 800px"


def load_ipython_extension(shell: Any) -> None:
    folder = Path.cwd()
    failed: set[str] = set()
    shell.events.register("post_run_cell", lambda result: _explain(folder, failed, result))


def shadowed(folder: Path) -> str:
    """What to say if a module of the student's own hides the course's."""
    for name in ("helpers.py", "helpers/__init__.py"):
        if (folder / name).exists():
            own = name.partition("/")[0]
            return (
                f"Your own `{own}` lies beside the lessons, and Python finds it before the "
                f"course's `helpers`. Rename it, say to `my_{own}`, and restart the kernel."
            )
    return ""


def _explain(folder: Path, failed: set[str], result: Any) -> None:
    """`failed` holds the cells whose latest run met a mistake, and not just a forgotten name."""
    if result is None:
        return
    here, error = result.info.cell_id, result.error_before_exec or result.error_in_exec
    failed.discard(here)
    if error is None:
        return
    above, cell = _saved(folder, here)
    name = error.name if isinstance(error, NameError) else None
    makers = {each.get("id") for each in above if name and _sets(each, name)}
    if isinstance(error, ImportError) and shadowed(folder):
        _say("The lesson cannot start.", shadowed(folder))
    elif makers & failed:
        failed.add(here)
        _say("Mend the error above first.", FAILED_ABOVE.format(name))
    elif makers:  # none for a misspelt name, which running other cells would not mend
        _say("Run the cells above first.", CATCH_UP.format(name), BUTTON)
    elif not isinstance(error, KeyboardInterrupt):
        failed.add(here)
        if CARRIED in cell.get("metadata", {}).get("tags", []):
            _say("This cell holds code from your earlier copy.", CHANGED)


def _saved(folder: Path, cell_id: str | None) -> tuple[list[dict[str, Any]], dict[str, Any]]:
    """The cells above this one, and itself, as last saved."""
    try:
        notebook = folder / Path(os.environ["JPY_SESSION_NAME"]).name
        cells = json.loads(notebook.read_bytes())["cells"]
    except (OSError, ValueError, KeyError):
        return [], {}
    place = next((k for k, cell in enumerate(cells) if cell.get("id") == cell_id), None)
    return (cells, {}) if place is None else (cells[:place], cells[place])


def _sets(cell: dict[str, Any], name: str) -> bool:
    with suppress(SyntaxError, ValueError):
        return cell["cell_type"] == "code" and name in names("".join(cell["source"])).sets
    return False


def _say(lead: str, text: str, button: str = "") -> None:
    """Not through `helpers`, which may be the very thing that cannot be imported."""
    from IPython.display import display

    body = re.sub("`(.+?)`", r"<code>\1</code>", html.escape(text))
    page = f'<div role="status" style="{STYLE}"><b>{lead}</b> {body}{button}</div>'
    display({"text/html": page, "text/plain": f"{lead} {text}"}, raw=True)
