"""Who sent a file, going by what a learning platform has made of its path."""

import re
import unicodedata
from collections.abc import Mapping
from typing import NamedTuple

from honest_eval.classroom.roster import Student

SURE_LENGTH = 4  # a shorter id may be a platform's own number, unless it is all of a file's name
MOODLE = re.compile(r"(?P<start>(?P<name>[^_]+)_(?P<account>\d+)_assignsubmission_[a-z]+)(_.*)?")
CANVAS = re.compile(r"(?P<name>[^\WA-Z]+?)(?P<late>_LATE)?_(?P<account>\d+)_\d+_.+")


class Upload(NamedTuple):
    """What a platform says of a file in its download."""

    name: str
    account: str
    late: bool
    reply: str  # the name under which the platform takes a page back


def upload_of(path: str) -> Upload | None:
    """Read the first part of the path that a platform wrote. The student chose whatever follows."""
    parts, found = path.split("/"), {}
    for k, part in enumerate(parts):
        if named := MOODLE.fullmatch(part):
            is_folder = part.removesuffix("_") == named["start"]
            reply = f"{part}/feedback.html" if is_folder else f"{named['start']}_feedback.html"
            found[k] = Upload(named["name"], named["account"], False, reply)
        elif (named := CANVAS.fullmatch(part)) and ("." in part or k == len(parts) - 1):
            found[k] = Upload(named["name"], named["account"], bool(named["late"]), f"{part}.html")
    if len(found) > 1 and parts[0].endswith(".zip") and not MOODLE.fullmatch(parts[0]):
        found.pop(0, None)  # the download's own name, such as agr_101_2027_week3.zip
    return next(iter(found.values()), None)


def words(text: str) -> list[str]:
    """Return the words of a name, without case or accents."""
    bare = (c for c in unicodedata.normalize("NFKD", text) if not unicodedata.combining(c))
    return re.findall(r"[^\W_]+", "".join(bare).casefold())


def _spellings(student: Student) -> set[str]:
    """Run together, as Canvas does it, and with the family name first or last."""
    name = words(student.name)
    names = {"".join(name[k:] + name[:k]) for k in range(len(name))}
    return names | {"".join(words(student.id))}


class Senders:
    def __init__(self, students: list[Student], accounts: Mapping[str, str]) -> None:
        self._by_id = {student.id.casefold(): student for student in students}
        self._by_account = {
            number: self._by_id.get(id.casefold()) for number, id in accounts.items()
        }
        self._by_spelling: dict[str, set[Student]] = {}
        for student in students:
            for spelling in _spellings(student):
                if len(spelling) >= SURE_LENGTH:
                    self._by_spelling.setdefault(spelling, set()).add(student)

    def of(self, path: str) -> Student | None:
        """Return the student whom the path names, unless that is unclear.

        A platform's word is final. In other paths, the name nearest to the start counts.
        """
        if upload := upload_of(path):
            return self._by_account.get(upload.account) or self._named_in(upload.name)
        for part in path[:1_000].split("/"):
            for whole in (part, part.rpartition(".")[0]):
                if student := self._by_id.get(whole.casefold()):
                    return student
            if part.lower().endswith(".zip"):  # Moodle ends its name with the activity's number
                part = re.sub(r"(?<![^\W_])\d+(?![^\W_])", "", part)
            if student := self._named_in(part):
                return student
        return None

    def _named_in(self, text: str) -> Student | None:
        found = words(text[:1_000])
        for start in range(len(found)):
            for end in range(min(len(found), start + 8), start, -1):
                if named := self._by_spelling.get("".join(found[start:end])):
                    if len(named) == 1:
                        return next(iter(named))
                    break
        return None
