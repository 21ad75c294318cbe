import random
from fractions import Fraction
from itertools import combinations

import numpy as np
import pytest
import sympy

import shapgame as sg
from shapgame.exact.subsets import membership
from tests.naive import fraction, fractions
from tests.solutions.brute import awkward, holds, table_of


def is_given_by(game, value):
    """Both routes, coalition by coalition and the whole table, give value(positions)."""
    expected = [value([i for i in range(game.n) if s >> i & 1]) for s in range(2**game.n)]
    lazy = game.values(membership(np.arange(2**game.n), game.n))
    assert list(map(fraction, lazy.tolist())) == expected
    assert list(map(fraction, game.table.tolist())) == expected


@pytest.mark.parametrize("seed", range(15))
def test_values(seed):
    rng, n = random.Random(seed), 1 + seed % 5
    top = (3, 2**61, 10**30)[seed % 3]
    w = [Fraction(rng.randint(1, top), rng.choice([1, 1, 7])) for _ in range(n)]
    q = sum(w) * Fraction(rng.randint(1, 4), 4)
    is_given_by(sg.weighted_voting(w, q), lambda s: sum(w[i] for i in s) >= q)
    is_given_by(sg.airport(w), lambda s: max((w[i] for i in s), default=0))
    is_given_by(sg.bankruptcy(q, w), lambda s: max(0, q - sum(w) + sum(w[i] for i in s)))
    is_given_by(sg.additive(w), lambda s: sum(w[i] for i in s))
    is_given_by(sg.glove(n, 2), lambda s: min(sum(i < n for i in s), sum(i >= n for i in s)))
    is_given_by(sg.unanimity({1, n}, n), lambda s: {0, n - 1} <= set(s))
    links = {pair: rng.randint(0, top) for pair in combinations(range(n + 1), 2)}

    def kruskal(s):
        part, total = {node: node for node in [0, *(i + 1 for i in s)]}, 0
        for a, b in sorted(links, key=links.get):
            if a in part and b in part and part[a] != part[b]:
                total += links[a, b]
                part = {node: part[a] if p == part[b] else p for node, p in part.items()}
        return total

    matrix = [[links.get((min(a, b), max(a, b)), 0) for b in range(n + 1)] for a in range(n + 1)]
    is_given_by(tree := sg.spanning_tree(matrix), kruskal)
    assert sg.nucleolus(tree) in sg.core(tree) and holds(table_of(tree), "subadditive")


def test_typed_decimals_and_names():
    game = sg.weighted_voting({"A": 0.1, "B": 0.7, "C": "20%"}, 0.8)
    assert (game["A,B"], game.weights[0], game.quota) == (1, Fraction(1, 10), Fraction(4, 5))
    assert sg.airport({"A": 1, "B": 2}, players="BA").costs == (2, 1)
    with pytest.raises(AttributeError):
        game.quota = 1


@pytest.mark.parametrize("kind", ["superadditive", "convex", "simple"])
def test_random_games_have_their_property(kind):
    games = [sg.random_game(1 + seed % 6, kind, seed) for seed in range(24)]
    assert all(holds(table_of(game), kind) for game in games)
    assert games[5] == sg.random_game(6, kind, 5) != games[11]


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: sg.weighted_voting([1, 2], 4), "no coalition would win"),
        (lambda: sg.weighted_voting([1, 2], 0), "even the empty"),
        (lambda: sg.weighted_voting(3, [1, 2]), "one weight for each player"),
        (lambda: sg.weighted_voting([1, -2], 1, "AB"), "weight of player B is -2"),
        (lambda: sg.weighted_voting([1, float("nan")], 1), "weight of player 2"),
        (lambda: sg.airport([sympy.sqrt(2)]), "rational"),
        (lambda: sg.airport([]), "at least one player"),
        (lambda: sg.bankruptcy(9, [1, 2]), "more than the claims"),
        (lambda: sg.glove(["A"], ["A"]), "listed twice"),
        (lambda: sg.glove(0, 2), "at least one left"),
        (lambda: sg.unanimity([], 3), "at least one player"),
        (lambda: sg.spanning_tree([[0, 1], [2, 0]]), "way back, 2"),
        (lambda: sg.spanning_tree([[0, 1], [1]]), "square matrix"),
        (lambda: sg.random_game(10**9), "limit is 28"),
        (lambda: sg.random_game(3, "nice"), "general"),
        (lambda: sg.savings(sg.glove(1, 1)), "cost=True"),
        (lambda: sg.subgame(sg.glove(1, 1), []), "at least one player"),
    ],
)
def test_errors_say_why(call, message):
    with pytest.raises(sg.ShapgameError, match=message):
        call()


@pytest.mark.parametrize("lazy", [False, True])
def test_operations(lazy):
    for plain in awkward([0, 3, 1, 4, 1, 5, 9, 2], 0):
        game = sg.Game.from_function(3, plain.__getitem__, cost=plain.cost) if lazy else plain
        v = [fraction(value) for value in plain.table.tolist()]

        def at(s, v=v):
            return v[sum(1 << i for i in s)]

        def surplus(s, v=v):
            return at(s) - v[0] - sum(v[1 << i] - v[0] for i in s)

        is_given_by(sg.dual(game), lambda s, v=v: v[7] + v[0] - at({0, 1, 2} - set(s)))
        is_given_by(sg.subgame(game, (3, 1)), lambda s: at(2 * i for i in s))
        is_given_by(sg.merge_players(game, (1, 3)), lambda s: at(s + [2] * (0 in s)))
        is_given_by(sg.zero_normalize(game), surplus)
        if game.cost:
            is_given_by(sg.savings(game), lambda s: -surplus(s))
            assert not sg.savings(game).cost
        assert sg.dual(sg.dual(game)) == game
        assert fractions(sg.shapley(sg.dual(game))) == fractions(sg.shapley(plain))
