"""The reader's settings, checked. A mistake is noted and set aside, so that all show at once."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from helpers.tables.labels import ANY_CASE, EXACT
from helpers.tables.messages import Problem, as_list, find

FILE_ORDER, NUMBER = "file order", "number"


def _is_line(value: Any) -> bool:
    return type(value) is int and value > 0


def _is_format(value: Any) -> bool:
    return isinstance(value, str) and ("%" in value or value == NUMBER)


RULES = {
    "encoding": (lambda v: isinstance(v, str), 'a name in quotes, such as "utf-8"'),
    "separator": (
        lambda v: isinstance(v, str) and len(v) == 1 and v not in '"\r\n',
        'one character, such as ",", ";" or "\\t" for a tab',
    ),
    "decimal": (lambda v: v in (".", ","), '"." or ","'),
    "day_first": (lambda v: v in (True, False), "True or False, without quotes"),
    "date_format": (
        lambda v: all(map(_is_format, v.values() if isinstance(v, Mapping) else [v])),
        'such as "%d.%m.%Y", where %d is the day, %m the month and %Y the year',
    ),
    "header_line": (_is_line, "the number of a line, counting from 1"),
    "skip_lines": (
        lambda v: all(map(_is_line, as_list(v))),
        "a list of lines, counting from 1, such as [2, 171]",
    ),
    "text": (
        lambda v: not isinstance(v, Mapping) or all(h in (EXACT, ANY_CASE) for h in v.values()),
        'a list of columns, or such as {"gene": "exact", "sex": "any case"}',
    ),
}


@dataclass
class Settings:
    """Each is the notebook's setting of the same name."""

    encoding: Any = None
    separator: Any = None
    decimal: Any = None
    day_first: Any = None
    date_format: Any = None
    sheet: Any = None
    header_line: Any = None
    skip_lines: Any = None
    missing: Any = None
    text: Any = None
    exclude: Any = None
    group: Any = None
    time: Any = None

    def __post_init__(self) -> None:
        self.mistakes: list[str] = []
        self.names: list[str] | None = None
        for setting, (is_valid, wanted) in RULES.items():
            if getattr(self, setting) is not None and not is_valid(getattr(self, setting)):
                self.mistakes.append(f"{setting.upper()} must be None, or {wanted}.")
                setattr(self, setting, None)
        self.skip_lines = as_list(self.skip_lines)

    @contextmanager
    def noting_mistakes(self) -> Iterator[None]:
        try:
            yield
        except Problem as problem:
            self.mistakes.append(str(problem))

    def stop_if_mistaken(self) -> None:
        if self.mistakes:
            # Advice that several mistakes share stands once, after the last of them.
            lines = dict.fromkeys(reversed("\n".join(self.mistakes).splitlines()))
            problem = Problem("\n".join(reversed(lines)))
            problem.names = self.names
            raise problem

    def name_columns(self, names: list[str]) -> None:
        """Turn the settings that name columns into lists or mappings of the file's own names."""
        self.names = names
        wish = [str(name).strip().casefold() for name in as_list(self.time)]
        self.file_order = wish == [FILE_ORDER] and FILE_ORDER not in map(str.casefold, names)
        self.time = [] if self.file_order else list(self._by_column("time"))
        self.group, self.text = list(self._by_column("group")), self._by_column("text", EXACT)
        self.exclude = [  # a repeated name stands for all its columns
            found
            for name in as_list(self.exclude)
            for found in [n for n in names if n.lower().startswith(f"{name} (column ".lower())]
            or [name]
        ]
        self.exclude = list(self._by_column("exclude"))
        each = self._by_column("missing") if isinstance(self.missing, Mapping) else None
        each = dict.fromkeys(names, self.missing) if each is None else each
        self.missing = {name: as_list(codes) for name, codes in each.items()}
        # One format is for the TIME column, and for any other column of dates that it fits.
        self.shared_format = self.date_format if isinstance(self.date_format, str) else None
        shared = dict.fromkeys(self.time[:1], self.shared_format)
        self.date_format = shared if self.shared_format else self._by_column("date_format")

    def is_number(self, name: str) -> bool:
        return self.date_format.get(name) == NUMBER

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
