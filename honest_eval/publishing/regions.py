"""Parts of a Markdown text that the commands write: from `<!-- name -->` to `<!-- end -->`."""

import re


def fill(text: str, name: str, content: str) -> str:
    """Return the text with new content in its region `name`, if it has one."""
    start, end = f"<!-- {name} -->", "<!-- end -->"
    region = "\n\n".join(filter(None, [start, content, end]))
    return re.sub(f"(?s){start}.*?{end}", lambda _: region, text)
