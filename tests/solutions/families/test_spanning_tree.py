import random
from itertools import combinations

import pytest

import shapgame as sg
from shapgame.solutions.families.spanning_tree import bird_by_definition


def test_three_towns():
    game = sg.spanning_tree([[0, 9, 14, 11], [9, 0, 3, 8], [14, 3, 0, 4], [11, 8, 4, 0]], "ABC")
    assert [game[S] for S in game.coalitions()] == [9, 14, 11, 12, 17, 15, 16]
    assert sg.bird(game) == sg.core(game).point == {"A": 9, "B": 3, "C": 4}


def test_of_two_equally_near_the_first_listed_joins_first():
    assert sg.bird(sg.spanning_tree([[0, 5, 5], [5, 0, 1], [5, 1, 0]])) == {1: 5, 2: 1}


@pytest.mark.parametrize("seed", range(30))
def test_birds_rule_is_in_the_core(seed):
    rng, size = random.Random(seed), 2 + seed % 6
    costs = [[0] * size for _ in range(size)]
    for i, j in combinations(range(size), 2):
        costs[i][j] = costs[j][i] = f"{rng.randint(0, (3, 50, 10**30)[seed // 10])}/7"
    game = sg.spanning_tree(costs)
    assert sg.bird(game) == bird_by_definition(game)
    assert sg.bird(game) in sg.core(sg.Game.from_vector(game.table, game.players, cost=True))


def test_birds_rule_needs_links():
    with pytest.raises(sg.UndefinedError, match=r"spanning_tree\(costs\)"):
        sg.bird(sg.airport([1, 2]))
