"""Disease that strikes whole fields, so that the plots of one field are alike."""

import numpy as np
import pandas as pd
from scipy.stats import norm

from helpers.simulations.farm import (
    DISEASE_SIGNAL,
    PREVALENCE,
    READING_SPREAD,
    READINGS,
    SOIL_MEAN,
    SOIL_SPREAD,
    Farm,
)

PLOTS_A_FIELD = 30
SHARED_RISK = 0.8  # share of the variance in a plot's risk that its whole field has in common
SHARED_LAND = 0.999  # the same for elevation and clay


def disease_survey(farm: Farm, n_fields: int, batch: str, noise: float = 1.0) -> pd.DataFrame:
    """`field`, `elevation`, `clay`, `READINGS` and `diseased`, for `PLOTS_A_FIELD` plots in each.

    Prevalence and readings are those of `Farm.plots`. Elevation and clay tell nothing about
    disease, but they tell the field.
    """
    rng, field = farm.rng(f"outbreaks {batch}"), np.arange(n_fields).repeat(PLOTS_A_FIELD)

    def by_field(shared: float) -> np.ndarray:
        own = np.sqrt(1 - shared) * rng.normal(size=len(field))
        return np.sqrt(shared) * rng.normal(size=n_fields)[field] + own

    diseased = by_field(SHARED_RISK) < norm.ppf(PREVALENCE)
    survey = pd.DataFrame({"field": field})
    for k, name in enumerate(["elevation", "clay"]):
        survey[name] = SOIL_MEAN[k] + SOIL_SPREAD[k] * by_field(SHARED_LAND)
    z = np.outer(diseased, DISEASE_SIGNAL) + noise * rng.normal(size=(len(field), len(READINGS)))
    survey[READINGS] = z * READING_SPREAD
    return survey.assign(diseased=diseased.astype(int))
