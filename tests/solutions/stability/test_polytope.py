"""The imputations, the Weber set and the core cover, and how they lie around the core."""

import random
from itertools import permutations, product

import pytest
import sympy

import shapgame as sg
from shapgame.solutions.stability.weber import weber_set_by_definition
from tests.solutions.brute import awkward, game_of
from tests.solutions.stability.samples import COSTS, exactly, mixture, points, tied_game


def three(*values):
    return sg.Game.from_array(values, "ABC", order="lexicographic")


def test_known_imputations():
    """The first two are from the tests of CoopGame 0.2.2."""
    found = sg.imputations(three(0, 0, 0, 40, 50, 20, 100))
    assert points(found) == exactly("0 0 100", "0 100 0", "100 0 0")
    found = sg.imputations(three(2, 4, 5, 18, 24, 9, 24))
    assert points(found) == exactly("2 4 18", "2 17 5", "15 4 5")
    assert points(sg.imputations(COSTS)) == exactly("0 8 10", "7 1 10", "7 8 3")
    assert points(sg.imputations(sg.additive([1, 2]))) == exactly("1 2")
    none = sg.imputations(three(1, 1, 1, 0, 0, 0, 2))
    assert none.is_empty and none.vertices == () and "make 3 in all, and together 2" in str(none)


def test_known_covers_and_weber_sets():
    game = three(0, 0, 0, 9, 4, 7, 11)
    assert points(sg.core_cover(game)) == exactly("2 7 2", "4 5 2", "4 7 0")
    assert points(sg.weber_set(game)) == exactly("0 7 4", "0 9 2", "4 0 7", "4 7 0", "9 0 2")
    assert points(sg.core_cover(COSTS)) == exactly("3 5 10", "3 8 7", "4 8 6", "7 5 6")
    crossed = sg.core_cover(three(0, 0, 0, 60, 60, 60, 72))
    assert crossed.vertices == () and "at least 48 and at most 12" in str(crossed)
    cover = sg.core_cover(three(0, 0, 0, 3, 3, 3, 6))
    assert [2, 2, 2] in cover and [1, 2, 4] not in cover


def test_known_cores_from_courses():
    values = [0, 0, 0, 0, 1, 1, 0, 0, 1, 1, 2, 1, 1, 1, 2]
    assert points(sg.core(sg.Game.from_array(values, order="lexicographic"))) == exactly("0 1 1 0")
    values[10] = 1
    lowered = sg.core(sg.Game.from_array(values, order="lexicographic"))
    assert points(lowered) == exactly("0 1 1 0", "1 0 0 1")
    assert points(sg.core(sg.airport([12, 18, 24, 36]))) == exactly(
        "0 0 0 36", "0 0 24 12", "0 18 0 18", "0 18 6 12",
        "12 0 0 24", "12 0 12 12", "12 6 0 18", "12 6 6 12",
    )  # fmt: skip
    game = three(10, 0, 5, 20, 15, 15, 30)
    assert points(sg.core(game)) == exactly("10 10 10", "10 15 5", "15 5 10", "15 10 5")
    assert list(sg.excesses(game, [10, 15, 5]).values()) == [0, -15, 0, -5, 0, -5]


def varied_game(seed):
    rng, n = random.Random(seed), (1, 2, 3, 3, 4, 4)[seed % 6]
    table = [rng.randint(0, s.bit_count() ** 2 // 2) for s in range(2**n - 1)] + [2 * n + seed % 5]
    if seed % 5 == 0:
        return sg.random_game(n, "convex", seed)
    if seed % 5 == 1:
        return game_of([4 - value for value in table], cost=True)
    return list(awkward(table, seed))[seed % 7]


@pytest.mark.parametrize("seed", range(24))
def test_the_weber_set_s_vertices_are_the_marginal_vectors_that_no_others_mix_to(seed):
    game, vectors = varied_game(seed), set()
    for order in permutations(game.players):
        before = {i: frozenset(order[: order.index(i)]) for i in game.players}
        vectors.add(tuple(game[S | {i}] - game[S] for i, S in before.items()))

    def stands_out(x):
        lower = [([a - b for a, b in zip(x, y, strict=True)], ">=", 1) for y in vectors - {x}]
        return sg.solve_lp([0] * game.n, lower).status == "optimal"

    weber = sg.weber_set(game)
    assert points(weber) == sorted(filter(stands_out, vectors))
    rng = random.Random(seed)
    inside = mixture(weber.vertices[:3], rng)
    beyond = {p: inside[p] + (inside[p] - weber.point[p]) / 10**6 for p in inside}
    assert inside in weber and (beyond in weber) == weber_set_by_definition(game, beyond)


@pytest.mark.parametrize("seed", range(24))
def test_the_cover_s_vertices_have_all_but_one_player_at_a_bound(seed):
    game = varied_game(seed)
    rights, utopia = sg.minimal_rights(game).values(), sg.utopia_payoffs(game).values()
    box = list(zip(*((utopia, rights) if game.cost else (rights, utopia)), strict=True))
    corners = {
        (*corner[:k], game.worth - sum(corner) + corner[k], *corner[k + 1 :])
        for corner in product(*box)
        for k in range(game.n)
    }
    inside = [x for x in corners if all(a <= z <= b for z, (a, b) in zip(x, box, strict=True))]
    cover = sg.core_cover(game)
    assert points(cover) == sorted(inside) and cover.is_empty == (not inside)
    assert cover.is_empty or cover.point in cover


@pytest.mark.parametrize("seed", range(24))
def test_the_core_is_in_all_three_and_is_the_weber_set_just_for_convex_games(seed):
    """Weber (1988), Shapley (1971) and Ichiishi (1981)."""
    game = varied_game(seed)
    core, convex = sg.core(game), sg.is_concave(game) if game.cost else sg.is_convex(game)
    for larger in (sg.weber_set(game), sg.core_cover(game), sg.imputations(game)):
        assert all(x in larger for x in core.vertices)
    assert (core.vertices == sg.weber_set(game).vertices) == convex


def test_large_games():
    runway = sg.airport(range(1, 101))
    assert (
        sg.shapley(runway) in sg.imputations(runway) and len(sg.imputations(runway).vertices) == 100
    )
    assert sg.shapley(runway) in sg.core_cover(runway)
    game = sg.random_game(8, "superadditive", 1)
    assert sg.shapley(game) in sg.weber_set(game)
    assert [game.worth + 1, -1, 0, 0, 0, 0, 0, 0] not in sg.weber_set(game)
    assert "one point in it" in str(sg.weber_set(game))
    for polytope in (sg.weber_set(game), sg.core_cover(runway)):
        with pytest.raises(sg.LimitError, match="listed for up to"):
            len(polytope.vertices)
    with pytest.raises(sg.LimitError, match="up to 12 players"):
        assert sg.shapley(runway) in sg.weber_set(runway)


@pytest.mark.parametrize("concept", [sg.imputations, sg.weber_set, sg.core_cover, sg.core])
def test_symbols_are_refused(concept):
    a = sympy.Symbol("a")
    with pytest.raises(sg.UndefinedError, match="rational"):
        len(concept(sg.Game({"A": a, "B": 0, "A,B": 1})).vertices)
    with pytest.raises(sg.UndefinedError, match="rational"):
        assert [a, 0, 0] in concept(COSTS)


@pytest.mark.parametrize("seed", range(12))
def test_the_least_core_s_point_treats_symmetric_players_alike(seed):
    for game in (tied_game(4, seed), sg.Game.from_vector(sg.glove(2, 2).table, (1, 2, 3, 4))):
        least = sg.least_core(game)
        assert least.point in least
        for group in sg.symmetry_classes(game):
            assert len({least.point[player] for player in group}) == 1
