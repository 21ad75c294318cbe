"""The tau value's bounds, Gately's point, and the solidarity and Aumann-Drèze values."""

import pytest
import sympy

import shapgame as sg


def listed(values, **options):
    return sg.Game.from_array(values, order="lexicographic", **options)


FOUR = listed([1, 2, 0, 1, 6, 3, 4, 5, 3, 7, 9, 8, 10, 11, 16])
COSTS = listed([7, 8, 10, 12, 13, 15, 18], cost=True)


@pytest.mark.parametrize(
    ("values", "utopia", "rights"),
    [  # the tests of the R package CoopGame 0.2.2
        ([0, 0, 0, 40, 50, 20, 100], [80, 50, 60], [0, 0, 0]),
        ([0, 0, 0, 9, 4, 7, 11], [4, 7, 2], [2, 5, 0]),
        ([0, 0, 0, 60, 60, 60, 72], [12, 12, 12], [48, 48, 48]),
        ([2, 5, 2, 5, *[7] * 6, 10, 11, 12, 13, 22], [9, 10, 11, 12], [2, 5, 2, 5]),
    ],
)
def test_published_bounds(values, utopia, rights):
    assert list(sg.utopia_payoffs(listed(values)).values()) == utopia
    assert list(sg.minimal_rights(listed(values)).values()) == rights


@pytest.mark.parametrize(
    ("solve", "expected"),
    [
        (lambda: sg.gately(listed([0, 0, 0, 4, 0, 3, 6])), "18/11 36/11 12/11"),  # CoopGame
        (lambda: sg.solidarity(sg.unanimity([1, 2], 3)), "7/18 7/18 2/9"),  # Nowak and Radzik, 1994
        # Each computed by two independent methods.
        (lambda: sg.solidarity(FOUR), "275/72 33/8 289/72 97/24"),
        (lambda: sg.aumann_dreze(FOUR, [[1, 2, 4], [3]]), "19/6 19/6 0 5/3"),
        (lambda: sg.utopia_payoffs(COSTS), "3 5 6"),
        (lambda: sg.minimal_rights(COSTS), "7 8 10"),
        (lambda: sg.gately(COSTS), "49/11 67/11 82/11"),
    ],
)
def test_known_answers(solve, expected):
    assert list(solve().values()) == list(map(sympy.Rational, expected.split()))


@pytest.mark.parametrize("seed", range(10))
def test_gately_s_point_equalises_the_propensities_to_disrupt(seed):
    game = sg.random_game(2 + seed % 4, "convex", seed)
    x, everyone = sg.gately(game), frozenset(game.players)
    ratios = {(x.total - x[i] - game[everyone - {i}]) / (x[i] - game[{i}]) for i in everyone}
    assert len(ratios) == 1 and x.total == game.worth


@pytest.mark.parametrize(
    ("values", "message"),
    [
        ([2, 2, 3], "no imputations"),
        ([0, 0, 0, 1, 1, 1, 1], "every imputation"),
        ([0, 0, 0, 3, 1, 1, 2], "player 1 adds more last than first and player 3 adds less"),
    ],
)
def test_where_there_is_no_gately_point(values, message):
    with pytest.raises(sg.UndefinedError, match=message):
        sg.gately(listed(values))


def test_symbols_are_carried():
    b = sympy.Symbol("b")
    game = listed([0, 0, b])
    assert sg.solidarity(game) == {1: b / 2, 2: b / 2}
    assert sg.utopia_payoffs(game) == {1: b, 2: b}


def test_the_bounds_of_a_large_family_need_no_table():
    game = sg.airport(range(1, 201))
    assert sg.utopia_payoffs(game).total == 1 and sg.minimal_rights(game)[200] == 200
