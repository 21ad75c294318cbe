from itertools import combinations

import pytest
from sympy import Rational

import shapgame as sg
from tests.solutions import brute
from tests.solutions.stability.samples import FIVE_TRADERS, tied_game


def test_the_number_of_minimal_balanced_collections():
    """Shapley (1967); sequence A355042 of the OEIS."""
    assert [len(sg.balanced_collections(n)) for n in range(1, 6)] == [1, 2, 6, 42, 1292]


@pytest.mark.parametrize("n", [1, 2, 3, 4])
def test_they_are_the_collections_with_unique_positive_weights(n):
    game, expected = sg.additive([0] * n), []
    for size in range(1, n + 1):
        for collection in combinations(game.coalitions(), size):
            weights = brute.solve_linear([[i in S for S in collection] + [1] for i in game.players])
            if weights and min(weights) > 0:
                expected.append(dict(zip(collection, map(Rational, weights), strict=True)))
    assert sg.balanced_collections(n) == expected


@pytest.mark.parametrize("seed", range(12))
def test_they_decide_whether_there_is_a_core(seed):
    """Bondareva (1963) and Shapley (1967)."""
    game = tied_game(4, seed)
    totals = [
        sum(weight * (game[S] - game.baseline) for S, weight in collection.items())
        for collection in sg.balanced_collections(4)
    ]
    assert sg.is_balanced(game) == ((min if game.cost else max)(totals) == game.worth)


def test_names_displays_and_limits():
    found = sg.balanced_collections("ABC")
    assert {frozenset(pair): Rational(1, 2) for pair in ("AB", "AC", "BC")} in found
    assert found.to_json()[0] == [{"coalition": ["A", "B", "C"], "weight": "1"}]
    assert "1/2, 1/2, 1/2" in found.to_text()
    with pytest.raises(sg.LimitError, match="up to 5 players"):
        sg.balanced_collections(6)
    for bad in (0, 2.5):
        with pytest.raises(sg.InputError, match="whole number"):
            sg.balanced_collections(bad)


@pytest.mark.parametrize("seed", range(16))
def test_total_balance_matches_the_cores_of_all_subgames(seed):
    game = tied_game(3, seed) if seed % 4 else sg.random_game(4, "superadditive", seed)
    sign = -1 if game.cost else 1
    empty = [
        S
        for S in game.coalitions()
        if not brute.core_vertices([sign * v for v in brute.table_of(sg.subgame(game, S))])
    ]
    report = sg.check_totally_balanced(game)
    assert sg.is_totally_balanced(game) == report.ok == (not empty)
    assert [finding.witness for finding in report.findings] == empty[:1]


def test_known_games():
    values = [0, 0, 0, 0, 4, 4, 0, 4, 0, 0, 5, 4, 4, 4, 12]
    game = sg.Game.from_array(values, "ABCD", order="lexicographic")
    assert sg.is_balanced(game) and not sg.is_totally_balanced(game)
    (finding,) = sg.check_totally_balanced(game).findings
    assert (finding.witness, finding.found, finding.expected) == (set("ABC"), 6, 5)
    assert sg.is_totally_balanced(
        sg.production([[1, 2], [3, 1]], [5, 4], [[10, 0], [0, 15], [4, 4]])
    )
    assert sg.is_totally_balanced(FIVE_TRADERS)
    assert "a point in the core of each" in str(sg.check_totally_balanced(FIVE_TRADERS))


def test_large_games():
    assert "concave" in sg.check_totally_balanced(sg.airport(range(100))).message
    with pytest.raises(sg.LimitError, match="up to 12 players"):
        sg.is_totally_balanced(sg.Game.from_function(40, len))


@pytest.mark.parametrize("quota", range(1, 9))
def test_a_vote_is_totally_balanced_as_its_table_is(quota):
    vote = sg.weighted_voting([4, 2, 1, 1], quota)
    table = sg.Game({S: vote[S] for S in vote.coalitions()})
    assert sg.is_totally_balanced(vote) == sg.is_totally_balanced(table) == (quota > 4)


def test_a_large_vote_is_totally_balanced_just_if_someone_has_a_veto():
    assert "veto" in sg.check_totally_balanced(sg.weighted_voting([7] * 5 + [1] * 10, 39)).message
    senate = sg.weighted_voting([1] * 100, 51)
    report = sg.check_totally_balanced(senate)
    assert not sg.is_totally_balanced(senate) and report.findings[0].witness == set(senate.players)
