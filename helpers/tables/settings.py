"""The reader's settings, checked. A mistake is noted and set aside, so that all show at once."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field, fields
from typing import Any

from helpers.tables.categories import ANY_CASE, EXACT
from helpers.tables.messages import Problem, as_list, find

FILE_ORDER, NUMBER = "file order", "number"
MOST_MISTAKES = 12


def _is_line(value: Any) -> bool:
    return type(value) is int and value > 0


def _are_formats(value: Any) -> bool:
    forms = value.values() if isinstance(value, Mapping) else [value]
    return all(isinstance(form, str) and ("%" in form or form == NUMBER) for form in forms)


def _checked(is_valid: Callable[[Any], bool], wanted: str) -> Any:
    return field(default=None, metadata={"is_valid": is_valid, "wanted": wanted})


@dataclass
class ReaderSettings:
    """Each is the notebook's setting of the same name."""

    encoding: Any = _checked(lambda v: isinstance(v, str), 'a name in quotes, such as "utf-8"')
    separator: Any = _checked(
        lambda v: isinstance(v, str) and len(v) == 1 and v not in '"\r\n',
        'one character, such as ",", ";" or "\\t" for a tab',
    )
    decimal: Any = _checked(lambda v: v in (".", ","), '"." or ","')
    day_first: Any = _checked(lambda v: v in (True, False), "True or False, without quotes")
    date_format: Any = _checked(
        _are_formats, 'a form such as "%d.%m.%Y": %d is the day, %m the month'
    )
    header_line: Any = _checked(_is_line, "the number of a line, counting from 1")
    skip_lines: Any = _checked(
        lambda v: all(map(_is_line, as_list(v))), "lines, such as SKIP_LINES = [2, 171]"
    )
    text: Any = _checked(
        lambda v: not isinstance(v, Mapping) or all(h in (EXACT, ANY_CASE) for h in v.values()),
        'a list of columns, or such as TEXT = {"gene": "exact", "sex": "any case"}',
    )
    sheet: Any = None
    missing: Any = None
    exclude: Any = None
    group: Any = None
    time: Any = None
    horizon: Any = None  # if set, the distances in time matter as well as the order

    def __post_init__(self) -> None:
        self.mistakes: list[str] = []
        self.names: list[str] | None = None
        for name, rule in ((setting.name, setting.metadata) for setting in fields(self)):
            value = getattr(self, name)
            if rule and value is not None and not rule["is_valid"](value):
                self.mistakes.append(f"{name.upper()} must be {rule['wanted']}.")
                setattr(self, name, None)
        self.skip_lines = as_list(self.skip_lines)

    @contextmanager
    def noting_mistakes(self) -> Iterator[None]:
        try:
            yield
        except Problem as problem:
            self.mistakes.append(str(problem))

    def stop_if_mistaken(self) -> None:
        if (more := len(self.mistakes) - MOST_MISTAKES) > 0:
            self.mistakes[-more:] = [f"Left to settle after these: {more}."]
        if self.mistakes:
            # Advice that several mistakes share stands once, after the last of them.
            lines = dict.fromkeys(reversed("\n".join(self.mistakes).splitlines()))
            problem = Problem("\n".join(reversed(lines)))
            problem.names = self.names
            raise problem

    def name_columns(self, names: list[str]) -> None:
        """Turn the settings that name columns into lists or mappings of the file's own names."""
        self.names = names
        self.file_order = [str(name).casefold() for name in as_list(self.time)] == [FILE_ORDER]
        self.time = [] if self.file_order else list(self._by_column("time"))
        self.group, self.text = list(self._by_column("group")), self._by_column("text", EXACT)
        self.exclude = [  # a repeated name stands for all its columns
            found
            for name in as_list(self.exclude)
            for found in [n for n in names if n.lower().startswith(f"{name} (column ".lower())]
            or [name]
        ]
        self.exclude = list(self._by_column("exclude"))
        if not isinstance(self.missing, Mapping):
            self.missing = dict.fromkeys(names, self.missing)
        else:
            self.missing = self._by_column("missing")
        # One format is for the TIME column, and for any other column of dates that it fits.
        self.shared_format = self.date_format if isinstance(self.date_format, str) else None
        shared = dict.fromkeys(self.time[:1], self.shared_format)
        self.date_format = shared if self.shared_format else self._by_column("date_format")
        self.as_written = {*self.text, *self.group, *self.time, *self.date_format, *self.exclude}

    def with_format(self, name: str, form: str) -> str:
        """The setting that gives a column this format, and leaves the others theirs."""
        formats = {**self.date_format, name: form}
        alone = len(formats) == 1 and self.time[:1] in ([], [name])
        return f"DATE_FORMAT = {form if alone else formats!r}"

    def _by_column(self, setting: str, default: Any = None) -> dict[str, Any]:
        value, found = getattr(self, setting), {}
        for name in as_list(value):
            with self.noting_mistakes():
                meant = value[name] if isinstance(value, Mapping) else default
                found[find(name, self.names or [], setting.upper())] = meant
        return found
