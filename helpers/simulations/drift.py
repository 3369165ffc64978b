"""Seasons that differ from the one a model was trained on, in known ways."""

import numpy as np
import pandas as pd
from scipy.optimize import brentq
from scipy.special import expit

from helpers.simulations.farm import DISEASE_SIGNAL, PREVALENCE, READING_SPREAD, READINGS, Farm

KINDS = ("covariate shift", "label shift", "concept drift")

# Directions in the readings, in spreads. NEW_STRAIN is as long as DISEASE_SIGNAL and at right
# angles to it. HEATWAVE is at right angles to both, so it changes no plot's risk.
NEW_STRAIN = np.array([-0.5, 0.9, 1.1, 0.7])
HEATWAVE = np.array([0.7, -1.1, 0.9, 0.5]) / 2


def shifted_plots(
    farm: Farm, n: int, batch: str, kind: str, strength: float = 0.5, noise: float = 1.0
) -> pd.DataFrame:
    """Like `Farm.plots`, after one of `KINDS`. At a strength of 0 nothing has changed.

    Covariate shift raises leaf wetness by `strength` standard deviations. Label shift raises the
    prevalence, to one half at 0.5. Concept drift turns the rule by `strength` right angles.
    """
    if kind == "covariate shift":
        spread = np.sqrt(noise**2 + PREVALENCE * (1 - PREVALENCE) * DISEASE_SIGNAL[0] ** 2)
        return _plots(farm, n, batch, weather=np.array([strength * spread, 0, 0, 0]), noise=noise)
    if kind == "label shift":
        return farm.plots(n, batch, PREVALENCE + strength * (1 - 2 * PREVALENCE), noise)
    if kind == "concept drift":
        return _plots(farm, n, batch, strain=strength, noise=noise)
    raise ValueError(f"The kind must be one of {KINDS}, not {kind!r}.")


def _plots(
    farm: Farm,
    n: int,
    batch: str,
    weather: np.ndarray | float = 0,
    strain: float = 0,
    noise: float = 1,
) -> pd.DataFrame:
    """Readings moved by `weather`, and disease drawn from them by the strain's rule."""
    usual = farm.plots(n, batch, noise=noise)
    z, angle = usual[READINGS].to_numpy() / READING_SPREAD, strain * np.pi / 2
    rule = (np.cos(angle) * DISEASE_SIGNAL + np.sin(angle) * NEW_STRAIN) / noise**2
    # In usual weather every strain is equally common, so only the rule differs.
    score, prevalence = z @ rule, usual.p_true.mean()
    base = brentq(lambda base: expit(base + score).mean() - prevalence, -50, 50)
    p_true = expit(base + (z + weather) @ rule)
    diseased = farm.rng(f"infections {batch}").random(n) < p_true
    readings = pd.DataFrame((z + weather) * READING_SPREAD, columns=READINGS)
    return readings.assign(diseased=diseased.astype(int), p_true=p_true)


def fertilised_plots(farm: Farm, n: int, batch: str, mean: float) -> tuple[np.ndarray, np.ndarray]:
    """A column of nitrogen doses around `mean` (kg/ha), and yields (t/ha) from one fixed curve."""
    rng = farm.rng(f"nitrogen {batch}")
    dose = rng.normal(mean, 25, n).clip(min=0)
    # Yield levels off, and on far too much nitrogen the crop falls over.
    true = 4 + 5 * expit((dose - 85) / 18) - 3 * expit((dose - 240) / 15)
    return dose[:, None], true + rng.normal(0, 0.25, n)


def twenty_seasons(
    farm: Farm, noise: float = 1
) -> tuple[dict[int, pd.DataFrame], dict[str, range]]:
    """10,000 plots for each of seasons -1 to 20, and the seasons in which something changed."""
    rng = farm.rng("twenty seasons")
    heat, jump, creep = rng.integers([2, 7, 13], [5, 10, 16]).tolist()
    events = {
        "heatwave": range(heat, heat + 2),
        "new strain": range(jump, jump + 1),
        "slow change": range(creep, creep + 4),
    }
    seasons = {}
    for now in range(-1, 21):
        strain = 0.8 * (now >= jump) + 0.2 * np.clip(now - creep + 1, 0, 4)
        weather = HEATWAVE * (now in events["heatwave"])
        seasons[now] = _plots(farm, 10_000, f"season {now}", weather, strain, noise)
    return seasons, events
