import random

import pytest
import sympy

import shapgame as sg
from shapgame.solutions.engine.programs import sequential_lp
from shapgame.solutions.stability import nucleolus_variants
from tests.solutions.brute import awkward

VARIANTS = [sg.per_capita_nucleolus, sg.proportional_nucleolus, sg.modiclus]


def listed(values, **options):
    return sg.Game.from_array(values, order="lexicographic", **options)


@pytest.mark.parametrize(
    ("concept", "game", "expected"),
    [
        # The tests of the R package CoopGame 0.2.2.
        (sg.per_capita_nucleolus, listed([0, 0, 0, 0, 9, 10, 12]), "2/3 7/6 61/6"),
        (
            sg.proportional_nucleolus,
            listed([20, 200, 0, 210, 40, 200, 350]),
            "4550/123 875/3 875/41",
        ),
        (sg.modiclus, listed([0, 0, 0, 1, 1, 0, 1]), "1/2 1/4 1/4"),
        # Each computed by two independent methods. Leaving out ∅ and N changes the second.
        (sg.per_capita_nucleolus, listed([7, 8, 10, 12, 13, 15, 18], cost=True), "13/3 19/3 22/3"),
        (
            sg.modiclus,
            listed([0] * 4 + [5, 5, 8, 9, 10, 8, 13, 15, 16, 17, 21]),
            "13/3 16/3 17/3 17/3",
        ),
        (sg.modiclus, sg.airport([12, 18, 24, 36]), "0 4 10 22"),
    ],
)
def test_known_answers(concept, game, expected):
    assert list(concept(game).values()) == list(map(sympy.Rational, expected.split()))


@pytest.mark.parametrize("seed", range(8))
@pytest.mark.parametrize("concept", VARIANTS)
def test_sweeping_the_table_gives_the_definition_in_every_form_of_number(
    concept, seed, monkeypatch
):
    monkeypatch.setattr(sequential_lp, "_WHOLE_POOL", 0)
    definition, rng = (
        getattr(nucleolus_variants, f"{concept.__name__}_by_definition"),
        random.Random(seed),
    )
    n = 3 + (seed > 5 and concept is not sg.modiclus)
    table = [0] + [rng.randint(1, 1 + 3 * mask.bit_count() ** 2) for mask in range(1, 2**n)]
    table[-1] += 12
    costs = [0] + [rng.randint(1, 9) for _ in range(2**n - 2)] + [1]  # some shares are negative
    for game in [*awkward(table, seed), sg.Game.from_array(costs, order="binary", cost=True)]:
        if game.cost and game.baseline:
            continue
        assert dict(concept(game)) == definition(game)


@pytest.mark.parametrize("seed", range(6))
def test_the_modiclus_is_the_prenucleolus_of_the_dual_cover(seed):
    """Sudhölter (1997), which also checks sizes that the plain definition does not reach."""
    n = 2 + seed
    game = sg.random_game(n, "general", seed)
    v, dual = game.table.tolist(), sg.dual(game).table.tolist()
    cover = [max(v[s] + dual[t], v[t] + dual[s]) for t in range(2**n) for s in range(2**n)]
    both = sg.prenucleolus(sg.Game.from_array(cover, order="binary"))
    assert list(sg.modiclus(game).values()) == list(both.values())[:n]


@pytest.mark.parametrize("concept", VARIANTS)
def test_a_larger_convex_game_gets_a_point_of_its_core(concept):
    game = sg.random_game(12, "convex", 1)
    assert concept(game) in sg.core(game)


def test_raising_the_grand_coalition_raises_every_per_capita_payoff_alike():
    game = sg.random_game(11, "convex", 2)
    before, after = map(sg.per_capita_nucleolus, (game, game + 11 * sg.unanimity(game.players, 11)))
    assert after == {player: before[player] + 1 for player in game.players}


@pytest.mark.parametrize(
    ("game", "message"),
    [
        (listed([-1, 0, 1]), r"\{1\} has -1"),
        (listed([1, 1, 1, 0, 2, 2, 2], cost=True), r"\{1, 2\} has 0"),
        (listed([0, 0, 0, 1, 0, 0, 2]), "Too few coalitions"),
        (listed([2, 2, 3]), "no imputations, and so no proportional"),
    ],
)
def test_where_there_is_no_proportional_nucleolus(game, message):
    with pytest.raises(sg.UndefinedError, match=message):
        sg.proportional_nucleolus(game)


def test_a_single_imputation_settles_the_proportional_nucleolus():
    assert sg.proportional_nucleolus(listed([0, 0, 0])) == {1: 0, 2: 0}


def test_the_limit_of_the_modiclus():
    with pytest.raises(sg.LimitError, match="22 players"):
        sg.modiclus(sg.airport(range(23)))
