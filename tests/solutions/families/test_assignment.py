import random

import numpy as np
import pytest
import sympy

import shapgame as sg
from shapgame.solutions.stability import core
from tests.solutions.families.markets import amount, assert_totally_balanced, assert_values, plain


def market(seed, most=4):
    rng = random.Random(seed)
    rows, columns = rng.randint(1, most), rng.randint(1, most)
    return sg.assignment(
        [[amount(rng, seed) - seed % 3 // 2 for _ in range(columns)] for _ in range(rows)]
    )


def test_the_house_market_of_shapley_and_shubik():
    game = sg.assignment([[5, 7, 2], [8, 9, 3], [2, 6, 0]], "B1,B2,B3", "S1,S2,S3")

    def payoffs(text):
        return dict(zip(game.players, text.split(), strict=True))

    assert game.matching == {"B1": "S3", "B2": "S1", "B3": "S2"}
    assert sg.core(game).point == payoffs("2 5 1 3 5 0")
    assert sg.nucleolus(game) == payoffs("5/3 4 1/3 4 17/3 1/3")
    assert not game.is_tabulated
    assert sg.shapley(game) == payoffs("11/5 239/60 37/30 199/60 68/15 11/15")
    assert sg.check_bargaining_set(game, [2, 5, 1, 3, 5, 0]).ok
    assert not sg.check_kernel(game, [2, 5, 1, 3, 5, 0]).ok


@pytest.mark.parametrize("seed", range(40))
def test_values_and_total_balancedness(seed):
    game = market(seed)
    matrix, buyers = game.matrix, len(game.buyers)

    def best(members):
        if not members or members[0] >= buyers:
            return 0
        buyer, *rest = members
        sellers = [j for j in rest if j >= buyers]
        trades = [matrix[buyer][j - buyers] + best([k for k in rest if k != j]) for j in sellers]
        return max([best(rest), *trades])

    assert_values(game, best)
    assert sum(game[pair] for pair in game.matching.items()) == game.worth
    if game.n < 7:
        assert_totally_balanced(game)


@pytest.mark.parametrize("seed", range(120))
def test_each_shortcut_equals_the_table(seed, monkeypatch):
    monkeypatch.setattr(core, "_TABLE_PLAYERS", 1)
    game, rng = market(seed, most=5), random.Random(seed)
    table, point, centre = sg.core(plain(game)), sg.core(game).point, sg.nucleolus(game)
    assert centre == sg.nucleolus(plain(game)) and point in table
    if game.n < 8:
        assert all(point[i] == max(x[i] for x in table.vertices) for i in game.buyers)
    for x in (dict(point), dict(centre)) * 4:
        giver, taker = rng.sample(game.players, 2)
        x = x | {giver: x[giver] - sympy.Rational(1, 7), taker: x[taker] + sympy.Rational(1, 7)}
        assert (x in sg.core(game)) == (x in table)


def test_twenty_by_twenty_needs_no_table():
    matrix = np.random.default_rng(0).integers(0, 100, (20, 20))
    game = sg.assignment(matrix)
    x = list(sg.nucleolus(game).values())
    assert x in sg.core(game) and [x[0] + 1, x[1] - 1, *x[2:]] not in sg.core(game)
    assert min(x) >= 0 and all(x[i] + x[20 + j] >= gain for (i, j), gain in np.ndenumerate(matrix))
    # The nucleolus does not care which side is which, or for the unit.
    wide = sg.assignment(matrix.T.astype(object) * 10**30)
    assert list(sg.nucleolus(wide).values()) == [10**30 * share for share in x[20:] + x[:20]]
    assert sg.is_superadditive(game) and not game.is_tabulated


def test_the_nucleolus_has_a_limit_that_the_core_has_not():
    game = sg.assignment(np.eye(201, dtype=int))
    assert sg.core(game).point.total == 201
    with pytest.raises(sg.LimitError, match="up to 200"):
        sg.nucleolus(game)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (([[1, 2], [3]],), "equally long rows"),
        (([[]],), "equally long rows"),
        (([[1, 2]], "AB", "X"), "1 row and 2 columns, for 2 buyers and 1 seller"),
        (([[1]], "A", "A"), "listed twice"),
        (([[1, "x"]],), "The gain of player 1 with player 3"),
        (([[sympy.sqrt(2)]],), "must be a rational"),
    ],
)
def test_bad_input(arguments, message):
    with pytest.raises(sg.InputError, match=message):
        sg.assignment(*arguments)
