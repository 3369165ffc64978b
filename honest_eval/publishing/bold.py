"""Holds the bold numbers in a lesson's prose to the output of the code cell above them."""

import re

NUMBER = re.compile(r"(?<![\w.])(-?\d+(?:,\d{3})*(?:\.\d+)?)(%?)(?![A-Za-z\d])")


def numbers(text):
    for digits, percent in NUMBER.findall(text.replace("−", "-")):
        yield digits.replace(",", ""), percent


def bold_numbers(markdown):
    prose = re.sub(r"```.*?```|`[^`]*`", "", markdown, flags=re.DOTALL)
    for span in re.findall(r"\*\*(.+?)\*\*", prose, flags=re.DOTALL):
        yield from numbers(span)


def text_output(cell):
    """What a cell printed or returned. A picture's alt text is written, not computed."""
    shown = [o for o in cell.outputs if "image/png" not in o.get("data", {})]
    return "\n".join(o.get("text") or o.get("data", {}).get("text/plain", "") for o in shown)


def agrees(quoted, printed):
    (digits, percent), (value, printed_percent) = quoted, printed
    if printed_percent and not percent:
        return False
    scale = 100 if percent and not printed_percent else 1
    half_step = 0.5 * 10 ** -len(digits.partition(".")[2])
    return abs(float(digits) - scale * float(value)) <= half_step * (1 + 1e-9)


def mismatches(notebook):
    output = ""
    for cell in notebook.cells:
        if cell.cell_type == "code":
            output = text_output(cell)
            continue
        for quoted in bold_numbers(cell.source):
            if not any(agrees(quoted, printed) for printed in numbers(output)):
                yield f"**{''.join(quoted)}** is not in the output above it:\n{output}"
