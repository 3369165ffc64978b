"""The plots of homeworks 2 and 3: the farm's disease, seen through a student's own sensors."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.special import expit, logit

from helpers.simulations.farm import DISEASE_SIGNAL, READING_SPREAD, READINGS, Farm
from honest_eval.classroom.homework.paper import Mistake
from honest_eval.classroom.version1 import old_rule

SENSORS = {  # meaning and spread
    "leaf_wetness": ("Time that the leaves are wet (hours a day)", 1.5),
    "humidity": ("Humidity of the air (percentage points)", 4.0),
    "canopy_heat": ("Temperature of the leaves (°C)", 1.5),
    "greenness": ("Greenness, from a drone (index points)", 3.0),
    "night_heat": ("Temperature of the air at night (°C)", 2.0),
    "soil_water": ("Water in the soil (percentage points)", 3.5),
    "crop_height": ("Height of the crop (cm)", 6.0),
    "leaf_cover": ("Ground covered by leaves (percentage points)", 5.0),
    "wind": ("Wind above the crop (km/h)", 2.5),
    "rain": ("Rain in the last two weeks (mm)", 8.0),
}
# A plot has these traits, in spreads. The farm's readings come first; the rest carry no risk.
TRAITS = len(READINGS) + 2
STRAIN, WEATHER = TRAITS - 2, TRAITS - 1


@dataclass(frozen=True)
class Disease:
    """Each sensor reads a secret mixture of the traits, so the farm's public law is no help."""

    farm: Farm
    prevalence: float
    noise: float
    sensors: list[str]
    mixture: np.ndarray

    @classmethod
    def on(cls, farm: Farm, prevalence: float, noise: float) -> "Disease":
        rng = farm.rng("sensors")
        sensors = rng.choice(list(SENSORS), TRAITS, replace=False).tolist()
        mixture, _ = np.linalg.qr(rng.normal(size=(TRAITS, TRAITS)))
        return cls(farm, prevalence, noise, sensors, mixture * rng.choice([-1, 1], TRAITS))

    @property
    def meanings(self) -> dict[str, str]:
        return {name: SENSORS[name][0] for name in self.sensors}

    @property
    def slopes(self) -> np.ndarray:
        """What each trait adds to the log-odds of disease."""
        return np.r_[DISEASE_SIGNAL, 0, 0] / self.noise**2

    def traits(self, n: int, batch: str, prevalence: float) -> np.ndarray:
        plots = self.farm.plots(n, batch, prevalence, self.noise)
        idle = self.farm.rng(f"idle {batch}").normal(0, self.noise, (n, TRAITS - len(READINGS)))
        return np.c_[plots[READINGS].to_numpy() / READING_SPREAD, idle]

    def risk(self, traits: np.ndarray, prevalence: float) -> np.ndarray:
        """The true probability under the farm's law, as in `Farm.plots`."""
        return expit(logit(prevalence) + (traits - np.r_[DISEASE_SIGNAL, 0, 0] / 2) @ self.slopes)

    def outcomes(self, risk: np.ndarray, batch: str) -> np.ndarray:
        return (self.farm.rng(f"outcomes {batch}").random(len(risk)) < risk).astype(int)

    def readings(self, traits: np.ndarray) -> pd.DataFrame:
        spreads = [SENSORS[name][1] for name in self.sensors]
        return pd.DataFrame((traits @ self.mixture * spreads).round(1) + 0.0, columns=self.sensors)


def prices(rng: np.random.Generator, low: float, high: float) -> dict[str, int]:
    """Euros for each error, with a cost ratio between `low` and `high`."""
    false_alarm = int(rng.integers(8, 41))
    return {"false_alarm": false_alarm, "miss": round(false_alarm * rng.uniform(low, high))}


def bill_mistakes(claimed: float, delivered: float, too_low: Mistake) -> list[Mistake]:
    if old_rule.closeness(1000 * claimed, delivered) > 0:
        advice = "Your claim looks like the bill for one plot. We asked for 1,000 plots."
        return [Mistake("bill in other units", advice, "10")]
    return old_rule.claim_mistakes(claimed, delivered, too_low)
