"""Games given by their dividends."""

import random

import pytest
import sympy
from sympy import Rational

import shapgame as sg
from tests.voting_systems import as_table


def test_three_dividends():
    game = sg.Game.from_dividends({"A": "5", "A,B": "2", "A,B,C": "-3/2"})
    assert game == sg.Game({"A": 5, "A,B": 7, "A,C": 5, "A,B,C": "11/2"}, default=0)
    assert sg.shapley(game) == {"A": "11/2", "B": "1/2", "C": "-1/2"}


@pytest.mark.parametrize("seed", range(45))
def test_shortcuts_equal_the_table(seed):
    rng, n = random.Random(seed), 1 + seed % 9
    amounts = [[1], [-1, 0, 2, Rational(1, 3)], [10**30, 7], [sympy.Symbol("a"), 1]][seed % 4]
    keys = {frozenset(rng.sample(range(1, n + 1), rng.randint(0, n))) for _ in range(4)}
    given = {key: rng.choice(amounts) for key in sorted(keys, key=sorted)}
    game = sg.Game.from_dividends(given, n, cost=seed % 2)

    def worth(S):
        return sum(amount for T, amount in given.items() if T <= S)

    table = as_table(sg.Game.from_function(n, worth, cost=seed % 2))
    concepts = [sg.shapley, sg.banzhaf, sg.null_players, sg.dummy_players, sg.symmetry_classes]
    concepts.append(lambda g: sg.semivalue(g, [Rational(2**s, 3 ** (n - 1)) for s in range(n)]))
    if seed % 4 < 3:
        concepts += [sg.is_convex, sg.is_monotone]
    for concept in concepts:
        assert concept(game) == concept(table)
    assert game[range(1, n)] == table[range(1, n)] and game.baseline == table.baseline
    assert sg.dividends(game) == sg.dividends(table)
    assert game == table


def test_a_thousand_players_need_no_table():
    game = sg.Game.from_dividends({(1, 2, 3): 6, (3, 1000): 1, (5,): 4}, 1000)
    assert (sg.shapley(game)[3], sg.banzhaf(game)[3]) == (Rational(5, 2), 2)
    assert len(sg.null_players(game)) == 995 and sg.is_convex(game)


@pytest.mark.parametrize(
    ("dividends", "message"),
    [
        ({"A,B": 1, "B,A": 1}, "two dividends"),
        ({"A": 1, "B": 1, "A+B": 2}, "player of its own"),
        ({"A": "many"}, "dividend of {A}"),
        ({}, "at least one player"),
        ([1, 2, 3], "mapping"),
    ],
)
def test_bad_dividends(dividends, message):
    with pytest.raises(sg.ShapgameError, match=message):
        sg.Game.from_dividends(dividends)


def test_the_dividends_of_a_large_game_list_those_that_are_not_zero():
    given = {(3, 100): 1, (1, 2, 3): 6, (7,): 0, (5,): 4}
    found = sg.dividends(sg.Game.from_dividends(given, 100))
    assert found.to_json() == {"5": "4", "3,100": "1", "1,2,3": "6"}
    assert (found[100, 3], found[1, 2], len(found)) == (1, 0, 3)
    assert "Every other coalition has 0" in str(found)
