import json
import random
from fractions import Fraction
from itertools import permutations

import pytest
import sympy

import shapgame as sg
from shapgame.solutions.engine.programs import double_description
from tests.naive import fraction, fractions
from tests.solutions import brute as naive
from tests.solutions.brute import awkward, game_of, table_of


def points(stable):
    return [tuple(fractions(vertex)) for vertex in stable.vertices]


@pytest.mark.parametrize("seed", range(16))
def test_vertices_emptiness_and_membership_match_the_definition(seed):
    rng, n = random.Random(seed), (1, 2, 3, 3, 3, 3, 3, 4)[seed % 8]
    table = [rng.randint(0, s.bit_count() ** 2 // 2) for s in range(2**n - 1)] + [n + seed % 4]
    for game in [*awkward(table, seed), game_of([-value for value in table], cost=True)]:
        sign, stable = -1 if game.cost else 1, sg.core(game)
        values = [sign * value for value in table_of(game)]
        expected = sorted(tuple(sign * x for x in p) for p in naive.core_vertices(values))
        assert points(stable) == expected
        assert stable.is_empty == (not expected) == (stable.point is None)
        for x in expected:
            assert x in stable
            assert [x[0] + Fraction(1, 10**500), *x[1:]] not in stable
        if weights := stable.balanced_collection:
            for player in game.players:
                assert sum(w for s, w in weights.items() if player in s) == 1
            assert min(weights.values()) > 0
            assert sum(fraction(w) * values[game.mask(s)] for s, w in weights.items()) > values[-1]
        assert (weights is None) == bool(expected)


@pytest.mark.parametrize("n", [2, 3, 4, 5, 6])
def test_a_convex_game_has_the_marginal_vectors_as_vertices_and_the_shapley_value_inside(n):
    game = sg.random_game(n, "convex", n)
    table, marginal = table_of(game), set()
    for order in permutations(range(n)):
        rooms = [sum(1 << j for j in order[: order.index(i)]) for i in range(n)]
        marginal.add(tuple(table[room | 1 << i] - table[room] for i, room in enumerate(rooms)))
    assert points(sg.core(game)) == sorted(marginal)
    assert sg.shapley(game) in sg.core(game)


@pytest.mark.parametrize("seed", range(12))
def test_the_least_core_is_the_core_at_the_prenucleolus_s_largest_excess(seed):
    game = sg.random_game(2 + seed % 3, ("general", "simple")[seed % 2], seed)
    table, least = table_of(game), sg.least_core(game)
    x = naive.nucleolus(table, pre=True)
    epsilon = max(table[s] - naive.paid(x, s) for s in range(1, len(table) - 1))
    assert fraction(least.epsilon) == epsilon
    assert points(least) == naive.core_vertices([0, *(v - epsilon for v in table[1:-1]), table[-1]])
    assert x in least and least.point in least and not least.is_empty
    costs = sg.least_core(game_of([-value for value in table], cost=True))
    assert costs.epsilon == least.epsilon and [-share for share in x] in costs


@pytest.mark.parametrize("seed", range(20))
def test_a_family_s_own_tests_decide_membership(seed, monkeypatch):
    rng = random.Random(seed)
    monkeypatch.setattr("shapgame.solutions.stability.core._TABLE_PLAYERS", 0)
    amounts = [rng.randint(1, 5) for _ in range(4)]
    for game in (
        sg.airport(amounts),
        sg.bankruptcy(rng.randint(0, sum(amounts)), amounts),
        sg.weighted_voting(amounts, rng.randint(1, sum(amounts))),
        sg.additive(amounts, cost=bool(seed % 2)),
        sg.glove(2, 1 + seed % 3),
    ):
        table, sign = table_of(game), -1 if game.cost else 1
        assert sg.is_balanced(game) == sg.is_balanced(game_of(table, cost=game.cost))
        for step in range(6):
            x = fractions(sg.prenucleolus(game))
            giver, taker = rng.sample(range(game.n), 2)
            x[giver], x[taker] = x[giver] - Fraction(step, 3), x[taker] + Fraction(step, 3)
            inside = all(sign * (naive.paid(x, s) - value) >= 0 for s, value in enumerate(table))
            assert (x in sg.core(game)) == inside


def test_large_families():
    runway = sg.airport(range(1, 101))
    assert sg.shapley(runway) in sg.core(runway)
    majority = sg.core(sg.weighted_voting([1] * 101, 51))
    assert set(majority.balanced_collection.values()) == {sympy.Rational(1, 100)}
    assert "The core is empty" in majority.to_text()
    assert sg.core(sg.glove(40, 50)).to_json()["point"]["L1"] == "1"


def test_limits(monkeypatch):
    with pytest.raises(sg.LimitError, match="up to 10 players"):
        sg.core(sg.airport(range(11))).vertices  # noqa: B018
    monkeypatch.setattr(double_description, "MAX_VERTICES", 20)
    with pytest.raises(sg.LimitError, match="more than 20 vertices"):
        sg.core(sg.random_game(5, "convex")).vertices  # noqa: B018
    with pytest.raises(sg.UndefinedError, match="one player"):
        sg.least_core(sg.Game({"A": 1}))


def test_displays():
    stable = sg.core(sg.Game({"<b>": 5, "B": 3, "<b>,B": 10}))
    assert "<b>" not in stable.to_html()
    assert json.loads(json.dumps(stable.to_json()))["vertices"][1] == {"<b>": "7", "B": "3"}
    empty = sg.core(sg.Game.from_function("ABC", lambda s: len(s) > 1)).to_json()
    assert empty["balanced_collection"][0] == {"coalition": ["A", "B"], "weight": "1/2"}
