import numpy as np
import pytest
from sklearn.linear_model import LinearRegression

from helpers import Farm
from helpers.simulations.farm import READINGS


@pytest.mark.parametrize("draw", [Farm.plots, Farm.fields])
def test_a_batch_repeats_and_another_name_or_seed_is_fresh(draw):
    assert draw(Farm(1), 5, "a").equals(draw(Farm(1), 5, "a"))
    assert not draw(Farm(1), 5, "a").equals(draw(Farm(1), 5, "b"))
    assert not draw(Farm(1), 5, "a").equals(draw(Farm(2), 5, "a"))


@pytest.mark.parametrize("prevalence, noise", [(0.146, 1), (0.02, 0.5), (0.5, 3)])
def test_the_true_probability_is_calibrated(prevalence, noise):
    plots = Farm().plots(200_000, "a", prevalence, noise)
    assert plots.diseased.mean() == pytest.approx(prevalence, abs=0.005)
    for _, band in plots.groupby((plots.p_true * 5).astype(int)):
        standard_error = np.sqrt((band.p_true * (1 - band.p_true)).sum())
        assert abs(band.diseased.sum() - band.p_true.sum()) <= 4 * standard_error + 1e-6


def test_prevalence_leaves_the_look_of_each_class_alone():
    common, rare = (Farm().plots(200_000, "a", share) for share in (0.5, 0.05))
    difference = common.groupby("diseased")[READINGS].mean() - rare.groupby("diseased").mean()
    assert difference[READINGS].abs().max().max() < 0.15


def test_field_effect_and_noise_are_standard_deviations():
    quiet = Farm().fields(500, "a", points=20, field_effect=0, noise=0.4)
    assert (quiet["yield"] - quiet.yield_true).std() == pytest.approx(0.4, rel=0.05)
    varied = Farm().fields(2_000, "a", points=5, field_effect=1.5, noise=0)
    levels = (varied["yield"] - varied.yield_true).groupby(varied.field).mean()
    assert levels.std() == pytest.approx(1.5, rel=0.07)


def test_seasons_differ_by_their_heat_sums():
    survey = Farm().fields(30, "a", points=1, seasons=2, weather=1).set_index(["season", "field"])
    heat = (Farm().temperatures(30, "a", seasons=2, weather=1) - 10).clip(lower=0).sum(axis=1)
    change = survey.yield_true[1] - survey.yield_true[0]
    fit = LinearRegression().fit((heat[1] - heat[0]).to_frame(), change)
    assert 100 * fit.coef_[0] == pytest.approx(0.5)
