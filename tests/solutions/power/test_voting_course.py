"""Textbook questions on winning coalitions, swings and roles, and the same for large bodies.

The games with quotas 10 to 15, the casting vote and [q: 8, 4, 1] are exercises in chapter 2 of
Tannenbaum's Excursions in Modern Mathematics. Every answer can be checked by listing coalitions.
"""

import random

import pytest
from sympy import Rational

import shapgame as sg
from tests.voting_systems import chamber

CASTING_VOTE = sg.simple_game(["A,B", "A,C", "A,D", "B,C,D"])
EITHER_PAIR = sg.simple_game(["A,B"]) | sg.simple_game(["B,C"])
TWO_CHAMBERS = chamber("ABC", "majority") & chamber("DEF", "majority")


def vote(quota, *weights):
    return sg.weighted_voting(weights, quota, "ABCDEF"[: len(weights)])


@pytest.mark.parametrize(
    ("game", "coalitions"),
    [
        (vote(6, 4, 3, 2), "AB AC ABC"),
        (vote("51%", 600, 300, 100), "A AB AC ABC"),
        (vote("majority", 5, 3, 2), "AB AC ABC"),
        (EITHER_PAIR, "AB BC ABC"),
        (CASTING_VOTE, "AB AC AD ABC ABD ACD BCD ABCD"),
    ],
)
def test_winning(game, coalitions):
    assert sg.winning(game) == list(map(frozenset, coalitions.split()))


@pytest.mark.parametrize(
    ("game", "swings"),
    [
        (vote(6, 4, 3, 2), [3, 1, 1]),
        (vote("majority", 5, 3, 2), [3, 1, 1]),
        (vote(10, 5, 4, 3, 2, 1), [8, 6, 4, 4, 2]),
        (vote(11, 5, 4, 3, 2, 1), [7, 5, 3, 3, 1]),
        (vote(12, 5, 4, 3, 2, 1), [5, 5, 3, 1, 1]),
        (vote(15, 5, 4, 3, 2, 1), [1, 1, 1, 1, 1]),
        (vote(8, 5, 2, 2, 2, 2, 2), [20, 8, 8, 8, 8, 8]),
        (CASTING_VOTE, [6, 2, 2, 2]),
        (TWO_CHAMBERS, [8] * 6),
    ],
)
def test_swings(game, swings):
    assert list(sg.swings(game).values()) == swings
    shares = [Rational(count, sum(swings)) for count in swings]
    assert list(sg.banzhaf(game, normalize=True).values()) == shares


def test_two_equal_chambers_share_equally():
    assert list(sg.shapley(TWO_CHAMBERS).values()) == [Rational(1, 6)] * 6


@pytest.mark.parametrize(
    ("game", "roles"),
    [
        (vote(7, 7, 3, 2, 1), "dictator null null null"),
        (vote("51%", 600, 300, 100), "dictator null null"),
        (sg.simple_game(["A,B"], "ABC"), "veto veto null"),
        (EITHER_PAIR, "ordinary veto ordinary"),
        (vote(7, 8, 4, 1), "dictator null null"),
        (vote(8, 8, 4, 1), "dictator null null"),
        (vote(9, 8, 4, 1), "veto ordinary ordinary"),
        (vote(10, 8, 4, 1), "veto veto null"),
        (vote(12, 8, 4, 1), "veto veto null"),
        (vote(13, 8, 4, 1), "veto veto veto"),
        (vote(1, 1, 1), "ordinary ordinary"),
    ],
)
def test_roles(game, roles):
    assert list(sg.voter_roles(game).values()) == roles.split()


def test_roles_give_reasons_and_explain_the_word_dummy():
    roles = sg.voter_roles(sg.weighted_voting([8, 4, 1], 9))
    assert roles.reason(2).startswith("{1} loses, and wins with player 2")
    assert "dummy" not in str(roles)
    dictatorship = vote(7, 7, 3, 2, 1)
    assert "A wins alone" in str(sg.voter_roles(dictatorship))
    assert "call a dummy" in str(sg.voter_roles(dictatorship))
    assert sg.dummy_players(dictatorship) == tuple("ABCD")
    assert "null_players" in sg.dummy_players(dictatorship).to_text()


@pytest.mark.parametrize("concept", [sg.winning, sg.minimal_winning, sg.swings, sg.voter_roles])
def test_other_games_are_refused(concept):
    with pytest.raises(sg.UndefinedError, match="only for simple games"):
        concept(sg.additive([1, 2]))


def test_a_list_that_would_not_fit_is_refused_with_no_table():
    game = sg.weighted_voting([1] * 26, "majority")
    with pytest.raises(sg.LimitError, match="9,657,700 minimal winning"):
        sg.minimal_winning(game)
    with pytest.raises(sg.LimitError, match="swings"):
        sg.winning(game)
    assert not game.is_tabulated


def test_short_lists_of_large_games():
    assert len(sg.winning(sg.weighted_voting([1] * 100, 98))) == 4950 + 100 + 1
    apex = sg.minimal_winning(sg.weighted_voting([69] + [1] * 70, 70))
    assert apex == [*(frozenset([1, i]) for i in range(2, 72)), frozenset(range(2, 72))]


def test_roles_among_thirty_voters():
    rng = random.Random(0)
    large = [10**9 + 100 * rng.randrange(10**4) for _ in range(27)]  # any 14 win, and no 13
    game = sg.weighted_voting([*large, 3, 2, 0], 14 * 10**9)
    assert sg.null_players(game) == sg.dummy_players(game) == (28, 29, 30)
    assert sg.symmetry_classes(game) == (tuple(range(1, 28)), (28, 29, 30))
    assert sg.null_players(sg.weighted_voting(range(5000), "majority")) == (1,)


def test_the_nucleolus_of_a_majority_game_is_its_weights():
    game, shares = vote(4, 2, 2, 1, 1, 1), [Rational(weight, 7) for weight in (2, 2, 1, 1, 1)]
    assert list(sg.nucleolus(game).values()) == list(sg.prenucleolus(game).values()) == shares
