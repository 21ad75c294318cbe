import random
from itertools import combinations, permutations, product

import pytest
from sympy import Rational

import shapgame as sg
from shapgame.solutions.stability import domination
from shapgame.solutions.stability.domination import dominates_by_definition
from tests.solutions.stability.samples import MAJORITY, exactly, mixture, tied_game

HALVES = exactly("1/2 1/2 0", "1/2 0 1/2", "0 1/2 1/2")
THIRDS = exactly("1/3 1/3 1/3")


def test_the_three_player_majority_game():
    """von Neumann and Morgenstern (1944)."""
    assert sg.dominates(MAJORITY, HALVES[0], THIRDS[0])
    assert not sg.dominates(MAJORITY, HALVES[0], HALVES[1])
    assert sg.check_stable_set(MAJORITY, HALVES)
    (finding,) = sg.check_stable_set(MAJORITY, HALVES[:2]).findings
    assert finding.subject == "external stability"
    (finding,) = sg.check_stable_set(MAJORITY, HALVES + THIRDS).findings
    assert finding.message == "(1/2, 1/2, 0) dominates (1/3, 1/3, 1/3) through {A, B}."


@pytest.mark.parametrize("weights", [[1] * 5, [2, 1, 1, 1], [2, 2, 1, 1, 1], [1] * 7])
def test_the_main_simple_solution_is_stable_and_needs_every_member(weights):
    """In a homogeneous majority game, each minimal winning coalition shares by weight."""
    quota = sum(weights) // 2 + 1
    game = sg.weighted_voting(weights, quota)
    solution = [
        [Rational(w * (i in S), quota) for i, w in enumerate(weights, 1)]
        for S in sg.minimal_winning(game)
    ]
    assert sg.check_stable_set(game, solution) and not sg.check_stable_set(game, solution[1:])
    costs = sg.Game.from_vector((4 - game).table, game.players, cost=True)
    assert sg.check_stable_set(costs, [[-share for share in x] for x in solution])


@pytest.mark.parametrize("seed", range(16))
def test_domination_and_witnesses_match_the_definition(seed):
    game, rng = tied_game(3 + seed % 2, seed), random.Random(seed)
    chosen = [mixture(sg.imputations(game).vertices, rng) for _ in range(5)]
    for x, y in permutations(chosen, 2):
        assert sg.dominates(game, x, y) == dominates_by_definition(game, x, y)
    findings = sg.check_stable_set(game, chosen).findings
    beaten = [y for y in chosen if any(dominates_by_definition(game, x, y) for x in chosen)]
    assert [f.witness[1] for f in findings if f.subject == "internal stability"] == beaten
    outsider = findings[-1].witness
    assert outsider in sg.imputations(game) and outsider not in chosen
    assert not any(dominates_by_definition(game, x, outsider) for x in chosen)


def test_external_stability_matches_a_search_of_a_finer_grid():
    game = 12 * MAJORITY

    def grid(step):
        cells = product(range(0, 13, step), repeat=3)
        return [dict(zip("ABC", x, strict=True)) for x in cells if sum(x) == 12]

    coarse, fine, answers = grid(6), grid(1), set()
    covered = [
        {k for k, y in enumerate(fine) if x == y or sg.dominates(game, x, y)} for x in coarse
    ]
    for size in range(7):
        for chosen in combinations(range(6), size):
            expected = len(set().union(*(covered[k] for k in chosen))) == len(fine)
            report = sg.check_stable_set(game, [coarse[k] for k in chosen])
            assert (report.outcomes["external stability"] == "holds") == expected
            answers.add(expected)
    assert answers == {False, True}


def test_games_with_one_imputation_or_none():
    assert sg.check_stable_set(sg.additive([1, 2]), [[1, 2]])
    assert sg.check_stable_set(sg.Game({"A": 3}), [[3]])
    assert not sg.check_stable_set(sg.additive([1, 2]), [])
    assert sg.check_stable_set(sg.Game({"A": 2, "B": 2, "A,B": 3}), [])


def test_bad_input_and_limits(monkeypatch):
    assert "not an imputation" in sg.check_stable_set(MAJORITY, [[1, 1, -1]]).findings[0].message
    for bad in (sg.core(MAJORITY), {"A": 1, "B": 0, "C": 0}):
        with pytest.raises(sg.InputTypeError, match="finite list"):
            sg.check_stable_set(MAJORITY, bad)
    with pytest.raises(sg.LimitError, match="up to 12 players"):
        sg.check_stable_set(sg.glove(7, 7), [])
    monkeypatch.setattr(domination, "MAX_REGIONS", 2)
    with pytest.raises(sg.LimitError, match="regions"):
        sg.check_stable_set(MAJORITY, HALVES)
