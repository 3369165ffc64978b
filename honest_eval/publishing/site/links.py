"""Links between the repository's files, as links between the site's pages."""

import posixpath
import re
from collections.abc import Mapping
from urllib.parse import unquote, urlsplit

CODE_OR_LINK = re.compile(
    r"^ *```.*?^ *```|`[^`\n]+`|(?P<mark>!?)\[(?P<words>[^\[\]]*)\]\((?P<target>[^)\s]+)\)",
    re.MULTILINE | re.DOTALL,
)


def relinked(text: str, origin: str, places: Mapping[str, str]) -> str:
    """`places` maps a path in the repository to a link. A link to any other file becomes text."""

    def replacement(found: re.Match[str]) -> str:
        if not found["target"] or (target := urlsplit(found["target"])).scheme:
            return found[0]
        path = posixpath.normpath(posixpath.join(posixpath.dirname(origin), unquote(target.path)))
        if target.path and path not in places:
            return found["words"]
        place = places[path] if target.path else ""
        fragment = (
            f"#{target.fragment.lower()}" if target.fragment else ""
        )  # Jupyter keeps capitals
        return f"{found['mark']}[{found['words']}]({place}{fragment})"

    return CODE_OR_LINK.sub(replacement, text)
