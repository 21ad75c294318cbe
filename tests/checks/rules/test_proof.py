import contextlib
import functools
import math
from concurrent.futures import ThreadPoolExecutor
from fractions import Fraction
from itertools import combinations, pairwise, permutations

import numpy as np
import pytest
import sympy

import shapgame as sg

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


def on_demand(game):
    return sg.Game.from_function(game.players, game.__getitem__, cost=game.cost)


def by_dividends(game):
    split = sg.dividends(game)
    return [sum(d / len(s) for s, d in split.items() if p in s) for p in game.players]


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
        lambda game: sg.shapley(2 * on_demand(game) - game),
        lambda game: sg.shapley(sg.dual(game)),
        lambda game: sg.semivalue(game, ["1/3", "1/6", "1/3"]),
        lambda game: sg.myerson(game, combinations(game.players, 2)),
        lambda game: sg.owen(game, [game.players]),
        lambda game: sg.weighted_shapley(game, [2] * game.n),
    ],
)
def test_linear_rules_are_proved_however_written(rule):
    report = sg.prove(rule, 3)
    assert report.ok, report.message


def mixture(game):
    one, other = sg.shapley(game), sg.equal_surplus(game)
    return {player: (one[player] + 2 * other[player]) / 3 for player in game.players}


def topped_up_banzhaf(game):
    raw = sg.banzhaf(game)
    return [payoff + (game.worth - raw.total) / game.n for payoff in raw.values()]


# Each is linear by its definition. Unequal weights, unions or links break symmetry. An equal share
# of anything pays a dummy, and so does the fee for linking two others.
@pytest.mark.parametrize(
    ("rule", "failing"),
    [
        (sg.banzhaf, {"efficiency"}),
        (lambda game: sg.semivalue(game, [1, 0, 0]), {"efficiency"}),
        (lambda game: sg.weighted_shapley(game, [1, 2, 3]), {"symmetry"}),
        (lambda game: sg.owen(game, [game.players[:2], game.players[2:]]), {"symmetry"}),
        (lambda game: sg.myerson(game, pairwise(game.players)), {"dummy", "symmetry"}),
        (sg.equal_division, {"dummy"}),
        (sg.equal_surplus, {"dummy"}),
        (mixture, {"dummy"}),
    ],
)
def test_every_linear_rule_of_the_library_is_decided(rule, failing):
    outcomes = sg.prove(rule, 3).outcomes
    assert outcomes == {name: "fails" if name in failing else "proved" for name in outcomes}


def test_a_rule_may_use_the_total_of_an_allocation():
    assert sg.prove(topped_up_banzhaf, 4, ["efficiency", "symmetry", "linearity"]).ok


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
    "sympy.Rational(RARE, 7) == a", "not sympy.Integer(RARE) != a", "game.baseline == a - RARE",
    "np.int64(RARE) == a", "a - b == RARE", "a > 10**30", "sympy.Integer(10)**30 < a",
    "not (a - RARE)", "a in {RARE}", "a in [RARE]", "{RARE: 1}.get(a)", "len({a, b}) > 2",
    "sorted([a, b])[0] == RARE", "max(a, b) is None", "abs(a) is None", "float(a) == RARE",
    "int(a) == RARE", "round(a) is None", "(a - RARE).is_zero", "(a - 10**30).is_positive",
    "a.q == RARE", "a.equals(RARE)", "str(a) == str(RARE)", "f'{a}' == str(RARE)",
    "hash(a) == RARE", "sg.is_convex(game) is None", "sg.is_simple(game) is None",
    "sg.is_monotone(game) is None", "sg.nucleolus(game) is None", "sg.tau(game) is None",
    "sg.core(game).is_empty is None", "sg.veto_players(game) is None",
    "a % 2 is None", "a * b is None", "a**2 is None", "1 / (a + RARE) is None",
    "sympy.Add(a, b) == RARE", "sympy.Add(a, a) == RARE", "sympy.Mul(a, a) == RARE + 1",
    "sympy.Mul(2, a) == RARE", "sympy.sqrt(2) * a is None",
    "(np.array([a, b]) == RARE).any()", "math.isclose(a, RARE)",
    "sg.dummy_players(game) is None", "sg.null_players(game) is None",
    "sg.symmetry_classes(game) is None", "(game == 2 * game) is None",
    "sg.shapley(game) == dict.fromkeys(game.players, RARE)", "sg.shapley(game).total == RARE",
    "sg.shapley(game).to_numpy() is None", "game.evaluate([[1, 0, 0]])[0] == RARE",
    "game.table.bits == RARE", "str(game) == ''", "sg.check_axioms(game) is None",
    "in_a_thread(a)", "game.players[0] in {'C'}", "len(game.players[0]) > 1", "game.cost",
]  # fmt: skip
# These have the same answer in every game that the verdict names.
HARMLESS = ["a + 2 * b is None", "game.baseline == RARE", "a - a == RARE", "game.n > 3"]
SYMPY_FUNCTIONS = [
    "sympy.Max(a, b) is None", "sympy.Eq(a, RARE) is sympy.true", "sympy.sign(a) is None",
    "sympy.simplify(a - RARE) is sympy.S.Zero", "sympy.Tuple(a) == (RARE,)",
    "sympy.Matrix([a, b]) == sympy.Matrix([RARE, 0])",
]  # fmt: skip


def asking(question, *swallowed):
    """Return the Shapley value as a rule, but one that pays nothing if the answer is yes."""
    code = compile(question, "question", "eval")

    def rule(game):
        a, b = (game[player] for player in game.players[:2])
        with contextlib.suppress(*swallowed):
            if eval(code, globals(), {"game": game, "a": a, "b": b}):
                return [0] * game.n
        return sg.shapley(game)

    return rule


@pytest.mark.parametrize("question", QUESTIONS + HARMLESS)
def test_a_rule_that_asks_is_never_proved_even_if_it_swallows_the_refusal(question):
    verdict = sg.prove(asking(question, BaseException), 3).verdict
    assert verdict == ("right" if question in HARMLESS else "undecided")


@pytest.mark.parametrize("question", SYMPY_FUNCTIONS)
def test_sympy_answers_no_question_in_an_unknowns_stead(question):
    assert sg.prove(asking(question), 3).verdict == "undecided"


def test_the_verdict_names_the_games_that_it_covers():
    def wrong_elsewhere(game):
        special = hasattr(game, "weights") or game.measured or game.baseline != 0
        return [0] * game.n if special or "Ann" in game.players else sg.shapley(game)

    covered = (
        "every profit game on the players A, B, C that is given as a table of exact numbers "
        "with v(∅) = 0."
    )
    assert sg.prove(wrong_elsewhere, 3).message == f"Proved for {covered}"
    assert sg.prove(sg.banzhaf, 3).message.endswith(f"What is proved holds for {covered}")


@pytest.mark.parametrize(
    ("differs", "reason"),
    [(lambda game: game.cost, "cost games"), (lambda game: "A" not in game.players, "names")],
)
def test_a_counterexample_stands_but_nothing_is_proved_of_a_rule_that_varies(differs, reason):
    report = sg.prove(lambda game: [1] * game.n if differs(game) else sg.banzhaf(game), 3)
    assert list(report.outcomes.values()) == ["fails", "undecided", "undecided", "undecided"]
    assert report.verdict == "wrong"
    assert reason in report.message


def test_a_rule_with_a_cache_still_works_after_a_proof(work_game):
    rule = functools.cache(sg.shapley)
    sg.prove(rule, 3)
    assert rule(work_game) == {"A": 6.5, "B": 5, "C": 3.5}


@pytest.mark.parametrize(
    "tie",
    [
        lambda game: game.at(1) == game.at(2),
        lambda game: game.at(1) is game.at(2),
        lambda game: game.worth is sympy.S.Zero,
        lambda game: type(game.at(1)) is sympy.Rational,
        lambda game: isinstance(game.at(1), sympy.Integer),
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
