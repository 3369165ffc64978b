"""Changing where the links of a Markdown text lead."""

import re
from collections.abc import Callable
from urllib.parse import urlsplit

CODE_OR_LINK = re.compile(
    r"^ *```.*?^ *```|`[^`\n]+`|(?P<mark>!?)\[(?P<words>[^\[\]]*)\]\((?P<target>[^)\s]+)\)",
    re.MULTILINE | re.DOTALL,
)


def redirected(text: str, new_target: Callable[[str], str | None]) -> str:
    """Give each local link its new target. One that gets None becomes plain words."""

    def replacement(found: re.Match[str]) -> str:
        if not found["target"] or urlsplit(found["target"]).scheme:
            return found[0]
        target = new_target(found["target"])
        return found["words"] if target is None else f"{found['mark']}[{found['words']}]({target})"

    return CODE_OR_LINK.sub(replacement, text)
