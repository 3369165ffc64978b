"""What would distract from a lesson: loading, simulating, drawing and wiring."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from helpers import colours, controls, datasets, intervals, simulations
    from helpers.bills import show_bills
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
    "intervals",
    "panels",
    "read_table",
    "show",
    "show_bills",
    "simulations",
]
_HOMES = {"explore": "explorer", "panels": "figures", "show": "figures", "read_table": "tables"}
_HOMES |= dict.fromkeys(["READINGS", "SOIL", "Farm"], "simulations.farm") | {"show_bills": "bills"}


def __getattr__(name: str) -> Any:
    """Import on first use, so that `honest-eval` starts without pandas and matplotlib."""
    if name not in __all__:
        raise AttributeError(f"module 'helpers' has no attribute {name!r}")
    if name in _HOMES:
        return getattr(import_module(f"helpers.{_HOMES[name]}"), name)
    return import_module(f"helpers.{name}")


def __dir__() -> list[str]:
    return __all__
