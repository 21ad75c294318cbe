import random
from math import comb

import pytest
from sympy import Rational

import shapgame as sg
from shapgame.solutions.stability.bargaining import (
    Bargaining,
    bargaining_set_by_definition,
    can_justify_by_definition,
)
from shapgame.solutions.stability.excess import excess
from tests.solutions.stability.samples import FIVE_TRADERS, MAJORITY, mixture, tied_game


def assert_evidence(game, x, bargaining, objection):
    """Check an objection and what answers it, from the values alone."""
    i, j, S, _, y, weights = objection
    sign, replies = -1 if game.cost else 1, [T for T in game.coalitions() if j in T and i not in T]
    assert i in S and j not in S and set(y) == S and y.total == game[S] - game.baseline
    assert all(sign * (y[k] - x[k]) > 0 for k in S)
    promised, counter = {**x, **y}, bargaining.counter_objection(objection)
    if objection.justified:
        assert counter is None and all(excess(game, promised, T) < 0 for T in replies)
        return
    T, z = counter
    assert T in replies and set(z) == T and z.total == game[T] - game.baseline
    assert all(sign * (z[k] - promised[k]) >= 0 for k in T)
    assert set(weights) <= set(replies) and min(weights.values()) > 0
    assert all(sum(w for T, w in weights.items() if k in T) <= 1 for k in S)
    needed = excess(game, x, S) if any(T & S for T in weights) else 0
    assert sum(w * excess(game, x, T) for T, w in weights.items()) >= needed


@pytest.mark.parametrize("seed", range(12))
def test_every_objection_matches_the_definition_and_has_its_evidence(seed):
    game, rng = tied_game(3 + seed % 3, seed), random.Random(seed)
    x = mixture([*sg.imputations(game).vertices, *[sg.nucleolus(game)] * (seed % 4 * 9)], rng)
    bargaining = Bargaining(game, x)
    objections = list(bargaining.objections())
    gaining = [S for S in game.coalitions() if excess(game, x, S) > 0]
    assert len(objections) == sum(len(S) * (game.n - len(S)) for S in gaining)
    for objection in objections:
        assert objection.justified == can_justify_by_definition(game, x, *objection[:3])
        assert_evidence(game, x, bargaining, objection)
    first = next((objection for objection in objections if objection.justified), None)
    assert bargaining.justified_objection() == first
    assert sg.check_bargaining_set(game, x).ok == bargaining_set_by_definition(game, x)


@pytest.mark.parametrize(("value", "justified"), [(3, False), (4, True)])
def test_an_objection_that_only_two_coalitions_together_can_answer(value, justified):
    game = sg.Game({"B": -1, "A,C,D": value, "B,C": "3/2", "B,D": "3/2"}, "ABCD", default=0)
    x = dict.fromkeys("ABCD", Rational(0))
    bargaining = Bargaining(game, x)
    objection = next(bargaining.objections())
    assert objection[:3] == ("A", "B", set("ACD")) and objection.justified == justified
    assert len(objection.counters) == (0 if justified else 2)
    assert_evidence(game, x, bargaining, objection)


@pytest.mark.parametrize("seed", range(12))
def test_the_kernel_and_the_core_are_in_the_bargaining_set(seed):
    game = tied_game(3 + seed % 3, seed)
    for polytope in [*sg.kernel(game).pieces, sg.core(game)]:
        assert all(sg.check_bargaining_set(game, x) for x in polytope.vertices)


@pytest.mark.parametrize("seed", range(4))
def test_a_convex_game_s_bargaining_set_is_its_core(seed):
    """Maschler, Peleg and Shapley (1972)."""
    game, rng = sg.random_game(4, "convex", seed), random.Random(seed)
    for x in [mixture(sg.imputations(game).vertices, rng) for _ in range(8)]:
        assert sg.check_bargaining_set(game, x).ok == (x in sg.core(game))


def test_known_points():
    assert sg.check_bargaining_set(MAJORITY, ["1/3"] * 3)
    assert not sg.check_bargaining_set(MAJORITY, ["1/2", "1/2", 0])
    in_core, outside_core = [0, 0, "1/2", "1/2", "1/2"], ["3/8", "3/8", "1/4", "1/4", "1/4"]
    assert in_core in sg.core(FIVE_TRADERS) and outside_core not in sg.core(FIVE_TRADERS)
    assert "in the core" in sg.check_bargaining_set(FIVE_TRADERS, in_core).message
    report = sg.check_bargaining_set(FIVE_TRADERS, outside_core)
    assert report and "Countered with" in str(report)
    assert not sg.check_bargaining_set(FIVE_TRADERS, ["1/2", "1/4", "1/4", "1/4", "1/4"])


def test_only_imputations_belong():
    assert sg.check_bargaining_set(MAJORITY, [1, 1, 1]).findings[0].subject == "efficiency"
    assert "not an imputation" in sg.check_bargaining_set(MAJORITY, [1, 1, -1]).message
    assert sg.check_bargaining_set(sg.Game({"A": 3}), [3])


def test_rounding_is_allowed_for_only_when_asked():
    assert not sg.check_bargaining_set(MAJORITY, [0.333, 0.333, 0.334])
    assert sg.check_bargaining_set(MAJORITY, [0.333, 0.333, 0.334], tolerance=0.01)


def test_the_equal_split_of_a_majority_game_at_the_limit():
    report = sg.check_bargaining_set(sg.weighted_voting([1] * 12, 7), ["1/12"] * 12)
    objections = sum(comb(12, size) * size * (12 - size) for size in range(7, 12))
    assert report.ok and f"{objections:,} objections" in str(report)


def test_past_the_limit_only_the_core_and_the_kernel_are_accepted():
    runway = sg.airport(range(1, 41))
    assert sg.check_bargaining_set(runway, sg.shapley(runway))
    majority = sg.weighted_voting([1] * 13, 7)
    report = sg.check_bargaining_set(majority, ["1/13"] * 13)
    assert report.ok and "in the kernel" in report.message
    with pytest.raises(sg.LimitError, match="up to 12 players"):
        sg.check_bargaining_set(majority, [0] + ["1/12"] * 12)
