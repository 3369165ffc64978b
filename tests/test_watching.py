"""The watcher knows a table's rows again, however a reader's code passes them around."""

import sys

import numpy as np
import pandas as pd
import pytest
from imblearn.over_sampling import SMOTE
from sklearn.compose import make_column_transformer
from sklearn.decomposition import PCA
from sklearn.ensemble import RandomForestRegressor
from sklearn.feature_selection import SelectKBest, f_regression
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.metrics import accuracy_score, mean_absolute_error
from sklearn.model_selection import GridSearchCV, GroupKFold, TimeSeriesSplit, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler

from helpers.exercises import Wrong
from helpers.turns import marked, watch

rng = np.random.default_rng(0)
RAW = pd.DataFrame(rng.integers(0, 9, (120, 3)).astype(float), columns=["a", "b", "c"])
RAW["c"] += 1  # so that no row is all zeros
TABLE = marked(RAW.assign(kind=np.tile(["p", "q"], 60)))
X, GROUPS = TABLE[["a", "b", "c"]], np.arange(120) // 20
Y = pd.Series(RAW.a + rng.normal(size=120))
MAE = "neg_mean_absolute_error"


def report(attempt):
    run = watch(attempt, TABLE)
    return run.report(run.result, Y, mean_absolute_error, "MAE")


def hold_out(prepared, model=None, train=slice(80), test=slice(80, None)):
    fitted = (Ridge() if model is None else model).fit(prepared[train], Y[train])
    return mean_absolute_error(Y[test], fitted.predict(prepared[test]))


def test_marks_tell_equal_numbers_apart_and_change_nothing_that_matters():
    assert np.allclose(X, RAW, rtol=1e-9, atol=0) and not X.duplicated().any()


def mixed():
    prepare = make_column_transformer((OneHotEncoder(), ["kind"]), remainder=StandardScaler())
    return make_pipeline(prepare, Ridge())


@pytest.mark.parametrize(
    "attempt",
    [
        lambda: hold_out(X),
        lambda: hold_out(X.to_numpy()[:, ::-1]),
        lambda: hold_out(X.to_numpy().tolist()),
        lambda: hold_out(X.astype("float32")),
        lambda: hold_out((X - X[:80].mean()) / X[:80].std()),
        lambda: hold_out(StandardScaler().fit(X[:80]).transform(X)),
        lambda: hold_out(TABLE, mixed()),
        lambda: hold_out(pd.get_dummies(TABLE).to_numpy()),
        lambda: hold_out(X, RandomForestRegressor(3, n_jobs=2)),
        lambda: hold_out(X, GridSearchCV(Ridge(), {"alpha": [1, 9]}, n_jobs=2)),
        lambda: round(hold_out(X), 3),
        lambda: (hold_out(X), hold_out(X, test=slice(80)))[0],
    ],
)
def test_a_hold_out_is_seen_as_one(attempt):
    found = report(attempt)
    found.keep_apart(fewest=40)
    assert list(found.rows) == list(range(80, 120))
    assert list(found.tests[0].learnt_from()) == list(range(80))


@pytest.mark.parametrize(
    "attempt, why",
    [
        (lambda: hold_out(X, train=slice(90)), "10 had reached"),
        (lambda: hold_out(StandardScaler().fit_transform(X)), "40 had reached"),
        (
            lambda: hold_out(
                SelectKBest(f_regression, k=2).fit_transform(X[["a", "c"]].assign(d=X.c), Y)
            ),
            "40 had",
        ),
        (lambda: hold_out(PCA(2).fit_transform(X)), "40 had reached"),
        (
            lambda: hold_out(
                SimpleImputer().fit_transform(X.mask(RAW > 7.5, axis=0).assign(c=X.c))
            ),
            "40 had",
        ),
        (
            lambda: -GridSearchCV(Ridge(), {"alpha": [1, 9]}, scoring=MAE).fit(X, Y).best_score_,
            "search",
        ),
        (lambda: hold_out(X, test=slice(110, None)), "at least 40"),
        (lambda: hold_out(X) + 0.01, "not the MAE"),
        (lambda: hold_out(np.exp(X.to_numpy())), "cannot tell which rows"),
        (lambda: 0.8, "no prediction"),
    ],
)
def test_what_went_wrong_is_named(attempt, why):
    with pytest.raises(Wrong, match=why):
        report(attempt).keep_apart(fewest=40)


def in_folds(cv, columns=("a", "b", "c")):
    groups = GROUPS if isinstance(cv, GroupKFold) else None
    return -cross_val_score(Ridge(), X[list(columns)], Y, groups=groups, cv=cv, scoring=MAE).mean()


def test_only_the_folds_behind_the_score_are_judged():
    by_group = report(lambda: [in_folds(4), in_folds(GroupKFold(3))][1])
    assert len(by_group.tests) == 3 and by_group.shared(GROUPS) == set()
    assert report(lambda: [in_folds(4), in_folds(GroupKFold(3))][0]).shared(GROUPS) == {1, 4}


def test_imputing_by_hand_inside_each_fold_is_no_leak():
    gappy = X.assign(a=X.a.mask(RAW.b == 3))

    def attempt():
        errors = []
        for train, test in GroupKFold(3).split(X, groups=GROUPS):
            imputer = SimpleImputer().fit(gappy.iloc[train])
            scored = imputer.transform(gappy.iloc[test])
            model = Ridge().fit(imputer.transform(gappy.iloc[train]), Y[train])
            errors.append(mean_absolute_error(Y[test], model.predict(scored)))
        return np.mean(errors)

    report(attempt).keep_apart(fewest=40)


def test_time_and_columns_are_seen():
    forward = report(lambda: in_folds(TimeSeriesSplit(3), "ac"))
    assert not forward.looks_ahead(TABLE.index) and forward.columns == {"a", "c"}
    assert report(lambda: in_folds(3)).looks_ahead(TABLE.index)


def test_made_up_rows_are_not_taken_for_the_tables():
    case = Y > 6

    def attempt():
        model = LogisticRegression().fit(*SMOTE().fit_resample(X[:80], case[:80]))
        return model.score(X[80:], case[80:])

    run = watch(attempt, TABLE)
    run.report(run.result, case, accuracy_score, "accuracy").keep_apart(fewest=40)


def test_the_kernel_is_left_as_it_was_even_after_an_error():
    np.random.seed(5)
    with pytest.raises(ValueError):
        watch(lambda: Ridge().fit(X, Y[:3]), TABLE)
    assert sys.getprofile() is None and np.random.random() == np.random.RandomState(5).random()
