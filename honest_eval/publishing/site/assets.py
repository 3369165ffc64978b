"""The styles, scripts and fonts that pages and slides share."""

from pathlib import Path

from sphinx_revealjs.utils import get_revealjs_path

from helpers import player

OURS = Path(__file__).with_name("static")
PLAYER = Path(player.__file__).parent
FONT = "dist/theme/fonts/source-sans-pro"
FROM_REVEAL = {
    "reveal/reveal.js": "dist/reveal.js",
    "reveal/reveal.css": "dist/reveal.css",
    "reveal/notes.js": "plugin/notes/notes.js",
    "reveal/LICENSE.txt": "LICENSE",
    "fonts/regular.woff": f"{FONT}/source-sans-pro-regular.woff",
    "fonts/italic.woff": f"{FONT}/source-sans-pro-italic.woff",
    "fonts/semibold.woff": f"{FONT}/source-sans-pro-semibold.woff",
    "fonts/LICENSE.txt": f"{FONT}/LICENSE",
}


def files() -> dict[str, bytes]:
    """Each one's content, by its path in the site's `_static`."""
    found = {path.name: path.read_bytes() for path in OURS.iterdir()}
    found |= {name: (get_revealjs_path() / path).read_bytes() for name, path in FROM_REVEAL.items()}
    # A page opened from a file cannot import modules, so the player is put in front of its user.
    script = b"".join((PLAYER / name).read_bytes() for name in ("player.js", "presets.js"))
    found["parts.js"] = b'"use strict";\n{\n' + script + found["parts.js"] + b"}\n"
    found["parts.css"] = (PLAYER / "player.css").read_bytes() + found["parts.css"]
    return found
