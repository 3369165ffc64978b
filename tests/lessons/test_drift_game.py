"""Lesson 11's retraining game: fair play, a student's slips, and a change of rule."""

import inspect

import numpy as np
import pandas as pd
import pytest
from nbformat import v4

from helpers import Farm
from helpers.simulations.drift import twenty_seasons
from honest_eval.lessons.drift.rules import Slip
from honest_eval.publishing import bold, refresh
from tests import course


@pytest.fixture(scope="module")
def lesson():
    return course.definitions("11_drift")


@pytest.fixture(scope="module")
def seasons():
    return twenty_seasons(Farm(0))[0]


def test_the_rule_learns_of_a_label_two_seasons_late(lesson, seasons):
    flipped = {
        now: plots.assign(diseased=1 - plots.diseased) if now >= 10 else plots
        for now, plots in seasons.items()
    }

    def watch(world):
        seen = []

        def rule(known):
            seen.append((known.alert, known.claimed, known.audits))
            return known.season % 3 == 1

        return seen, lesson["play"](world, rule, audit=200, window=5, trial=True)

    (seen, log), (seen_flipped, log_flipped) = watch(seasons), watch(flipped)
    assert seen[:11] == seen_flipped[:11] and seen[11] != seen_flipped[11]
    pd.testing.assert_series_equal(log.accepted.loc[:11], log_flipped.accepted.loc[:11])

    paid = lesson["accounts"]({"plan": log}, label_price=2).loc["plan"]
    assert paid.labels == 2 * (20 * 200 + 7 * (1_000 + 200))


def spoilt(seasons, rows):
    """The same seasons, with the labels of these rows the wrong way round."""
    return {
        now: plots.assign(diseased=plots.diseased ^ plots.index.isin(rows))
        for now, plots in seasons.items()
    }


def test_the_plots_of_the_audit_do_not_judge_the_probation(lesson, seasons):
    usual, changed = (
        lesson["play"](world, lambda known: True, audit=4_000, trial=True)
        for world in (seasons, spoilt(seasons, range(6_000, 10_000)))
    )
    assert (changed.audited > usual.audited).all()
    assert changed.accepted.equals(usual.accepted) and usual.accepted.nunique() == 2


def test_probation_turns_down_a_model_made_from_spoilt_labels(lesson, seasons):
    world = spoilt(seasons, range(1_000))
    log = lesson["play"](world, lambda known: known.season > 1, trial=True)
    assert log.retrained.sum() == 19 and not log.accepted.any()


def test_no_model_pays_for_every_case_or_for_every_healthy_plot(lesson, seasons):
    cases, game = (
        sum(seasons[now].diseased.sum() for now in range(1, 21)),
        lesson["new_game"](seasons),
    )
    for cost_ratio, wanted in {3: 3 * cases, 18: 200_000 - cases}.items():
        paid = lesson["accounts"](lesson["simple_plans"](game, 0.25, cost_ratio))
        assert paid.loc["no model"].sum() == pytest.approx(wanted)


def test_a_season_is_billed_for_the_model_of_the_labels_in_the_window(lesson, seasons):
    log = lesson["play"](seasons, lambda known: known.season in (5, 11, 12), window=2)
    model = lesson["fit"](pd.concat([seasons[9][:1_000], seasons[10][:1_000]]))
    alarm = lesson["risk"](model, seasons[14]) >= 0.25
    assert log.delivered[14] == lesson["bill"](seasons[14].diseased, alarm)


def test_a_saved_rule_may_still_say_input_alarm(lesson, seasons):
    log = lesson["play"](seasons, lambda known: known.input_alarm)
    assert log.retrained.any() and log.retrained.equals(log.alert)


@pytest.mark.parametrize("audit", [0, 50])
def test_a_rule_that_waits_for_audits_is_told_if_none_will_come(lesson, seasons, audit):
    game = lesson["new_game"](seasons)
    waits = game.play(lambda known: len(known.audits) > 3, 0.25, 3, audit)
    assert waits.audit_missing.all() == (audit == 0)
    assert not game.play(lambda known: known.alert, 0.25, 3, audit).audit_missing.any()


def no_return(known):
    _ = known.alert  # here


def one_branch_returns(known):
    if known.season < 4:  # here
        return False


def untried(known):
    return ...  # here


def a_number(known):
    if known.season > 2:
        return known.season % 3  # here
    return False


def a_word(known):
    return "False"  # here


def an_array(known):
    return np.array(known.audits) > known.claimed  # here


def too_far(known):
    return known.audits[-3] > known.claimed  # here


def too_far_after_retraining(known):
    if known.season <= 5:
        return known.season == 5
    return known.audits[-2] > known.claimed  # here


def last_audit(known):
    return known.audits[-1] > known.claimed  # here


def mean_audit(known):
    return np.mean(known.audits) > known.claimed  # here


def misspelt(known):
    return known.audit[-1] > known.claimed  # here


def inside_a_library(known):
    return np.percentile(known.audits, 500) > known.claimed  # here


@pytest.mark.parametrize(
    "rule, audit, season, phrase",
    [
        (no_return, 0, 1, "must end in `return`"),
        (one_branch_returns, 0, 4, "must end in `return`"),
        (untried, 0, 1, "Replace the dots"),
        (a_number, 0, 3, "returned 0. It must return one True or False"),
        (a_word, 0, 1, "returned 'False'"),
        (an_array, 200, 1, "one True or False"),
        (too_far, 200, 1, "too far into `known.audits`? That list holds 1"),
        (too_far_after_retraining, 200, 6, "starts again with each new model"),
        (last_audit, 0, 1, "Order an audit"),
        (mean_audit, 0, 1, "Order an audit"),
        (misspelt, 200, 1, "Did you mean `known.audits`?"),
        (inside_a_library, 200, 1, "raised ValueError"),
    ],
)
def test_a_slip_is_named_with_its_season_and_line(lesson, seasons, rule, audit, season, phrase):
    with pytest.raises(Slip) as slip:
        lesson["play"](seasons, rule, audit=audit)
    [(number, line)] = [
        each for each in enumerate(*inspect.getsourcelines(rule)) if "# here" in each[1]
    ]
    message = str(slip.value)
    assert message.startswith(f"In season {season}, ") and phrase in message
    assert message.endswith(f"Line {number}:  {line.strip()}")


@pytest.mark.parametrize(
    "plan, phrase",
    [
        ({"rule": True}, "no brackets"),
        ({"rule": lambda: True}, "takes 0 positional arguments"),
        ({"audit": 0.02}, "`audit` is a whole number"),
        ({"audit": 4_001}, "from 0 to 4000"),
        ({"window": 0}, "`window` is a whole number"),
        ({"trial": "no"}, "`trial` is True or False"),
    ],
)
def test_a_plan_that_cannot_be_played_is_refused(lesson, seasons, plan, phrase):
    with pytest.raises(Slip, match=phrase):
        lesson["play"](seasons, **{"rule": lambda known: False} | plan)


def test_a_rule_cannot_change_the_audits_that_it_sees_next(lesson, seasons):
    seen = []

    def rule(known):
        seen.append(len(known.audits))
        return np.float64(known.audits.pop()) < 0  # numpy's own False is an answer too

    lesson["play"](seasons, rule, audit=50)
    assert seen == list(range(1, 21))


LOOK = """
from helpers.explorer import live
[view] = live.values()
drawn_again = view.player.opening["position"][0]
frame = view.frame(view.defaults | {"plan": "your rule"})
print(f"turn {drawn_again}:", frame.headline, [text.get_text() for text in bills_shown])
"""
WATCH = """
farm = Farm(SEED)

def draw_totals(view, bills, draw=plots.GameView.draw_totals):
    global bills_shown
    draw(view, bills)
    bills_shown = list(view.totals.texts)

plots.GameView.draw_totals = draw_totals
"""


@pytest.mark.slow
def test_the_price_explorer_follows_the_students_latest_game(tmp_path):
    notebook = course.stored("11_drift")
    code = [cell for cell in notebook.cells if cell.cell_type == "code"]
    move, replay, prices = (
        next(cell.source for cell in code if text in cell.source)
        for text in ("def my_rule", "replay = plots.GameView", "game_view = plots.GameView")
    )
    calendar = move.replace("known.alert", "known.season % 3 == 0")
    steps = {
        "start": "\n".join(
            [*(c.source for c in code if {"setup", "claim"} & course.tags(c)), WATCH]
        ),
        "play": f"{move}\n{replay}\n{prices}",
        "first": LOOK,
        "new rule": calendar,
        "calendar": LOOK,
        "replay": replay,
        "new settings": calendar.replace("audit=0", "audit=100"),
        "audited": LOOK,
        "again": f"{prices}\n{LOOK}",
        "slip": move.replace("known.alert", "..."),
    }
    cells = {name: v4.new_code_cell(source) for name, source in steps.items()}
    cells["slip"].metadata.tags = ["raises-exception"]
    notebook.cells = list(cells.values())
    refresh.execute(notebook, tmp_path)
    shown = {name: bold.text_output(cell) for name, cell in cells.items()}

    def mine(step):
        assert ": Cheapest" in shown[step]
        return int(shown[step].split("your rule: ")[-1].split("'")[0].replace(",", ""))

    assert "Retrainings: 6" in shown["calendar"] and "Retrainings: 6" not in shown["first"]
    assert mine("calendar") != mine("first")
    assert "turn 0:" in shown["first"] and "turn 1:" in shown["calendar"]  # with no control moved
    assert f" {round(mine('calendar'), -2)}" in shown["replay"].split("your rule")[-1]
    assert mine("audited") == mine("again") == mine("calendar") + 20 * 100

    [error] = cells["slip"].outputs
    assert error.traceback[1] == "Line 2:  return ..." and len(error.traceback) == 3
