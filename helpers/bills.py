"""The explorer that closes a lesson: what its mistake costs, and what its repair costs."""

from collections.abc import Callable, Mapping, Sequence
from functools import cache
from typing import Any, NamedTuple

import numpy as np

from helpers import cells, colours, controls
from helpers.bill_chart import BillChart
from helpers.explorer import explore
from helpers.presets import Preset

Way = Mapping[str, tuple[Any, Any]]  # "delivered" and perhaps "claimed": labels and probabilities
Bill = Callable[[np.ndarray, np.ndarray, float], float]

CUTOFF, COST_RATIO = 0.05, 18
NOISE_LEVELS = (0.5, 0.75, 1, 1.5, 2, 3)


class Bills(NamedTuple):
    never_spray: float
    mistake_claimed: float | None
    mistake_delivered: float
    repair_claimed: float | None
    repair_delivered: float
    always_spray: float


def show_bills(
    experiment: Callable[[int, float], Sequence[Way]],
    bill: Bill,
    seed: int,
    *,
    mistake: str,
    repair: str,
    to_try: Sequence[Preset] = (),
    cutoff: float = CUTOFF,
    cost_ratio: float = COST_RATIO,
    noise: float = 1,
) -> None:
    """Explore the bills of `experiment(seed, noise)`, which returns the mistake and the repair.

    `mistake` and `repair` name the two, in lines of about 25 letters. True and False in place of
    probabilities are decisions already made, which the cutoff does not move. The last three
    arguments are where the sliders start.
    """
    ways_at, bill = cache(cells.frozen(experiment)), cells.frozen(bill)
    chart = chart_for(ways_at(seed, noise), mistake, repair)

    def draw(cutoff: float, cost_ratio: float, noise: float) -> str:
        found = priced(ways_at(seed, noise), bill, cutoff, cost_ratio)
        chart.draw([value for value in found if value is not None])
        return headline(found)

    explore(
        chart.figure,
        draw,
        alt="The bills of the mistake and of the repair, between never spraying and always "
        "spraying.",
        to_try=to_try,
        cutoff=controls.cutoff(cutoff),
        cost_ratio=controls.cost_ratio(cost_ratio),
        noise=controls.steps("Noise level", noise, NOISE_LEVELS, "{:g}"),
    )


def priced(
    ways: Sequence[Way], bill: Bill, cutoff: float = CUTOFF, cost_ratio: float = COST_RATIO
) -> Bills:
    """Price the mistake, the repair and the two policies with the lesson's own `bill`."""
    mistake, repair = ways
    fresh = np.asarray(repair["delivered"][0])
    if not np.array_equal(fresh, mistake["delivered"][0]):
        raise ValueError("The mistake and the repair must be delivered on the same fresh plots.")

    def price(y: Any, p: Any) -> float:
        p = np.asarray(p)
        return bill(np.asarray(y), p if p.dtype == bool else p >= cutoff, cost_ratio)

    return Bills(
        never_spray=price(fresh, np.zeros(len(fresh), bool)),
        mistake_claimed=price(*mistake["claimed"]) if "claimed" in mistake else None,
        mistake_delivered=price(*mistake["delivered"]),
        repair_claimed=price(*repair["claimed"]) if "claimed" in repair else None,
        repair_delivered=price(*repair["delivered"]),
        always_spray=price(fresh, np.ones(len(fresh), bool)),
    )


def chart_for(ways: Sequence[Way], mistake: str, repair: str) -> BillChart:
    """Return a chart with a bar for each bill that `priced` gives for these ways."""
    rows = {"Never spray": [colours.BASELINE]}
    names = {f"The mistake\n{mistake}": colours.CLAIMED, f"The repair\n{repair}": colours.HONEST}
    for (name, claim), way in zip(names.items(), ways, strict=True):
        rows[name] = [claim, colours.DELIVERED] if "claimed" in way else [colours.DELIVERED]
    return BillChart(rows | {"Always spray": [colours.BASELINE]})


def headline(found: Bills) -> str:
    """Say how the bills differ, by the rounded numbers on the bars."""
    mistake, repair = round(found.mistake_delivered), round(found.repair_delivered)
    rival = "“never spray”" if found.never_spray <= found.always_spray else "“always spray”"
    to_beat = round(min(found.never_spray, found.always_spray))
    if found.mistake_claimed is None:
        first = f"{against(mistake - to_beat)} {rival}"
    else:
        first = f"{against(mistake - round(found.mistake_claimed))} it claimed"
    return (
        f"On fresh plots, the mistake costs {first}\n"
        f"The repair costs {against(repair - mistake)} the mistake, "
        f"and {against(repair - to_beat)} {rival}"
    )


def against(difference: float) -> str:
    """Put a difference between two bills into words, such as "12 more than"."""
    if difference == 0:
        return "the same as"
    return f"{abs(difference):,} {'more' if difference > 0 else 'less'} than"
