"""Bars that set what each way of deciding costs beside the cheapest way that needs no model."""

from collections.abc import Mapping, Sequence
from typing import Any

from helpers import colours
from helpers.figures import panels

LONGEST = 250  # % of the bill to beat; a longer bar ends in an arrow
NUMBER_WIDTH = 22
BETWEEN_BARS, BETWEEN_ROWS = 0.9, 1.4


class BillChart:
    """`rows` gives each row's name, and the colours of its bars: one, or claimed and delivered.

    A name's first line is bold. The grey bars are the ways without a model, and set the scale.
    """

    def __init__(self, rows: Mapping[str, Sequence[str]]) -> None:
        self.figure, self.ax = panels(height=3.7)
        self.bars: list[tuple[float, str]] = []
        ticks, height = {}, 0.0
        for name, row in rows.items():
            self._name(name, height)
            for k, colour in enumerate(row):
                height += BETWEEN_BARS if k else 0
                self.bars.append((height, colour))
                if colour != colours.BASELINE:
                    ticks[height] = "claimed" if k < len(row) - 1 else "delivered"
            height += BETWEEN_ROWS
        self.ax.set_yticks(list(ticks), ticks.values())
        self.ax.set(xticks=[], xlim=(0, 1.14 * LONGEST), ylim=(height - 0.7, -0.7))
        self.ax.set_xlabel("The bill per 1,000 plots. The dashed line is the cheapest way with no model")
        self.ax.tick_params(axis="y", length=0)
        self.ax.axvline(100, color=colours.BASELINE, linewidth=1.2, linestyle="--")

    def _name(self, name: str, height: float) -> None:
        title, _, rest = name.partition("\n")
        beside: dict[str, Any] = {"xycoords": self.ax.get_yaxis_transform(), "parse_math": False}
        beside |= {"xy": (0, height), "textcoords": "offset points"}
        self.ax.annotate(title, xytext=(-235, 0), weight="bold", va="center", **beside)
        self.ax.annotate(rest, xytext=(-235, -9), va="top", size=10.5, **beside)

    def draw(self, bills: Sequence[float]) -> None:
        """Draw one bill for each bar, from the top."""
        bars = list(zip(bills, self.bars, strict=True))
        to_beat = min(bill for bill, (_, colour) in bars if colour == colours.BASELINE)
        for bill, (height, colour) in bars:
            share = 100 * bill / to_beat
            end, low, high = min(share, LONGEST), height - 0.38, height + 0.38
            shoulder = end - 6 * (share > LONGEST)
            outline = [0, shoulder, end, shoulder, 0], [low, low, height, high, high]
            self.ax.fill(*outline, color=colour, lw=0)
            start = 102 if 100 - NUMBER_WIDTH < end < 100 else end + 2  # clear of the dashed line
            self.ax.text(start, height, f"{bill:,.0f}", va="center")
