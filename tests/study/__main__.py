"""`python -m tests.study`: about a quarter of an hour on two cores."""

import argparse
from pathlib import Path

from tests.study import summary, worlds

parser = argparse.ArgumentParser(prog="python -m tests.study", description=__doc__)
parser.add_argument("--first-seed", type=int, default=3_000)
parser.add_argument("--tables", type=int, default=40, help="of each design")
parser.add_argument("--forests", type=int, default=5, help="how many of those also get the forest")
parser.add_argument("--cache", type=Path, help="keep fits here; empty it if the fitting changes")
options = parser.parse_args()
if options.cache:
    options.cache.mkdir(parents=True, exist_ok=True)

seeds = range(options.first_seed, options.first_seed + options.tables)
with_forest = seeds[: options.forests]
jobs = [(design, seed, seed in with_forest) for design in worlds.LINKED for seed in seeds]
jobs += [(design, seed, True) for design in worlds.UNLINKED for seed in with_forest]
print(*summary.report(*summary.run(jobs, options.cache, cores=-1)), sep="\n")
