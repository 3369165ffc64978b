"""Reading the table that the settings name, from a file or a DataFrame."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import fields, replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import pandas as pd

from helpers.tables.categories import EXACT
from helpers.tables.messages import Problem, as_list, find
from helpers.tables.reading import Reading, read
from helpers.tables.settings import FILE_ORDER, ReaderSettings
from honest_eval.report.settings import SETTINGS, Settings
from honest_eval.report.targets import is_positive

READING = [each.name for each in fields(ReaderSettings) if each.name.upper() in SETTINGS]


def load(settings: Settings, mistakes: list[str]) -> tuple[Reading | None, list[str]]:
    """Return the table if it can be read, and the names of its columns if they can."""
    options = {name: settings[name] for name in READING}
    options |= {name: None for name in ("exclude", "group", "time") if not settings.is_set(name)}
    options["horizon"] = is_positive(settings.horizon)
    if not isinstance(settings.data_file, pd.DataFrame):
        return _read(settings.data_file, options, mistakes)
    if len(categories := settings.data_file.select_dtypes("category").columns):
        text = options["text"]  # a category stays one, even if it is written as a number
        text = text if isinstance(text, Mapping) else dict.fromkeys(as_list(text), EXACT)
        options["text"] = {**dict.fromkeys(categories, EXACT), **text}
    with _as_file(settings.data_file) as (path, written):
        reading, names = _read(path, options | written, mistakes)
    return reading and replace(reading, file_name="A DataFrame"), names


@contextmanager
def _as_file(table: pd.DataFrame) -> Iterator[tuple[Path, dict[str, Any]]]:
    """Save a DataFrame, so that it gets a file's checks. Its first row is then line 2."""
    named = any(name is not None and name not in table for name in table.index.names)
    table = table.set_axis([" ".join(map(str, as_list(name))) for name in table], axis=1)
    with TemporaryDirectory() as folder:
        path = Path(folder, "table.csv")
        table.to_csv(path, index=named, errors="backslashreplace")
        yield path, {"encoding": "utf-8", "separator": ",", "header_line": 1}


def _read(
    path: Any, options: dict[str, Any], mistakes: list[str]
) -> tuple[Reading | None, list[str]]:
    try:
        reading = read(path, **options)
        return reading, [*reading.table, *reading.excluded, *reading.blank]
    except Problem as problem:
        mistakes.append(str(problem))
        names = problem.names or []
    # Without the misspelt names the table may still be read, and show the other mistakes.
    mended = {}
    for option in ("exclude", "text", "group", "time") if names else ():
        wanted = [name for name in as_list(options[option]) if name != FILE_ORDER]
        known = [name for name in wanted if exists(name, names)]
        if len(known) < len(wanted):
            mended[option] = known or None
    if mended:
        with suppress(Problem):
            return read(path, **options | mended), names
    return None, names


def exists(name: Any, names: list[str]) -> bool:
    with suppress(Problem):
        return find(name, names, "") in names
    return False
