"""From a text file to numbered rows. The libraries guess; a doubtful guess becomes a question."""

import csv
import io
import re
from collections.abc import Iterator
from difflib import get_close_matches
from itertools import islice
from pathlib import Path
from typing import Any

import chardet
import clevercsv

from helpers.tables.messages import Note, Problem, quoted

MAX_MEGABYTES, MAX_ROWS, MAX_COLUMNS = 100, 1_000_000, 1_000
SEPARATORS = {",": "comma", ";": "semicolon", "\t": "tab", "|": "vertical bar", " ": "space"}
PAGES = ["cp1252", "cp1250", "cp1251", "cp1253", "cp1254", "cp1255", "cp1256", "cp1257", "cp874"]
PAGES += ["cp932", "cp949", "gb18030", "big5hkscs", "mac-roman"]
UNICODE = ["ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"]
# How another code page looks when read as Western European: a symbol in a word, or all accents.
GARBLED = re.compile(r"[¡-¿×÷](?<![°µº´«¿¡·\xad])[^\W\d]|[À-ÿ]{4}")
SAVE_AGAIN = "Or save a copy as 'CSV UTF-8'."

Row = tuple[int, list[Any]]  # the line on which it starts, and its cells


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


def text_rows(
    raw: bytes, encoding: str | None, separator: str | None, skip: list[int]
) -> tuple[Iterator[Row], list[Note], bool]:
    """The rows, how they were read, and whether the file starts with a quoted name, as R's do."""
    text, encoding = _decode(raw.rstrip(b"\x1a"), encoding)
    refuse_over(max(text.count("\n"), text.count("\r")) - 1, MAX_ROWS, "rows")
    blanked = set(skip)  # not removed, so that later lines keep their numbers
    if stated := re.match(r'"?sep=(.)"?[\r\n]', text):  # Excel's first line
        separator, blanked = separator or stated[1], blanked | {1}
    utf8 = text.encode()  # StringIO would take four bytes a letter

    def lines() -> Iterator[str]:
        stream = io.TextIOWrapper(io.BytesIO(utf8), "utf-8")
        return ("\n" if n in blanked else line for n, line in enumerate(stream, 1))

    separator = separator or _sniff(list(islice(filter(str.strip, lines()), 40)))
    how = [Note("Encoding", encoding), Note("Separator", SEPARATORS.get(separator, separator))]
    return _split(lines(), separator), how, text.startswith('"')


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
        cure = "Set ENCODING to None." if given else 'If it is a CSV, try ENCODING = "cp1252".'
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
    lines = lines[: max(5, 20_000 // max(map(len, lines), default=1))]
    marks = [mark for mark in ",;\t|" if sum(mark in line for line in lines) > len(lines) / 4]
    found = clevercsv.Sniffer().sniff("".join(lines), marks or [" "]) if lines else None
    separator = found.delimiter if found and found.delimiter else next(iter(marks), ",")
    # "mass, g;length, cm" over "1,5;2,5" splits as evenly at commas.
    for mark in ";\t" if separator == "," else "":
        if lines and all(mark in re.sub('".*?"', "", line).strip() for line in lines):
            raise Problem(
                f"Every line holds {mark!r} as well as commas. Say which separates the columns: "
                f'SEPARATOR = {mark!r} or SEPARATOR = ",".'
            )
    return separator


def _split(lines: Iterator[str], separator: str) -> Iterator[Row]:
    lines = map(str.strip, lines) if separator == " " else lines
    start, reader = 1, csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)
    try:
        for row in reader:
            yield start, row
            start = reader.line_num + 1
    except csv.Error:
        raise Problem(
            f"Line {start} cannot be split at {separator!r}: a quotation mark is out of place or "
            f"never closed. Set SEPARATOR if that is wrong, mend the line, or add {start} to "
            "SKIP_LINES."
        ) from None
