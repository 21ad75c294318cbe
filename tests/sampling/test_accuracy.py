from functools import cache

import numpy as np
import pytest

from shapgame.sampling.dispatch import estimate
from tests.sampling.known import (
    Known,
    product_values,
    random_unanimities,
    ridge,
    tabulated,
    unanimities,
    voting,
)


def products(n):
    inside, outside = np.random.default_rng(0).uniform(0.7, 1.1, (2, 6, n))
    return Known(
        lambda present: np.where(present[:, None], inside, outside).prod(axis=2).sum(axis=1),
        product_values(inside, outside).sum(axis=0),
    )


GAMES = {
    "products": products(20),
    "saturating": ridge(np.arange(-8, 12), lambda total: np.tanh(total / 15 - 1)),
    "majority": voting(np.arange(1, 20), 0.5),
    "supermajority": voting(np.arange(1, 17) ** 2, 0.7),
    "unanimities": random_unanimities(18, 30, 7, 0),
}


def errors(game, budget, method, seeds):
    """Return the errors and standard errors, seeds by players."""
    runs = [estimate(game.evaluate, len(game.truth), budget, method, s) for s in range(seeds)]
    values = np.array([run.values[:, 0] for run in runs])
    stderr = np.array([run.stderr[:, 0] for run in runs])
    return values - game.truth, stderr


@cache
def study(name, method):
    return errors(GAMES[name], 400, method, 10)


@pytest.mark.parametrize("game", [products(9), voting(np.arange(1, 10), 0.6)])
def test_the_known_values_match_brute_force(game):
    assert game.truth == pytest.approx(tabulated(game.evaluate, 9).truth, abs=1e-12)


@pytest.mark.parametrize("name", GAMES)
def test_the_default_beats_kernelshap(name):
    assert 2 * np.mean(study(name, "auto")[0] ** 2) < np.mean(study(name, "kernel")[0] ** 2)


@pytest.mark.parametrize("method", ["auto", "kernel", "sampling"])
def test_intervals_cover(method):
    covered = [np.mean(np.abs(e) <= 1.96 * s) for e, s in (study(name, method) for name in GAMES)]
    assert 0.9 <= np.mean(covered) <= 0.99 and min(covered) >= 0.85


def test_permutation_sampling_is_unbiased():
    error, _ = errors(GAMES["majority"], 200, "sampling", 400)
    assert (np.abs(error.mean(axis=0)) < 4 * error.std(axis=0) / 20).all()


def test_a_few_interactions_are_found_exactly():
    groups = [[0, 5, 9], [3, 4, 20, 21], [9, 11, 29], [2], [7, 8]]
    error, _ = errors(unanimities(30, groups, np.array([1, -2, 3, 1, 2])), 600, "auto", 2)
    assert np.abs(error).max() < 1e-4


@pytest.mark.parametrize("method", ["auto", "kernel"])
def test_the_error_vanishes_as_the_budget_nears_every_coalition(method):
    table = np.random.default_rng(0).normal(size=2**9)
    game = tabulated(lambda present: table[present @ 2 ** np.arange(9)], 9)
    error, stderr = errors(game, 2**9 - 2, method, 3)
    assert np.abs(error).max() < 0.01 and stderr.max() < 0.02


def test_pairs_beyond_the_fit_go_on_helping():
    game = voting(np.arange(1, 25), 0.6)
    error, stderr = errors(game, 300_000, "auto", 1)
    assert np.mean(error**2) < np.mean(errors(game, 4000, "kernel", 1)[0] ** 2) / 75
    assert 0.5 < np.std(error / stderr) < 1.5


@pytest.mark.parametrize(("budget", "method"), [(4800, "auto"), (100_000, "kernel")])
def test_hundreds_of_players(budget, method):
    error, stderr = errors(random_unanimities(300, 300, 5, 0), budget, method, 1)
    assert 0.9 <= np.mean(np.abs(error) <= 1.96 * stderr) <= 0.99


@pytest.mark.parametrize("rule", [lambda size: size == 1, lambda size: size > 12])
def test_a_game_of_size_alone_is_shared_equally(rule):
    game = Known(lambda present: rule(present.sum(axis=1)), np.full(20, rule(20) / 20))
    assert np.abs(errors(game, 320, "auto", 1)[0]).max() < 1e-6
