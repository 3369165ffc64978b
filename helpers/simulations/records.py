"""Plot records with a known truth, to hold explanations against."""

import numpy as np
import pandas as pd

from helpers.simulations.farm import Farm

NOISE = 0.5
# The chance that a diseased plot is sprayed, and that a healthy one is.
SPRAY_CHANCES = {"scout": (0.95, 0.05), "coin": (0.5, 0.5), "always": (1, 1), "never": (0, 0)}


def soil_records(farm: Farm, n: int, batch: str, correlation: float = 0.0) -> pd.DataFrame:
    """Independent plots, whose `yield` (t/ha) rests on `nitrogen`, `moisture` and `limed` alone.

    One standard deviation of nitrogen (25 kg/ha) adds 0.6, one of moisture (4%) 0.5, and liming
    0.4. `ticket` is a random lab number. `radar` is a satellite's estimate of moisture, with the
    given correlation to it.
    """
    rng = farm.rng(f"soil records {batch}")
    nitrogen, moisture, static, luck = rng.normal(size=(4, n))
    limed = rng.integers(0, 2, n)
    radar = correlation * moisture + np.sqrt(1 - correlation**2) * static
    return pd.DataFrame(
        {
            "nitrogen": 140 + 25 * nitrogen,
            "moisture": 28 + 4 * moisture,
            "limed": limed,
            "ticket": 1_000 + rng.choice(9_000, n),
            "radar": 28 + 4 * radar,
            "yield": 9 + 0.6 * nitrogen + 0.5 * moisture + 0.4 * limed + NOISE * luck,
        }
    )


def spray_records(farm: Farm, n: int, batch: str, policy: str = "scout") -> pd.DataFrame:
    """`nitrogen`, `moisture`, `sprayed` and `yield` of plots, three in ten of them diseased.

    Disease is not recorded. It costs 3 t/ha, or 1.5 if the plot is sprayed. A batch holds the
    same plots under every policy in `SPRAY_CHANCES`.
    """
    plots = soil_records(farm, n, f"spraying {batch}")
    rng = farm.rng(f"spraying {batch}")
    diseased = rng.random(n) < 0.3
    sprayed = (rng.random(n) < np.where(diseased, *SPRAY_CHANCES[policy])).astype(int)
    harvest = plots["yield"] - diseased * (3 - 1.5 * sprayed)
    return plots[["nitrogen", "moisture"]].assign(sprayed=sprayed, **{"yield": harvest})
