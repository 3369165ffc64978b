"""Two errors that strike before `helpers` is imported, explained under their tracebacks."""

import html
import json
import os
import re
from contextlib import suppress
from pathlib import Path
from typing import Any

from honest_eval.names import names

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
    shell.events.register("post_run_cell", lambda result: _explain(folder, result))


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


def _explain(folder: Path, result: Any) -> None:
    error = getattr(result, "error_in_exec", None)
    if isinstance(error, ImportError) and shadowed(folder):
        _say("The lesson cannot start.", shadowed(folder))
    elif isinstance(error, NameError) and _made_above(folder, error.name, result.info.cell_id):
        _say("Run the cells above first.", CATCH_UP.format(error.name), BUTTON)


def _made_above(folder: Path, name: str | None, cell_id: str | None) -> bool:
    """False for a misspelt name, which running other cells would not mend."""
    with suppress(OSError, ValueError, KeyError):
        notebook = folder / Path(os.environ["JPY_SESSION_NAME"]).name
        for cell in json.loads(notebook.read_bytes())["cells"]:
            if cell.get("id") == cell_id:
                break
            with suppress(SyntaxError):
                if cell["cell_type"] == "code" and name in names("".join(cell["source"])).sets:
                    return True
    return False


def _say(lead: str, text: str, button: str = "") -> None:
    """Not through `helpers`, which may be the very thing that cannot be imported."""
    from IPython.display import display

    body = re.sub("`(.+?)`", r"<code>\1</code>", html.escape(text))
    page = f'<div role="status" style="{STYLE}"><b>{lead}</b> {body}{button}</div>'
    display({"text/html": page, "text/plain": f"{lead} {text}"}, raw=True)
