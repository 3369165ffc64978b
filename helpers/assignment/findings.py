"""The scores, put into words."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd

from helpers.assignment.task import Task
from helpers.tables.messages import Note, counted, number, quoted

ENOUGH_GROUPS, ENOUGH_FOR_NO_GAP = 5, 4
SLIGHT = 0.1  # of the error
SLIGHT_OF_LEAD = 0.25  # of the forest's lead over the baseline
SLIGHT_AUC = 0.05
NAMES = {"mae": "MAE", "brier": "Brier score", "roc_auc": "ROC-AUC"}
GROUP_WORDS = {"group": "group", "place": "block", "time": "period"}


@dataclass(frozen=True, repr=False)
class Result:
    task: Task
    scores: pd.DataFrame  # split, model, metric, value, low, high
    redraws: pd.DataFrame  # a row for each redraw; a column for each split, model and metric
    groups: np.ndarray  # of the scored rows, as the intervals resampled them
    n_folds: int

    @property
    def error(self) -> str:
        """The metric on which the findings rest."""
        return "brier" if self.task.two_class else "mae"

    @property
    def n_groups(self) -> int:
        return len(np.unique(self.groups))

    def score(self, split: str, model: str, metric: str) -> pd.Series:
        return self.scores.set_index(["split", "model", "metric"]).loc[split, model, metric]

    def text(self, split: str, model: str, metric: str, unit: str = "") -> str:
        value, low, high = self.score(split, model, metric)
        return f"{written(value, metric)} {unit}".strip() + _span(low, high, metric)

    def difference(
        self, a: tuple[str, str], b: tuple[str, str], metric: str
    ) -> tuple[float, float, float]:
        """The score of one split and model minus that of another, paired on each redraw."""
        first, second = (*a, metric), (*b, metric)
        low, high = (self.redraws[first] - self.redraws[second]).quantile([0.025, 0.975])
        return self.score(*first).value - self.score(*second).value, low, high


def findings(result: Result) -> list[Note]:
    return [_gap(result), _skill(result, "forest"), _skill(result, "linear"), *_cautions(result)]


def statements(result: Result) -> list[Note]:
    """What every report states."""
    task, keys = result.task, quoted(result.task.keys, 20)
    groups = counted(result.n_groups, GROUP_WORDS[task.kind])
    folds, rows = counted(result.n_folds, "fold"), f"{len(result.groups):,}"
    if task.kind == "time":
        how = (
            f"Forward in {keys}, in {folds}: each trained on the past and tested on the stretch "
            "that followed, because in use the future is unknown. The earliest rows only trained; "
            f"the other {rows} of {len(task.y):,} were scored under both splits."
        )
        where = f"at a later {keys} than any it was trained on"
    elif task.kind == "place":
        size = f"{task.block_size:,.10g}"
        how = (
            f"Into {groups}, squares of side {size} in {keys}, held out whole in {folds}, because "
            f"in use the model meets places away from its samples. All {rows} rows were scored."
        )
        where = f"in a square of side {size} from which it has seen no rows"
    else:
        how = (
            f"By {keys}: {groups}, held out whole in {folds}, because in use the model meets "
            f"groups that it has not seen. All {rows} rows were scored."
        )
        where = f"for a new {keys}, of the same sort as those in the table"
    return [
        Note("How the data was split, and why", how),
        Note("Which question the error answers", f"How well is {task.target!r} predicted {where}?"),
        Note("The error, in the unit of the decision", _error(result)),
    ]


def _error(result: Result) -> str:
    task = result.task
    metric = "cost" if task.two_class else "mae"
    forest = result.text("honest", "forest", metric, task.unit)
    baseline = result.text("honest", "baseline", metric, task.unit)
    if not task.two_class:
        return (
            f"The forest's mean absolute error is {forest}. "
            f"Predicting the training mean gives {baseline}."
        )
    false_alarm, miss = task.prices
    prevalence = result.score("honest", "forest", "prevalence").value
    return (
        f"Cases ({task.positive!r}) are {prevalence:.1%} of the scored rows. A false alarm costs "
        f"{false_alarm:,.10g} and a miss {miss:,.10g}, so the cutoff is "
        f"{false_alarm / (false_alarm + miss):.3g}. Per 1,000 rows, the forest's errors then "
        f"cost {forest}, and the baseline's {baseline}."
    )


def written(value: float, metric: str) -> str:
    return f"{value:z,.2f}" if metric in ("r2", "roc_auc", "average_precision") else number(value)


def _span(low: float, high: float, metric: str = "") -> str:
    return "" if np.isnan(low) else f" ({written(low, metric)} to {written(high, metric)})"


def _gap(result: Result) -> Note:
    # With a rare class, the ranking can collapse while the Brier score hardly moves.
    metrics = ["brier", "roc_auc"] if result.task.two_class else ["mae"]
    texts, shown, ruled_out = zip(*(_gap_in(result, metric) for metric in metrics), strict=True)
    facts = " ".join(texts)
    if any(shown) and result.n_groups >= ENOUGH_GROUPS:
        return Note("A gap", f"{facts} The random split flatters: report the honest number.")
    if all(ruled_out) and not any(shown) and result.n_groups >= ENOUGH_FOR_NO_GAP:
        return Note("No gap", f"{facts} If the random split flatters at all, it is not by much.")
    return Note(
        "Too few groups to tell whether there is a gap",
        f"{facts} Other groups could give another answer. Report the honest number all the same.",
    )


def _gap_in(result: Result, metric: str) -> tuple[str, bool, bool]:
    """The facts, whether they show a gap that matters, and whether they rule out a large one."""
    random, honest = ("random", "forest"), ("honest", "forest")
    claimed, delivered = (result.score(*pair, metric).value for pair in (random, honest))
    if metric == "roc_auc":
        gap, low, high = result.difference(random, honest, metric)
        matters = large = SLIGHT_AUC
    else:
        gap, low, high = result.difference(honest, random, metric)
        lead = result.score("random", "baseline", metric).value - claimed
        large = SLIGHT * claimed
        # A weak model can lose all its skill within a tenth of its error.
        matters = min(large, SLIGHT_OF_LEAD * lead) if lead > 0 else large
    facts = (
        f"The forest's {NAMES[metric]} is {written(claimed, metric)} under the random split and "
        f"{written(delivered, metric)} under the honest one, a gap of "
        f"{written(gap, metric)}{_span(low, high, metric)}."
    )
    return facts, low > 0 and gap > matters, high <= large


def _skill(result: Result, model: str) -> Note:
    gain, low, high = result.difference(("honest", "baseline"), ("honest", model), result.error)
    name = "the forest" if model == "forest" else "the linear model"
    side, span = ("below", _span(low, high)) if gain > 0 else ("above", _span(-high, -low))
    facts = (
        f"Under the honest split its {NAMES[result.error]} is {side} the baseline's by "
        f"{number(abs(gain))}{span}."
    )
    if result.n_groups < ENOUGH_GROUPS:
        return Note(f"Too few groups to tell whether {name} has skill", facts)
    if low > 0:
        return Note(f"Skill for {name}", facts)
    if result.task.two_class:
        chance = max(0.5, result.score("honest", "baseline", "roc_auc").value)
        if result.score("honest", model, "roc_auc").low > chance:
            return Note(
                f"Ranking skill for {name}, and no more",
                f"Its honest ROC-AUC is {result.text('honest', model, 'roc_auc')}, but its "
                f"probabilities have not been shown to beat a constant. {facts}",
            )
    if high > 0:
        return Note(f"No skill shown for {name}", f"{facts} Other groups could turn that round.")
    return Note(f"No skill for {name}", facts)


def _cautions(result: Result) -> Iterator[Note]:
    task, word = result.task, GROUP_WORDS[result.task.kind]
    groups = counted(result.n_groups, word)
    share = np.bincount(result.groups).max() / len(result.groups)
    if result.n_groups < 2:
        yield Note("No intervals", f"Only {groups} was scored, which leaves none to redraw.")
    elif task.kind == "time":
        text = f"They treat {groups} as independent. A trend or a season makes them too narrow."
        yield Note("The intervals are rough", text)
    elif result.n_groups < 20:
        text = f"They rest on {groups}, and with so few they miss far more often than 1 time in 20."
        yield Note("The intervals are too narrow", text)
    if result.n_groups > 2 and share > 0.5:
        yield Note(f"One {word} dominates the scores", f"It holds {share:.0%} of the scored rows.")
    if task.two_class:
        if task.prices[0] == task.prices[1] and task.y.mean() < 0.2:
            yield Note(
                "The prices are equal",
                "So the bill only counts errors, and with a rare class it is hard to beat raising "
                "no alarm at all. If a miss is worse, set FALSE_ALARM_PRICE and MISS_PRICE.",
            )
        return
    median = np.median(task.y)
    by_median, by_mean = (np.abs(task.y - guess).mean() for guess in (median, task.y.mean()))
    if by_median < (1 - SLIGHT) * by_mean:
        yield Note(
            "The target is lopsided",
            f"That makes its mean easy to beat. Its median, {number(median)}, is off by "
            f"{number(by_median)} on average over the whole table: compare the MAE with that too.",
        )
