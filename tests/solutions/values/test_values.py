import random
from fractions import Fraction
from itertools import combinations, groupby
from math import prod

import pytest
import sympy

import shapgame as sg
from tests.naive import fraction, fractions, shapley
from tests.solutions import brute as naive
from tests.solutions.brute import awkward, game_of, table_of


def games(seed):
    rng = random.Random(seed)
    return awkward([0] + [rng.randint(-3, 9) for _ in range(2 ** (1 + seed % 5) - 1)], seed)


@pytest.mark.parametrize("seed", range(5))
def test_semivalues_and_egalitarian_rules(seed):
    for game in games(seed):
        n, table = game.n, table_of(game)
        raw = naive.semivalue(table, lambda s, n=n: Fraction(1, 2 ** (n - 1)))
        assert (
            fractions(sg.banzhaf(game))
            == fractions(sg.banzhaf(game + 0 * sg.additive([1] * n, cost=game.cost)))
            == raw
        )
        assert fractions(sg.banzhaf(game, normalize=True)) == [x / sum(raw) for x in raw]
        weights = [Fraction(2 ** (n - 1 - s), 3 ** (n - 1)) for s in range(n)]
        assert fractions(sg.semivalue(game, weights)) == naive.semivalue(table, weights.__getitem__)
        assert fractions(sg.equal_division(game)) == [table[-1] / n] * n
        alone = [table[1 << i] for i in range(n)]
        assert fractions(sg.equal_surplus(game)) == [
            v + (table[-1] - sum(alone)) / n for v in alone
        ]


@pytest.mark.parametrize("seed", range(5))
def test_weighted_shapley_owen_and_myerson(seed):
    rng = random.Random(seed)
    for game in games(seed):
        n, table = game.n, table_of(game)
        w = [Fraction(rng.randint(1, rng.choice([3, 10**25])), 3) for _ in range(n)]

        def last_by_weight(order, w=w):
            return prod(w[i] / sum(w[j] for j in order[: k + 1]) for k, i in enumerate(order))

        assert fractions(sg.weighted_shapley(game, w)) == naive.by_orders(table, last_by_weight)
        home = [rng.randrange(3) for _ in range(n)]
        unions = [[i + 1 for i in range(n) if home[i] == k] for k in set(home)]

        def together(order, home=home):
            return len(list(groupby(order, home.__getitem__))) == len(set(home))

        assert fractions(sg.owen(game, unions)) == naive.by_orders(table, together)
        edges = [pair for pair in combinations(range(n), 2) if rng.random() < 0.5]
        restricted = []
        for s in range(2**n):
            parts = [1 << i for i in range(n) if s >> i & 1]
            for edge in (1 << i | 1 << j for i, j in edges if s >> i & s >> j & 1):
                parts = [p for p in parts if not p & edge] + [sum(p for p in parts if p & edge)]
            restricted.append(sum(table[part] for part in parts))
        value = sg.myerson(game, [(i + 1, j + 1) for i, j in edges])
        assert (fractions(value), value.baseline) == (shapley(restricted), game.baseline)


def test_owen_needs_no_table():
    game = sg.weighted_voting([1] * 40, 21)
    value = sg.owen(game, [range(k, k + 8) for k in range(1, 41, 8)])
    assert set(value.values()) == {sympy.Rational(1, 40)}


@pytest.mark.parametrize("index", ["shapley", "banzhaf", "shapley_taylor"])
@pytest.mark.parametrize("seed", range(5))
def test_interactions(seed, index):
    for k, game in enumerate(games(seed)):
        order, table = 1 + k % game.n, table_of(game)
        expected = {
            game.coalition(s): naive.interaction(table, s, index, order)
            for s in range(1, len(table))
            if s.bit_count() <= order
        }
        assert sg.interactions(game, order, index) == expected


def test_wide_tables_go_through_limbs():
    rng = random.Random(0)
    game = game_of([rng.gauss(0, 1) for _ in range(2**8)], floats="binary")
    assert sg.weighted_shapley(game, [2] * 8) == sg.shapley(game)
    assert sg.interactions(game, 3)[(5,)] == sg.shapley(game)[5]
    assert sum(sg.interactions(game, 3, "shapley_taylor").values()) == game.worth
    assert sg.owen(game, [(1, 2, 3), (4, 5), (6, 7, 8)]).total == game.worth


def test_symbolic_games():
    symbols = sympy.symbols("v0:8")
    game, numbers = game_of(symbols), dict(zip(symbols, [3, 1, 4, 1, 5, 9, 2, 6], strict=True))
    for rule in (
        sg.banzhaf,
        sg.equal_division,
        sg.equal_surplus,
        sg.interactions,
        lambda g: sg.weighted_shapley(g, [1, 2, 3]),
        lambda g: sg.owen(g, [(1, 3), (2,)]),
        lambda g: sg.myerson(g, [(1, 2)]),
    ):
        assert rule(game.subs(numbers)) == {k: v.subs(numbers) for k, v in rule(game).items()}


@pytest.mark.parametrize("seed", range(12))
def test_tau(seed):
    base = sg.random_game(
        1 + seed % 6, ("superadditive", "convex", "simple", "general")[seed % 4], seed
    )
    values = [int(v) for v in table_of(base)]
    for game in [*awkward(values, seed), game_of([-v for v in values], cost=True)]:
        sign = -1 if game.cost else 1
        table, everyone = [sign * v for v in table_of(game)], 2**game.n - 1
        most = [table[-1] - table[everyone ^ 1 << i] for i in range(game.n)]
        least = [
            max(v - naive.paid(most, s ^ 1 << i) for s, v in enumerate(table) if s >> i & 1)
            for i in range(game.n)
        ]
        if any(map(Fraction.__gt__, least, most)) or not sum(least) <= table[-1] <= sum(most):
            with pytest.raises(sg.UndefinedError, match="not quasi-balanced"):
                sg.tau(game)
            continue
        part = (table[-1] - sum(least)) / (sum(most) - sum(least) or 1)
        expected = [sign * (m + part * (u - m)) for m, u in zip(least, most, strict=True)]
        assert fractions(sg.tau(game)) == expected


@pytest.mark.parametrize("seed", range(20))
def test_power_indices(seed):
    game = sg.random_game(1 + seed % 7, "simple", seed)
    table, everyone = table_of(game), range(game.n)
    critical = {
        s: [i for i in everyone if s >> i & 1 and not table[s ^ 1 << i]]
        for s in range(len(table))
        if table[s]
    }
    minimal = {s: c for s, c in critical.items() if len(c) == s.bit_count()}
    assert set(sg.minimal_winning(game)) == set(map(game.coalition, minimal))
    for index, groups, shared in (
        (sg.deegan_packel, minimal, True),
        (sg.holler, minimal, False),
        (sg.johnston, critical, True),
    ):
        scores = [
            sum(Fraction(1, len(c) if shared else 1) for c in groups.values() if i in c)
            for i in everyone
        ]
        assert list(map(fraction, index(game + 5).values())) == [s / sum(scores) for s in scores]


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda g: sg.banzhaf(0 * g, normalize=True), "sum to 0"),
        (lambda g: sg.semivalue(g, ["1/3"] * 3), "sum to 4/3"),
        (lambda g: sg.semivalue(g, [2, -1, 1]), "size 1 is -1"),
        (lambda g: sg.semivalue(g, [1]), "needs 3 weights"),
        (lambda g: sg.weighted_shapley(g, [1, 0, 1]), "player B must be above 0"),
        (lambda g: sg.weighted_shapley(g, {"A": 1, "B": 1}), "no weight for C"),
        (lambda g: sg.weighted_shapley(g, [1, 1]), "2 weights for the 3"),
        (lambda g: sg.owen(g, ["A,B"]), "leave out C"),
        (lambda g: sg.owen(g, ["A,B", "B,C"]), "overlap in B"),
        (lambda g: sg.myerson(g, ["A,B,C"]), "joins two players"),
        (lambda g: sg.myerson(g, None), "must be a list"),
        (lambda g: sg.interactions(g, 0), "at least 1"),
        (lambda g: sg.interactions(g, index="faith"), "shapley_taylor"),
        (sg.holler, r"simple games.*\{A, B, C\} is worth 15"),
        (
            lambda g: sg.johnston(sg.weighted_voting(range(10**9, 10**9 + 40), 10**10)),
            "stops at 28",
        ),
    ],
)
def test_errors_say_why(work_game, call, message):
    with pytest.raises(sg.ShapgameError, match=message):
        call(work_game)
