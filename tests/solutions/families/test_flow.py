import random
from itertools import product

import pytest

import shapgame as sg
from tests.solutions.families.markets import amount, assert_totally_balanced, assert_values, plain


def network(seed, public):
    rng = random.Random(seed)
    owners = [*range(1 + seed % 5), *([None, None] if public else [])]
    ends = [(rng.randrange(5), rng.randrange(1, 6)) for _ in range(rng.randint(0, 16))]
    arcs = [(*pair, amount(rng, seed), rng.choice(owners)) for pair in [(0, 1), *ends]]
    return sg.flow([*arcs, (4, 5, amount(rng, seed), 0)], 0, 5, players=range(1 + seed % 5))


def test_pipelines():
    arcs = [("s", "m", 4, "A"), ("s", "n", 2, "B"), ("m", "n", 3, None), ("m", "t", 1, "B")]
    game = sg.flow([*arcs, ("n", "t", 5, "C")], "s", "t")
    assert [game[S] for S in game.coalitions()] == [0, 0, 0, 1, 3, 2, 6]
    assert sg.shapley(game) == {"A": 2, "B": "3/2", "C": "5/2"}
    assert sg.core(game).point == {"A": 4, "B": 2, "C": 0}


@pytest.mark.parametrize("public", [False, True])
@pytest.mark.parametrize("seed", range(40))
def test_each_value_is_that_of_the_least_cut(seed, public):
    game = network(seed, public)

    def least_cut(members):
        usable = [arc for arc in game.arcs if arc.owner in [None, *members]]
        sides = [(True, *inner, False) for inner in product([True, False], repeat=4)]
        return min(sum(c for a, b, c, _ in usable if near[a] and not near[b]) for near in sides)

    assert_values(game, least_cut)
    stable, table = sg.core(game), sg.core(plain(game))
    assert stable.is_empty == table.is_empty and (stable.is_empty or stable.point in table)
    if not public:
        assert_totally_balanced(game)


def test_flow_is_taken_back_off_the_shortest_way():
    ways = ["sa", "ab", "bt", "ac", "cd", "dt", "se", "ef", "fb"]
    assert sg.flow([(*way, 1, "A") for way in ways], "s", "t").worth == 2


def test_a_public_bottleneck_empties_the_core():
    game = sg.flow([("s", "m", 1, None), ("m", "t", 1, "A"), ("m", "t", 1, "B")], "s", "t")
    assert sg.core(game).is_empty and not sg.is_superadditive(game)


def test_a_large_network_needs_no_table():
    """One least cut is public, another is not, and a public way round them sets a baseline."""
    arcs = [("s", "m", 60, None), ("s", "t", 7, None), *(("m", "t", 1, i) for i in range(60))]
    game = sg.flow(arcs, "s", "t")
    assert game.baseline == 7 and sg.core(game).point == dict.fromkeys(range(60), 1)


@pytest.mark.parametrize(
    ("arcs", "sink", "message"),
    [
        ([("s", "t", 1)], "t", "An arc is"),
        ([("s", "t", -1, "A")], "t", "capacity from s to t is -1"),
        ([("s", "t", 1, "A")], "T", "The sink, 'T', is on no arc"),
        ([("s", "t", 1, "A")], "s", "both 's'"),
        ([("s", "t", 1, None)], "t", "that a player owns"),
        ([("s", "t", 1, float("nan"))], "t", "is blank"),
    ],
)
def test_bad_input(arcs, sink, message):
    with pytest.raises(sg.InputError, match=message):
        sg.flow(arcs, "s", sink)
