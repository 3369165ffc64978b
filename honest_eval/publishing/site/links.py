"""Links between the repository's files, as links between the site's pages."""

import posixpath
from collections.abc import Mapping
from urllib.parse import unquote, urlsplit

from honest_eval.publishing.links import redirected


def relinked(text: str, origin: str, places: Mapping[str, str]) -> str:
    """`places` maps a path in the repository to a link. A link to any other file becomes text."""

    def on_site(link: str) -> str | None:
        target = urlsplit(link)
        path = posixpath.normpath(posixpath.join(posixpath.dirname(origin), unquote(target.path)))
        place = places.get(path) if target.path else ""
        fragment = target.fragment and f"#{target.fragment.lower()}"  # Jupyter keeps capitals
        return None if place is None else place + fragment

    return redirected(text, on_site)
