"""A code cell as a list of statements, which is the grain at which edits are carried over."""

import ast
import io
import tokenize
import warnings
from collections.abc import Iterator
from dataclasses import dataclass

from honest_eval.names import names


@dataclass(eq=False)
class Statement:
    text: str  # whole lines: code with the comment at its end, or a comment alone
    gap: int = 0  # blank lines above it

    @property
    def tree(self) -> list[ast.stmt]:
        return parse(self.text)

    @property
    def role(self) -> frozenset[str] | tuple[type, ...]:
        """What stays the same when it is edited: the names that it sets, or else its kind."""
        return frozenset(names(self.text).sets) or tuple(map(type, self.tree))

    @property
    def comments(self) -> set[str]:
        tokens = tokenize.generate_tokens(io.StringIO(self.text).readline)
        return {token.string for token in tokens if token.type == tokenize.COMMENT}

    @property
    def settings(self) -> dict[str, str]:
        """The code of each value in `NAME = value`, or in `A, B = 1, 2`."""
        return {name: self._text_of(value) for name, value in self._settings()}

    def set(self, name: str, code: str) -> None:
        value = dict(self._settings())[name]
        start, end = self._span(value)
        self.text = self.text[:start] + code + self.text[end:]

    def _settings(self) -> Iterator[tuple[str, ast.expr]]:
        pairs: list[tuple[ast.expr, ast.expr]] = []
        for node in self.tree:
            match node:
                case ast.Assign([ast.Tuple(targets)], ast.Tuple(values)):
                    pairs += zip(targets, values, strict=False)
                case ast.Assign([target], value):
                    pairs.append((target, value))
        return ((t.id, v) for t, v in pairs if isinstance(t, ast.Name) and t.id.isupper())

    def _text_of(self, value: ast.expr) -> str:
        code = self.text[slice(*self._span(value))]
        try:
            ast.parse(code, mode="eval")
        except SyntaxError:  # it stood in brackets, over several lines
            return f"({code})"
        return code

    def _span(self, node: ast.expr) -> tuple[int, int]:
        lines = self.text.encode().splitlines(keepends=True)  # columns count bytes
        start = len(
            (
                b"".join(lines[: node.lineno - 1]) + lines[node.lineno - 1][: node.col_offset]
            ).decode()
        )
        return start, start + len(ast.get_source_segment(self.text, node) or "")


def split(source: str) -> list[Statement]:
    """Raises SyntaxError unless the cell is Python, with or without lines of `%` and `!`."""
    lines, nodes = source.replace("\r\n", "\n").split("\n"), parse(source)
    names(source)
    continued = set()
    for node in nodes:
        first = min(part.lineno for part in [node, *getattr(node, "decorator_list", [])])
        continued |= set(range(first + 1, (node.end_lineno or first) + 1))
    found: list[Statement] = []
    gap = 0
    for number, line in enumerate(lines, 1):
        if found and (number in continued or (line[:1].isspace() and line.strip())):
            found[-1].text += "\n" * (gap + 1) + line
        elif line.strip():
            found.append(Statement(line, gap))
        gap = 0 if line.strip() or number in continued else gap + 1
    return found


def join(statements: list[Statement]) -> str:
    return "\n".join("\n" * s.gap + s.text for s in statements).strip("\n")


def parse(source: str) -> list[ast.stmt]:
    """IPython's own lines are read as comments, which keeps every line and column in place."""
    python = "\n".join("#" + ln[1:] if ln[:1] in ("%", "!") else ln for ln in source.split("\n"))
    with warnings.catch_warnings(action="ignore"):
        try:
            return ast.parse(source).body
        except SyntaxError:
            return ast.parse(python).body
