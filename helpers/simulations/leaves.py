"""Generated photographs of leaves on a grey card, and the light that falls on them."""

import numpy as np

from helpers.simulations.farm import Farm

PIXELS = 32
CARD, GREEN, YELLOW = np.array([[0.7, 0.7, 0.7], [0.27, 0.52, 0.18], [0.62, 0.56, 0.14]])
HOURLY_TINT = np.array([0.003, -0.0055, -0.035])  # a low sun loses blue first, then green


def daylight(hour: float) -> np.ndarray:
    """What the light multiplies red, green and blue by, from noon (12) to evening (18)."""
    return 1 + (hour - 12) * HOURLY_TINT


def leaf_photos(farm: Farm, n: int, batch: str) -> tuple[np.ndarray, np.ndarray]:
    """Noon photographs (leaf, row, column, RGB from 0 to 1) and labels: half are diseased.

    Disease shows as yellow spots. Healthy leaves vary in brightness and yellowness too.
    """
    rng = farm.rng(f"leaves {batch}")
    diseased = np.arange(n) % 2
    x, y = np.meshgrid(*[np.linspace(-1, 1, PIXELS)] * 2)
    turn = rng.uniform(0.4, 1.2, (n, 1, 1))
    along, across = x * np.cos(turn) - y * np.sin(turn), x * np.sin(turn) + y * np.cos(turn)
    blade = np.clip(12 * (0.6 * (1 - (along / 1.05) ** 2) - abs(across)), 0, 1)
    midrib = np.exp(-((across / 0.05) ** 2))

    spots = np.zeros_like(blade)
    for _ in range(5):
        u, v = rng.uniform(-0.6, 0.6, (n, 1, 1)), rng.uniform(-0.3, 0.3, (n, 1, 1))
        distance = np.sqrt((along - u) ** 2 + (across - v) ** 2)
        spots = np.maximum(spots, np.clip(12 * (0.2 - distance), 0, 1))
    yellowness = np.maximum(diseased[:, None, None] * spots, 0.3 * midrib)
    yellowness += rng.normal(0, 0.07, (n, 1, 1))

    leaf = (GREEN + yellowness[..., None] * (YELLOW - GREEN)) * rng.uniform(0.8, 1.2, (n, 1, 1, 1))
    return CARD + blade[..., None] * (leaf - CARD), diseased
