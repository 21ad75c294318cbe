import random

import pytest
import sympy

import shapgame as sg
from shapgame.solutions.stability.reduced import reduced_game_by_definition
from tests.solutions.brute import awkward
from tests.solutions.stability.samples import COSTS, tied_game


def test_worked_examples():
    values = [1, 2, 0, 1, 6, 3, 4, 5, 3, 7, 9, 8, 10, 11, 16]
    game = sg.Game.from_array(values, "ABCD", order="lexicographic")
    assert sg.reduced_game(game, "A,C", [4, 5, 3, 4]) == sg.Game({"A": 1, "C": 3, "A,C": 7})
    expected = sg.Game({"A": 5, "B": 7, "A,B": 10}, cost=True)
    assert sg.reduced_game(COSTS, "A,B", [4, 6, 8]) == expected


def test_every_reduced_game_matches_the_definition():
    rng = random.Random(0)
    for game in awkward([rng.randint(0, 9) for _ in range(16)], 0):
        x = {p: game.worth * rng.randint(-3, 3) / 7 for p in game.players}
        for S in game.coalitions():
            reduced = sg.reduced_game(game, S, x)
            assert (reduced.cost, reduced.baseline) == (game.cost, game.baseline)
            found = {T: reduced[T] - reduced.baseline for T in reduced.coalitions()}
            assert found == reduced_game_by_definition(game, S, x)


@pytest.mark.parametrize("seed", range(6))
def test_the_prenucleolus_is_consistent(seed):
    """Sobolev (1975)."""
    game = tied_game(4, seed)
    x = sg.prenucleolus(game)
    for S in game.coalitions():
        assert sg.prenucleolus(sg.reduced_game(game, S, x)) == {i: x[i] for i in S}


def test_symbols_stay_until_they_must_be_compared(work_game):
    a = sympy.Symbol("a")
    assert sg.reduced_game(work_game, "A", [0, a, 1])["A"] == 14 - a
    with pytest.raises(sg.UndefinedError, match="compare"):
        sg.reduced_game(work_game, "A,B", [0, 1, a])
    with pytest.raises(sg.InputError, match="at least one player"):
        sg.reduced_game(work_game, "", [5, 5, 5])
