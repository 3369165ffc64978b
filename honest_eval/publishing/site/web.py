"""Having Sphinx make the web edition."""

import html
import inspect
import re
import subprocess
import sys
from pathlib import Path

from helpers import syllabus
from honest_eval.publishing.site import assets, extension, fingerprints, markup
from honest_eval.publishing.site.folder import WORK, write
from honest_eval.refusal import Refusal

FONTS = '"Source Sans Pro", system-ui, sans-serif'
SETTINGS = {
    "language": "en",
    "extensions": ["myst_nb", "sphinx_copybutton", extension.__name__],
    "nb_execution_mode": "off",
    "myst_enable_extensions": ["dollarmath"],
    "myst_heading_anchors": 4,
    "myst_dmath_double_inline": True,
    "suppress_warnings": ["myst.header"],
    "highlight_language": "text",
    "pygments_style": "a11y-high-contrast-light",
    "pygments_dark_style": "a11y-dark",
    "html_theme": "furo",
    "html_math_renderer": "mathml",
    "html_favicon": "mark.svg",
    "html_logo": "mark.svg",
    "html_css_files": ["parts.css", "pages.css", "phones.css"],
    "html_js_files": [("parts.js", {"defer": "defer"}), ("pages.js", {"defer": "defer"})],
    "html_copy_source": False,
    "html_use_index": False,
    "html_show_copyright": False,
    "templates_path": [str(markup.HERE / "templates" / "sphinx")],
    "html_sidebars": {
        "**": [
            *(f"sidebar/{name}.html" for name in ("brand", "search")),
            "code-switch.html",
            *(f"sidebar/{name}.html" for name in ("scroll-start", "navigation", "scroll-end")),
        ]
    },
    "html_theme_options": {
        "top_of_page_buttons": [],
        "light_css_variables": {
            "font-stack": FONTS,
            "font-stack--headings": FONTS,
            "color-foreground-primary": "#1f1f1f",
            "color-foreground-muted": "#5a5f5c",
            "color-background-secondary": "#f7f5ef",
            "color-background-hover": "#ece9df",
            "color-background-border": "#e4e0d5",
            "color-brand-primary": "#00664a",
            "color-brand-content": "#005f96",
            "color-brand-visited": "#005f96",
            "he-accent": "#00704f",
            "he-on-accent": "#ffffff",
            "he-code": "#f8f8f6",
            "he-tint": "#edf5f0",
        },
        "dark_css_variables": {
            "color-foreground-primary": "#e3e6e4",
            "color-foreground-secondary": "#b4bab7",
            "color-foreground-muted": "#a3aaa6",
            "color-background-primary": "#141817",
            "color-background-secondary": "#1c2220",
            "color-background-hover": "#262e2b",
            "color-background-border": "#303936",
            "color-brand-primary": "#5fd4ab",
            "color-brand-content": "#7cc7f0",
            "color-brand-visited": "#7cc7f0",
            "he-accent": "#5fd4ab",
            "he-on-accent": "#10201a",
            "he-code": "#1a1f1e",
            "he-tint": "#17261f",
        },
    },
}


def make(site: Path, sources: dict[str, str | bytes]) -> None:
    folder, static = site / WORK / "sources", assets.files()
    for name, asset in static.items():
        write(site / "_static" / name, asset)
    title = html.escape(syllabus.read().title)  # the theme does not escape it
    named = SETTINGS | {"project": title, "html_title": title}
    settings = "".join(f"{name} = {value!r}\n" for name, value in named.items())
    settings += f"html_context = {dict(edition=_edition(sources, static))!r}\n"
    sources = sources | {"conf.py": settings, "mark.svg": static["mark.svg"]}
    for old in folder.glob("*.*"):
        if old.name not in sources:
            old.unlink()
            (site / old.name).with_suffix(".html").unlink(missing_ok=True)
    for name, content in sources.items():
        write(folder / name, content)
    trees = site / WORK / "sphinx" / "trees"
    command = [sys.executable, "-m", "sphinx", "-q", "-d", trees, folder, site]
    if subprocess.run([str(word) for word in command]).returncode:
        raise Refusal("Sphinx could not build the pages. Its reason is above.")
    write(site / ".nojekyll", "")  # or GitHub leaves out _static


def _edition(sources: dict[str, str | bytes], static: dict[str, bytes]) -> str:
    """Of what is on every page: Sphinx writes them all again only when a setting changes."""
    code = [inspect.getsource(module) for module in (extension, markup)]
    pages = {name: text for name, text in sources.items() if isinstance(text, str)}
    sidebar = {name: re.findall(r"# .*", text)[:1] for name, text in pages.items()}
    return fingerprints.of(code, sidebar, [asset.hex() for asset in static.values()])
