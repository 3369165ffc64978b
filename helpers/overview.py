"""The page that shows a student what is done and what is next."""

import ast
import json
import re
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from helpers import release

PAGE = "my-progress.md"
HEAD = """# Your progress

{next}

| Lesson | Questions answered | Right the first time | Exercises solved | Next in this lesson |
|:--|:-:|:-:|:-:|:--|
"""
FOOT = """
A wrong prediction is no failure: the surprise is how the lessons work.
New words are in the [glossary](glossary.md).

This page is written again after each answer. If it was open, choose *File ▸ Reload Markdown File
from Disk*. Your answers are in `course-progress.json`, and never leave this computer.
"""


class Task(NamedTuple):
    kind: str  # "questions" or "exercises"
    id: str
    link: str


def page(progress: dict[str, Any]) -> str:
    rows, waiting, last_tried = [], [], []
    for lesson, tasks in outline().items():
        entries = {t: progress[t.kind][t.id] for t in tasks if t.id in progress[t.kind]}
        answered = [entry for task, entry in entries.items() if task.kind == "questions"]
        done = [t for t, e in entries.items() if t.kind == "questions" or e["latest"]["right"]]
        left = [task for task in tasks if task not in done]
        first_time = sum(entry["first"]["right"] for entry in answered) if answered else ""
        step = "✓ Done" if not left else left[0].link if entries else ""
        shares = _share("questions", done, tasks), _share("exercises", done, tasks)
        rows.append(f"| {lesson} | {shares[0]} | {first_time} | {shares[1]} | {step} |\n")
        waiting.append(f"{lesson}: {step}." if left and entries else f"{lesson}." if left else "")
        last_tried.append(max((entry["latest"]["at"] for entry in entries.values()), default=""))
    here = last_tried.index(max(last_tried))
    step = next(filter(None, waiting[here:] + waiting[:here]), "nothing. You have done it all.")
    return HEAD.format(next=f"**Next:** {step}") + "".join(rows) + FOOT


@cache
def outline() -> dict[str, list[Task]]:
    """A link to each lesson, and its questions and exercises in order."""
    lessons: dict[str, list[Task]] = {}
    for path in release.notebooks():
        _, _, topic = path.stem.partition("_")
        if not topic:
            continue
        ids, heading = _ids(topic), ""
        tasks = lessons[f"[{release.title(path)}]({path.name})"] = []
        for cell in json.loads(path.read_bytes())["cells"]:
            source = "".join(cell["source"])
            if cell["cell_type"] == "markdown":
                heading = [heading, *re.findall(r"^##+ (.+)", source, re.MULTILINE)][-1]
                continue
            for name, verb in re.findall(r"^quiz\.(\w+)\.(ask|check)\(", source, re.MULTILINE):
                noun = "question" if verb == "ask" else "exercise"
                words = f"the {noun} under “{heading.removeprefix('Exercise: ')}”"
                link = f"[{words}]({path.name}#cell-id={cell['id']})"
                tasks += [Task(f"{noun}s", ids[name], link)] if name in ids else []
    return lessons


def _ids(topic: str) -> dict[str, str]:
    """Read, because importing every lesson's answers would keep the student waiting."""
    path = Path(__file__).parent / "answers" / f"{topic}.py"
    return {
        ast.unparse(node.targets[0]): ast.literal_eval(keyword.value)
        for node in (ast.parse(path.read_bytes()).body if path.exists() else [])
        if isinstance(node, ast.Assign) and isinstance(node.value, ast.Call)
        for keyword in node.value.keywords
        if keyword.arg == "id"
    }


def _share(kind: str, done: list[Task], tasks: list[Task]) -> str:
    part, whole = (sum(task.kind == kind for task in each) for each in (done, tasks))
    return f"{part} of {whole}" if whole else ""
