"""Who sent a file, going by what a learning platform has made of its path."""

import re
import unicodedata

from honest_eval.classroom.roster import Student

SURE_LENGTH = 4  # a shorter id may be a platform's own number, unless it is all of a file's name


def _words(text: str) -> list[str]:
    bare = (c for c in unicodedata.normalize("NFKD", text) if not unicodedata.combining(c))
    return re.findall(r"[^\W_]+", "".join(bare).casefold())


def _spellings(student: Student) -> set[str]:
    """Run together, as Canvas does it, and with the family name first or last."""
    name = _words(student.name)
    return {"".join(name[k:] + name[:k]) for k in range(len(name))} | {"".join(_words(student.id))}


class Senders:
    def __init__(self, students: list[Student]) -> None:
        self._by_id = {student.id.casefold(): student for student in students}
        self._by_spelling: dict[str, set[Student]] = {}
        for student in students:
            for spelling in _spellings(student):
                if len(spelling) >= SURE_LENGTH:
                    self._by_spelling.setdefault(spelling, set()).add(student)

    def of(self, path: str) -> Student | None:
        """The student whom the path names nearest to its start, unless that is unclear.

        A platform puts the sender before whatever names the student chose.
        """
        for part in path[:1_000].split("/"):
            for whole in (part, part.rpartition(".")[0]):
                if student := self._by_id.get(whole.casefold()):
                    return student
            words = _words(part)
            for start in range(len(words)):
                for end in range(min(len(words), start + 8), start, -1):
                    if named := self._by_spelling.get("".join(words[start:end])):
                        if len(named) == 1:
                            return next(iter(named))
                        break
        return None
