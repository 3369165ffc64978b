"""What could flatter a score under any split. The evidence is ours, the verdict the student's."""

import re
from collections.abc import Iterator

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.tree import DecisionTreeClassifier

from helpers.tables.messages import Note, as_list, counted, find, on_lines, quoted
from honest_eval.report import grouping
from honest_eval.report.features import as_date
from honest_eval.report.result import Result
from honest_eval.report.task import Task

CODES = (-99999, -9999, -999.9, -999, -99.9, -99, -9, -1, 99, 999, 999.9, 9999, 99999)
CODE_NAME = re.compile(r"(?i:(^|[\W_])(code|id|type))$|[a-z](Code|I[Dd]|Type)$")
NEAR = 0.95
FEWEST_COPIES = 0.01  # of the rows: fewer hardly move a score
ONE_BY_ONE = 3  # a band of more columns than this gets one note


def find_suspects(task: Task) -> list[Note]:
    y = pd.Series(task.y, task.X.index, name=task.target)
    numbers = pd.concat([task.X] if task.classes else [y, task.X], axis=1).select_dtypes("number")
    if task.user_predictions is not None and not task.classes:
        numbers = numbers.join(_user_predictions(task))
    missing_codes = {name: _missing_codes(c) for name, c in (*numbers.items(), *task.keys.items())}
    near = list(_near_target(task, y))
    return [
        *(near or _rule(task)),
        *_odd_predictions(task, y),
        *_formula(task),
        *_in_order(task),
        *_duplicates(task, y),
        *(note for notes in missing_codes.values() for note in notes.values()),
        *_far_out(numbers, missing_codes, task.dates),
        *_codes_as_amounts(task),
        *(list(_hidden_groups(task)) or _runs(task, y)),
    ]


def perfect_score(result: Result) -> list[Note]:
    """Return a note if a model is almost never wrong under the honest split."""
    metric = "balanced_accuracy" if len(result.task.classes) > 2 else "r2"
    metric = "average_precision" if result.task.two_class else metric
    if max(result.values["honest", model, metric] for model in result.models) < 0.998:
        return []
    text = (
        "Real predictions seldom are. Was the target worked out from some of the features, or is "
        "one of them measured after it? If so, add those columns to EXCLUDE."
    )
    return [Note("A score is almost perfect", text)]


def _rule(task: Task) -> Iterator[Note]:
    """Yield a note if a few categories or flags together give the class, even on new rows."""
    if not task.classes:
        return
    rows = np.random.default_rng(0).permutation(len(task.y))[:4_000]
    X, y, half = task.X.iloc[rows], task.y[rows], len(rows) // 2
    few = [name for name, column in X.items() if column.nunique() <= 12][:200]
    if len(few) < 2:
        return
    parts = [pd.get_dummies(X[name], dummy_na=True).to_numpy() for name in few]
    flags, owner = np.hstack(parts), np.repeat(few, [part.shape[1] for part in parts])
    tree = DecisionTreeClassifier(max_leaf_nodes=8 * len(task.classes), random_state=0)

    def gives_class(names: list[str]) -> bool:
        chosen = flags[:, np.isin(owner, names)]
        right = tree.fit(chosen[:half], y[:half]).predict(chosen[half:]) == y[half:]
        return bool(pd.Series(right).groupby(y[half:]).mean().min() >= 0.99)

    if not gives_class(few):
        return
    used = list(dict.fromkeys(map(str, owner[tree.feature_importances_ > 0])))
    for name in list(used):
        if len(used) > 1 and gives_class([other for other in used if other != name]):
            used.remove(name)
    # Of flags that exclude each other, the tree needs only some. The others tell the same.
    yes_no = [name for name in few if X[name].isin([0, 1]).all()]
    if ticked := [name for name in used if name in yes_no]:
        taken = X[ticked].any(axis=1)
        used += [name for name in yes_no if not (taken & (X[name] == 1)).any()]
    yield Note(
        f"{quoted([name for name in few if name in used], 20)} together give the class",
        "A small rule on them is almost never wrong, even on rows that it has not seen. If the "
        "class was worked out from these columns, add them to EXCLUDE.",
    )


def _hidden_groups(task: Task) -> Iterator[Note]:
    """Yield notes on columns that seem to name groups, if no groups are held out."""
    if task.kind != "row" and not task.one_row_groups:
        return
    table, change = task.reading.table, "Name the column in GROUP, in place of your present split."
    for name, column in table.items():
        # Names are not features: only what was taken for an identifier is looked at.
        if name in task.X or name in (task.target, *task.keys) or column.nunique() < 4:
            continue
        found = grouping.written_once(table, name, [])
        if not found and column.dtype == object:
            found = grouping.inside_id(column, fewest=4)
        if found:
            yield Note(f"{name!r} may name groups", f"{found} {change}")


def _runs(task: Task, y: pd.Series) -> Iterator[Note]:
    """Yield a note if rows that are held out one by one resemble the row above them."""
    numbers = task.X.select_dtypes("number")
    numbers = numbers.loc[:, numbers.nunique() > 2]
    if (task.kind != "row" and not task.one_row_groups) or numbers.shape[1] < 2:
        return
    if task.classes:  # in a file that is sorted by class, that alone makes neighbours alike
        numbers = numbers - numbers.groupby(y).transform("mean")
    elif y.is_monotonic_increasing or y.is_monotonic_decreasing:
        return

    def alike(table: pd.DataFrame) -> float:
        """About the correlation of one row with the next, in the middle column."""
        return float((1 - table.diff().var() / table.var() / 2).median())

    if alike(numbers) > 0.7 and alike(_outcome(task, y)) > 0.5:
        yield Note(
            "Neighbouring rows are alike",
            "Most rows resemble the one above, in the features and in the target. Do they come "
            "from one plant, animal or day? Then they are not independent, and the scores are too "
            "good. Split by what they share, with GROUP or TIME.",
        )


def _near_target(task: Task, y: pd.Series) -> Iterator[Note]:
    many = len(task.classes) > 2
    outcome = _one_hot(task.y) if many else sparse.csr_array((y - y.mean()).to_frame())
    found = {name: why for name, c in task.X.items() if (why := _nearness(task, c, y, outcome))}
    ask = "Would you know {0} at the moment of predicting? If not, add {0} to EXCLUDE."
    # Names that differ only in their digits share a note, in which no other column can hide.
    bands: dict[str, list[str]] = {}
    for name in found:
        bands.setdefault(re.sub(r"[\d.,]+", "", name), []).append(name)
    for band in bands.values():
        first, last = band[0], band[-1]
        if len(band) > ONE_BY_ONE:
            yield Note(
                f"{len(band):,} columns, from {first!r} to {last!r}, are nearly the target",
                f"Look at {first!r}, for example. {found[first]} {ask.format('them')}",
            )
        else:
            for name in band:
                yield Note(f"{name!r} is nearly the target", f"{found[name]} {ask.format('it')}")


def _outcome(task: Task, y: pd.Series) -> pd.DataFrame:
    """Return the target as amounts: a column for each class, if there are more than two."""
    return pd.get_dummies(y, dtype=float) if len(task.classes) > 2 else y.astype(float).to_frame()


def _nearness(task: Task, column: pd.Series, y: pd.Series, outcome: sparse.csr_array) -> str | None:
    known = column.notna()
    values, truth = column[known], y[known]
    if task.two_class and 0 < known.mean() < 1 and abs(known.astype(float).corr(y)) >= NEAR:
        return "Whether it is filled in nearly tells the class."
    if len(values) < 20 or min(values.nunique(), truth.nunique()) < 2:
        return None
    if column.dtype == object or len(task.classes) > 2:
        if column.dtype != object and values.nunique() > (bins := min(200, len(values) // 5)):
            values = pd.qcut(values.rank(), bins, labels=False, duplicates="drop")
        share = _explained(pd.factorize(values)[0], outcome[known.to_numpy()])
        return f"Alone it explains {share:.0%} of the target." if share >= NEAR**2 else None
    if task.two_class:
        ranks, cases = values.rank(), truth == 1
        auc = (ranks[cases].mean() - (cases.sum() + 1) / 2) / (~cases).sum()
        auc = max(auc, 1 - auc)
        return f"Alone it ranks the cases with a ROC-AUC of {auc:.3f}." if auc >= 0.98 else None
    r = max(values.corr(truth), values.rank().corr(truth.rank()), key=abs)
    return f"Its correlation with the target is {r:.3f}." if abs(r) >= NEAR else None


def _explained(category: np.ndarray, outcome: sparse.csr_array) -> float:
    """Return the share of the variance that the categories explain.

    Each row is predicted from the others in its category, so rare categories earn nothing.
    """
    members = _one_hot(category).T
    sizes, sums = np.bincount(category), (members @ outcome).toarray()
    within = members @ outcome.power(2).sum(axis=1) - (sums**2).sum(axis=1) / sizes
    between = sizes * ((sums / sizes[:, None] - outcome.mean(axis=0)) ** 2).sum(axis=1)
    errors = np.where(sizes > 1, within * (sizes / np.maximum(1, sizes - 1)) ** 2, between)
    return float(1 - errors.sum() / (within + between).sum())


def _one_hot(numbers: np.ndarray) -> sparse.csr_array:
    return sparse.csr_array((np.ones(len(numbers)), (np.arange(len(numbers)), numbers)))


def _user_predictions(task: Task) -> pd.Series:
    [wanted] = as_list(task.settings.my_predictions)
    name = find(wanted, list(task.reading.table), "MY_PREDICTIONS")
    return task.reading.table.loc[task.X.index, name]


def _odd_predictions(task: Task, y: pd.Series) -> Iterator[Note]:
    p = task.user_predictions
    if p is None:
        return
    name = _user_predictions(task).name
    if np.array_equal(p, _outcome(task, y).squeeze(axis=1)):
        yield Note(
            f"{name!r} equals the target in every row",
            "Is it a copy of the target, or did your model train on these rows? If so, its scores "
            "say nothing about new rows.",
        )
    elif task.two_class and np.ptp(p) and np.corrcoef(p, y)[0, 1] < -3 / np.sqrt(len(y)):
        yield Note(
            f"{name!r} points the wrong way",
            f"It is read as the probability of {task.classes[1]!r}, but it is lower in those rows. "
            "If it is the probability of the other class, put 1 minus it in the file.",
        )


def _formula(task: Task) -> Iterator[Note]:
    """Yield a note if a weighted sum of several columns gives the target.

    Parts that add up to the target need not resemble it one by one.
    """
    numbers = task.X.select_dtypes("number")
    numbers = numbers.loc[:, numbers.std() > 0]
    common = numbers.loc[:, numbers.notna().mean() >= 0.5]
    complete = common.notna().all(axis=1).to_numpy()
    if complete.sum() >= max(30, 3 * common.shape[1]):
        numbers, y = common[complete], task.y[complete]
    else:
        numbers, y = numbers.fillna(numbers.median()), task.y
    numbers = numbers.loc[:, numbers.std() > 0]
    if len(task.classes) > 2 or not 2 <= numbers.shape[1] <= len(y) / 3 or np.ptp(y) == 0:
        return
    z, y = ((numbers - numbers.mean()) / numbers.std()).to_numpy(), (y - y.mean()) / y.std()
    inverse = np.linalg.pinv(z.T @ z, 1e-10, hermitian=True)
    weights = inverse @ (z.T @ y)
    unexplained = np.mean((y - z @ weights) ** 2)
    loss_without = weights**2 / np.diag(inverse) / len(y)
    parts = numbers.columns[loss_without > max(unexplained, 1e-8)]
    if unexplained < 0.005 and len(parts) > 1:
        yield Note(
            f"{quoted(parts, 20)} add up to the target",
            f"A weighted sum explains {1 - unexplained:.2%} of its variance. If the target is "
            "computed from these columns, add them to EXCLUDE.",
        )


def _in_order(task: Task) -> Iterator[Note]:
    for name, column in task.X.select_dtypes("number").items():
        steps = column.dropna().diff().dropna()
        steps = steps[steps != 0]
        if len(steps) >= 20 and max((steps > 0).mean(), (steps < 0).mean()) >= 0.98:
            yield Note(
                f"{name!r} follows the order of the rows",
                f"Down the file it almost always {'rises' if steps.median() > 0 else 'falls'}, as "
                "a serial number or a clock does. Would you know it at the moment of predicting? "
                "If not, add it to EXCLUDE. If it is a clock, split by it with TIME.",
            )


def _duplicates(task: Task, y: pd.Series) -> Iterator[Note]:
    rows = pd.concat([task.X, y], axis=1)
    copies = rows.duplicated()
    # A few categories or ratings allow few different rows, which recur in shuffled columns too.
    rng = np.random.default_rng(0)
    if copies.mean() < FEWEST_COPIES:
        return
    if copies.sum() > 2 * rows.apply(rng.permutation).duplicated().sum():
        across = (copies & ~pd.concat([rows, task.keys], axis=1).duplicated()).sum()
        leak = f"With another {quoted(task.keys)}, {across:,} can leak through any split. "
        yield Note(
            counted(copies.sum(), "duplicated row"),
            f"The features and the target of an earlier row recur on {on_lines(y.index[copies])}. "
            f"{leak if across else ''}If they are copies and not observations, remove them.",
        )


def _missing_codes(column: pd.Series) -> dict[float, Note]:
    """Return a note for each code, such as -999, that lies apart from the other values."""
    if column.dtype.kind not in "fi":
        return {}
    name, coded = column.name, column.isin(CODES)
    rest = column[~coded].dropna()
    if not coded.any() or rest.nunique() < 2:
        return {}
    low, high, notes = rest.min(), rest.max(), {}
    for code, count in column[coded].value_counts().sort_index().items():
        far = max(low - code, code - high) > (high - low) / 2 and abs(code) > 1
        if far or (code < 0 <= low and rest.nunique() > 2):
            notes[code] = Note(
                f"{code:g} in {name!r} may mean 'not known'",
                f"It fills {counted(count, 'cell')}, and the other values run from {low:g} to "
                f"{high:g}. If so, set MISSING = {{{name!r}: [{code:g}]}}.",
            )
    return notes


def _far_out(
    numbers: pd.DataFrame, missing_codes: dict[str, dict[float, Note]], dates: tuple[str, ...]
) -> Iterator[Note]:
    """Yield notes on values that lie far from the rest.

    One bad row spoils many columns, so columns with the same far lines share a note.
    """
    by_lines: dict[tuple[int, ...], list[pd.Series]] = {}
    for name, column in numbers.items():
        column = column[column.notna() & ~column.isin(list(missing_codes[name]))]
        values = column.to_numpy(float)
        far = (values >= _start_of_far(values)) | (-values >= _start_of_far(-values))
        if far.any():
            by_lines.setdefault(tuple(column.index[far]), []).append(column)
    for lines, columns in by_lines.items():
        far, rest = columns[0].loc[list(lines)], columns[0].drop(list(lines))
        written = as_date if far.name in dates else "{:g}".format
        span = " to ".join(dict.fromkeys(map(written, (far.min(), far.max()))))
        yield Note(
            f"Far-out values in {quoted(column.name for column in columns)}",
            f"On {on_lines(lines)}, {far.name!r} is {span}. Its other values run from "
            f"{written(rest.min())} to {written(rest.max())}. A few such rows can ruin a linear "
            "model, or R². If they are mistakes, mend them or add the lines to SKIP_LINES.",
        )


def _start_of_far(values: np.ndarray) -> float:
    """Return the lowest value that counts as far out, or infinity.

    It is the first of the highest tenth to lie beyond a jump three times as wide as all below it.
    """
    ordered, tenth = np.sort(values), len(values) // 10
    if not tenth:
        return np.inf
    below, above = ordered[-tenth - 1 : -1], ordered[-tenth:]
    spread = below - ordered[tenth]
    # Where nearly all rows share a value or two, as with dry days, any other value looks far.
    varied = np.cumsum(np.diff(ordered[:-1], prepend=np.nan) != 0)[-tenth:] >= 5
    beyond = above[(above - below > 3 * spread) & varied & (spread > 0)]
    return beyond[0] if len(beyond) else np.inf


def _codes_as_amounts(task: Task) -> Iterator[Note]:
    """Yield a note on whole numbers that are named as codes. Their values alone cannot tell."""
    found = [
        name
        for name, column in task.X.select_dtypes("number").items()
        if CODE_NAME.search(name) and name not in task.dates
        if not (column.dropna() % 1).any() and 3 <= column.nunique() <= column.count() / 3
    ]
    if found:
        yield Note(
            f"{quoted(found)} may hold codes, not amounts",
            "The models take code 20 for twice code 10. If these numbers only name things, such "
            f"as sites or varieties, add {quoted(found, len(found))} to TEXT.",
        )
