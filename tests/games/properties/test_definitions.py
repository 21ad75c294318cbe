"""The searches for properties and roles give what the plain definitions do."""

import random
from itertools import combinations

import pytest

import shapgame as sg
from shapgame.games.coalition_worths import worths
from shapgame.games.properties import roles
from shapgame.games.properties.definitions import PROPERTIES


def small_games():
    rng = random.Random(0)
    for k in range(150):
        n = 1 + k % 3
        yield sg.Game.from_array([rng.randint(0, 1 + k % 2) for _ in range(2**n)], order="binary")


@pytest.mark.parametrize("prop", PROPERTIES, ids=lambda prop: prop.name)
def test_properties(prop):
    predicate = getattr(sg, "is_" + prop.name.replace("-", "_"))
    found = [predicate(game) for game in small_games()]
    assert found == [prop.definition(worths(g), frozenset(g.players)) for g in small_games()]
    assert set(found) == {True, False}


def test_roles():
    for game in small_games():
        assert list(sg.null_players(game)) == roles.null_players_by_definition(game)
        assert list(sg.dummy_players(game)) == roles.dummy_players_by_definition(game)
        classes = sg.symmetry_classes(game)
        for i, j in combinations(game.players, 2):
            together = any({i, j} <= set(group) for group in classes)
            assert together == roles.symmetric_by_definition(game, i, j)
