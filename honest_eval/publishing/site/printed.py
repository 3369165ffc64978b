"""What a cell prints, as sentences and tables that wrap on a phone."""

import re
from itertools import pairwise

from markupsafe import Markup

NUMBER = re.compile(r"((?<![\w.:-])[-−+]?\d+(?:[.,:]\d+)*%?(?!\w))")
TERMINAL_COLOUR = re.compile(r"\x1b\[[\d;]*m")


def html(text: str) -> Markup:
    """Lines that were padded into columns become a table, and any other line a paragraph."""
    blocks: list[list[str]] = []
    for line in TERMINAL_COLOUR.sub("", text).splitlines():
        line = line.rstrip()
        if blocks and _continues(blocks[-1], line):
            blocks[-1].append(line)
        else:
            blocks.append([line])
    shown = [
        _table(lines) if _cuts(lines) else _paragraph(lines[0]) for lines in blocks if lines[0]
    ]
    return Markup('<div class="he-printed">{}</div>').format(Markup().join(shown))


def _continues(block: list[str], line: str) -> bool:
    """Return whether the line is the block's next row. A sentence may fit the columns by chance."""
    sentence = block[0].endswith(":") or (line.startswith("   ") and "  " not in "".join(block))
    return bool(line and block[0] and not sentence and _cuts([*block, line]))


def _cuts(lines: list[str]) -> list[int]:
    """Return where columns begin: after places that are blank in every line, and padded in one."""
    width = max(map(len, lines))
    inked = "".join(
        "x" if any(line[k : k + 1].strip() for line in lines) else " " for k in range(width)
    )
    gaps = [gap for gap in re.finditer(r"(?<=x) +", inked) if gap.end() < min(map(len, lines))]
    padded = [re.sub(r"^ +", lambda indent: "x" * len(indent[0]), line) for line in lines]
    cuts = [g.end() for g in gaps if any("  " in p[g.start() - 1 : g.end() + 1] for p in padded)]
    # The last word of one long name is no column.
    filled = [sum(bool(line[a:b].strip()) for line in lines) for a, b in pairwise([*cuts, None])]
    return [cut for cut, count in zip(cuts, filled, strict=True) if 2 * count > len(lines)]


def _table(lines: list[str]) -> Markup:
    edges = list(pairwise([0, *_cuts(lines), None]))
    rows = [[line[start:end].strip() for start, end in edges] for line in lines]
    headed = len(rows) > 1 and not NUMBER.search(lines[0][edges[1][0] :])
    headed = headed and all(NUMBER.search(row[-1]) for row in rows[1:])
    numeric = [
        all(NUMBER.fullmatch(cell) for cell in column[headed:])
        for column in zip(*rows, strict=True)
    ]

    def row(cells: list[str], tag: str) -> Markup:
        looks = [Markup(' class="he-number"' if each else "") for each in numeric]
        words = [cells[0] if not numeric[0] else _marked(cells[0]), *map(_marked, cells[1:])]
        one = Markup("<{0}{1}>{2}</{0}>")
        return Markup("<tr>{}</tr>").format(
            Markup().join(one.format(tag, *cell) for cell in zip(looks, words, strict=True))
        )

    head = Markup("<thead>{}</thead>").format(row(rows[0], "th")) if headed else ""
    body = Markup().join(row(cells, "td") for cells in rows[headed:])
    return Markup("<table>{}<tbody>{}</tbody></table>").format(head, body)


def _paragraph(line: str) -> Markup:
    return Markup("<p>{}</p>").format(_marked(line))


def _marked(text: str) -> Markup:
    parts = NUMBER.split(text)
    return Markup().join(Markup("<b>{}</b>").format(p) if k % 2 else p for k, p in enumerate(parts))
