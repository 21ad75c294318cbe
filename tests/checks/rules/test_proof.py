import contextlib
import gc
import math
import random
import time
from concurrent.futures import ThreadPoolExecutor
from fractions import Fraction
from itertools import combinations, permutations

import numpy as np
import pytest
import sympy

import shapgame as sg

GENERATOR = np.random.default_rng(0)
RARE = 123456789  # no game of numbers that confirms a proof holds this


def by_orders(scale):
    def rule(game):
        totals = dict.fromkeys(game.players, 0)
        for order in permutations(game.players):
            for k, player in enumerate(order):
                totals[player] += game[order[: k + 1]] - game[sorted(order[:k])]
        return {player: scale(total, math.factorial(game.n)) for player, total in totals.items()}

    return rule


def by_numpy(game):
    def mean(player, size):
        others = [p for p in game.players if p != player]
        return np.mean([game[(*s, player)] - game[s] for s in combinations(others, size)])

    return np.array([[mean(p, s) for s in range(game.n)] for p in game.players]).sum(1) / game.n


def by_dividends(game):
    split = sg.dividends(game)
    return [sympy.Add(*(d / len(s) for s, d in split.items() if p in s)) for p in game.players]


def test_the_shapley_value_is_proved_at_five_players():
    report = sg.prove(sg.shapley, 5, "all")
    assert report.ok
    assert report.outcomes == dict.fromkeys(sg.AXIOMS, "proved")


@pytest.mark.parametrize(
    "rule",
    [
        by_orders(lambda total, count: total / count),
        by_orders(lambda total, count: Fraction(1, count) * total),
        by_orders(lambda total, count: sympy.Rational(1, count) * total),
        by_orders(lambda total, count: (1 / count) * total),
        by_numpy,
        by_dividends,
        lambda game: sg.shapley(game, "permutations"),
        lambda game: sg.shapley(game, "dividends"),
        lambda game: sg.shapley(3 * game - game - game),
        lambda game: sg.shapley(sg.Game(game.to_dict(), game.players)),
        lambda game: sg.shapley(sg.Game.from_function(game.players, game.__getitem__)),
        lambda game: sg.shapley(sg.dual(game)),
        lambda game: sg.myerson(game, combinations(game.players, 2)),
        lambda game: sg.owen(game, [game.players]),
        lambda game: sg.weighted_shapley(game, [2] * game.n),
    ],
)
def test_linear_rules_are_proved_however_written(rule):
    report = sg.prove(rule, 3)
    assert report.ok, report.message


@pytest.mark.parametrize("broken", ["efficiency", "dummy", "symmetry"])
def test_a_linear_rule_is_refuted_with_a_real_game(broken):
    rule = sg.independence_rules()[broken]
    report = sg.prove(rule, 4)
    assert [name for name, outcome in report.outcomes.items() if outcome != "proved"] == [broken]
    game = report.findings[0].witness
    assert game.n == 4
    assert sg.check_axioms(game, rule(game)).outcomes[broken] == "fails"


def test_constants_and_inequalities_are_refuted():
    def shifted(game):
        return [x + 1 for x in sg.shapley(game).values()]

    report = sg.prove(shifted, 2, ["additivity", "linearity", "strong monotonicity"])
    assert list(report.outcomes.values()) == ["fails", "fails", "proved"]
    report = sg.prove(lambda game: sg.shapley(-game), 3, ["marginality", "strong monotonicity"])
    assert list(report.outcomes.values()) == ["proved", "fails"]


def in_a_thread(a):
    with ThreadPoolExecutor(1) as pool:
        return pool.submit(lambda: a == RARE).result()


# Each of these is false on every confirming game, so only seeing the question can catch it.
QUESTIONS = [
    "a == RARE", "RARE == a", "not a != RARE", "sympy.Integer(RARE) == a", "Fraction(RARE) == a",
    "np.int64(RARE) == a", "a - b == RARE", "a > 10**30", "sympy.Integer(10)**30 < a",
    "not (a - RARE)", "a in {RARE}", "a in [RARE]", "{RARE: 1}.get(a)", "len({a, b}) > 2",
    "sorted([a, b])[0] == RARE", "max(a, b) is None", "abs(a) is None", "float(a) == RARE",
    "int(a) == RARE", "round(a) is None", "(a - RARE).is_zero", "(a - 10**30).is_positive",
    "a.q == RARE", "a.equals(RARE)", "str(a) == str(RARE)", "f'{a}' == str(RARE)",
    "hash(a) == RARE", "sg.is_convex(game) is None", "sg.is_simple(game) is None",
    "sg.is_monotone(game) is None", "sg.nucleolus(game) is None", "sg.tau(game) is None",
    "sg.core(game).is_empty is None", "sg.veto_players(game) is None",
    "not game.players[0] != 'Z'",
    "a % 2 is None", "a * b is None", "a**2 is None", "1 / (a + RARE) is None",
    "sympy.Add(a, b) == RARE", "sympy.Add(a, a) == RARE", "sympy.Mul(a, a) == RARE + 1",
    "sympy.Mul(2, a) == RARE", "sympy.Max(a, b) is None", "sympy.Eq(a, RARE) is sympy.true",
    "sympy.sign(a) is None", "sympy.simplify(a - RARE) is sympy.S.Zero",
    "sympy.sqrt(2) * a is None",
    "sympy.Matrix([a, b]) == sympy.Matrix([RARE, 0])", "sympy.Tuple(a) == (RARE,)",
    "(np.array([a, b]) == RARE).any()", "math.isclose(a, RARE)", "isinstance(a, float)",
    "sg.dummy_players(game) is None", "sg.null_players(game) is None",
    "sg.symmetry_classes(game) is None", "game == game + RARE", "game.baseline == RARE",
    "sg.shapley(game) == dict.fromkeys(game.players, RARE)", "sg.shapley(game).total == RARE",
    "sg.shapley(game).to_numpy() is None", "game.evaluate([[1, 0, 0]])[0] == RARE",
    "game.table.bits == RARE", "game.table.denominator == RARE", "str(game) == ''",
    "sg.check_axioms(game) is None", "in_a_thread(a)", "random.random() > 2",
    "random.Random().randrange(2) > 2", "np.random.rand() > 2", "GENERATOR.random() > 2",
    "np.random.default_rng().random() > 2", "time.time() < 0", "'Ann' in game.players",
    "game.players[0] == 1", "game.players[0].startswith('Z')", "len(game.players[0]) > 1",
    "game.players[0] in {'C'}", "game.cost",
]  # fmt: skip


@pytest.mark.parametrize("question", [*QUESTIONS, "a + 2 * b is None"])
def test_a_rule_that_asks_is_never_proved(question):
    code = compile(question, "question", "eval")

    def rule(game):
        a, b = (game[player] for player in game.players[:2])
        with contextlib.suppress(BaseException):  # swallowing the refusal must not help
            if eval(
                code, globals(), {"game": game, "a": a, "b": b, "random": random, "time": time}
            ):
                return [0] * game.n
        return sg.shapley(game)

    assert sg.prove(rule, 3).verdict == ("undecided" if question in QUESTIONS else "right")


@pytest.mark.parametrize(
    "tie",
    [
        lambda game: game["A"] == game["B"],
        lambda game: game["A"] is game["B"],
        lambda game: game.worth is sympy.S.Zero,
        lambda game: type(game["A"]) is sympy.Rational,
        lambda game: not game.table.symbolic,
    ],
)
def test_a_rule_that_is_wrong_only_at_ties_is_undecided(tie):
    report = sg.prove(lambda game: [1, 0, -1] if tie(game) else sg.shapley(game), 3)
    assert (report.verdict, report.findings) == ("undecided", ())


def test_an_axiom_of_ones_own_is_proved_unless_it_looks():
    def self_dual(rule, game, player):
        yield sg.Claim("The payoff", rule(sg.dual(game))[player], "==", rule(game)[player])

    def if_positive(rule, game):
        if game.worth != 0:
            yield sg.Claim("The total", rule(game).total, "==", game.worth)

    axioms = [sg.Axiom("self-duality", self_dual, players=1), sg.Axiom("looks", if_positive)]
    report = sg.prove(sg.shapley, 3, axioms)
    assert report.verdict == "undecided"
    assert report.outcomes == {
        "self-duality": "proved",
        "looks": "undecided: the axiom looks at a value",
    }
    assert sg.prove(sg.independence_rules()["symmetry"], 3, axioms[0]).verdict == "wrong"


def test_sizes():
    assert sg.prove(sg.shapley, 1).outcomes["symmetry"] == "not exercised"
    for n in (0, 2.5, 11):
        with pytest.raises(sg.ShapgameError):
            sg.prove(sg.shapley, n)


def test_a_collector_callback_that_reads_the_clock_is_not_blamed_on_the_rule():
    def callback(phase, info):  # Dask and Hypothesis both install one like this
        time.perf_counter()

    thresholds = gc.get_threshold()
    gc.callbacks.append(callback)
    gc.set_threshold(10)
    try:
        assert sg.prove(sg.shapley, 3).ok
    finally:
        gc.set_threshold(*thresholds)
        gc.callbacks.remove(callback)
