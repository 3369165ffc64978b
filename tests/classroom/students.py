"""Simulated students. Each sees only what a real one does: the tables, and the notebook's text."""

from functools import partial

import numpy as np
from scipy.special import expit, logit
from sklearn.calibration import CalibratedClassifierCV
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.ensemble import (
    HistGradientBoostingClassifier,
    HistGradientBoostingRegressor,
    RandomForestRegressor,
)
from sklearn.linear_model import LinearRegression, LogisticRegression, Ridge
from sklearn.model_selection import (
    GroupKFold,
    GroupShuffleSplit,
    KFold,
    cross_val_predict,
    train_test_split,
)
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from honest_eval.classroom.form import NEW_FIELDS, NEW_PLOTS, SEASONS

SHUFFLED = KFold(3, shuffle=True, random_state=0)
BY_FIELD = GroupKFold(3, shuffle=True, random_state=0)
ONE_HOLDOUT = GroupShuffleSplit(1, test_size=0.25, random_state=0)
FOREST = RandomForestRegressor(20, max_features=0.5, random_state=0)  # lesson 03's
BOOSTED = {"max_iter": 40, "learning_rate": 0.15, "max_depth": 3, "random_state": 0}


def yields(paper, model, split=BY_FIELD, leak=False, coordinates=False, group="Which field"):
    survey, new = paper.tables["survey.csv"], paper.tables["new_fields.csv"]
    columns = paper.words["columns"]
    labels = [name for name, meaning in columns.items() if "(" not in meaning]
    field = next(name for name in labels if columns[name].startswith("Which field"))
    groups = survey[field if group == "Which field" else next(n for n in labels if n != field)]
    features = [
        name
        for name, meaning in columns.items()
        if name not in labels
        and (leak or "this year" not in meaning)
        and (coordinates or name not in ("x", "y"))
    ]
    X, y = survey[features].to_numpy(), survey["yield"].to_numpy()
    rounds = list(split.split(X, y, None if isinstance(split, KFold) else groups))
    misses = [model.fit(X[a], y[a]).predict(X[b]) - y[b] for a, b in rounds]
    predicted = model.fit(X, y).predict(new[features].to_numpy())
    claimed = np.abs(np.concatenate(misses)).mean()
    return {"rounds": rounds, "predicted": predicted, "claimed_mae": claimed}


def the_mean(paper, tilt=0.0):
    """With a tilt, the predictions follow the table and are still all but constant."""
    y, honest = paper.tables["survey.csv"]["yield"], yields(paper, LinearRegression())
    predicted = np.full(NEW_FIELDS, y.mean()) + tilt * (honest["predicted"] - y.mean())
    return honest | {"predicted": predicted, "claimed_mae": (y - y.mean()).abs().mean()}


def bill(paper, y, spray):
    y, spray, price = np.asarray(y) == 1, np.asarray(spray) == 1, paper.words
    return 1000 * np.mean(price["false_alarm"] * (spray & ~y) + price["miss"] * (~spray & y))


def formula(paper):
    return paper.words["false_alarm"] / (paper.words["false_alarm"] + paper.words["miss"])


def spraying(paper, model, known, new, cutoff=None, holdout=False, repair=lambda p, y: p):
    """`cutoff` is a number, "search", or by default the formula's."""
    sensors = list(paper.words["columns"])
    X, y = known[sensors].to_numpy(), known.diseased.to_numpy()
    if holdout:
        train, test = train_test_split(np.arange(len(y)), stratify=y, random_state=0)
        p, scored = model.fit(X[train], y[train]).predict_proba(X[test])[:, 1], y[test]
    else:
        p, scored = cross_val_predict(model, X, y, cv=SHUFFLED, method="predict_proba")[:, 1], y
        model.fit(X, y)
    p, p_new = repair(p, y), repair(model.predict_proba(new[sensors].to_numpy())[:, 1], y)
    if cutoff == "search":
        cutoff = min(np.geomspace(0.01, 0.9, 40), key=lambda c: bill(paper, scored, p >= c))
    cutoff = cutoff or formula(paper)
    claimed = bill(paper, scored, p >= cutoff)
    return {"probability": p_new, "spray": p_new >= cutoff, "claimed_bill": claimed}


def rare(paper, model, **choices):
    known, new = paper.tables["plots.csv"], paper.tables["new_plots.csv"]
    return spraying(paper, model, known, new, **choices)


def prior_corrected(p, y):
    return expit(logit(p) + logit(y.mean()))


def no_model(paper):
    y = paper.tables["plots.csv"].diseased
    cheaper = min([0, 1], key=lambda spray: bill(paper, y, np.full(len(y), spray)))
    return {
        "probability": np.full(NEW_PLOTS, y.mean()),
        "spray": np.full(NEW_PLOTS, cheaper),
        "claimed_bill": bill(paper, y, np.full(len(y), cheaper)),
    }


def diagnosis(paper):
    """Find the largest rise in the old model's bill, and compare the plots on its two sides."""
    past, sensors = paper.tables["seasons.csv"], list(paper.words["columns"])
    bills = [bill(paper, s.diseased, s.risk >= formula(paper)) for _, s in past.groupby("season")]
    first = int(np.diff(bills).argmax()) + 2
    before, after = past[past.season < first], past[past.season >= first]
    moved = ((after[sensors].mean() - before[sensors].median()) / before[sensors].std()).abs()
    if after.diseased.mean() > 1.5 * before.diseased.mean():
        return {"first_season": first, "change": "label shift"}
    change = "sensor fault" if moved.max() > 0.7 else "concept drift"
    return {"first_season": first, "change": change}


def refitting(paper, model, since=None, **choices):
    """`since` is the first season to learn from: by default, that of the change."""
    found, past = diagnosis(paper), paper.tables["seasons.csv"]
    known = past[past.season >= (since or found["first_season"])]
    return found | spraying(paper, model, known, paper.tables["next_season.csv"], **choices)


def matched_cure(paper):
    """Correct the prevalence, or the faulty sensor, and refit only after concept drift."""
    found, sensors = diagnosis(paper), list(paper.words["columns"])
    if found["change"] == "concept drift":
        return refitting(paper, LogisticRegression())
    past, new = paper.tables["seasons.csv"], paper.tables["next_season.csv"]
    before, after = past[past.season < found["first_season"]], past[past.season == SEASONS]
    if found["change"] == "label shift":
        shift = logit(after.diseased.mean()) - logit(before.diseased.mean())
        p, p_new = (expit(logit(rows.risk) + shift) for rows in (after, new))
    else:
        moved = after[sensors].mean() - before[sensors].mean()
        fault = moved.where(moved.index == (moved / before[sensors].std()).abs().idxmax(), 0)
        model = LogisticRegression().fit(before[sensors], before.diseased)
        p, p_new = (model.predict_proba(rows[sensors] - fault)[:, 1] for rows in (after, new))
    claimed = bill(paper, after.diseased, p >= formula(paper))
    return found | {"spray": p_new >= formula(paper), "claimed_bill": claimed}


NOTHING_SEEN = {"first_season": None, "change": "no change"}


def old_model(paper, noticed=False):
    past, cutoff = paper.tables["seasons.csv"], formula(paper)
    scored = past[past.season == (SEASONS if noticed else 1)]
    return (diagnosis(paper) if noticed else NOTHING_SEEN) | {
        "spray": paper.tables["next_season.csv"].risk >= cutoff,
        "claimed_bill": bill(paper, scored.diseased, scored.risk >= cutoff),
    }


def all_seasons(paper):
    return refitting(paper, LogisticRegression(), since=1) | NOTHING_SEEN


def inflated(student, paper):
    answers = student(paper)
    return answers | {name: 10 * answers[name] for name in answers if name.startswith("claimed")}


linear = partial(yields, model=LinearRegression())
logistic = partial(rare, model=LogisticRegression())
balanced = partial(rare, model=LogisticRegression(class_weight="balanced"))
refit = partial(refitting, model=LogisticRegression())
scaled = partial(make_pipeline, StandardScaler())

RIGHT = {
    1: {
        "Linear, folds by field": linear,
        "Ridge with coordinates, one holdout by field": partial(
            yields, model=scaled(Ridge(10)), split=ONE_HOLDOUT, coordinates=True
        ),
        "Nearest neighbours, folds by field": partial(
            yields, model=scaled(KNeighborsRegressor(30))
        ),
        "Boosting, folds by field": partial(yields, model=HistGradientBoostingRegressor(**BOOSTED)),
        "Forest with coordinates, one holdout by field": partial(
            yields, model=FOREST, split=ONE_HOLDOUT, coordinates=True
        ),
    },
    2: {
        "Logistic, the formula's cutoff": logistic,
        "Logistic, one holdout, a searched cutoff": partial(
            logistic, holdout=True, cutoff="search"
        ),
        "Balanced, then corrected": partial(balanced, repair=prior_corrected),
        "Naive Bayes, calibrated": partial(rare, model=CalibratedClassifierCV(GaussianNB(), cv=3)),
        "Boosting, one holdout": partial(
            rare, model=HistGradientBoostingClassifier(**BOOSTED), holdout=True
        ),
    },
    3: {
        "Refit on the seasons since the change": refit,
        "Refit on the last season": partial(refit, since=SEASONS),
        "The cure that matches the change": matched_cure,
        "Discriminant analysis, a searched cutoff": partial(
            refitting, model=LinearDiscriminantAnalysis(), cutoff="search"
        ),
        "Boosting, one holdout": partial(
            refitting, model=HistGradientBoostingClassifier(**BOOSTED), holdout=True
        ),
    },
}
# Each with the mistake that the feedback must name.
WRONG = {
    1: {
        "Random split, forest": (
            partial(yields, model=FOREST, split=SHUFFLED, coordinates=True),
            "random split",
        ),
        "Random split, linear": (partial(linear, split=SHUFFLED), "random split"),
        "Split by the wrong column": (partial(linear, group="the other"), "random split"),
        "The leaking column": (partial(linear, leak=True), "leaking column"),
        "A claim ten times too high": (partial(inflated, linear), "claim too high"),
    },
    2: {
        "A cutoff of 0.5": (partial(logistic, cutoff=0.5), "cutoff of 0.5"),
        "Balanced, the formula's cutoff": (balanced, "balanced probabilities"),
        "Balanced, a cutoff of 0.5": (partial(balanced, cutoff=0.5), "balanced probabilities"),
        "A claim ten times too high": (partial(inflated, logistic), "claim too high"),
    },
    3: {
        "The old model, no change seen": (old_model, "drift ignored"),
        "The old model, though the change was seen": (
            partial(old_model, noticed=True),
            "drift ignored",
        ),
        "Refit on all seasons, though the change was seen": (
            partial(refit, since=1),
            "drift ignored",
        ),
        "Refit on all seasons, no change seen": (all_seasons, "drift ignored"),
        "A claim ten times too high": (partial(inflated, refit), "claim too high"),
    },
}
LAZY = {
    1: {"The mean, with an honest claim": the_mean},
    2: {"No model, with an honest claim": no_model},
    3: {},
}
