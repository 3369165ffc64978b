"""A lesson's words, for a reader who has no cells to run."""

import re

ONLY_IN_JUPYTER = re.compile(r"Run All|Shift ?\+ ?Enter|my-progress\.md")
SENTENCE = re.compile(r"(?:^|(?<=[.?!]\s))(?:Then |(?=[A-Z]))((?:`[^`]*`|[^.?!`])+)")
NEEDS_THE_NOTEBOOK = re.compile(r"(^|and )[Rr]un (\w+ ){0,4}cells?\b|^Run them\b|^Change `SEED`")


def as_read(text: str) -> str:
    """Advice on JupyterLab is left out, and a task that needs Python says where to do it."""
    text = text.replace("<summary>Run the cell above, then", "<summary>Open the result, then")
    blocks = (block for block in text.split("\n\n") if not ONLY_IN_JUPYTER.search(block))
    return "\n\n".join(SENTENCE.sub(_placed, block) for block in blocks)


def _placed(sentence: re.Match[str]) -> str:
    words = sentence[1]
    if not NEEDS_THE_NOTEBOOK.search(words):
        return sentence[0]
    return f"In the notebook, {words[0].lower()}{words[1:]}"


def feedback_as_read(text: str) -> str:
    return re.sub(r"(Then run|Run) the next cells?\b", "Read on", text)
