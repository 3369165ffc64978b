"""From the settings to a task, or to one message that lists every mistake in them."""

import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from pandas.api.types import is_datetime64_any_dtype

from helpers.tables.messages import Note, Problem, as_list, counted, find, on_lines, quoted
from helpers.tables.reading import Reading
from helpers.tables.settings import FILE_ORDER
from honest_eval.report import blocks, grouping, targets, user_model
from honest_eval.report.features import features, in_days
from honest_eval.report.loading import exists, load
from honest_eval.report.settings import SETTINGS, Settings
from honest_eval.report.task import Task

MIN_ROWS = 30
COLUMN_SETTINGS = ("TARGET", "GROUP", "COORDINATES", "KEEP", "MY_PREDICTIONS")
SPLITTING = ("GROUP", "TIME", "COORDINATES", "INDEPENDENT_ROWS")


class Mistakes(list[str]):
    @contextmanager
    def noted(self) -> Iterator[None]:
        """Keep a Problem for later, and go on."""
        try:
            yield
        except Problem as problem:
            self.append(str(problem))

    def stop(self) -> None:
        lines = dict.fromkeys(line for mistake in self for line in mistake.splitlines())
        if lines:  # the list of the file's columns is given once, and last
            raise Problem(
                "\n".join(sorted(lines, key=lambda line: line.startswith("The file has")))
            )


def check(settings: Settings, mistakes: Mistakes) -> Task | None:
    """Read the table, and note every mistake in the settings. Return as much as they allow."""
    tables = [n for n in SETTINGS if isinstance(settings[n], pd.Series | pd.DataFrame)]
    if given := [name for name in tables if name != "DATA_FILE"]:
        mistakes += [f"{name} takes a column's name in quotes, not its values." for name in given]
        return None
    reading, names = load(settings, mistakes)
    columns: dict[str, list[str]] = {setting: [] for setting in COLUMN_SETTINGS}
    for setting in COLUMN_SETTINGS if names else ():
        for name in as_list(settings[setting]) if settings.is_set(setting) else ():
            with mistakes.noted():
                columns[setting].append(_column(name, setting, names, reading))
    mistakes += _contradictions(settings) + _split_contradictions(settings)
    if reading and len(columns["TARGET"]) == 1:
        with mistakes.noted():
            return _task(settings, reading, columns, mistakes)
    return None


def splits_as_asked(task: Task) -> bool:
    """Whether the whole split has reached the task, so that its folds are the real ones."""
    settings = task.settings
    if _split_contradictions(settings):
        return False
    reached = {
        "GROUP": task.kind == "group",
        "COORDINATES": task.kind == "place",
        "TIME": task.timed,
    }
    asked = [setting for setting in reached if settings.is_set(setting)]
    names = [name for setting in asked for name in as_list(settings[setting])]
    keys = [*task.keys, FILE_ORDER]
    return all(reached[setting] for setting in asked) and all(exists(n, keys) for n in names)


def check_folder(report_dir: Any) -> Path:
    """Stop before the long part if the report would have nowhere to go."""
    if not isinstance(report_dir, str | Path):
        raise Problem('Set REPORT_DIR to the name of a folder, in quotes: "reports".')
    path = Path(report_dir).expanduser()
    existing = next(place for place in (path, *path.parents) if os.path.exists(place))
    if not existing.is_dir() or not os.access(existing, os.W_OK):
        raise Problem(f"{str(existing)!r} is not a folder you can write in. Change REPORT_DIR.")
    return path


def _column(wanted: Any, setting: str, names: list[str], reading: Reading | None) -> str:
    name = find(wanted, names, setting)
    if reading and name in reading.blank:
        raise Problem(f"{setting} names {name!r}, but that column is empty.")
    if reading and name in reading.excluded:
        raise Problem(f"{name!r} is in both {setting} and EXCLUDE. Take it out of one.")
    return name


def _contradictions(settings: Settings) -> Mistakes:
    """The mistakes that show without the file."""
    found = Mistakes()
    if len(as_list(settings.target)) != 1 or not settings.is_set("TARGET"):
        found.append("Set TARGET to the name of the one column that you want to predict.")
    if settings.target_kind not in (None, *targets.KINDS):
        found.append('TARGET_KIND must be "amount" or "classes".')
    if len(as_list(settings.my_predictions)) > 1:
        found.append("MY_PREDICTIONS takes the name of one column.")
    with found.noted():
        targets.prices(settings.false_alarm_price, settings.miss_price)
    if settings.my_model is not None:
        with found.noted():
            user_model.check_model(settings.my_model)
    if settings.seed is not None and not _is_seed(settings.seed):
        found.append("SEED must be a whole number, from 0 to 4,000,000,000.")
    return found


def _is_seed(value: Any) -> bool:
    return isinstance(value, int | np.integer) and bool(0 <= value < 2**32)


def _split_contradictions(settings: Settings) -> list[str]:
    found, chosen = [], [name for name in SPLITTING if settings.is_set(name)]
    if not chosen:
        found.append(
            "Say what will be new when the model is used: set GROUP, TIME or COORDINATES. If no "
            "two rows share a group, a time or a place, set INDEPENDENT_ROWS = True."
        )
    elif "INDEPENDENT_ROWS" in chosen and len(chosen) > 1:
        found.append(f"With {chosen[0]} set, the rows are linked. Set INDEPENDENT_ROWS = False.")
    elif {"GROUP", "COORDINATES"} <= set(chosen):
        found.append("GROUP and COORDINATES are both set. Keep only one of them.")
    if "COORDINATES" in chosen and len(set(as_list(settings.coordinates))) != 2:
        found.append('COORDINATES takes two columns, east first: COORDINATES = ["lon", "lat"].')
    if settings.group_pattern is not None and "GROUP" not in chosen:
        found.append("GROUP_PATTERN goes with GROUP. Set GROUP_PATTERN = None.")
    for name in ("INDEPENDENT_ROWS", "DEGREES"):
        if settings[name] not in (None, True, False):
            found.append(f"{name} must be True or False, without quotes.")
    for name, needed in (("HORIZON", "TIME"), ("BLOCK_SIZE", "COORDINATES")):
        if settings[name] is not None and needed not in chosen:
            found.append(f"{name} goes with {needed}. Set {name} = None.")
        elif settings[name] is not None and not targets.is_positive(settings[name]):
            found.append(f"{name} must be a number above zero, without quotes.")
    return found


def _task(
    settings: Settings, reading: Reading, columns: Mapping[str, list[str]], mistakes: Mistakes
) -> Task | None:
    """As much of the task as the mistakes allow, so that it can be searched for more."""
    [target], predictions = columns["TARGET"], columns["MY_PREDICTIONS"][:1]
    coordinates = blocks.east_first(columns["COORDINATES"]) if columns["COORDINATES"][1:] else []
    apart = list(dict.fromkeys(columns["GROUP"] or coordinates))
    keys = [*apart, *(name for name in reading.time_columns if name not in apart)]
    if target in keys + predictions:
        raise Problem(f"{target!r} cannot be the TARGET and stand in another setting too.")
    grouping.check_filled(reading.table, columns["GROUP"])
    table, left_out = _complete_rows(reading, [target, *keys, *predictions])
    if columns["GROUP"] and settings.group_pattern is not None:
        table = table.assign(
            **{apart[-1]: grouping.by_pattern(table[apart[-1]], settings.group_pattern)}
        )
    if keys:
        left_out.append(Note("Used for the split, not as features", quoted(keys, len(keys))))
    X, unused = features(table.drop(columns=[target, *keys, *predictions]), columns["KEEP"])
    if X.empty and (not predictions or settings.my_model is not None):
        reasons = "".join(f"\n{lead}: {text}." for lead, text in unused)
        mistakes.append(f"No column is left to predict from. Check EXCLUDE.{reasons}")

    parts: dict[str, Any] = {
        "reminders": [],
        "seed": settings.seed if _is_seed(settings.seed) else 0,
    }
    with mistakes.noted():
        parts |= _target(settings, table[target], table[predictions], mistakes)
    with mistakes.noted():
        parts |= _moments(settings, reading, table.index)
    kind, groups = "time", np.zeros(len(table), dtype=int)
    if apart and len(table[apart].drop_duplicates()) < 2:
        mistakes.append(
            f"Every row has the same {quoted(apart)}, so there is only one group and nothing to "
            "hold out. Choose a column that varies, or bring more data."
        )
    elif columns["GROUP"]:
        kind, groups = "group", table.groupby(apart, sort=False).ngroup().to_numpy()
    elif len(apart) == 2:
        with mistakes.noted():
            kind, parts = "place", parts | _places(settings, table[apart], parts["reminders"])
    elif settings.is_set("INDEPENDENT_ROWS"):
        kind, groups = "row", np.arange(len(table))
    if "y" not in parts:
        return None
    if settings.unit is not None:
        parts["unit"] = str(settings.unit)
    if kind == "group" and groups.max() >= 0.9 * len(groups):
        text = (
            f"{quoted(apart)} names {groups.max() + 1:,} groups in {len(groups):,} rows, so "
            "holding them out is no stricter than a random split."
        )
        if settings.group_pattern is None and (offer := grouping.inside_id(table[apart[-1]])):
            mistakes.append(f"{text} {offer}")
        text += (
            " Which rows come from the same plant, animal, field or day? Put that in a column, and "
            "name it in GROUP. A score from linked rows can be far too good."
        )
        parts["reminders"].append(Note("The groups have one row each", text))
    return Task(
        settings, reading, X, target=target, kind=kind, keys=table[keys], groups=groups,
        dates=tuple(table.select_dtypes("datetime")), left_out=left_out + unused, **parts,
    )  # fmt: skip


def _complete_rows(reading: Reading, needed: list[str]) -> tuple[pd.DataFrame, list[Note]]:
    table, left_out = reading.table, list(reading.left_out)
    known = {repr(name): table[name].notna() for name in needed}
    if reading.moments.notna().any():
        known["a time"] = reading.moments.notna()
    for what, is_known in known.items():
        missing = ~is_known.loc[table.index]
        if missing.any():
            lead = f"{counted(missing.sum(), 'row')} without {what}"
            left_out.append(Note(lead, on_lines(table.index[missing], None)))
            table = table[~missing]
    if len(table) < MIN_ROWS:
        raise Problem(
            f"Too few rows: {len(table)} of {len(reading.table):,} have a value for "
            f"{quoted(needed)}, and at least {MIN_ROWS} are needed."
        )
    return table, left_out


def _target(
    settings: Settings, column: pd.Series, predictions: pd.DataFrame, mistakes: Mistakes
) -> dict[str, Any]:
    if settings.target_kind not in (None, *targets.KINDS):
        return {}
    y, classes = targets.encode(column, settings.target_kind, settings.positive)
    parts: dict[str, Any] = {"y": y, "classes": classes}
    prices = settings.false_alarm_price, settings.miss_price
    if len(classes) != 2 and prices != (None, None):
        one = " To price one class against the rest, name it in POSITIVE." if classes else ""
        mistakes.append(
            "Prices go with two classes. Set FALSE_ALARM_PRICE = None and set MISS_PRICE = None."
            + one
        )
    if settings.my_model is not None:
        with mistakes.noted():
            user_model.check_model(settings.my_model)
            user_model.check_fits_target(settings.my_model, classes)
            parts["user_model"] = settings.my_model
    for _, predicted in predictions.items():
        with mistakes.noted():
            parts["user_predictions"] = user_model.predictions(predicted, column, classes)
    with mistakes.noted():
        parts["prices"] = targets.prices(*prices)
    return parts


def _moments(settings: Settings, reading: Reading, lines: pd.Index) -> dict[str, Any]:
    if reading.moments.isna().all():
        return {}
    moments = reading.moments.loc[lines]
    if moments.nunique() < 2:
        raise Problem(
            "Every row has the same TIME, so there is no future to hold out. Choose a column that "
            "varies, or bring more data."
        )
    dated, horizon = is_datetime64_any_dtype(moments), settings.horizon
    times = (in_days(moments) if dated else moments).to_numpy(float)
    if targets.is_positive(horizon):
        _check_horizon(horizon, np.unique(times), "days" if dated else "steps")
    return {"moments": times, "horizon": horizon or 0}


def _check_horizon(horizon: float, times: np.ndarray, unit: str) -> None:
    """Either mistake usually means that the student counted in another unit."""
    length, closest = np.ptp(times), np.diff(times).min()
    if horizon > length:
        raise Problem(
            f"HORIZON counts {unit} here, and the whole table covers only {length:,g}. Choose a "
            "shorter HORIZON, or bring more data."
        )
    if horizon < closest and not np.isclose(horizon, closest):
        raise Problem(
            f"HORIZON counts {unit} here, and your times are at least {closest:,g} {unit} apart, "
            f"so {horizon:,g} would change nothing. Give it in {unit}, or set HORIZON = None."
        )


def _places(settings: Settings, columns: pd.DataFrame, reminders: list[Note]) -> dict[str, Any]:
    size = settings.block_size
    if size is not None and not targets.is_positive(size):
        return {}
    places, degrees = blocks.places_of(columns, settings.degrees)
    size = blocks.checked_size(places, degrees, size, columns.index)
    if blocks.far_out(places).any():
        text = f"{blocks.far_rows(places, columns.index)} The maps leave them out."
        reminders.append(Note("Far-out coordinates", text))
    return {"places": places, "degrees": degrees, "block_size": size}
