"""`honest-teach summary`: what the class did not understand, from its progress files."""

from collections import Counter
from dataclasses import dataclass
from pathlib import Path
from string import ascii_uppercase
from typing import Any, NamedTuple

from helpers import outline, overview, progress, storage
from helpers.progress import Progress
from helpers.questions import Option, Question
from honest_eval.classroom.gathering import File, files_in
from honest_eval.classroom.templating import filled
from honest_eval.lessons import quiz_of
from honest_eval.refusal import Refusal

PAGE, MOST_URGENT = "summary.html", 5


@dataclass
class Answers:
    """The class's first answers to one question."""

    question: Question
    lesson: str
    section: str
    counts: list[int]  # for each option

    @property
    def options(self) -> list[tuple[str, Option, int]]:
        return list(zip(ascii_uppercase, self.question.options, self.counts, strict=False))

    @property
    def wrong(self) -> int:
        return sum(count for _, option, count in self.options if not option.right)

    @property
    def misconceptions(self) -> list[tuple[str, str]]:
        """The commonest wrong answer, or those that tie for it, and why it is wrong."""
        wrong = [each for each in self.options if each[2] and not each[1].right]
        most = max((count for _, _, count in wrong), default=0)
        return [(letter, option.feedback) for letter, option, count in wrong if count == most]


class Attempts(NamedTuple):
    title: str
    tried: int
    solved: int
    at_once: int


def write_summary(path: Path) -> list[str]:
    """Returns what to tell the instructor. Only that may name a file: the page never does."""
    if not path.is_dir():
        raise Refusal(f"There is no folder {path}.")
    students, skipped = _gather(path)
    if not students:
        raise Refusal("\n".join([f"{path} holds no usable {progress.FILE}.", *skipped]))
    lessons = {}
    for lesson in outline.lessons():
        questions = {each.id: each for each in quiz_of(lesson.file).questions().values()}
        asked, exercises = [], []
        for task in lesson.activities:
            entries = [each[task.kind][task.id] for each in students if task.id in each[task.kind]]
            if task.kind == "questions":
                if question := questions.get(task.id):  # or it has since left quiz.toml
                    counts = _counts(question, entries)
                    asked.append(Answers(question, lesson.title, task.section, counts))
            else:
                solved = sum(map(overview.is_solved, entries))
                at_once = sum(entry["first"]["right"] for entry in entries)
                exercises.append(Attempts(task.heading, len(entries), solved, at_once))
        if any(sum(a.counts) for a in asked) or any(e.tried for e in exercises):
            lessons[lesson.title] = asked, exercises

    # A prediction comes before the teaching, and is meant to surprise.
    taught = [a for asked, _ in lessons.values() for a in asked if not a.question.prediction]
    urgent = sorted((a for a in taught if a.wrong), key=lambda a: -a.wrong)[:MOST_URGENT]
    page = filled("summary.html", students=len(students), lessons=lessons, urgent=urgent)
    storage.write(path / PAGE, page.encode(), storage.OWNER_ONLY)
    return [f"Wrote {path / PAGE}. Students counted: {len(students):,}.", *skipped]


def _gather(path: Path) -> tuple[list[Progress], list[str]]:
    """Each student once. Files that begin at the same millisecond are one student's."""
    students: dict[tuple[str, str], Progress] = {}
    skipped = []
    for file in files_in(path):
        try:
            found = _read(file)
        except (ValueError, RecursionError, progress.NewerFormat) as error:
            meant = Path(progress.FILE).stem in file.path or b'"questions":' in file.content
            if meant or not file.content:  # with no content, as of a broken zip, nobody can tell
                newer = isinstance(error, progress.NewerFormat)
                why = "from a newer release" if newer else file.fault or "damaged"
                skipped.append(f"Not counted: {file.path!r} is {why}.")
            continue
        if starts := [(str(e["first"].get("at")), id) for id, e in _entries(found)]:
            versions = [students.get(min(starts), found), found]
            students[min(starts)] = max(versions, key=_last_answer)
    return list(students.values()), skipped


def _read(file: File) -> Progress:
    if file.fault:
        raise ValueError(file.fault)
    return progress.parse(file.content)


def _entries(student: Progress) -> list[tuple[str, Any]]:
    return [pair for kind in progress.KINDS for pair in student[kind].items()]


def _last_answer(student: Progress) -> str:
    return max(entry["latest"]["at"] for _, entry in _entries(student))


def _counts(question: Question, entries: list[Any]) -> list[int]:
    chosen = Counter(str(entry["first"].get("answer")) for entry in entries)
    lettered = zip(ascii_uppercase, question.options, strict=False)
    return [chosen[option.id or letter] for letter, option in lettered]
