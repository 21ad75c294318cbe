"""Simple and compound games: every shortcut equals the table's result, and large ones need none."""

import random
from math import comb, factorial

import numpy as np
import pytest
from sympy import Rational

import shapgame as sg
from shapgame.games.properties.definitions import PROPERTIES
from shapgame.games.properties.predicates import counterexample
from shapgame.games.voting import diagram
from shapgame.solutions.power import winning
from tests.voting_systems import (
    POPULATIONS,
    as_table,
    chamber,
    eu_council,
    random_system,
    us_federal,
)

CONCEPTS = (
    sg.shapley,
    sg.banzhaf,
    sg.swings,
    sg.holler,
    sg.deegan_packel,
    sg.voter_roles,
    sg.null_players,
    sg.dummy_players,
    sg.symmetry_classes,
    sg.is_balanced,
)


@pytest.mark.parametrize("seed", range(120))
def test_shortcuts_equal_the_table(seed):
    game, wins = random_system(random.Random(seed), 1 + seed % 10, depth=seed % 4)
    table = as_table(sg.Game.from_function(game.players, wins))
    for concept in CONCEPTS:
        assert concept(game) == concept(table), concept
    for prop in PROPERTIES:
        assert (counterexample(game, prop) is None) == (counterexample(table, prop) is None), prop
    expected = [S for S in game.coalitions() if wins(S)]
    minimal = [S for S in expected if not any(wins(S - {i}) for i in S)]
    for form in (game, table):
        assert sorted(map(sorted, sg.winning(form))) == sorted(map(sorted, expected))
        assert sorted(map(sorted, sg.minimal_winning(form))) == sorted(map(sorted, minimal))
        roles = sg.voter_roles(form)
        for voter in roles:
            others = roles.swing(voter)
            assert others is None or (wins(others | {voter}) and not wins(others))
    assert game - game.baseline == table


def test_a_rule_with_too_many_situations_falls_back_on_the_table(monkeypatch):
    game = eu_council(dict(list(POPULATIONS.items())[:9]))
    table = as_table(game)
    expected = [concept(table) for concept in (sg.shapley, sg.holler, sg.minimal_winning)]
    monkeypatch.setattr(diagram, "MAX_AT_ONCE", 4)
    assert [concept(game) for concept in (sg.shapley, sg.holler, sg.minimal_winning)] == expected


def test_a_long_list_of_coalitions_is_reduced_like_a_short_one(monkeypatch):
    game = sg.simple_game(["A,B,C", "B,C", "D,A", "A,D"])
    expected = [frozenset("BC"), frozenset("AD")]
    assert sg.minimal_winning(game) == expected
    monkeypatch.setattr(winning, "_MOST_COMPARED", 0)
    assert sg.minimal_winning(game) == expected


def test_the_us_federal_system():
    game = us_federal()
    # The president swings just when both houses agree and they cannot both override.
    senate = {s: comb(101, s) for s in range(51, 102)}
    senate_override = {s: comb(100, s) * (s >= 67) + comb(100, s - 1) * (s >= 68) for s in senate}
    house = {r: comb(435, r) for r in range(218, 436)}
    by_size = [0] * 537
    for s in senate:
        for r in house:
            by_size[s + r] += (senate[s] - senate_override[s] * (r >= 290)) * house[r]
    orders = sum(count * factorial(k) * factorial(536 - k) for k, count in enumerate(by_size))
    value = sg.shapley(game)
    assert value["P"] == Rational(orders, factorial(537)) and value.total == 1
    assert sg.swings(game)["P"] == sum(by_size)
    assert set(sg.voter_roles(game).values()) == {"ordinary"}
    assert sg.is_simple(game) and sg.is_superadditive(game) and sg.veto_players(game) == ()
    assert not game.is_tabulated


def test_the_eu_council():
    game, people = eu_council(), np.array(list(POPULATIONS.values()))
    # Malta's swings, from the sums of every subset of the 13 largest and the 13 other states.
    subsets = (np.arange(2**13)[:, None] >> np.arange(13)) & 1
    sizes, large, small = subsets.sum(axis=1), subsets @ people[:13], subsets @ people[13:26]

    def wins(states, residents):
        count = 0
        for size in range(14):
            sums = np.sort(small[sizes == size]) * 100
            enough = len(sums) - np.searchsorted(
                sums, 65 * people.sum() - 100 * (large + residents)
            )
            total = sizes + size + states
            count += np.where(total >= 24, len(sums), enough * (total >= 15)).sum()
        return count

    assert sg.swings(game)["Malta"] == wins(1, people[26]) - wins(0, 0)
    assert sg.shapley(game).total == 1 and sg.null_players(game) == ()
    assert not game.is_tabulated


def test_many_chambers():
    """Each of 30 committees must agree, through its chair or both of its two members."""
    committees = [chamber([f"c{k}"], 1) | chamber([f"a{k}", f"b{k}"], 2) for k in range(30)]
    game = committees[0]
    for committee in committees[1:]:
        game &= committee
    assert (sg.swings(game)["c7"], sg.swings(game)["a7"]) == (3 * 5**29, 5**29)
    assert sg.shapley(game).total == 1


def test_a_tangled_game_is_refused():
    rng = random.Random(0)
    first, second = ([rng.randrange(10**25) for _ in range(70)] for _ in range(2))
    game = sg.weighted_voting(first, "majority") & sg.weighted_voting(second, "majority")
    with pytest.raises(sg.LimitError, match="estimate_shapley"):
        sg.shapley(game)


def test_chambers_of_tens_of_thousands_are_refused():
    with pytest.raises(sg.LimitError, match="estimate_shapley"):
        sg.banzhaf(chamber(range(20_000), "majority") & chamber(range(20_000, 40_000), "2/3"))


def test_players_are_united_in_order():
    game = sg.simple_game(["B,A"]) | sg.simple_game(["C,A"])
    assert game.players == ("B", "A", "C")
    assert (sg.weighted_voting([1, 1], 2) | sg.simple_game(["2,3"])).players == (1, 2, "3")
    assert sg.simple_game({frozenset("CD"), frozenset("AB")}).players == tuple("ABCD")


def test_only_simple_games_join():
    vote = sg.weighted_voting([1, 1], 2)
    with pytest.raises(sg.UndefinedError, match="only for simple games"):
        vote & sg.additive([1, 2])
    with pytest.raises(sg.InputTypeError, match="Expected a Game"):
        vote | 1
    with pytest.raises(sg.InputError, match="cost game"):
        vote | sg.airport([1, 1])


@pytest.mark.parametrize(
    ("coalitions", "message"),
    [
        ([], "at least one winning"),
        (["A", ""], "empty coalition"),
        ("A,B", "Give a list"),
        (["AB", "AC"], "'A,B'"),
        (["12", "13"], "'1,2'"),
        (["A+B", "C"], "'A,B'"),
        (["A,C", "AC"], "'A,C'"),
        (["A,,B"], "empty name"),
        (["A,A"], "twice"),
    ],
)
def test_bad_lists_of_coalitions(coalitions, message):
    with pytest.raises(sg.ShapgameError, match=message):
        sg.simple_game(coalitions)
