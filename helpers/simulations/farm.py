"""The simulated farm. Its truth is known, and it never runs out of fresh data."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.special import expit, logit

# Readings of a plot, each as a difference from the seasonal norm: leaf wetness in hours a day,
# humidity in percentage points, canopy heat in °C and greenness in index points.
READINGS = ["leaf_wetness", "humidity", "canopy_heat", "greenness"]
READING_SPREAD = np.array([1.5, 4.0, 1.0, 3.0])
PREVALENCE = 0.146  # in an ordinary season
DISEASE_SIGNAL = np.array([1.1, 0.7, 0.5, -0.9])  # what disease adds, in spreads

# Measured at a point in a field: elevation in m, clay and moisture in %, nitrogen in kg/ha.
SOIL = ["elevation", "clay", "moisture", "nitrogen"]
SOIL_MEAN = np.array([120.0, 25.0, 28.0, 140.0])
SOIL_SPREAD = np.array([15.0, 5.0, 4.0, 25.0])
SHARED_BY_FIELD = np.array([0.98, 0.9, 0.6, 0.3])  # share of each variance between fields

FIELD_METRES, GRID_METRES = 400, 600
SEASON_DAYS, BASE_CELSIUS = 120, 10


@dataclass(frozen=True)
class Farm:
    """Every draw belongs to a named batch: the same name gives the same rows, a new name new ones.

    Within a batch the settings act on the same random numbers, so a slider moves smoothly.
    """

    seed: int = 0

    def rng(self, batch: str) -> np.random.Generator:
        """The random numbers of one batch."""
        return np.random.default_rng([self.seed, *batch.encode()])

    def plots(
        self, n: int, batch: str, prevalence: float = PREVALENCE, noise: float = 1.0
    ) -> pd.DataFrame:
        """Independent plots: `READINGS`, `diseased` (0 or 1) and its true probability `p_true`.

        Readings scatter around their class's typical values with a standard deviation of `noise`
        spreads. Prevalence changes how often each class occurs and not what it looks like, and
        the true probability is exactly logistic in the readings.
        """
        rng = self.rng(f"plots {batch}")
        diseased = rng.random(n) < prevalence
        z = np.outer(diseased, DISEASE_SIGNAL) + noise * rng.normal(size=(n, len(READINGS)))
        evidence = (z - DISEASE_SIGNAL / 2) @ DISEASE_SIGNAL / noise**2
        return pd.DataFrame(z * READING_SPREAD, columns=READINGS).assign(
            diseased=diseased.astype(int), p_true=expit(logit(prevalence) + evidence)
        )

    def fields(
        self,
        n_fields: int,
        batch: str,
        points: int = 90,
        field_effect: float = 2.0,
        noise: float = 0.25,
        seasons: int = 1,
        weather: float = 0.0,
    ) -> pd.DataFrame:
        """A yield survey: `field`, `season`, `x` and `y` (m), `SOIL`, `yield` and `yield_true`.

        `yield_true` (t/ha) is all that soil and heat explain. `yield` adds what no column
        records: a level for each field (standard deviation `field_effect`), smooth patches
        within it (a fifth of that), and `noise`. For `weather`, see `temperatures`.
        """
        rng = self.rng(f"fields {batch}")
        field, side = np.arange(n_fields), int(np.ceil(np.sqrt(n_fields)))
        corner = GRID_METRES * np.c_[field % side, field // side] + rng.uniform(
            0, 120, (n_fields, 2)
        )
        place = rng.random((n_fields, points, 2))
        x, y = (corner[:, None] + FIELD_METRES * place).reshape(-1, 2).T

        level = rng.normal(size=(n_fields, 1, len(SOIL)))
        local = np.stack([_patches(rng, place) for _ in SOIL], axis=-1)
        z = np.sqrt(SHARED_BY_FIELD) * level + np.sqrt(1 - SHARED_BY_FIELD) * local
        z = z.reshape(-1, len(SOIL))
        _, clay, moisture, nitrogen = z.T
        from_soil = 9 + 0.25 * clay + 0.4 * moisture + 0.6 * nitrogen - 0.08 * nitrogen**2
        hidden = (rng.normal(size=(n_fields, 1)) + 0.2 * _patches(rng, place)).ravel()

        survey = pd.DataFrame({"field": field.repeat(points), "season": 0, "x": x, "y": y})
        survey[SOIL] = SOIL_MEAN + SOIL_SPREAD * z
        warmth = self.temperatures(n_fields, batch, seasons, weather) - BASE_CELSIUS
        heat_sum = warmth.clip(lower=0).sum(axis=1).to_numpy().reshape(seasons, n_fields)
        harvests = []
        for season in range(seasons):
            true = from_soil + 0.005 * (heat_sum[season].repeat(points) - 450)
            harvest = true + field_effect * hidden + noise * rng.normal(size=len(true))
            harvests.append(survey.assign(season=season, **{"yield": harvest}, yield_true=true))
        return pd.concat(harvests, ignore_index=True)

    def temperatures(
        self, n_fields: int, batch: str, seasons: int = 1, weather: float = 0.0
    ) -> pd.DataFrame:
        """Daily mean °C behind `fields`: a row for each season and field, a column for each day.

        `weather` scales how much fields and seasons differ: at 0 all share one, 1 is typical.
        Yield rises by 0.5 t/ha for each 100 degree-days above 10 °C.
        """
        rng = self.rng(f"temperatures {batch}")
        arc = np.sin(np.linspace(0, np.pi, SEASON_DAYS))
        rows = []
        for _ in range(seasons):
            offset = rng.normal(0, 1.5, (n_fields, 1)) + rng.normal(0, 1)
            swing = rng.normal(0, 4, (n_fields, 1)) * (arc - arc.mean())
            daily = rng.normal(0, 2.5, (n_fields, SEASON_DAYS))
            rows.append(6 + 11 * arc + weather * (offset + swing + daily))
        index = pd.MultiIndex.from_product(
            [range(seasons), range(n_fields)], names=["season", "field"]
        )
        return pd.DataFrame(np.concatenate(rows), index=index)


def _patches(rng: np.random.Generator, place: np.ndarray, waves: int = 8) -> np.ndarray:
    """A smooth random surface of variance 1 over each field, read at its points."""
    direction = rng.normal(0, 3.5, (len(place), 2, waves))
    phase = rng.uniform(0, 2 * np.pi, (len(place), 1, waves))
    return np.sqrt(2 / waves) * np.cos(place @ direction + phase).sum(axis=-1)
