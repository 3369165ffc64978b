"""From a text file to numbered rows. The libraries guess; a doubtful guess becomes a question."""

import csv
import io
import re
import warnings
from difflib import get_close_matches
from itertools import islice
from pathlib import Path
from typing import Any

import chardet
import clevercsv
import pandas as pd

from helpers.tables import numerals
from helpers.tables.messages import Note, Problem, quoted, tidy
from helpers.tables.settings import Settings

MAX_MEGABYTES, MAX_ROWS, MAX_COLUMNS = 100, 1_000_000, 1_000
SEPARATORS = {",": "comma", ";": "semicolon", "\t": "tab", "|": "vertical bar", " ": "space"}
PAGES = ["cp1252", "cp1250", "cp1251", "cp1253", "cp1254", "cp1255", "cp1256", "cp1257", "cp874"]
PAGES += ["cp932", "cp949", "gb18030", "big5hkscs", "mac-roman"]
UNICODE = ["ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"]
# How another code page looks when read as Western European: a symbol in a word, or all accents.
GARBLED = re.compile(r"[¡-¿×÷](?<![°µº´«¿¡·\xad])[^\W\d]|[À-ÿ]{4}")
SAVE_AGAIN = "Or save a copy as 'CSV UTF-8'."


def read_bytes(location: Any) -> bytes:
    if not isinstance(location, str | Path):
        raise Problem('Set DATA_FILE to the name of your file, in quotes: "my_table.csv".')
    path = Path(location).expanduser()
    try:
        if path.is_dir():
            raise Problem(f"{str(path)!r} is a folder. Set DATA_FILE to a file inside it.")
        if not path.is_file():
            near = get_close_matches(path.name, [p.name for p in path.parent.glob("*")], n=1)
            hint = f" Did you mean {quoted(near)}?" if near else ""
            raise Problem(
                f"There is no file {str(path)!r}.{hint} Put it beside this notebook, or give its "
                "whole path in DATA_FILE, with / between the folders."
            )
        refuse_over(path.stat().st_size / 1e6, MAX_MEGABYTES, "MB")
        return path.read_bytes()
    except OSError as error:
        raise Problem(f"DATA_FILE cannot be opened: {error.strerror}.") from None


def refuse_over(amount: float, limit: int, unit: str) -> None:
    if amount > limit:
        raise Problem(f"The file is over the limit of {limit:,} {unit}. Bring a part of it.")


class TextFile:
    """`rows` holds the text of each row that is not empty, by the line on which it starts."""

    def __init__(self, raw: bytes, settings: Settings) -> None:
        text, encoding = _decode(raw.rstrip(b"\x1a"), settings.encoding)
        text = text.replace("\r\n", "\n").replace("\r", "\n").removesuffix("\n")
        self.length = text.count("\n") + 1
        refuse_over(self.length - 1, MAX_ROWS, "rows")
        self.rows = dict(enumerate(text.split("\n"), 1))
        stated = re.fullmatch(r'"?sep=(.)"?', self.rows[1])  # Excel's first line
        for line in [*settings.skip_lines, *([1] if stated else [])]:
            self.rows.pop(line, None)
        sample = islice(filter(str.strip, self.rows.values()), 40)
        self.separator = mark = settings.separator or (stated[1] if stated else _sniff([*sample]))
        self.how = [Note("Encoding", encoding), Note("Separator", SEPARATORS.get(mark, mark))]
        self.decimal = settings.decimal
        has_quotes = '"' in text
        del text
        if mark == " ":
            self.rows = {line: row.strip() for line, row in self.rows.items()}
        if has_quotes or mark == " ":
            self.widths = self._join_quoted_lines()
        else:
            self.widths = {line: row.count(mark) + 1 for line, row in self.rows.items()}
        self.rows = {n: row for n, row in self.rows.items() if row.strip(mark + ' \t"\xa0')}

    def cells(self, line: int) -> list[str]:
        try:
            return [tidy(cell) for cell in next(self._reader([self.rows[line]]))]
        except csv.Error:
            raise Problem(f"Line {line} has a cell too long for a table. {SAVE_AGAIN}") from None

    def frame(self, lines: list[int], exact: set[int]) -> pd.DataFrame:
        """pandas converts the columns that start with plain numbers. The others stay text."""
        head = list(zip(*map(self.cells, lines[:100]), strict=True))
        plain = [k for k, cells in enumerate(head) if k not in exact and numerals.is_plain(cells)]
        marks = set(filter(None, (numerals.proven_mark(head[k]) for k in plain)))
        if self.separator == "," and not any("," in "".join(head[k]) for k in plain):
            marks = {"."}  # between commas, 1.234 is what it seems
        self.decimal = self.decimal or (marks.pop() if len(marks) == 1 else None)
        with warnings.catch_warnings(action="ignore"):  # about text among numbers, which we report
            return pd.read_csv(
                io.BytesIO("\n".join(self.rows.pop(line) for line in lines).encode()),
                sep=self.separator,
                header=None,
                skipinitialspace=True,
                dtype={k: object for k in range(len(head)) if k not in plain},
                na_values={k: ["", *numerals.GAPS] for k in plain},
                keep_default_na=False,
                decimal=self.decimal or "\x01",  # with no mark proven, only whole numbers
            )

    def _reader(self, lines: Any) -> Any:
        return csv.reader(lines, delimiter=self.separator, skipinitialspace=True, strict=True)

    def _join_quoted_lines(self) -> dict[int, int]:
        """Make one row of the lines that a quoted cell spans, and count each row's cells."""
        numbers, widths, start = list(self.rows), {}, 0
        reader = self._reader(list(self.rows.values()))
        try:
            for cells in reader:
                for line in numbers[start + 1 : reader.line_num]:
                    self.rows[numbers[start]] += " " + self.rows.pop(line)
                widths[numbers[start]], start = len(cells), reader.line_num
        except csv.Error:
            raise Problem(
                f"Line {numbers[start]} cannot be split at {self.separator!r}: a quotation mark is "
                "out of place or never closed. Set SEPARATOR if that is wrong, mend the line, or "
                f"add {numbers[start]} to SKIP_LINES."
            ) from None
        return widths


def accented(text: str) -> list[str]:
    """A few words in which a wrong encoding would show."""
    words = () if text.isascii() else re.split(r'[\t\r\n ,;|"]', text[:1_000_000])
    return [word for word in dict.fromkeys(words) if not word.isascii()][:5]


def _decode(raw: bytes, given: str | None) -> tuple[str, str]:
    encoding = given or chardet.detect(
        raw, max_bytes=len(raw) + 1, compat_names=False, include_encodings=UNICODE + PAGES
    ).get("encoding")
    try:
        text = raw.decode(encoding).lstrip("\ufeff") if encoding else "\0"
    except LookupError:
        raise Problem(f'ENCODING {encoding!r} is unknown. Try "utf-8" or "cp1252".') from None
    except UnicodeError:
        text = "\0"
    if "\0" in text or not encoding:
        cure = "Set ENCODING to None." if given else "Check that DATA_FILE is the table."
        raise Problem(f"The file is not text in {given or 'a known encoding'}. {cure} {SAVE_AGAIN}")
    western = encoding in UNICODE or (
        text == raw.decode("cp1252", "replace") and not GARBLED.search(text)
    )
    if not (given or western):  # any bytes fit most code pages, so only the student can tell
        odd = b" ".join(line for line in raw.splitlines() if not line.isascii())[:100_000]
        options = (
            f'ENCODING = "{page}" gives {quoted(accented(odd.decode(page, "replace")))}\n'
            for page in dict.fromkeys([encoding, *PAGES[:3]])
        )
        raise Problem(
            "The file's encoding is uncertain. Set the one that spells your words rightly.\n"
            f'{"".join(options)}If none does, try "mac-roman". {SAVE_AGAIN}'
        )
    return text, encoding


def _sniff(lines: list[str]) -> str:
    longest = max(map(len, lines), default=1)
    lines = [line[:40_000] for line in lines[: max(5, 20_000 // longest)]]
    marks = [mark for mark in ",;\t|" if sum(mark in line for line in lines) > len(lines) / 4]
    found = clevercsv.Sniffer().sniff("\n".join(lines), marks or [" "]) if lines else None
    separator = found.delimiter if found and found.delimiter else next(iter(marks), ",")
    # "mass, g;length, cm" over "1,5;2,5" splits as evenly at commas.
    for mark in ";\t" if separator == "," else "":
        if lines and all(mark in re.sub('".*?"', "", line).strip() for line in lines):
            raise Problem(
                f"Every line holds {mark!r} as well as commas. Say which separates the columns: "
                f'SEPARATOR = {mark!r} or SEPARATOR = ",".'
            )
    return separator
