"""What would distract from a lesson: loading, simulating, drawing and wiring."""

from helpers import colours, controls, datasets
from helpers.explorer import explore
from helpers.figures import panels, show
from helpers.simulations.farm import READINGS, SOIL, Farm
from helpers.tables import read_table

__all__ = [
    "READINGS",
    "SOIL",
    "Farm",
    "colours",
    "controls",
    "datasets",
    "explore",
    "panels",
    "read_table",
    "show",
]
