"""Errors of the workspace, explained under their tracebacks even before `helpers` is imported."""

import ast
import json
import os
import re
from contextlib import suppress
from pathlib import Path
from typing import Any

from honest_eval.names import names
from honest_eval.workspace import old_imports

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
CATCH_UP_ANYWHERE = (
    "Python does not know `{}`. After a break the page still shows your results, but Python has "
    "forgotten them. Run all the cells above, from the top. Then run this cell again. If you have "
    "done that, look for an error above, and check the spelling of the name."
)
BACKSLASH = (
    r"Inside quotes, Python reads `\` as the start of a special character. "
    'Write `/` in its place, as in `"C:/Users/me/trial.csv"`. That works on Windows too.'
)
NEW_IMPORTS = """\
The course's code has moved. In this cell, delete this:

```python
{}
```

Paste this in its place, and run the cell again:

```python
{}
```"""
OLD_ASSIGNMENT = (
    "Its code no longer runs, and new import lines cannot mend it. Open `13_your_own_data.ipynb` "
    "in your copy's folder, and copy the values of your settings into it: they have the same "
    "names. To keep one notebook for each table, duplicate that new lesson. If this is "
    "`13_your_own_data.ipynb` itself, stop JupyterLab and start the course again, which updates it."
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
    source = result.info.raw_cell
    name = error.name if isinstance(error, NameError) else None
    makers = {each.get("id") for each in above if name and _sets(each, name)}
    if isinstance(error, ImportError) and shadowed(folder):
        say("The lesson cannot start.", shadowed(folder))
    # `git pull` can leave the old packages behind, empty. Then it is an attribute that is missing.
    elif isinstance(error, ImportError | AttributeError) and old_imports.needs_old_assignment(
        source
    ):
        failed.add(here)
        say("This is lesson 13 from an earlier release.", OLD_ASSIGNMENT)
    elif isinstance(error, ImportError | AttributeError) and (moved := old_imports.find(source)):
        failed.add(here)
        old = "\n".join(ast.get_source_segment(source, node) or "" for node, _ in moved)
        new = "\n".join(line for _, lines in moved for line in lines)
        say("This notebook is from an earlier release.", NEW_IMPORTS.format(old, new))
    elif _is_backslash_in_path(error):
        failed.add(here)
        say("Write a path with `/`.", BACKSLASH)
    elif makers & failed:
        failed.add(here)
        say("Mend the error above first.", FAILED_ABOVE.format(name))
    elif makers and cell:  # no makers for a misspelt name, which running other cells cannot mend
        say("Run the cells above first.", CATCH_UP.format(name), BUTTON)
    elif makers or (name and not above and not cell):  # another editor, such as VS Code
        say("Have you run the cells above?", CATCH_UP_ANYWHERE.format(name))
    elif not isinstance(error, KeyboardInterrupt):
        failed.add(here)
        if CARRIED in cell.get("metadata", {}).get("tags", []):
            say("This cell holds code from your earlier copy.", CHANGED)


def _is_backslash_in_path(error: BaseException) -> bool:
    r"""Return whether a `\` made no character, as in "C:\Users", or a wrong one, as in "a\t"."""
    if isinstance(error, SyntaxError):
        return "unicodeescape" in str(error)
    return isinstance(error, OSError) and bool(re.search(r"[\x00-\x1f]", str(error.filename)))


def _saved(folder: Path, cell_id: str | None) -> tuple[list[dict[str, Any]], dict[str, Any]]:
    """Return the cells above this one, and itself, as last saved. Only JupyterLab names both."""
    try:
        notebook = folder / Path(os.environ["JPY_SESSION_NAME"]).name
        cells = json.loads(notebook.read_bytes())["cells"]
    except (OSError, ValueError, KeyError):
        return [], {}
    place = next((k for k, cell in enumerate(cells) if cell.get("id", "") == cell_id), None)
    return (cells, {}) if place is None else (cells[:place], cells[place])


def _sets(cell: dict[str, Any], name: str) -> bool:
    with suppress(SyntaxError, ValueError):
        return cell["cell_type"] == "code" and name in names("".join(cell["source"])).sets
    return False


def say(lead: str, text: str, button: str = "") -> None:
    """Show a hint, without `helpers`, which may be the very thing that cannot be imported."""
    from IPython.display import display

    box = f'<div role="status" style="{STYLE}">\n\n**{lead}** {text}\n\n</div>'
    display({"text/markdown": box, "text/plain": f"{lead} {text}"}, raw=True)
    if button:
        display({"text/html": button}, raw=True)
