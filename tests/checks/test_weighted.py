"""Every answer about weights comes with evidence, which these tests check against the game."""

import json
import random
from collections import Counter
from itertools import combinations

import pytest

import shapgame as sg
from tests.voting_systems import as_table, chamber, eu_council, random_system, us_federal


def checked(game):
    report = sg.check_weighted(game)
    assert report.ok == sg.is_weighted(game)
    assert json.loads(json.dumps(report.to_json())) == report.to_json() and str(report)
    if report.ok:
        assert sg.weighted_voting(report.weights, report.quota) == game - game.baseline
    else:
        wins, losses = report.findings[0].witness
        assert len(wins) == len(losses) > 1
        assert {game[S] - game.baseline for S in wins} == {1}
        assert {game[S] - game.baseline for S in losses} == {0}
        assert Counter(i for S in wins for i in S) == Counter(i for S in losses for i in S)
    return report


@pytest.mark.parametrize("seed", range(100))
def test_the_evidence_holds(seed):
    game, _ = random_system(random.Random(seed), 3 + seed % 7, depth=1 + seed % 3)
    assert checked(game).ok == checked(as_table(game)).ok


@pytest.mark.parametrize("seed", range(30))
def test_double_majorities_rank_their_voters_and_yet_may_need_a_trade(seed):
    rng = random.Random(seed)
    sizes = {i: rng.choice([1, 2, 3, 5, 8, 13, 21]) for i in range(10)}
    checked(chamber(sizes, rng.randint(4, 7)) & sg.weighted_voting(sizes, "60%"))


def test_small_examples():
    assert checked(sg.simple_game(["A,B"]) | sg.simple_game(["B,C"])).ok
    report = checked(chamber("ABC", "majority") & chamber("DEF", "majority"))
    assert not report.ok and "swap" in report.findings[0].message


def test_the_security_council_has_the_textbook_weights():
    report = checked(chamber("ABCDE", 5) & chamber([*"ABCDE", *range(10)], 9))
    assert (report.quota, report.weights["A"], report.weights[0]) == (39, 7, 1)


def test_real_systems_are_not_weighted():
    assert len(checked(us_federal()).findings[0].witness[0]) == 2
    assert not checked(eu_council()).ok


def test_a_magic_square_is_not_weighted():
    """Three win above a sum of 15, and at 15 just the rows: the rows trade into the columns."""
    rows = [{4, 3, 8}, {9, 5, 1}, {2, 7, 6}]
    trios = [set(S) for S in combinations(range(1, 10), 3)]
    wins = [S for S in trios if sum(S) > 15 or S in rows] + list(combinations(range(1, 10), 4))
    assert not checked(sg.simple_game(wins)).ok


def test_other_games_are_refused():
    with pytest.raises(sg.UndefinedError, match="only for simple games"):
        sg.is_weighted(sg.additive([1, 2]))
