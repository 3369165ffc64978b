"""Lesson 11: the turns of the retraining game. The lesson hands it the model and the bill."""

from collections.abc import Callable, Mapping
from functools import cache
from typing import Any

import numpy as np
import pandas as pd

from helpers.simulations.farm import READINGS
from honest_eval.lessons.drift import rules

DELAY = 2  # seasons before labels arrive
# Each use has its own rows of a season. Audits take the last ones.
RETRAINING, FIRST_TRAINING, FIRST_TEST = range(1_000), range(1_000, 3_000), range(3_000, 5_800)
PROBATION, MONITORED = range(5_800, 6_000), range(500)

Bought = tuple[int, ...]  # names a model by the seasons in which its labels were bought
FIRST: Bought = (0,)


class Game:
    """Plays plans on one set of seasons. It keeps its fits, so other prices replay quickly."""

    def __init__(
        self,
        seasons: Mapping[int, pd.DataFrame],
        fit: Callable[[pd.DataFrame], Any],
        risk: Callable[[Any, pd.DataFrame], np.ndarray],
        bill: Callable[[np.ndarray, Any, float], float],
        monitor: Callable[[pd.DataFrame, pd.DataFrame], bool],
    ) -> None:
        def training(when: int) -> pd.DataFrame:
            return seasons[when - DELAY].take(RETRAINING) if when else first

        first = seasons[-1].take(FIRST_TRAINING)
        model = cache(lambda bought: fit(pd.concat(map(training, bought))))
        self._risks = cache(lambda bought, season: risk(model(bought), seasons[season]))
        self._alert = cache(
            lambda season: monitor(first[READINGS], seasons[season].take(MONITORED)[READINGS])
        )
        self._labels = {season: plots.diseased.to_numpy() for season, plots in seasons.items()}
        self._bill = bill

    def play(
        self,
        rule: Any,
        cutoff: float,
        cost_ratio: float,
        audit: int = 0,
        window: int = 1,
        trial: bool = False,
    ) -> pd.DataFrame:
        """Return a log with a row for each season. Its `attrs` hold the plan."""
        rules.check_plan(rule, audit, window, trial)

        def score(model: Bought, season: int, rows: range | None = None) -> float:
            part = slice(rows.start, rows.stop) if rows else slice(None)
            alarm = self._risks(model, season)[part] >= cutoff
            return self._bill(self._labels[season][part], alarm, cost_ratio)

        model, bought, audits, rows = FIRST, FIRST, [], {}
        claimed = score(FIRST, -1, FIRST_TEST)
        for now in range(1, max(self._labels) + 1):
            y, from_lab = self._labels[now], now - DELAY
            audited = score(model, from_lab, range(len(y) - audit, len(y))) if audit else np.nan
            audits += [audited] if audit else []
            known = rules.Known(now, self._alert(now), claimed, audits)
            retrained = accepted = rules.ask(rule, known)
            if retrained:
                bought = tuple(when for when in (*bought, now) if when > now - window)
                if trial:
                    accepted = score(bought, from_lab, PROBATION) < score(
                        model, from_lab, PROBATION
                    )
            if accepted:
                model, audits = bought, []
            rows[now] = {
                "alert": known.alert,
                "audited": audited,
                "audit_missing": known.audits_read and not audit,
                "retrained": retrained,
                "accepted": accepted,
                "labels": audit + retrained * (len(RETRAINING) + trial * len(PROBATION)),
                "claimed": claimed,
                "delivered": score(model, now),
                "no_model": min(self._bill(y, alarm, cost_ratio) for alarm in (0, 1)),
            }
        log = pd.DataFrame(list(rows.values()), list(rows))
        log.attrs = {"rule": rule, "audit": audit, "window": window, "trial": trial}
        return log
