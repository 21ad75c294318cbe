import random
from itertools import permutations

import pytest
import sympy
import z3

import shapgame as sg
from tests.solutions.brute import awkward, game_of, paid, table_of
from tests.solutions.stability.samples import (
    COSTS,
    FIVE_TRADERS,
    MAJORITY,
    exactly,
    mixture,
    points,
    tied_game,
)


def pieces(found):
    return [points(piece) for piece in found.pieces]


def real(number):
    return z3.RealVal(str(number))


def in_kernel(game, x, pre):
    """State the definition to z3."""
    sign, table = -1 if game.cost else 1, list(map(real, table_of(game)))
    excess = [sign * (value - paid(x, S)) for S, value in enumerate(table)]
    claims = [excess[-1] == 0]
    for i, j in permutations(range(game.n), 2):
        own = [e for S, e in enumerate(excess) if S >> i & 1 and not S >> j & 1]
        other = [e for S, e in enumerate(excess) if S >> j & 1 and not S >> i & 1]
        matched = z3.Or([z3.And([reply >= e for e in own]) for reply in other])
        if pre:
            claims.append(matched)
        else:
            claims += [excess[1 << j] <= 0, z3.Or(matched, excess[1 << j] == 0)]
    return z3.And(claims)


def impossible(*claims):
    solver = z3.Solver()
    solver.add(*claims)
    return solver.check() == z3.unsat


def assert_whole_set(game, pre):
    """No point meets the definition outside the pieces, and none fails it inside one."""
    found, x = (sg.prekernel if pre else sg.kernel)(game), z3.RealVector("x", game.n)
    definition, outside = in_kernel(game, x, pre), []
    for piece in found.pieces:
        weights = z3.RealVector("w", len(piece.vertices))
        mixed = [
            share == z3.Sum([w * real(v) for w, v in zip(weights, column, strict=True)])
            for share, column in zip(x, zip(*points(piece), strict=True), strict=True)
        ]
        convex = [z3.Sum(weights) == 1, *(w >= 0 for w in weights)]
        assert impossible(*mixed, *convex, z3.Not(definition))
        sides = [
            z3.Sum([real(a) * share for a, share in zip(bound, [*x, 1], strict=True)])
            for bound in piece._hull.bounds
        ]
        outside.append(z3.Or([side < 0 for side in sides]))
    assert impossible(definition, *outside)
    return found


@pytest.mark.parametrize("pre", [False, True])
@pytest.mark.parametrize("seed", range(18))
def test_the_pieces_are_the_whole_set(seed, pre):
    game, rng = tied_game((3, 4, 4, 4, 5)[seed % 5], seed), random.Random(seed)
    found = assert_whole_set(game, pre)
    nucleolus = (sg.prenucleolus if pre else sg.nucleolus)(game)
    assert nucleolus in found and any(nucleolus in piece for piece in found.pieces)
    for x in [mixture(sg.imputations(game).vertices, rng) for _ in range(5)]:
        assert (x in found) == any(x in piece for piece in found.pieces)


@pytest.mark.parametrize("seed", [40, 111, 173, 224, 233])
def test_kernels_of_several_pieces(seed):
    game = tied_game(5, seed)
    found = assert_whole_set(game, pre=False)
    assert len(found.pieces) > 1
    for one, other in permutations(found.pieces, 2):
        assert not all(x in other for x in one.vertices)
    for piece in found.pieces:
        assert sg.check_bargaining_set(game, mixture(piece.vertices, random.Random(seed)))


def test_known_kernels():
    assert pieces(sg.kernel(MAJORITY)) == [exactly("1/3 1/3 1/3")]
    assert pieces(sg.kernel(COSTS)) == [exactly("13/3 19/3 22/3")]
    assert pieces(sg.kernel(FIVE_TRADERS)) == [exactly("0 0 1/2 1/2 1/2", "3/4 3/4 0 0 0")]
    gloves = sg.glove(2, 2)
    assert pieces(sg.kernel(gloves)) == [exactly("0 0 1 1", "1 1 0 0")]
    assert pieces(sg.prekernel(gloves)) == [exactly("0 0 1 1", "1 1 0 0")]
    strong_pair = sg.Game({"A,B": 10, "A,B,C": 2}, default=0)
    assert pieces(sg.kernel(strong_pair)) == [exactly("1 1 0")]
    assert pieces(sg.prekernel(strong_pair)) == [exactly("3 3 -4")]
    assert pieces(sg.kernel(sg.Game({"A": 3}))) == [exactly("3")]
    assert pieces(sg.prekernel(sg.additive([1, 2, 3]))) == [exactly("1 2 3")]


def test_three_kinds_of_partner_have_a_triangle():
    kinds = [{1, 2}, {3, 4}, {5, 6}]
    game = sg.Game.from_function(6, lambda S: min(len(S & kind) for kind in kinds))
    found = assert_whole_set(game, pre=False)
    assert pieces(found) == [exactly("0 0 0 0 1 1", "0 0 1 1 0 0", "1 1 0 0 0 0")]
    assert "a polygon" in str(found)


def test_the_house_market():
    """The game is from Shapley and Shubik (1971), The assignment game I."""
    game, x = sg.assignment([[5, 7, 2], [8, 9, 3], [2, 6, 0]]), [2, 5, 1, 3, 5, 0]
    assert x not in sg.kernel(game) and sg.check_bargaining_set(game, x)
    assert sg.is_totally_balanced(game)
    assert pieces(sg.kernel(game)) == [exactly("5/3 4 1/3 4 17/3 1/3")]


@pytest.mark.parametrize("n", [2, 4, 6])
def test_a_convex_game_s_kernel_is_its_nucleolus(n):
    """Maschler, Peleg and Shapley (1972)."""
    game = sg.random_game(n, "convex", n)
    nucleolus = tuple(sg.nucleolus(game).values())
    assert pieces(sg.kernel(game)) == pieces(sg.prekernel(game)) == [[nucleolus]]


def test_three_players_have_one_point_whatever_the_numbers():
    for game in awkward([0, 1, 0, 5, 2, 7, 3, 9], 0):
        assert [piece.vertices for piece in sg.prekernel(game).pieces] == [(sg.prenucleolus(game),)]


def test_no_imputations():
    found = sg.kernel(sg.Game({"A": 2, "B": 2, "A,B": 3}))
    assert found.is_empty and found.pieces == () and ["3/2", "3/2"] not in found
    assert "alone the players make 4 in all, and together 3" in str(found)
    assert found.to_json() == {"is_empty": True, "point": None, "pieces": []}


def test_symmetry_raises_the_limit():
    assert pieces(sg.kernel(sg.glove(5, 5))) == [[(0,) * 5 + (1,) * 5, (1,) * 5 + (0,) * 5]]
    game = sg.random_game(8, "superadditive", 0)
    with pytest.raises(sg.LimitError, match="up to 7 players"):
        len(sg.kernel(game).pieces)
    assert sg.nucleolus(game) in sg.kernel(game)
    assert "one point in it" in str(sg.kernel(game))
    assert sg.kernel(game).to_json()["pieces"] is None


def test_symbols_are_refused():
    with pytest.raises(sg.UndefinedError, match="rational"):
        len(sg.prekernel(game_of([0, 0, 0, sympy.Symbol("a")])).pieces)


def test_display():
    assert str(sg.kernel(FIVE_TRADERS)).startswith("The kernel is a segment.")
    assert "<b>" not in sg.kernel(sg.Game({"<b>": 5, "B": 3, "<b>,B": 10})).to_html()
