"""From a file to numbered rows of text. The libraries guess, and their guesses are checked."""

import csv
import io
import re
from difflib import get_close_matches
from itertools import islice
from pathlib import Path
from typing import Any

from charset_normalizer import from_bytes

from helpers.tables.messages import Note, Problem, quoted

MAX_MEGABYTES, MAX_ROWS, MAX_COLUMNS = 100, 1_000_000, 1_000
SEPARATORS = {",": "comma", ";": "semicolon", "\t": "tab", "|": "vertical bar"}
ENCODINGS = ["ascii", "utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32", "cp1252", "cp1250"]
ENCODINGS += ["cp1251", "cp1253", "cp1254", "cp1255", "cp1256", "cp1257", "cp932", "cp949", "gbk"]
SAVE_AGAIN = "Or save a copy as 'CSV UTF-8'."

Rows = dict[int, list[str]]  # by the line of the file on which each starts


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
        raw = path.read_bytes()
    except OSError as error:
        raise Problem(f"DATA_FILE cannot be opened: {error.strerror}.") from None
    if not raw.strip():
        raise Problem(f"The file {path.name!r} is empty.")
    return raw


def refuse_over(amount: float, limit: int, unit: str) -> None:
    if amount > limit:
        raise Problem(f"The file is over the limit of {limit:,} {unit}. Bring a part of it.")


def text_rows(
    raw: bytes, encoding: str | None, separator: str | None, skip: set[int]
) -> tuple[Rows, list[Note]]:
    refuse_over(max(raw.count(b"\n"), raw.count(b"\r")) - 1, MAX_ROWS, "rows")
    text, encoding = _decode(raw, encoding)
    # Blanked, not removed, so that later lines keep their numbers.
    lines = ["\n" if n in skip else line for n, line in enumerate(io.StringIO(text, None), 1)]
    separator = _sniff(lines) if separator is None else separator
    if not isinstance(separator, str) or len(separator) != 1 or separator in '"\r\n':
        raise Problem('SEPARATOR must be one character, such as ",", ";" or "\\t" for a tab.')

    rows, start = {}, 1
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)
    try:
        for row in reader:
            rows[start], start = row, reader.line_num + 1
    except csv.Error:
        raise Problem(
            f"Line {start} cannot be split at {separator!r}: a quotation mark is out of place or "
            f"never closed. Set SEPARATOR if that is wrong, mend the line, or add {start} to "
            "SKIP_LINES."
        ) from None
    notes = [Note("Encoding", encoding), Note("Separator", SEPARATORS.get(separator, separator))]
    return rows, notes


def accented(text: str) -> list[str]:
    """A few words in which a wrong encoding would show."""
    found = () if text.isascii() else islice(re.finditer(r"[^\x00-\x7f]", text), 300)
    words = (
        re.split(r'[\s,;|"]', text[max(0, m.start() - 20) : m.start()])[-1]
        + re.split(r'[\t\r\n ,;|"]', text[m.start() : m.start() + 20])[0]
        for m in found
    )
    return list(dict.fromkeys(words))[:5]


def _decode(raw: bytes, given: str | None) -> tuple[str, str]:
    encoding = given
    if encoding is None:
        guess = from_bytes(raw, cp_isolation=ENCODINGS).best()
        if guess is None:
            raise Problem(
                "The file is not text in an encoding that can be recognised. If it is a CSV, set "
                f'ENCODING, for example to "utf-8" or "cp1252". {SAVE_AGAIN}'
            )
        encoding = guess.encoding
    try:
        text = raw.decode(encoding).lstrip("\ufeff").rstrip("\x1a")
    except (LookupError, TypeError):
        raise Problem(f'ENCODING {encoding!r} is unknown. Try "utf-8" or "cp1252".') from None
    except UnicodeError:
        raise Problem(f"The file is not in {encoding}. Change ENCODING. {SAVE_AGAIN}") from None
    if "\x00" in text:
        raise Problem(f'Read as {encoding}, this is not text. Try ENCODING = "utf-16".')

    # Any bytes fit most Windows code pages, so a guess at one is trusted only if the commonest
    # page gives the same letters, and no symbol such as ³ lands inside a word.
    if given is None and not encoding.startswith(("ascii", "utf")):
        garbled = re.search(r"[¡-¿×÷](?<![°µº´«¿¡·\xad])[^\W\d]|[À-ÿ]{4}", text)
        if garbled or text != raw.decode("cp1252", "replace"):
            raise Problem(_ask_encoding(raw, encoding))
    return text, encoding.replace("_", "-")


def _ask_encoding(raw: bytes, guess: str) -> str:
    """Show the words on which the likely encodings disagree."""
    pages = dict.fromkeys(["cp1252", "cp1250", "cp1251", guess])
    words = dict.fromkeys(re.split(rb'[\s,;|"]', raw[:1_000_000]))
    odd = b" ".join(w for w in words if len({w.decode(page, "replace") for page in pages}) > 1)
    lines = ["The file's encoding is uncertain. Set the one that spells your words rightly."]
    for page in pages:
        sample = accented((odd or raw).decode(page, "replace"))
        lines.append(f'ENCODING = "{page}" gives {quoted(sample)}')
    lines.append(f'If none does, try "mac-roman". {SAVE_AGAIN}')
    return "\n".join(lines)


def _sniff(lines: list[str]) -> str:
    # A title or a blank line holds no separator, and would only confuse the sniffer.
    sample = [line for line in lines[:60] if any(mark in line for mark in SEPARATORS)]
    try:
        return csv.Sniffer().sniff("".join(sample)[:30_000], "".join(SEPARATORS)).delimiter
    except csv.Error:
        raise Problem(
            "No separator splits the lines evenly: the file has a single column, or lines of "
            'different lengths. Set SEPARATOR to ",", ";" or "\\t" for a tab.'
        ) from None
