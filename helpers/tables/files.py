"""From a text file to numbered rows of cells."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterable
from contextlib import suppress
from difflib import get_close_matches
from pathlib import Path
from typing import Any

import chardet
import pandas as pd

from helpers.tables import numerals
from helpers.tables.messages import Note, Problem, counted, on_lines, quoted, tidy
from helpers.tables.settings import ReaderSettings

MAX_MEGABYTES, MAX_ROWS, MAX_COLUMNS = 100, 1_000_000, 1_000
SEPARATORS = {",": "comma", ";": "semicolon", "\t": "tab", "|": "vertical bar", " ": "space"}
# Each further code page takes some Western European files for its own, as the Baltic one does.
ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252", "cp1250"]
ENCODINGS += ["cp1251", "cp1253", "cp1254", "cp1255", "cp1256", "cp874", "cp932", "cp949"]
ENCODINGS += ["gb18030", "big5hkscs"]
CELL = re.compile(rb"[^,;\t\r\n]+")
PLAIN_CELLS = re.compile(rb"(?<![^,;\t\r\n])[\x01-\x7f]*([,;\t\r\n]|\Z)")
QUOTED = re.compile('".*?"')
QUOTED_NUMBER = re.compile(rb'" *[-+\d.]+,\d+ *"')
SAVE_AGAIN = "Or save a copy as 'CSV UTF-8'."


def read_bytes(location: Any) -> bytes:
    if not isinstance(location, str | Path):
        raise Problem('Set DATA_FILE to the name of your file, in quotes: "my_table.csv".')
    if re.search(r"[\x00-\x1f\x7f-\x9f]", str(location)):
        raise Problem(
            f"The path {str(location)!r} cannot be read: in Python, a backslash changes the "
            'letter or digit after it. Write / between the folders, as in "data/trial.csv".'
        )
    path = Path(location).expanduser()
    try:
        refuse_over(path.stat().st_size / 1e6, MAX_MEGABYTES, "MB")
        return path.read_bytes()
    except FileNotFoundError:
        near = get_close_matches(path.name, [p.name for p in path.parent.glob("*")], n=1)
        hint = f" Did you mean {quoted(near)}?" if near else ""
        raise Problem(
            f"There is no file {str(path)!r}.{hint} Put it in {Path.cwd().as_posix()!r}, or give "
            "its whole path in DATA_FILE, with / between the folders."
        ) from None
    except OSError as error:
        raise Problem(f"DATA_FILE cannot be opened as a file: {error.strerror}.") from None


def refuse_over(amount: float, limit: int, unit: str) -> None:
    if amount > limit:
        raise Problem(f"The file is over the limit of {limit:,} {unit}. Bring a part of it.")


class TextFile:
    """`rows` holds each row that has a value, by its first line. The other rows are `empty`."""

    def __init__(self, raw: bytes, settings: ReaderSettings) -> None:
        text, encoding = _decode(raw.rstrip(b"\x1a"), settings.encoding)
        text = io.IncrementalNewlineDecoder(None, translate=True).decode(text, final=True)
        refuse_over(text.count("\n", 0, -1), MAX_ROWS, "rows")
        rows = dict(enumerate(text.split("\n"), 1))
        if text.endswith("\n"):
            rows.popitem()
        stated = re.fullmatch(r'"?sep=(.)"?', rows[1])  # Excel's first line
        self.skip_lines = settings.skip_lines
        rows |= {n: "" for n in settings.skip_lines + ([1] if stated else []) if n in rows}
        mark = settings.separator or (stated[1] if stated else _sniff(rows, settings.header_line))
        self.how = [Note("Encoding", encoding), Note("Separator", SEPARATORS.get(mark, mark))]
        self.separator, self.decimal, self.last_line = mark, settings.decimal, len(rows)
        self.rows = {n: row.strip() for n, row in rows.items()} if mark == " " else rows
        if '"' in text:
            self._join_quoted_lines()
        blank = mark + ' \t"\xa0'
        self.empty = [line for line, row in self.rows.items() if not row.strip(blank)]
        for line in self.empty:
            del self.rows[line]

    def cells(self, line: int) -> list[str]:
        return list(map(tidy, self._split(line, self.rows[line])))

    def frame(self, lines: list[int], width: int, as_written: set[int]) -> pd.DataFrame:
        """pandas converts the columns that a sample shows to be numbers. The others stay text."""
        sample = list(zip(*map(self.cells, lines[:: len(lines) // 100 or 1]), strict=False))
        as_written |= {k for k, cells in enumerate(sample) if not numerals.are_amounts(cells)}
        numeric = [k for k in range(len(sample)) if k not in as_written]
        self.decimal = self.decimal or numerals.shared_mark(sample[k] for k in numeric)
        end = f"{self.separator}0\n"  # pandas pads a short row: a last cell of ours shows that
        body = (end.join(map(self.rows.pop, lines)) + end).encode()
        if not self.decimal and self.separator == "," and not QUOTED_NUMBER.search(body):
            self.decimal = "."  # between commas, 1.234 is what it seems
        with suppress(pd.errors.ParserError):  # a row that is too long
            cells = pd.read_csv(
                io.BytesIO(body),
                sep=self.separator,
                header=None,
                skipinitialspace=True,
                dtype=dict.fromkeys(as_written, object),
                na_values={k: ["", *numerals.MISSING_WORDS] for k in [*numeric, width]},
                keep_default_na=False,
                decimal=self.decimal or "\x01",  # with no mark proven, only whole numbers
            )
            if cells.shape == (len(lines), width + 1) and not cells.pop(width).hasnans:
                return cells
        raise self._ragged(dict(zip(lines, body.decode().split("\n"), strict=False)), width)

    def _split(self, line: int, row: str) -> list[str]:
        try:
            return next(self._reader([row]))
        except csv.Error:
            raise Problem(f"Line {line} has a cell too long for a table. {SAVE_AGAIN}") from None

    def _reader(self, rows: Iterable[Any], strict: bool = False) -> Any:
        return csv.reader(rows, delimiter=self.separator, skipinitialspace=True, strict=strict)

    def _join_quoted_lines(self) -> None:
        """A line break inside quotes belongs to the cell."""
        for top in [line for line, row in self.rows.items() if row.count('"') % 2]:
            if top in self.rows:
                reader = self._reader(map(self.rows.get, range(top, self.last_line + 1)), True)
                try:
                    next(reader)
                except csv.Error:
                    raise Problem(
                        f"Line {top} cannot be split at {self.separator!r}: a quotation mark is "
                        "out of place or never closed. Set SEPARATOR if that is wrong, mend the "
                        f"line, or add {top} to SKIP_LINES."
                    ) from None
                self.rows[top] += "".join(
                    " " + self.rows.pop(line) for line in range(top + 1, top + reader.line_num)
                )

    def _ragged(self, rows: dict[int, str], width: int) -> Problem:
        ragged = [line for line, row in rows.items() if len(self._split(line, row)) != width + 1]
        row = self._split(ragged[0], rows[ragged[0]])[:-1]
        skip = sorted([*self.skip_lines, *ragged[:20]])
        cure = f"Mend those lines, or leave them out with SKIP_LINES = {skip}."
        if len(ragged) > len(rows) / 2:
            cure = "Check SEPARATOR and HEADER_LINE, and that the header names every column."
        return Problem(
            f"Line {ragged[0]} has {counted(len(row), 'cell')}, where the table has {width}: "
            f"{quoted(row)}. In all, this affects {on_lines(ragged)}.\n{cure}"
        )


def accented(text: str) -> list[str]:
    """A few words in which a wrong encoding would show."""
    words = () if text.isascii() else re.split(r'[\t\r\n ,;|"]', text[:1_000_000])
    return [word for word in dict.fromkeys(words) if not word.isascii()][:5]


def _accented_cells(raw: bytes) -> bytes:
    """Each cell that is not plain ASCII, once. The rest would drown the few letters that tell."""
    cells = dict.fromkeys(CELL.findall(PLAIN_CELLS.sub(b"", raw)))
    return b"".join(cell + b"\n" for cell in cells)


def _decode(raw: bytes, given: str | None) -> tuple[str, str]:
    """The text and its encoding."""
    telling = raw if 0 in raw else _accented_cells(raw)  # UTF-16 has zeros, and cannot be cut
    encoding = given or chardet.detect(
        telling, max_bytes=len(raw) + 1, compat_names=False, include_encodings=ENCODINGS
    ).get("encoding")
    try:
        if encoding and "\0" not in (text := raw.decode(encoding)):
            return text.lstrip("\ufeff"), encoding
    except LookupError:
        raise Problem(f'ENCODING {encoding!r} is unknown. Try "utf-8" or "cp1252".') from None
    except UnicodeError:
        pass
    cure = "Set ENCODING to None." if given else "Check that DATA_FILE is the table."
    raise Problem(f"The file is not text in {given or 'a known encoding'}. {cure} {SAVE_AGAIN}")


def _sniff(rows: dict[int, str], top: int | None) -> str:
    """The separator that best splits the first and last lines, unless another splits them too."""
    filled = [row for line, row in rows.items() if line >= (top or 1) and row.strip()]
    lines = [QUOTED.sub("x", row[:40_000]).strip(" ") for row in filled[:40] + filled[40:][-40:]]
    marks = [mark for mark in "\t;|," if sum(mark in line for line in lines) > len(lines) / 4]
    even = {mark: _even_lines(lines, mark) for mark in marks}
    # A title can add an even line or two by chance, which clean cells outweigh.
    best = max(marks, key=lambda mark: len(even[mark]) + 3 * _cleanness(lines, mark), default=",")
    unpadded = (best.join(map(str.strip, line.split(best))) for line in lines)
    by_spaces = [re.sub(" +", " ", line) for line in unpadded]
    spaced = _even_lines(by_spaces, " ")
    if not marks:
        return " " if len(spaced) > len(lines) / 2 else ","  # else a single column
    # A wrong separator can split every row evenly, and then takes the header for a title.
    rivals = [mark for mark in marks if mark != best and even[mark] >= even[best]]
    finer = all(by_spaces[k].count(" ") > lines[k].count(best) for k in spaced)  # a tie will do
    if len(spaced) > len(lines) / 2 and len(spaced) + finer > len(even[best]):
        rivals.append(" ")
    if rivals:
        raise Problem(
            f"The lines can be split at {best!r} or at {rivals[0]!r}. Say which separates the "
            f"columns: SEPARATOR = {best!r} or SEPARATOR = {rivals[0]!r}."
        )
    return best


def _even_lines(lines: list[str], mark: str) -> set[int]:
    """The most lines that hold the mark equally often."""
    counts = [line.count(mark) for line in lines]
    usual = max(Counter(counts).items(), key=lambda pair: (pair[0] > 0, pair[1]), default=(0, 0))[0]
    return {k for k, count in enumerate(counts) if count == usual > 0}


def _cleanness(lines: list[str], mark: str) -> float:
    """The share of the cells that hold no other separator beside a digit, but for 1,5."""
    cells = mark.join(lines).split(mark)
    return sum(not re.search(r"\d[\t;|]|[\t;|]\d|\d,\D|\D,\d", cell) for cell in cells) / len(cells)
