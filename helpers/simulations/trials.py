"""Small studies for the first lessons. Every row is a plot of its own, with luck of its own.

Within a batch, a larger `n` keeps the rows of a smaller one and adds to them.
"""

from dataclasses import dataclass, field

import numpy as np
import pandas as pd
from scipy.constants import golden

from helpers.simulations.farm import Farm

MAX_NITROGEN = 250  # kg/ha
TEMPERATURES, WET_HOURS = (8, 32), (0, 24)  # equally wide, so distances need no scaling
N_CHANNELS = 100


def true_yield(nitrogen: np.ndarray) -> np.ndarray:
    """Mean yield in t/ha. It climbs, levels off, and falls when the overfed crop topples."""
    return 3 + 7 * (1 - np.exp(-nitrogen / 55)) - 3.5 * (nitrogen / MAX_NITROGEN) ** 4


def nitrogen_trial(farm: Farm, n: int, batch: str, noise: float = 0.6) -> pd.DataFrame:
    """A dose of `nitrogen` (kg/ha) and the `harvest` (t/ha) that followed."""
    # Golden-ratio steps cover the range at any n, so no model fails merely for lack of low doses.
    nitrogen = MAX_NITROGEN * ((farm.rng(f"doses {batch}").random() + golden * np.arange(n)) % 1)
    luck = farm.rng(f"harvests {batch}").normal(size=n)
    return pd.DataFrame({"nitrogen": nitrogen, "harvest": true_yield(nitrogen) + noise * luck})


def hours_to_infect(temperature: np.ndarray) -> np.ndarray:
    """The hours of wet leaves that blight needs. It is quickest in mild weather."""
    return 5 + 0.17 * (temperature - 20) ** 2


def blight_survey(farm: Farm, n: int, batch: str, noise: float = 4.0) -> pd.DataFrame:
    """`temperature` (°C), `wet_hours` a day and `diseased` (0 or 1); `noise` is in hours."""
    low, high = zip(TEMPERATURES, WET_HOURS, strict=True)
    temperature, wet_hours = farm.rng(f"weather {batch}").uniform(low, high, (n, 2)).T
    luck = farm.rng(f"infections {batch}").normal(size=n)
    diseased = (wet_hours + noise * luck > hours_to_infect(temperature)).astype(int)
    return pd.DataFrame({"temperature": temperature, "wet_hours": wet_hours, "diseased": diseased})


@dataclass
class CountingTestSet:
    _X: np.ndarray = field(repr=False)
    _y: np.ndarray = field(repr=False)
    looks: int = 0

    def look(self) -> tuple[np.ndarray, np.ndarray]:
        """The features and labels, at the price of one look."""
        self.looks += 1
        return self._X, self._y


def camera_plots(farm: Farm, n: int, batch: str) -> tuple[np.ndarray, np.ndarray]:
    """A camera's channels, and labels of which half are 1. The channels are pure noise."""
    return farm.rng(f"camera {batch}").normal(size=(n, N_CHANNELS)), np.arange(n) % 2


def camera_test_set(farm: Farm, n: int, batch: str) -> CountingTestSet:
    """`camera_plots` that count how often they are looked at."""
    return CountingTestSet(*camera_plots(farm, n, batch))
