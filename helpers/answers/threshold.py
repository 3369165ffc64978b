"""Lesson 10: the threshold as an economic decision."""

from functools import partial

import numpy as np
import pandas as pd

from helpers import datasets
from helpers.exercises import Answer, Exercise, Wrong, expect
from helpers.questions import Option, Question
from helpers.turns import Report, Run, marked, watch

cheapest_policy = Question(
    "Spraying every plot is the wrong decision for about six plots in seven. Where will its bill "
    "come, among the four above?",
    [
        Option(
            "Above all four: it makes by far the most errors.",
            "It does, and accuracy would put it last. But it never misses, and one miss costs "
            "as much as 18 of its errors. Run the next cell.",
            id="a",
        ),
        Option(
            "Between never spraying and the model at 0.5.",
            "A good model ought to beat any policy that ignores the data. But at 0.5 this one "
            "misses more than half of the disease, at 18 a plot. Run the next cell.",
            id="b",
        ),
        Option(
            "Between the model at 0.5 and the model at 0.05.",
            "It is wrong about most plots, but each of its errors is the cheap kind. Run the "
            "next cell to see how far it beats `predict`.",
            right=True,
            id="c",
        ),
        Option(
            "Below all four: the lower the cutoff, the lower the bill.",
            "That has been the trend. But the last plots to be added are almost surely healthy, "
            "and spraying them saves almost nothing. Run the next cell.",
            id="d",
        ),
    ],
    prediction=True,
    id="threshold.cheapest_policy",
)

two_prices = Question(
    "Spraying costs 8,000 a hectare and a missed outbreak 240,000. The model's probabilities "
    "are calibrated. At what probability should you start to spray?",
    [
        Option(
            "0.5",
            "Above 0.5 disease is the likelier outcome, so it seems natural. But waiting at "
            "0.4 risks 0.4 × 240,000 = 96,000 to save 8,000.",
            id="a",
        ),
        Option(
            "About 0.03",
            "8,000 / (8,000 + 240,000) = 0.032. You will spray many healthy plots, and that is "
            "as it should be: one outbreak caught pays for thirty needless sprays.",
            right=True,
            id="b",
        ),
        Option(
            "About 0.97",
            "This is the formula with the miss on top. Check the direction: if a miss is "
            "expensive, you should spray sooner, so the cutoff must fall.",
            id="c",
        ),
        Option(
            "It cannot be said without the prevalence.",
            "Prevalence does matter to the bill, but a calibrated probability already has it "
            "built in. Given p, only the two prices are left.",
            id="d",
        ),
    ],
    id="threshold.two_prices",
)

better_sensors = Question(
    "New sensors halve the noise. You retrain, the model is still calibrated, and prices are "
    "unchanged. What happens to the best cutoff?",
    [
        Option(
            "It rises towards 0.5, because the model can be trusted more.",
            "The model is better, and shows it by giving probabilities nearer to 0 and 1. But a "
            "plot at 10% is the same risk whichever calibrated model said so.",
            id="a",
        ),
        Option(
            "It falls, because false alarms have become rarer.",
            "They are rarer at the old cutoff too. Going lower would add plots whose expected "
            "loss is smaller than the expected cost of spraying them.",
            id="b",
        ),
        Option(
            "It stays where it is, and the bill falls.",
            "Prices set the cutoff. The quality of the model sets how many plots fall on the "
            "wrong side of it. The noise slider above shows both.",
            right=True,
            id="c",
        ),
    ],
    id="threshold.better_sensors",
)

which_bill = Question(
    "A colleague tries 100 cutoffs on the test set, keeps the cheapest, and reports its bill. "
    "The model was never trained on those plots. Is the report honest?",
    [
        Option(
            "No: the bill will tend to be too low.",
            "The cutoff is a fitted parameter like any other, so those plots have become "
            "validation data. The fewer cases they hold, the further off the bill is.",
            right=True,
            id="a",
        ),
        Option(
            "Yes: the model never saw the test set.",
            "Its coefficients did not. But what the farm will use is the model and the cutoff "
            "together, and the cutoff was fitted to these very plots.",
            id="b",
        ),
        Option(
            "No: the cutoff should have been chosen on the model's training predictions.",
            "That would keep the test set clean, which is good. But a flexible "
            "model is overconfident on its own training rows, so the cutoff would be misplaced. "
            "Use validation rows or cross-validation.",
            id="c",
        ),
    ],
    id="threshold.which_bill",
)


def cheapest_cutoff(
    y: np.ndarray, p: np.ndarray, cost_ratio: float, candidates: np.ndarray
) -> float:
    bills = []
    for cutoff in candidates:
        alarm = p >= cutoff
        bills.append(np.sum(alarm & (y == 0)) + cost_ratio * np.sum(~alarm & (y == 1)))
    return candidates[np.argmin(bills)]


def _check_search(answer: Answer) -> None:
    # Twenty plots at each probability, and how many of them are cases. Some lie on a candidate,
    # so `>` and `>=` part ways. The second table has two valleys. No two bills tie for the lowest.
    tenths = np.arange(1, 10) / 10
    tables = [
        (tenths, [0, 1, 1, 3, 6, 9, 13, 18, 19], tenths),
        (
            np.array([0.05, 0.08, 0.15, 0.25, 0.3, 0.45, 0.65, 0.85]),
            [1, 3, 8, 0, 3, 4, 15, 17],
            np.array([0.05, 0.15, 0.25, 0.45, 0.65, 0.85]),
        ),
    ]
    ratios = (7.5, 3.25, 0.75, 2.1, 2.6, 25, 0.08)
    for levels, cases, candidates in tables:
        p, y = levels.repeat(20), (np.arange(20) < np.c_[cases]).ravel().astype(int)
        alarms = p >= candidates[:, None]
        false_alarms, misses = alarms @ (1 - y), ~alarms @ y
        results = [answer(y, p, ratio, candidates) for ratio in ratios]
        if all(np.array_equal(got, results[0]) for got in results):
            raise Wrong(
                f"Your answer is the same for every cost ratio from {min(ratios)} to "
                f"{max(ratios)}. Does `cost_ratio` reach the bill, and the bill your answer?"
            )
        for ratio, got in zip(ratios, results, strict=True):
            bills, priced_at = false_alarms + ratio * misses, partial(cheapest_cutoff, y, p)
            mistakes = {
                "The prices are swapped: `cost_ratio` is the price of a miss, a diseased plot "
                "with no alarm.": priced_at(1 / ratio, candidates),
                "That prices a miss at `1 + cost_ratio`. It costs `cost_ratio`, and a false "
                "alarm costs 1.": priced_at(1 + ratio, candidates),
                "That bills the two error rates, as if the classes were equally common. Bill the "
                "counts.": priced_at(ratio * (1 - y.mean()) / y.mean(), candidates),
                "That is the most expensive cutoff. Look for the smallest bill.": candidates[
                    bills.argmax()
                ],
                "A plot exactly at the cutoff raises an alarm: use `>=`.": cheapest_cutoff(
                    y, p - 1e-9, ratio, candidates
                ),
                "That is the formula's cutoff. These probabilities are not calibrated, so search "
                "the candidates.": 1 / (1 + ratio),
                "Return the cutoff, not its bill.": bills.min(),
                "Return the cutoff itself, not its bill per 1,000 plots.": 1000
                * bills.min()
                / len(y),
                "That is the position of the best candidate. Return its value.": bills.argmin(),
            }
            given = f"a cost ratio of {ratio} and the candidates {candidates.tolist()}"
            expect(got, candidates[bills.argmin()], given, mistakes)


search = Exercise(
    _check_search,
    cheapest_cutoff,
    [
        "For one cutoff, the alarms are `p >= cutoff`, and the lesson's `bill` prices them.",
        "Collect a bill for each candidate in a list. `np.argmin` gives the position of the "
        "smallest, and you need the candidate at that position.",
    ],
    "This search needs no calibration, only labelled plots that you will not report on.",
    id="threshold.search",
    passes="`y`, `p` and `candidates` are numpy arrays. `cost_ratio` is a number.",
)


def worth_spraying(p: np.ndarray, spray_price: float, loss: np.ndarray) -> np.ndarray:
    # Spraying costs its price whatever the truth. Waiting costs p * loss on average.
    return p * loss >= spray_price


def _check_plot_by_plot(answer: Answer) -> None:
    rng = np.random.default_rng(0)
    for price, plots in ((5.0, 200), (40.0, 300)):
        p, loss = rng.random(plots), price * np.exp(rng.uniform(-1, 4, plots))
        wanted, got = worth_spraying(p, price, loss), answer(p, price, loss)
        if np.shape(got) != wanted.shape:
            raise Wrong("Return one True or False for each plot, in an array as long as `p`.")
        mistakes = {
            "That cutoff takes a needed spray as free. Here every spray is paid for, so "
            "spraying costs `spray_price` whatever the truth.": p >= price / (price + loss),
            "That cutoff is for a spray that costs 1, and only when it is wasted. Use "
            "`spray_price`.": p >= 1 / (1 + loss),
            "That takes every plot as diseased. Weigh the loss by `p`.": loss >= price,
            "You used the average loss. Each plot has its own.": p * loss.mean() >= price,
            "The comparison is backwards: spray where waiting costs more.": ~wanted,
            "Those are the plots' cutoffs. Now compare `p` with them.": price / loss,
        }
        expect(got, wanted, f"a spray price of {price:g}", mistakes)


plot_by_plot = Exercise(
    _check_plot_by_plot,
    worth_spraying,
    [
        "Write down the expected cost of each action for one plot. One of the two does not "
        "depend on `p` at all.",
        "Waiting costs `p * loss` on average. Compare that with the price of the spray.",
    ],
    "A plot worth less than the spray is never sprayed, however sure the model is.",
    id="threshold.plot_by_plot",
    passes="`p` and `loss` are numpy arrays of equal length. `spray_price` is a number.",
)


def choose_and_report(X: pd.DataFrame, bad: pd.Series, cost_ratio: float) -> tuple:
    from sklearn.linear_model import LogisticRegression
    from sklearn.model_selection import train_test_split
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import StandardScaler

    X_train, X_test, bad_train, bad_test = train_test_split(X, bad, stratify=bad, random_state=0)
    model = make_pipeline(StandardScaler(), LogisticRegression(C=0.01)).fit(X_train, bad_train)
    cutoff = 1 / (1 + cost_ratio)  # from the prices, so no loan helped to choose it
    refused = model.predict_proba(X_test)[:, 1] >= cutoff
    errors = (refused & ~bad_test).sum() + cost_ratio * (~refused & bad_test).sum()
    return cutoff, 1000 * errors / len(bad_test)


def _cutoff_and_bill(run: Run) -> tuple[float, float]:
    if np.shape(run.result) != (2,) or np.asarray(run.result).dtype.kind not in "fi":
        raise Wrong("Return two numbers: `return cutoff, honest_bill`.")
    if not 0 <= run.result[0] <= 1:
        raise Wrong("The cutoff comes first, and is a probability: from 0 to 1.")
    return run.result[0], run.result[1]


def _loans_behind(run: Run, bad: np.ndarray, cost_ratio: float) -> Report:
    cutoff, returned = _cutoff_and_bill(run)

    def bill(y: np.ndarray, p: np.ndarray, miss: float = cost_ratio) -> float:
        return 1000 * np.where(p >= cutoff, ~y, miss * y).mean()

    methods = {"predict", "predict_proba"}
    at_farm_prices = run.find(returned, bad, partial(bill, miss=18), methods)
    if at_farm_prices and not run.find(returned, bad, bill, methods):
        raise Wrong("That bill prices a miss at the farm's 18. Use `bill(y, alarm, cost_ratio)`.")
    name = f"bill per 1,000 loans, at your cutoff and at prices of 1:{cost_ratio:g},"
    report = run.report(returned, bad, bill, name, methods)
    model = report.tests[0].estimator
    last = model[-1] if hasattr(model, "steps") else model
    if report.tests[0].method == "predict" and not hasattr(last, "best_threshold_"):
        used = getattr(last, "threshold", 0.5)
        if not np.isclose(0.5 if used == "auto" else used, cutoff, atol=1e-3):
            raise Wrong(
                "That is the bill of `predict`, which does not use the cutoff that you returned. "
                "Compare `predict_proba` with your cutoff."
            )
    return report


def _check_turn(answer: Answer) -> str:
    loans = datasets.german_credit().drop(columns=["status_and_sex", "foreign_worker"])
    X = pd.get_dummies(loans.drop(columns="risk"))
    X, bad = marked(X.astype(dict.fromkeys(X.select_dtypes("number"), float))), loans.risk == "bad"
    run = watch(answer, X, X, bad, 5)
    report = _loans_behind(run, bad.to_numpy(), 5)
    report.keep_apart(fewest=100)
    cutoff, bill = _cutoff_and_bill(run)

    # A cutoff that the scored loans did not choose stays where it is when they are mixed up.
    order = np.arange(len(X))
    order[report.rows] = np.random.default_rng(0).permutation(report.rows)
    nested = any(hasattr(test.estimator, "best_threshold_") for test in report.tests)
    mixed = X.iloc[order].reset_index(drop=True)
    if not nested and _cutoff_and_bill(watch(answer, X, mixed, bad, 5))[0] != cutoff:
        if _cutoff_and_bill(watch(answer, X, X, bad, 5))[0] != cutoff:
            raise Wrong("Your cutoff changes from run to run. Give your random numbers a seed.")
        raise Wrong(
            "The loans behind your bill also helped to choose your cutoff, so the bill is too "
            "low. Choose on some loans, and report on others."
        )
    if _cutoff_and_bill(watch(answer, X, X, bad, 1))[0] <= cutoff:
        raise Wrong(
            "When both errors cost the same, your cutoff should be higher than at 1:5, and it is "
            "not. Does `cost_ratio` reach your choice?"
        )
    return (
        f"At 1:5 you chose a cutoff of {cutoff:.3f}. Its bill is {bill:,.0f}, on "
        f"{len(set(report.rows)):,} loans that did not fit the model or choose the cutoff. "
        f"Refusing all of them costs {1000 * (1 - bad[report.rows].mean()):,.0f}."
    )


your_turn = Exercise(
    _check_turn,
    choose_and_report,
    [
        "Start with `train_test_split(X, bad, stratify=bad, random_state=0)`, from "
        "`sklearn.model_selection`. Fit on the training part only.",
        "These columns have very different sizes, so use "
        "`make_pipeline(StandardScaler(), LogisticRegression())`, or a random forest.",
        "The formula gives a cutoff without using any loans. Compare `predict_proba` of the test "
        "part with it, and pass the result to the lesson's `bill`, with `cost_ratio`.",
    ],
    "With so few loans, another split can move that bill by a hundred or more.",
    id="threshold.your_turn",
    passes="`X` is a DataFrame of numbers. `bad` is a Series of True and False. `cost_ratio` is a "
    "number.",
)
