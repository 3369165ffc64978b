import numpy as np
from scipy.stats import ks_2samp
from sklearn.metrics import mean_absolute_error

from tests.attempts import names

LESSON = "11_drift"
CONTENTS = ["fat", "protein", "lactose"]


def _fires(old, new):
    return names(LESSON).monitor_fires(
        old.groupby("cow")[CONTENTS].mean(), new.groupby("cow")[CONTENTS].mean()
    )


def right_scipy_column_by_column(model, old, new):
    a, b = old.groupby("cow").mean(), new.groupby("cow").mean()
    fires = any(ks_2samp(a[c], b[c], method="asymp").pvalue < 0.01 / 3 for c in CONTENTS)
    return fires, np.abs(new.milk_yield.values - model.predict(new[CONTENTS])).mean()


def wrong_last_seasons_claim(model, old, new):
    """Reports the error on the old herd, and not on the new one."""
    return _fires(old, new), mean_absolute_error(old.milk_yield, model.predict(old[CONTENTS]))


def wrong_transform_keeps_every_record(model, old, new):
    """transform repeats each cow's means for all her records, so they count as new evidence."""
    a, b = (t.groupby("cow")[CONTENTS].transform("mean") for t in (old, new))
    return names(LESSON).monitor_fires(a, b), mean_absolute_error(
        new.milk_yield, model.predict(new[CONTENTS])
    )


def wrong_monitor_sees_the_yield(model, old, new):
    """The monitor also gets milk_yield, which is the label."""
    fires = names(LESSON).monitor_fires(old.groupby("cow").mean(), new.groupby("cow").mean())
    return fires, mean_absolute_error(new.milk_yield, model.predict(new[CONTENTS]))


def wrong_abs_after_the_mean(model, old, new):
    """Takes the absolute value after the mean, so errors cancel."""
    return _fires(old, new), abs(np.mean(new.milk_yield - model.predict(new[CONTENTS])))


def wrong_audits_only_after_an_alert(model, old, new):
    """Keeps the old herd's error whenever the monitor is quiet."""
    fires = _fires(old, new)
    rows = new if fires else old
    return fires, mean_absolute_error(rows.milk_yield, model.predict(rows[CONTENTS]))


def herd_check(model, old, new, how):
    cows = (herd.groupby("cow")[CONTENTS].agg(how) for herd in (old, new))
    errors = new.milk_yield - model.predict(new[CONTENTS])
    return names(LESSON).monitor_fires(*cows), errors.abs().mean()


def wrong_sums_for_each_cow(model, old, new):
    return herd_check(model, old, new, "sum")


def wrong_first_record_of_each_cow(model, old, new):
    return herd_check(model, old, new, "first")
