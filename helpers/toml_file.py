"""Reading a TOML file that a teacher writes, with a message for each slip in it."""

import re
import tomllib
from collections.abc import Callable, Collection
from difflib import get_close_matches
from typing import Any

Slip = Callable[[str, str], Exception]  # makes the error, from a key and a message

KINDS = {
    str: "some text in quotes",
    int: "a whole number, without quotes",
    bool: "true or false, without quotes",
    list: 'a list of texts in quotes, such as ["01", "02"]',
    dict: "a section, which begins with its name in square brackets",
}
QUOTING = "Text with a \" or a \\ in it, or on several lines, goes between '''."
ADVICE = {  # for the first pattern that fits TOML's complaint, followed by the line
    "<{7}": "A git merge left two versions here. Keep one, and delete git's three marks.",
    "```": "Delete this line, which is not part of the file.",
    "\xa0": "It has a no-break space. Type its spaces again.",
    "twice": "Give this section a name of its own.",
    "overwrite": "Its section has this key already. Is a line in square brackets missing above?",
    r"= *(True|False)": "Write true or false in lower case.",
    r"[=\[,] *[“‘]|[”’] *$": 'Use straight quotes, ", around the text.',
    "Unclosed array": f"This must be {KINDS[list]}.",
}


def guess(name: str, known: Collection[str]) -> str:
    """Return a sentence that offers the closest known name, or else all of them."""
    if close := get_close_matches(name, known, n=1):
        return f" Did you mean `{close[0]}`?"
    return f" Choose from: {', '.join(known)}." if known else ""


def load(content: bytes, slip: Slip) -> dict[str, Any]:
    """Return the file's keys and values."""
    try:
        text = re.sub("\r\n?", "\n", content.decode("utf-8-sig"))
    except UnicodeDecodeError:
        raise slip("the top", "save the file again, as UTF-8.") from None
    lines = text.split("\n")
    try:
        file = tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        at = re.search(r"line (\d+)", str(error))
        number = int(at[1]) if at else len(text.rstrip().split("\n"))
        clues = f"{error} {lines[number - 1]}"
        advice = next((words for clue, words in ADVICE.items() if re.search(clue, clues)), None)
        raise _bad_line(slip, lines, number, advice or f"Check its quotes. {QUOTING}") from None
    # Between plain quotes, TOML would silently read the start of \times as a tab.
    for number, line in enumerate(lines, 1):
        if re.match(r'\s*(\w+ *= *\[?)?"([^"\\]|\\["\\])*\\[a-z]', line):
            raise _bad_line(slip, lines, number, QUOTING)
    return file


def check(
    slip: Slip, key: str, section: Any, keys: dict[str, Any], optional: Collection[str]
) -> None:
    """Raise unless the section has just these keys, each with its type of value."""
    if not isinstance(section, dict):
        raise slip(key, f"this must be {KINDS[dict]}.")
    for name, value in section.items():
        if name not in keys:
            raise slip(key, f"`{name}` is unknown here.{guess(name, keys)}")
        texts = value if isinstance(value, list) else []
        wrong_type = type(value) is not keys[name] or any(type(t) is not str for t in texts)
        if wrong_type or value in ("", []):
            raise slip(key, f"`{name}` must be {KINDS[keys[name]]}.")
    for name in keys:
        if name not in section and name not in optional:
            raise slip(key, f"`{name}` is missing.")


def _bad_line(slip: Slip, lines: list[str], number: int, advice: str) -> Exception:
    sections = ["the top", *re.findall(r"(?m)^\[(.+)\]", "\n".join(lines[:number]))]
    return slip(sections[-1], f"line {number} cannot be read. {advice}\n{lines[number - 1]}")
