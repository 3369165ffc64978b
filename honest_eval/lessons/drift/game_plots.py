"""Lesson 11: the replay of the retraining game, and its bills."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd

from helpers import colours
from helpers.figures import panels
from helpers.plotting import key

HIGHEST = 200  # % of the bill with no model; a higher bill is drawn here
EVENT_ROWS = {"alert": -18, "retrained": -40}  # rows of marks below the zero line
PARTS = {"crop": colours.DELIVERED, "labels": colours.HONEST}
NO_AUDIT = "Your rule reads known.audits, but you bought none.\nTry audit=200."


class GameView:
    """One rule's seasons, with what really changed, beside every rule's total."""

    ALT = "Your rule's bill in each season, with the changes that were planted, and four totals."

    def __init__(self, events: Mapping[str, range], rules: Sequence[str]) -> None:
        self.figure, (self.replay, self.totals) = panels(2, height=4.3, width_ratios=[2, 1])
        for name, when in events.items():
            self.replay.axvspan(when[0] - 0.5, when[-1] + 0.5, color=colours.FAINT, alpha=0.6, lw=0)
            self.replay.text(np.mean(when), HIGHEST + 10, name, ha="center", size=10)
        self.replay.axhline(0, color=colours.INK, linewidth=0.8)
        self.replay.axhline(100, color=colours.BASELINE, linewidth=1.5, linestyle="--")
        self.replay.set(xlim=(0.4, 20.6), ylim=(-52, HIGHEST + 28), xticks=[1, 5, 10, 15, 20])
        ticks = {f"{tick}%": tick for tick in range(0, HIGHEST, 50)} | EVENT_ROWS
        self.replay.set_yticks([*ticks.values(), HIGHEST], [*ticks, f"≥ {HIGHEST}%"])
        self.replay.set(xlabel="Season", title="Crop bill, as % of the bill with no model")
        entries = {
            "claimed": f"{colours.CLAIMED} -",
            "delivered": f"{colours.DELIVERED} -",
            "no model": f"{colours.BASELINE} --",
            "audit arrives": f"{colours.HONEST} o",
        }
        key(self.replay, entries)

        self.totals.set(xlim=(0, 100), ylim=(len(rules) - 0.6, -0.7), yticks=[])
        self.totals.set(title="Bill for all seasons", xlabel="% of the highest bill")
        key(self.totals, PARTS)

    def draw_replay(self, log: pd.DataFrame) -> None:
        """Draw one rule's bills and events, season by season.

        A hollow triangle is a new model that was paid for and turned down.
        """
        ax, season = self.replay, log.index.to_numpy()
        claimed, delivered, audited = (
            np.minimum(100 * log[name].to_numpy() / log.no_model.mean(), HIGHEST)
            for name in ("claimed", "delivered", "audited")
        )
        ax.plot(season, claimed, color=colours.CLAIMED)
        ax.plot(season, delivered, color=colours.DELIVERED, drawstyle="steps-mid")
        ax.plot(season, audited, "o", color=colours.HONEST, markersize=5)
        for when, strip, marker, edge, face in (
            (log.alert, "alert", "D", colours.INK, colours.INK),
            (log.retrained, "retrained", "^", colours.RIVAL, "white"),
            (log.accepted, "retrained", "^", colours.RIVAL, colours.RIVAL),
        ):
            height = np.full(when.sum(), EVENT_ROWS[strip])
            ax.plot(season[when], height, marker, mec=edge, mfc=face, markersize=8)
        if log.audit_missing.any():
            ax.text(1, 160, NO_AUDIT, weight="bold", bbox={"facecolor": "white"})

    def draw_totals(self, bills: pd.DataFrame) -> None:
        """Draw each rule's total. `bills` has a row for each rule, and the columns of `PARTS`."""
        totals = bills.sum(axis=1)
        ends = 100 * bills[list(PARTS)].cumsum(axis=1) / totals.max()
        for part in reversed(PARTS):
            self.totals.hlines(range(len(ends)), 0, ends[part], color=PARTS[part], linewidth=14)
        for row, (rule, total) in enumerate(totals.items()):
            weight = "bold" if total == totals.min() else "normal"
            self.totals.text(1.5, row - 0.25, f"{rule}: {total:,.0f}", weight=weight)
