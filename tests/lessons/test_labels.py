import numpy as np
import pandas as pd
import pytest
from sklearn.ensemble import HistGradientBoostingClassifier, RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import recall_score, roc_auc_score
from sklearn.model_selection import KFold, cross_val_predict
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.tree import DecisionTreeClassifier

from helpers import READINGS
from tests import course

NAME = "15_labels"


def share(ways, name, of, *cutoff_and_cost_ratio):
    found = course.bills(NAME, ways, *cutoff_and_cost_ratio)
    return found[name] / found[of]


CLAIMS = {
    "three_verdicts": {
        "the records choose the archive model, and the truth and the audit the other": lambda t: (
            t.idxmin().tolist() == ["archive", "survey", "survey"]
        ),
        "both models cost more than the records claim": lambda t: (
            t.delivered > t["records claim"]
        ).all(),
        "the archive model costs about three times its claim": lambda t: (
            2.5 < t.delivered.archive / t["records claim"].archive < 3.5
        ),
    },
    "right_choices": {
        "an audit of 1,000 plots nearly always chooses rightly": lambda found: (
            found.ahead["1,000 plots"] > 0.97
        ),
        "one of 100 often does not": lambda found: 0.6 < found.ahead["100 plots"] < 0.9,
        "300 plots are enough to choose, but not to claim": lambda found: (
            found.ahead["300 plots"] > 0.85 and found.wins["300 plots"] < 0.5
        ),
    },
    "mistake_and_repair": {
        "the mistake claims the lowest bill of all": lambda ways: (
            pd.Series(course.bills(NAME, ways)).idxmin() == "mistake_claimed"
        ),
        "and delivers almost the bill of always spraying": lambda ways: (
            0.85 < share(ways, "mistake_delivered", "always_spray") < 1.05
        ),
        "the repair saves over a fifth": lambda ways: (
            share(ways, "repair_delivered", "mistake_delivered") < 0.8
        ),
        "its claim is roughly right": lambda ways: (
            0.75 < share(ways, "repair_claimed", "repair_delivered") < 1.25
        ),
        "at a cost ratio of 100 it claims to beat always spraying, and is far worse": lambda ways: (
            share(ways, "mistake_claimed", "always_spray", 0.05, 100) < 1
            and share(ways, "mistake_delivered", "always_spray", 0.05, 100) > 3
        ),
    },
    "inspected_only": {
        "the model is good, and its claim is for other plots": lambda found: (
            found["delivered"] < min(580, found["claimed"])
        )
    },
    "random_errors": {
        "recorded accuracy follows the formula": lambda t: np.allclose(
            t.accuracy.recorded, 0.1 + 0.8 * t.accuracy.true, atol=0.006
        ),
        "the recorded bills reverse the true order": lambda t: (
            t.bill.true.is_monotonic_increasing and t.bill.recorded.is_monotonic_decreasing
        ),
    },
}


def bars(frame):
    return [float(text.replace(",", "")) for text in frame.texts]


def audit_range(frame):
    return frame.numbers[3] - frame.numbers[2]


TO_TRY = {  # the scout's bars: archive and survey by the records, and then by the truth
    "Inspect fewer": lambda see: bars(see())[0] < bars(see(share=0.3))[0] / 2,
    "Inspect all": lambda see: bars(see())[:2] == bars(see())[2:],
    "A careless scout": lambda see: bars(see())[1] > 2 * bars(see(error=0))[1],
    "A perfect spray": lambda see: see().numbers[0] < 0.5,
    "Small audits": lambda see: audit_range(see()) > 0.1 and see().numbers[-1] < 20,
    "Large audits": lambda see: audit_range(see()) < 0.05 and see().numbers[-1] > 300,
    "Useless sensors": lambda see: 2 * bars(see())[1] < bars(see())[-1] < bars(see())[2] / 1.5,
    "Costly misses": lambda see: (
        bars(see())[1] < bars(see())[-1] < bars(see())[2] / 3
        and abs(bars(see())[3] / bars(see())[4] - 1) > 0.15
    ),
}


def linear():
    return make_pipeline(StandardScaler(), LogisticRegression(C=0.1))


def at_random(X, recorded):
    return X.sample(500, random_state=1)


def attempt(draw=at_random, model=linear, fit_all=False, score=recall_score):
    def audited_recall(X, recorded, read):
        audit = draw(X, recorded)
        rest = X.index if fit_all else X.index.difference(audit.index)
        fitted = model().fit(X.loc[rest], recorded[rest])
        return score(read(audit), fitted.predict(audit))

    return audited_recall


def predicts_every_row(X, recorded, read):
    chosen = np.isin(np.arange(len(X)), np.random.default_rng(2).choice(len(X), 400, replace=False))
    alarms = linear().fit(X.to_numpy()[~chosen], recorded[~chosen]).predict(X.to_numpy())
    return round(alarms[chosen][read(X[chosen]).to_numpy()].mean(), 3)


def predicts_only_the_spam(X, recorded, read):
    audit = at_random(X, recorded)
    model = linear().fit(X.drop(audit.index), recorded.drop(audit.index))
    return np.mean(model.predict_proba(audit[read(audit)])[:, 1] >= 0.5)


def by_folds(X, recorded, read):
    alarms = cross_val_predict(linear(), X, recorded, cv=KFold(3, shuffle=True))
    audit = at_random(X, recorded)
    return recall_score(read(audit), alarms[audit.index])


def on_the_records(reads):
    def audited_recall(X, recorded, read):
        if reads:
            read(at_random(X, recorded))
        return attempt()(X, recorded, lambda rows: recorded[rows.index])

    return audited_recall


def scores_the_office(X, recorded, read):
    audit = at_random(X, recorded)
    return recall_score(read(audit), recorded[audit.index])


def learns_from_the_audit(X, recorded, read):
    audit = at_random(X, recorded)
    labels = recorded.copy()
    labels[audit.index] = read(audit)
    return recall_score(read(audit), linear().fit(X, labels).predict(audit))


RIGHT = [
    predicts_every_row,
    predicts_only_the_spam,
    by_folds,
    attempt(model=lambda: RandomForestClassifier(5)),
    attempt(model=DecisionTreeClassifier),
]

WRONG = {
    "your_turn": {
        "only on the others": attempt(fit_all=True),
        "pure luck": attempt(model=lambda: DecisionTreeClassifier(max_depth=2), fit_all=True),
        "never gave `read`": on_the_records(reads=False),
        "against the records": on_the_records(reads=True),
        "learn from `read`": learns_from_the_audit,
        "the precision": attempt(score=lambda y, alarm: recall_score(alarm, y)),
        "not your model's": scores_the_office,
        "made from `recorded`": lambda X, y, read: attempt()(X.assign(c=y), y, read),
        "The limit is 500": attempt(lambda X, recorded: X.sample(501)),
        "100% are spam": attempt(lambda X, recorded: X[:500]),
        "0% are recorded as spam": attempt(lambda X, recorded: X[~recorded].sample(100)),
        "holds only": attempt(lambda X, recorded: X.sample(40)),
        "such as accuracy": attempt(score=lambda y, alarm: np.mean(y == alarm)),
        "as a DataFrame": lambda X, recorded, read: read(X.to_numpy()[:500]),
        "keep their index": attempt(lambda X, recorded: X.sample(500, ignore_index=True)),
    },
    "hidden": {
        "share in the records": lambda recorded, inspected, audit: recorded.mean(),
        "skipped plots only": lambda recorded, inspected, audit: audit.mean(),
        "only a sample": lambda recorded, _, audit: (recorded.sum() + audit.sum()) / len(recorded),
        "not to all of them": lambda recorded, inspected, audit: recorded.mean() + audit.mean(),
        "pools": lambda recorded, inspected, audit: np.r_[recorded[inspected], audit].mean(),
    },
}


def test_the_scout_inspects_the_wettest_plots_and_the_rest_are_recorded_as_healthy():
    lesson = course.definitions(NAME)
    rows = lesson["scouted"](lesson["Farm"](0), 20_000, "any", share=0.3, error=0.1)
    seen, skipped = rows[rows.inspected], rows[~rows.inspected]
    assert len(seen) == pytest.approx(6_000, abs=1)
    assert seen.leaf_wetness.min() > skipped.leaf_wetness.max() and not skipped.recorded.any()
    assert np.mean(seen.recorded != seen.diseased) == pytest.approx(0.1, abs=0.015)


@pytest.mark.parametrize(
    "trees",
    [
        RandomForestClassifier(30, min_samples_leaf=5, random_state=0),
        HistGradientBoostingClassifier(max_iter=40, max_depth=3),
    ],
)
def test_trees_that_saw_only_wet_plots_do_much_worse_than_logistic_regression(trees):
    lesson = course.definitions(NAME)
    train = lesson["scouted"](lesson["Farm"](0), 10_000, "archive").query("inspected")
    rows = lesson["two_models"](0)
    p = trees.fit(train[READINGS], train.recorded).predict_proba(rows[READINGS])[:, 1]
    assert lesson["bill"](rows.diseased, p >= 0.05) > 1.2 * lesson["inspected_only"](0)["delivered"]


@pytest.mark.slow
def test_spraying_hides_a_good_model_and_controls_show_it_on_18_of_20_farms():
    lesson, held = course.definitions(NAME), []
    for seed in range(20):
        rows = lesson["two_models"](seed)
        harvest, true = lesson["at_harvest"](rows), roc_auc_score(rows.diseased, rows.survey)
        audits = pd.DataFrame([lesson["control_audit"](rows, harvest, 300, k) for k in range(20)])
        refitted = LogisticRegression().fit(rows[READINGS], harvest).predict_proba(rows[READINGS])
        held.append(
            {
                "falls": roc_auc_score(harvest, rows.survey) < true - 0.15,
                "below chance": roc_auc_score(lesson["at_harvest"](rows, 1), rows.survey) < 0.5,
                "controls": abs(audits["ROC-AUC"].mean() - true) < 0.02,
                "refitting sprays too little": np.mean(refitted[:, 1] >= 0.05) < 0.1,
            }
        )
    assert pd.DataFrame(held).sum().min() >= 18, pd.DataFrame(held).sum()
