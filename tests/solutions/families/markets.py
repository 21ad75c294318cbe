"""What the tests of markets and networks share."""

from fractions import Fraction

import numpy as np

import shapgame as sg
from shapgame.exact.subsets import membership


def amount(rng, seed):
    """Few distinct values, which make ties; or many; or too wide for a float or a machine word."""
    top = (2, 30, 2**55, 10**30)[seed % 4]
    return Fraction(rng.randint(0, top), rng.choice([1, 1, 1, 3]))


def plain(game):
    """The same values, with nothing known of the family."""
    return sg.Game.from_vector(game.table, game.players, game.cost)


def assert_values(game, value):
    """Coalition by coalition, and as a whole table, the game gives value(positions)."""
    expected = [value([i for i in range(game.n) if s >> i & 1]) for s in range(2**game.n)]
    assert game.values(membership(np.arange(2**game.n), game.n)).tolist() == expected
    assert game.table.tolist() == expected


def assert_totally_balanced(game):
    table = plain(game)
    assert all(sg.is_balanced(sg.subgame(table, S)) for S in game.coalitions())
    assert sg.is_totally_balanced(game) and sg.is_totally_balanced(table)
    assert sg.is_monotone(table) and sg.is_superadditive(table)
