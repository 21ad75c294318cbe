import random
from fractions import Fraction

import numpy as np
import pytest
import sympy

import shapgame as sg
from shapgame.checks import properties as checks
from shapgame.games.properties import predicates, search
from tests.solutions.brute import awkward, game_of, holds, table_of

NAMES = ["monotone", "superadditive", "subadditive", "convex", "concave", "simple", "constant_sum"]


def agrees_with_the_definitions(game):
    table = table_of(game)
    for name in NAMES:
        report = getattr(checks, f"check_{name}")(game)
        assert getattr(sg, f"is_{name}")(game) == report.ok == holds(table, name), name
        for finding in report.findings:
            s, t = map(game.mask, finding.witness)
            gap = table[s | t] + table[s & t] - table[s] - table[t]
            falls = s & t == s and table[t] < table[s]
            assert {
                "monotone": falls,
                "simple": falls or table[t] not in (0, 1) or (t == len(table) - 1 and not table[t]),
                "constant_sum": gap and s + t == s | t == len(table) - 1,
                "convex": gap < 0,
                "concave": gap > 0,
                "superadditive": gap < 0 and not s & t,
                "subadditive": gap > 0 and not s & t,
            }[name], name


@pytest.mark.parametrize("at_once", [7, 1])
@pytest.mark.parametrize("seed", range(20))
def test_tables(seed, at_once, monkeypatch):
    monkeypatch.setattr(search, "_AT_ONCE", at_once)
    monkeypatch.setattr(predicates, "_PROBE", min(at_once + 1, 7))
    n, kind = 1 + seed % 5, ("general", "superadditive", "convex", "simple")[seed % 4]
    table = [int(value) for value in table_of(sg.random_game(n, kind, seed))]
    if seed % 3 == 0:
        table = [s.bit_count() * 3 for s in range(2**n)]  # every inequality is a tie
    for game in awkward([value * (-1 if seed % 7 == 0 else 1) for value in table], seed):
        agrees_with_the_definitions(game)


@pytest.mark.parametrize("scale", [1, 10**6, 10**30])
def test_one_bad_split_among_all_the_others_is_found(scale):
    """In floor(|S|/2), two even parts tie with their union, and no shortcut applies."""
    n, part = 11, 0b10000100101
    table = [(s.bit_count() // 2 + 5 * (s & 1)) * scale for s in range(2**n)]
    assert sg.is_superadditive(game_of(table)) and sg.is_subadditive(-game_of(table))
    for s in range(2**n):  # raise all that hold the part, but for one coalition of six
        table[s] += s & part == part and s != part | 0b01000000010
    witness = checks.check_superadditive(game_of(table)).findings[0].witness
    assert set(witness) == {frozenset({1, 3, 6, 11}), frozenset({2, 10})}


def test_a_fault_of_one_bit_in_measured_floats():
    values = np.bitwise_count(np.arange(2**15)) * 2.0**40

    values[1::2] = values[::2]  # player 1 is null
    values[:2] = 2.0**-80
    assert sg.is_convex(game_of(values, floats="binary"))
    assert not sg.is_concave(game_of(values, floats="binary"))
    values[-1] = np.nextafter(values[-1], 0)
    assert not sg.is_convex(game_of(values, floats="binary"))
    assert not sg.is_monotone(game_of(values, floats="binary"))


@pytest.mark.parametrize("seed", range(60))
def test_a_family_s_shortcuts(seed, monkeypatch):
    monkeypatch.setattr(predicates, "_PROBE", 0)
    rng, n = random.Random(seed), 1 + seed % 5
    amounts = [1, *(rng.randint(0, (1, 3, 9)[seed % 3]) for _ in range(n - 1))]
    rng.shuffle(amounts)
    for game in (
        sg.weighted_voting(
            amounts, rng.choice([rng.randint(1, sum(amounts)), sum(amounts) // 2 + 1])
        ),
        sg.airport(amounts),
        sg.bankruptcy(rng.randint(0, sum(amounts)), amounts),
        sg.additive([a - seed % 2 for a in amounts]),
        sg.glove(1 + seed % 3, 1 + seed // 3 % 3),
    ):
        agrees_with_the_definitions(game)


def test_large_games_are_answered_without_a_table():
    odd, even = (
        sg.weighted_voting([2] * 100 + [1], 101),
        sg.weighted_voting([3] * 99 + [2] * 3, 152),
    )
    assert sg.is_simple(odd) and sg.is_constant_sum(odd) and sg.is_constant_sum(even)
    assert not sg.is_superadditive(sg.weighted_voting([3] * 98 + [2] * 4, 151))
    assert sg.is_superadditive(sg.weighted_voting([3] * 101 + [1], 152))  # no side weighs 152
    assert sg.veto_players(sg.weighted_voting([100] + [1] * 99, 101)) == (1,)
    message = checks.check_convex(sg.airport(range(500))).findings[0].message
    assert message == "c(N) = 499 is less than c(N ∖ {500}) + c({500}) = 997."
    assert sg.is_concave(sg.airport(range(500))) and not sg.is_convex(sg.airport(range(500)))
    assert not sg.is_convex(sg.Game.from_function(100, lambda s: min(len(s), 2)))
    with pytest.raises(sg.LimitError):
        sg.is_convex(sg.Game.from_function(100, lambda s: len(s) ** 2))


def test_the_limit_on_splits(monkeypatch):
    monkeypatch.setattr(search, "MAX_SPLIT_PLAYERS", 8)
    assert sg.is_superadditive(sg.random_game(9, "convex"))
    with pytest.raises(sg.LimitError, match="limit is 8"):
        sg.is_superadditive(game_of([s.bit_count() // 2 + s % 2 for s in range(2**9)]))


def test_essential():
    runway = sg.airport([1, 2])  # properties keep their literal meaning in a cost game
    assert sg.is_essential(sg.savings(runway)) and sg.is_essential(runway)
    dearer_together = sg.Game({"A": 5, "B": 3, "A,B": 9}, cost=True)
    assert not sg.is_essential(dearer_together) and not sg.check_essential(dearer_together)
    assert not sg.is_essential(sg.savings(sg.airport([0, 2])))
    assert sg.is_essential(sg.Game({"": 5, "A": 5, "B": 5, "A,B": 5 + Fraction(1, 10**30)}))
    assert not checks.check_essential(sg.additive([1, 2]))


def test_symbols():
    a = sympy.Symbol("a")
    game = sg.Game({"A": a, "B": 1 - a, "A,B": 1})
    assert sg.is_constant_sum(game) and not sg.is_essential(game)
    assert not checks.check_constant_sum(sg.Game({"A": a, "B": a, "A,B": 1}))
    for test in (sg.is_convex, sg.is_monotone, sg.is_simple):
        with pytest.raises(sg.UndefinedError, match="subs"):
            test(game)
