from math import comb

import numpy as np
import pytest

import shapgame as sg
from shapgame.sampling.dispatch import estimate
from tests.sampling.known import glove, tabulated, weighted_vote

each_method = pytest.mark.parametrize("method", ["auto", "kernel", "sampling"])


def coverage_and_width(game, method, seeds):
    """Return the share of 95% intervals that hold, and the stated error over the real one."""
    n = len(game.truth)
    runs = [estimate(game.evaluate, n, 32 * n, method, seed) for seed in range(seeds)]
    errors = np.array([run.values[:, 0] for run in runs]) - game.truth
    stderr = np.array([run.stderr[:, 0] for run in runs])
    assert stderr.min() > 0
    return np.mean(np.abs(errors) <= 1.96 * stderr), np.sqrt(np.sum(stderr**2) / np.sum(errors**2))


@each_method
@pytest.mark.parametrize(
    ("weights", "quota"),
    [
        ([20] + [1] * 19, 23),
        ([20] + [1] * 19, 37),
        ([40] + [1, 2, 3] * 6, 46),
        ([20, 20] + [1] * 18, 43),
    ],
)
def test_intervals_hold_on_votes_with_a_veto_and_are_not_padded(method, weights, quota):
    coverage, width = coverage_and_width(weighted_vote(weights, quota), method, 30)
    assert coverage >= 0.9 and width <= 2


def test_a_glove_that_never_came_first_is_not_taken_for_a_dictator():
    result = sg.estimate_shapley(sg.glove(1, 19), 640, "sampling", seed=2)
    assert result.values.tolist() == [1] + [0] * 19  # this sample shows no exception
    low, high = result.interval()
    truth = np.array([19 / 20] + [1 / 380] * 19)
    assert (low < truth).all() and (truth < high).all()


@pytest.mark.parametrize("method", ["kernel", "sampling"])
def test_intervals_hold_on_a_glove_game(method):
    coverage, width = coverage_and_width(glove(1, 19), method, 50)
    assert coverage >= 0.9 and width <= 2


@pytest.mark.parametrize("method", ["auto", "kernel"])
def test_vetoes_who_never_met_in_a_losing_coalition_leave_doubt(method):
    game = weighted_vote([20, 20] + [1] * 18, 43)
    runs = [estimate(game.evaluate, 20, 320, method, seed) for seed in range(12)]
    fooled = [run for run in runs if np.abs(run.values[2:]).max() < 1e-9]
    assert fooled
    # A small player is pivotal when it comes right after both vetoes and two of the other 17.
    assert game.truth[2] == pytest.approx(comb(17, 2) / (20 * comb(19, 4)))
    for run in fooled:
        assert (np.abs(run.values[:, 0] - game.truth) <= 1.96 * run.stderr[:, 0]).all()


def test_the_known_glove_values_match_brute_force():
    game = glove(3, 6)
    assert game.truth == pytest.approx(tabulated(game.evaluate, 9).truth, abs=1e-12)
