import random
from fractions import Fraction

import numpy as np
import pytest
import sympy

import shapgame as sg
from shapgame.checks.stability import check_nucleolus
from shapgame.solutions.engine.programs import highs_warm_start, sequential_lp
from tests.naive import fractions
from tests.solutions import brute as naive
from tests.solutions.brute import awkward, game_of, table_of


def degenerate(n, seed):
    """Few distinct values, so that excesses tie everywhere."""
    rng = random.Random(seed)
    table = [rng.randint(0, 1 + seed % 3) * (s.bit_count() > seed % 2) for s in range(2**n)]
    table[0], table[-1] = 0, sum(table[1 << i] for i in range(n)) + rng.randint(0, 3)
    return table


def tabulated(game):
    return sg.Game.from_vector(game.table, game.players, game.cost)


def agrees_with_the_definition(game):
    sign = -1 if game.cost else 1
    table = [sign * value for value in table_of(game)]
    assert fractions(sg.prenucleolus(game)) == [sign * x for x in naive.nucleolus(table, pre=True)]
    if sum(table[1 << i] for i in range(game.n)) > table[-1]:
        with pytest.raises(sg.UndefinedError, match="no imputations"):
            sg.nucleolus(game)
    else:
        assert fractions(sg.nucleolus(game)) == [sign * x for x in naive.nucleolus(table)]


@pytest.mark.parametrize("seed", range(60))
def test_degenerate_games(seed):
    agrees_with_the_definition(game_of(degenerate((3, 4, 4, 2, 4)[seed % 5] + (seed > 56), seed)))


@pytest.mark.parametrize("seed", range(6))
def test_near_ties_extreme_scales_floats_costs_and_baselines(seed):
    for game in awkward(degenerate(3 + seed // 4, seed), seed):
        agrees_with_the_definition(game)


def test_one_part_in_ten_to_the_eighteen():
    big = 10**18
    game = sg.Game({"A,B": big + 1, "A,C": big, "B,C": big, "A,B,C": big}, default=0)
    third = Fraction(big + 1, 3)  # the three pairs have equal excesses
    assert fractions(sg.nucleolus(game)) == [third, third, big - 2 * third]


def test_one_player():
    assert sg.nucleolus(sg.Game({"": 2, "A": 7})) == sg.prenucleolus(sg.Game({"A": 5})) == {"A": 5}


def test_symbols_are_refused():
    with pytest.raises(sg.UndefinedError, match="subs"):
        sg.nucleolus(sg.Game({"A": 0, "B": 0, "A,B": sympy.Symbol("a")}))


@pytest.mark.parametrize("seed", range(40))
def test_each_formula_equals_the_linear_programs(seed):
    rng = random.Random(seed)
    n = 1 + seed % 11
    amounts = [Fraction(rng.randint(0, rng.choice([3, 40])), rng.choice([1, 3])) for _ in range(n)]
    games = [
        sg.bankruptcy(sum(amounts) * Fraction(rng.randint(0, 6), 6), amounts),
        sg.airport(amounts),
        sg.airport([k * k + rng.randint(0, 9) for k in range(n)]),
        sg.additive(amounts),
        sg.glove(rng.randint(1, 4), rng.randint(1, 4)),
        sg.weighted_voting([*amounts, 50], sum(amounts) / 2 + 50),
    ]
    for game in games:
        assert (
            sg.nucleolus(game) == sg.nucleolus(tabulated(game)) == sg.prenucleolus(tabulated(game))
        )


def test_formulas_need_no_table():
    assert set(sg.nucleolus(sg.bankruptcy(500, [10] * 1000)).values()) == {sympy.Rational(1, 2)}
    shares = sg.nucleolus(sg.airport(range(1, 2001)))
    assert (shares[1], shares[2], shares.total) == (
        sympy.Rational(1, 2),
        sympy.Rational(3, 4),
        2000,
    )


def test_a_homogeneous_constant_sum_game_pays_in_proportion_to_weight():
    game = sg.weighted_voting([10] + [1] * 11, 11)  # the apex game; Peleg, 1968
    assert fractions(sg.nucleolus(game)) == [Fraction(10, 21)] + [Fraction(1, 21)] * 11


@pytest.mark.parametrize("seed", range(6))
def test_generating_constraints_with_a_guide_equals_pricing_them_all(seed, monkeypatch):
    games = list(awkward(degenerate(7 + seed % 3, seed), seed))
    monkeypatch.setattr(sequential_lp, "_WHOLE_POOL", 0)
    monkeypatch.setattr(sequential_lp, "_GUIDED", 0)
    guided = [sg.prenucleolus(game) for game in games]
    for game, x in zip(games, guided, strict=True):
        assert "Kohlberg" in check_nucleolus(game, x, pre=True).message
    monkeypatch.setattr(sequential_lp, "_WHOLE_POOL", 99)
    monkeypatch.setattr(sequential_lp, "_GUIDED", 99)
    assert [sg.prenucleolus(game) for game in games] == guided


def test_a_wrong_or_stalled_guide_changes_nothing(monkeypatch):
    game, rng = sg.random_game(12, "superadditive"), np.random.default_rng(0)
    right = sg.nucleolus(game)
    monkeypatch.setattr(highs_warm_start, "_ITERATIONS", 1)
    assert sg.nucleolus(game) == right

    def nonsense(excesses, start, directions, free, pool, floors):
        return rng.choice(pool, rng.integers(12)).tolist(), pool

    monkeypatch.setattr(sequential_lp, "guess_basis", nonsense)
    assert all(sg.nucleolus(game) == right for _ in range(5))


@pytest.mark.parametrize("seed", range(30))
def test_it_is_in_the_core_whenever_there_is_one(seed):
    game = sg.random_game(3 + seed % 4, ("superadditive", "convex", "simple")[seed % 3], seed)
    x, table = fractions(sg.prenucleolus(game)), table_of(game)
    stable = all(naive.paid(x, s) >= value for s, value in enumerate(table))
    assert stable == sg.is_balanced(game)
    assert not stable or sg.nucleolus(game) in sg.core(game)
