"""The kernel's memory, read while a lesson is open in the browser."""

import psutil

PEAK = """
import resource, sys
print(resource.getrusage(0).ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3))
"""


def peak_mb(tab):
    return float(tab.python(PEAK))


def growth_mb(tab, action, times):
    """Resident MB gained over `times` actions, after a fifth as many to fill caches."""
    kernel = psutil.Process(int(tab.python("import os; print(os.getpid())")))
    for turn in range(-times // 5, times):
        if turn == 0:
            before = kernel.memory_info().rss
        action(turn)
    return (kernel.memory_info().rss - before) / 1e6
