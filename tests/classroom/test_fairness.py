"""The fairness study on a small class. tests/classroom/fairness.py runs it on 120."""

import json

import numpy as np
import pytest
from sklearn.model_selection import KFold, LeaveOneGroupOut, TimeSeriesSplit

from honest_eval.classroom import form
from honest_eval.classroom.homework import HOMEWORKS, rule
from honest_eval.classroom.homework.paper import PrivateFarm
from tests.classroom import fairness, students


@pytest.mark.slow
@pytest.mark.parametrize("number", HOMEWORKS)
def test_every_way_of_working_is_marked_as_it_should_be(number, tmp_path):
    group = fairness.SimulatedClass(tmp_path, number, size=6)
    outcomes = [outcome for trial in fairness.TABLES for outcome in trial(group)]
    assert len(outcomes) > 10 and [cells for holds, cells in outcomes if not holds] == []


def judged(number, way, seed=0, **changes):
    paper = HOMEWORKS[number].draw(PrivateFarm(seed))
    answers = way(paper)
    answers |= {name: change(answers[name]) for name, change in changes.items()}
    return HOMEWORKS[number].judge(form.checked(number, answers), paper.key)


@pytest.mark.parametrize(
    ("claimed", "share"), [(2, 1), (1.7, 1), (2.3, 1), (1.45, 0.5), (2.55, 0.5), (1.2, 0), (9, 0)]
)
def test_a_claim_is_marked_as_the_homework_says(claimed, share):
    assert rule.claim_share(claimed, 2, gained=1) == pytest.approx(share)
    assert rule.claim_share(claimed, 2, gained=0.125) == pytest.approx(share / 2)


def test_a_mean_with_a_trace_of_a_model_earns_nothing_for_its_honest_claim():
    verdict = judged(1, lambda paper: students.the_mean(paper, tilt=0.01))
    assert verdict.claimed == pytest.approx(verdict.delivered, rel=0.15)
    assert verdict.shares["model"] == 0 and verdict.shares["claim"] < 0.1


def test_a_split_is_not_marked_by_its_first_round_alone():
    paper = HOMEWORKS[1].draw(PrivateFarm(0))
    rows, answers = paper.tables["survey.csv"], students.linear(paper)

    def share(rounds):
        handed_in = form.text(1, "a", "0", answers | {"rounds": list(rounds)})
        assert len(handed_in) < 500_000
        again = form.checked(1, json.loads(handed_in)["answers"])
        return HOMEWORKS[1].judge(again, paper.key).shares["split"]

    assert share(LeaveOneGroupOut().split(rows, groups=paper.key["fields"])) == 1
    assert share([answers["rounds"][0], *KFold(3).split(rows)]) == 0
    assert share(TimeSeriesSplit(100).split(rows)) == 0  # its first round trains on 100 rows


def test_the_expected_bill_is_the_bill_on_many_plots():
    from honest_eval.classroom.homework import disease

    world = disease.Disease.on(PrivateFarm(0), prevalence=0.1, noise=0.9)
    plots = world.farm.plots(200_000, "many", 0.1, 0.9)
    true = world.risk(world.traits(200_000, "many", 0.1), 0.1)
    assert true == pytest.approx(plots.p_true.to_numpy())
    spray, y = true >= 0.2, plots.diseased == 1
    paid = 1000 * np.mean(10 * (spray & ~y) + 40 * (~spray & y))
    key = {"true": true, "false_alarm": 10, "miss": 40}
    assert disease.bill(spray, key) == pytest.approx(paid, rel=0.03)


@pytest.mark.parametrize(
    ("number", "way", "changes", "named"),
    [
        (1, students.linear, {}, []),
        (1, students.linear, {"claimed_mae": lambda c: c / 2}, ["claim too low"]),
        (1, students.linear, {"predicted": np.sort}, ["predictions unrelated to the table"]),
        (1, students.linear, {"predicted": lambda p: p + 3}, ["weak model", "claim too low"]),
        (2, students.logistic, {}, []),
        (2, students.logistic, {"claimed_bill": lambda c: c / 1000}, ["bill in other units"]),
        (
            2,
            students.logistic,
            {"probability": lambda p: 1 - p},
            ["probability of the wrong class"],
        ),
        (2, students.logistic, {"probability": lambda p: p / 5}, ["poor probabilities"]),
        (2, lambda p: students.logistic(p, cutoff=0.004), {}, ["cutoff does not fit the prices"]),
        (3, students.refit, {}, []),
        (3, students.refit, {"first_season": lambda s: s + 1}, ["wrong season"]),
        (3, students.refit, {"change": lambda _: "Covariate shift"}, ["wrong kind of change"]),
    ],
)
def test_the_feedback_names_what_went_wrong_and_no_more(number, way, changes, named):
    assert [mistake.name for mistake in judged(number, way, **changes).mistakes] == named


def test_the_odd_season_moves_the_readings_and_not_the_risk():
    paper = HOMEWORKS[3].draw(PrivateFarm(0))
    seasons, odd = paper.tables["seasons.csv"], paper.key["odd"]
    usual, strange = (seasons[seasons.season == number] for number in (1, odd))
    moved = (strange.mean() - usual.mean()) / usual.std()
    assert moved[list(paper.words["columns"])].abs().max() > 0.5 and abs(moved.risk) < 0.1
    (mistake,) = judged(3, students.refit, first_season=lambda _: odd).mistakes
    assert mistake.name == "harmless alarm taken for the change"
