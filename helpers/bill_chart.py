"""Bars that set what each way of deciding costs beside the cheapest way that needs no model."""

from collections.abc import Mapping, Sequence
from typing import Any

from helpers import colours
from helpers.figures import panels

LONGEST = 250  # % of the bill to beat; a longer bar ends in an arrow
NUMBER_WIDTH = 22
BETWEEN_BARS, BETWEEN_ROWS = 0.9, 0.45


class BillChart:
    """`rows` gives each row's name, and the colours of its bars: one, or claimed and delivered.

    The grey bars are the ways without a model, and set the scale. A name of several lines stands
    above its bars, so that the chart also fits a phone, with its first line in bold.
    """

    def __init__(self, rows: Mapping[str, Sequence[str]]) -> None:
        self.figure, self.ax = panels(height=4)
        self.bars: list[tuple[float, str]] = []
        ticks, height = {}, 0.0
        for name, row in rows.items():
            labels = ["claimed", "delivered"][-len(row) :] if "\n" in name else [name]
            if "\n" in name:
                self._name(name, height)
                height += BETWEEN_BARS
            for label, colour in zip(labels, row, strict=True):
                self.bars.append((height, colour))
                ticks[height] = label
                height += BETWEEN_BARS
            height += BETWEEN_ROWS
        self.ax.set_yticks(list(ticks), ticks.values())
        self.ax.set(xticks=[], xlim=(0, 1.2 * LONGEST), ylim=(height - 0.7, -0.7))
        self.ax.set_xlabel("The bill per 1,000 plots. Dashed: the cheapest way with no model")
        self.ax.tick_params(axis="y", length=0)
        self.ax.spines[:].set_visible(False)
        self.ax.axvline(100, color=colours.BASELINE, linewidth=1.2, linestyle="--", zorder=0)

    def _name(self, name: str, height: float) -> None:
        title, _, rest = name.partition("\n")
        look: dict[str, Any] = {"textcoords": "offset points", "parse_math": False, "va": "center"}
        look |= {"bbox": {"facecolor": "white", "edgecolor": "none", "pad": 1}, "size": 10.5}
        left = self.ax.get_yaxis_transform()
        bold = self.ax.annotate(title, (0, height), (-70, 0), left, weight="bold", **look)
        self.ax.annotate(rest.replace("\n", " "), (1, 0.5), (6, 0), bold, **look)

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
