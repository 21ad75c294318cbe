import json
import random
import sys
from functools import partial

import numpy as np
import pytest
import sympy
from sympy import Rational
from sympy.abc import E, a, b, c, d, q

import shapgame as sg

PAIRS = sg.Game({"A,B": a, "A,C": b, "B,C": c, "A,B,C": d}, "ABC", default=0)
ONE_PAIR = sg.Game({"A,B": b, "A,C": 8, "B,C": 4, "A,B,C": 10}, "ABC", default=0)
PROPERTIES = [
    sg.is_monotone, sg.is_superadditive, sg.is_subadditive, sg.is_convex, sg.is_concave,
    sg.is_simple, sg.is_constant_sum, sg.is_essential, sg.is_balanced, sg.is_totally_balanced,
]  # fmt: skip
PAYOFFS = [
    sg.nucleolus, sg.prenucleolus, sg.per_capita_nucleolus, sg.tau, sg.gately, sg.shapley,
    sg.minimal_rights, partial(sg.banzhaf, normalize=True),
]  # fmt: skip
DIVISIONS = [
    sg.constrained_equal_awards, sg.constrained_equal_losses, sg.proportional_division, sg.talmud,
]  # fmt: skip


def test_the_exercises_on_the_core():
    """Two are from Nir Dagan's exercises on coalitional games, he.nirdagan.com/teaching/games."""
    assert sg.where(sg.is_balanced, ONE_PAIR) == (b <= 8)
    game = sg.Game({"A": 2, "B": 2, "C": 2, "A,B": 6, "A,C": 8, "B,C": 3, "A,B,C": b})
    assert sg.where(sg.is_balanced, game) == (b >= 10)
    pairs_fit = (a <= d) & (b <= d) & (c <= d)
    assert sg.where(sg.is_balanced, PAIRS) == (a + b + c <= 2 * d) & pairs_fit & (d >= 0)
    superadditive = (a >= 0) & (b >= 0) & (c >= 0) & pairs_fit
    assert sg.where(sg.is_balanced, PAIRS, superadditive) == (a + b + c <= 2 * d)


def test_the_exercise_on_quotas():
    """From Tannenbaum, Excursions in Modern Mathematics, 9th edition, chapter 2."""
    game = sg.weighted_voting([8, 4, 1], q, "ABC")
    cases = sg.by_cases(sg.voter_roles, game, (q >= 7) & (q <= 13))
    assert [(when, list(roles.values())) for when, roles in cases] == [
        ((q >= 7) & (q <= 8), ["dictator", "null", "null"]),
        ((q > 8) & (q <= 9), ["veto", "ordinary", "ordinary"]),
        ((q > 9) & (q <= 12), ["veto", "veto", "null"]),
        ((q > 12) & (q <= 13), ["veto", "veto", "veto"]),
    ]


def test_the_five_conditions_of_bondareva_and_shapley():
    A, B, C, AB, AC, BC, N = values = sympy.symbols("A B C AB AC BC N")
    game = sg.Game.from_array(values, "ABC", order="lexicographic")
    partitions = [A + B + C <= N, AB + C <= N, AC + B <= N, A + BC <= N]
    assert sg.where(sg.is_balanced, game) == sympy.And(*partitions, AB + AC + BC <= 2 * N)
    binding = sg.by_cases(sg.is_balanced, game).binding
    assert binding[AB + AC + BC <= 2 * N] == "v(A,B) + v(A,C) + v(B,C) ≤ 2 v(A,B,C)"
    assert len(binding) == 5


def test_the_talmud_table_and_that_it_is_the_nucleolus():
    """Aumann and Maschler (1985), table 1 and theorem D."""
    game = sg.bankruptcy(E, [100, 200, 300])
    cases = sg.by_cases(sg.talmud, game)
    awards = [list(cases.at({E: estate}).values()) for estate in (100, 200, 300)]
    assert awards == [[Rational(100, 3)] * 3, [50, 75, 75], [50, 100, 150]]
    assert cases[0] == ((E < 0) | (E > 600), None) and len(cases) == 6
    assert sg.by_cases(sg.nucleolus, game) == cases


def test_three_players_have_five_formulas_for_the_nucleolus():
    """Leng and Parlar (2010), Analytic solution for the nucleolus of a three-player game."""
    cases = sg.by_cases(sg.nucleolus, PAIRS, [a >= 0, a <= b, b <= c, c <= d])
    assert len(cases) == 5
    assert dict.fromkeys("ABC", d / 3) in [payoffs for _, payoffs in cases]


def trial_numbers(cases, rng):
    """Random points, and points on and just beside every border."""
    symbols = cases.symbols
    points = [{s: Rational(rng.randint(-12, 40), 2) for s in symbols} for _ in range(6)]
    for when, _ in cases:
        for border in sorted(when.atoms(sympy.Rel), key=str):
            last, point = max(border.free_symbols, key=str), rng.choice(points)
            others = {s: x for s, x in point.items() if s != last}
            for root in sympy.solve((border.lhs - border.rhs).subs(others), last):
                steps = (0, Rational(1, 999), Rational(-1, 999))
                points += [{**others, last: root + step} for step in steps]
    return list({tuple(sorted(p.items(), key=str)): p for p in points}.values())[:45]


def in_numbers(concept, game, numbers):
    try:
        game = game.subs(numbers)
    except sg.InputError:  # the family has no such game
        return None
    try:
        return concept(game)
    except sg.UndefinedError:
        return None


def assert_agrees(concept, game, rng):
    cases = sg.by_cases(concept, game, seconds=600)
    assert json.loads(json.dumps(cases.to_json())) == cases.to_json()
    assert cases.to_text() and cases.to_latex() and cases.to_html()
    for numbers in trial_numbers(cases, rng):
        assert sum(bool(when.subs(numbers)) for when, _ in cases) == 1
        found, expected = cases.at(numbers), in_numbers(concept, game, numbers)
        if hasattr(expected, "vertices"):
            found, expected = ({tuple(x.values()) for x in s.vertices} for s in (found, expected))
        elif isinstance(expected, list | tuple):
            found, expected = list(found), list(expected)
        assert found == expected, numbers


def random_table(rng, n, symbols):
    values = [rng.randint(0, 3) * mask.bit_count() for mask in range(1, 2**n)]
    values[-1] += 4
    for symbol in symbols:
        for k in rng.sample(range(len(values)), rng.randint(1, 2)):
            values[k] += rng.choice((1, 1, 2, -1)) * symbol
    return sg.Game.from_array([0, *values], order="binary", cost=rng.random() < 0.25)


@pytest.mark.parametrize(
    ("concept", "n", "symbols"),
    [
        *((concept, 3, [b]) for concept in (*PAYOFFS, *PROPERTIES, sg.core, sg.least_core)),
        *((concept, 3, [a, b]) for concept in (sg.nucleolus, sg.gately, *PROPERTIES)),
        *((concept, 4, [b]) for concept in (sg.nucleolus, sg.is_balanced, sg.core)),
        (sg.core, 2, [a, b]),
    ],
)
def test_a_table_agrees_with_numbers_at_random_points_and_borders(concept, n, symbols):
    rng = random.Random(f"{getattr(concept, '__name__', '')} {n} {symbols}")
    assert_agrees(concept, random_table(rng, n, symbols) + rng.choice((0, 0, 3)), rng)


@pytest.mark.parametrize(
    ("game", "concepts"),
    [
        (sg.bankruptcy(E, [3, 5, 5, 11]), [*DIVISIONS, sg.shapley, sg.is_convex]),
        (sg.bankruptcy(9, [c, 4, 2 * c + 1]), [*DIVISIONS, sg.core]),
        (sg.weighted_voting([4, 3, 2, "1/2"], q), [sg.voter_roles, sg.johnston, sg.nucleolus]),
        (sg.weighted_voting([a, 3, 2], q), [sg.voter_roles, sg.minimal_winning]),
        (sg.weighted_voting([a, 3, 2], "majority"), [sg.shapley, sg.veto_players, sg.core]),
        (sg.weighted_voting({"X": a, "Y": 3, "Z": 2}, "60%"), [sg.swings, sg.is_weighted]),
        (sg.airport([c, 2, 7]), [sg.shapley, sg.nucleolus, sg.is_concave]),
        (sg.spanning_tree([[0, c, 3], [c, 0, 1], [3, 1, 0]]), [sg.bird, sg.shapley, sg.core]),
        (sg.Game({"A": b, "B": 0, "A,B": 1}), [sg.voter_roles, sg.holler, sg.modiclus]),
        (sg.Game({"A": sympy.Max(b, 1), "B": abs(b - 2), "A,B": 6}), [sg.nucleolus]),
    ],
)
def test_a_family_agrees_with_numbers_at_random_points_and_borders(game, concepts):
    for concept in concepts:
        assert_agrees(concept, game, random.Random(0))


def test_conditions_are_written_as_a_person_would():
    game = sg.Game({"A": 2 * b, "B": 1, "A,B": 4})
    assert sg.where(sg.is_superadditive, game) == (b <= Rational(3, 2))
    assert sg.where(sg.is_constant_sum, game) == sympy.Eq(b, Rational(3, 2))
    assert sg.where(lambda g: not sg.is_constant_sum(g), game) == sympy.Ne(b, Rational(3, 2))
    assert sg.where(lambda g: not sg.is_monotone(g), game) == (b < 0) | (b > 2)
    assert sg.where(lambda g: [2, 2] in sg.core(g), game) == (b <= 1)
    assert sg.where(sg.is_superadditive, game, b < 1) is sympy.true
    assert sg.where(sg.is_simple, game) is sympy.false
    assert "0 ≤ b ≤ 2" in str(sg.by_cases(sg.is_monotone, game))


def test_a_symbols_own_sign_is_taken_for_granted():
    p = sympy.Symbol("p", positive=True)
    game = sg.Game({"A": p, "B": 1, "A,B": 4})
    assert sg.by_cases(sg.is_monotone, game) == [(p <= 4, True), (p > 4, False)]
    with pytest.raises(sg.InputError, match="Two different symbols"):
        sg.where(sg.is_monotone, game, sympy.Symbol("p") > 1)


def test_a_rule_of_ones_own_and_a_game_of_numbers():
    def best_alone(game):
        return max(game.players, key=game.__getitem__)

    cases = sg.by_cases(best_alone, sg.Game({"A": b, "B": 3, "A,B": 9}))
    assert cases == [(b < 3, "B"), (b >= 3, "A")]
    assert sg.by_cases(sg.is_convex, ONE_PAIR.subs({b: 1})) == [(sympy.true, False)]


def test_a_quota_below_one_is_votes_and_not_a_share():
    game = sg.weighted_voting([8, 4, 1], q)
    assert game.subs({q: "1/2"})[3] == 1
    assert game.subs({q: 7}).quota == 7 and game.subs({q: a + 1}).quota == a + 1


def test_many_claimants_need_no_table():
    cases = sg.by_cases(sg.constrained_equal_awards, sg.bankruptcy(E, range(1, 21)), E >= 0)
    assert len(cases) == 21 and cases.at({E: 20})[20] == 1


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda: sg.where(ONE_PAIR, sg.is_balanced), sg.InputTypeError, "function of a game first"),
        (lambda: sg.where(sg.nucleolus, ONE_PAIR), sg.InputTypeError, "use by_cases"),
        (lambda: sg.where(sg.is_convex, ONE_PAIR, "b > 0"), sg.InputTypeError, "sympy condition"),
        (lambda: sg.where(sg.is_convex, ONE_PAIR, b == 3), sg.InputError, "sympy.Eq"),
        (lambda: sg.where(sg.is_convex, ONE_PAIR * sympy.sin(a)), sg.InputError, "not linear"),
        (lambda: sg.by_cases(sg.kernel, ONE_PAIR), sg.UndefinedError, "cannot be followed"),
        (lambda: sg.by_cases(sg.nucleolus, ONE_PAIR, max_cases=2), sg.LimitError, "max_cases"),
        (lambda: sg.by_cases(sg.core, sg.airport([b, 1, 2, 3, 4])), sg.LimitError, "up to 4"),
        (lambda: sg.by_cases(sg.shapley, sg.airport([b] * 13)), sg.LimitError, "up to 12"),
        (lambda: sg.by_cases(sg.nucleolus, ONE_PAIR).at({}), sg.InputError, "No case holds"),
        (lambda: sg.shapley(sg.bankruptcy(E, [1, 2])), sg.UndefinedError, "by_cases"),
        (lambda: sg.weighted_voting([a, 1], 0.5), sg.InputError, "votes or a share"),
        (lambda: sg.bankruptcy(E, [1, -2]), sg.InputError, "at least 0"),
        (lambda: sg.spanning_tree([[0, a], [b, 0]]), sg.InputError, "symmetric"),
    ],
)  # fmt: skip
def test_errors_say_why(call, error, message):
    with pytest.raises(error, match=message):
        call()


def test_without_z3_the_error_names_the_extra(monkeypatch):
    monkeypatch.setitem(sys.modules, "z3", None)
    with pytest.raises(sg.MissingExtraError, match="proofs"):
        sg.where(sg.is_balanced, ONE_PAIR)


ONE_SYMBOL = sg.Game({"A": b, "B": 1, "A,B": 3})


def test_a_slice_that_only_numbers_reach_is_refused():
    with pytest.raises(sg.UndefinedError, match="tests a type"):
        sg.where(lambda g: isinstance(g["A"], sympy.Rational) and g["A"] == 1000003, ONE_SYMBOL)


def test_given_may_have_the_infinite_ends_that_sympy_writes():
    assert sg.where(sg.is_balanced, ONE_SYMBOL, given=sympy.solve(b > 2)) == sympy.false
    assert sg.where(sg.is_balanced, ONE_SYMBOL, given=sympy.solve(b < 2)) == sympy.true
    with pytest.raises(sg.InputError, match="contradict"):
        sg.where(sg.is_balanced, ONE_SYMBOL, given=(b > 2) & (b < 1))


def test_an_array_is_read_as_a_list():
    cases = sg.by_cases(lambda g: np.array([max(g["A"], 0), g["B"]]), ONE_SYMBOL)
    assert cases.at({b: -1}) == [0, 1] and cases.at({b: 5}) == [5, 1]


@pytest.mark.parametrize(
    ("test", "message"),
    [
        (sg.shapley, "not payoffs"),
        (sg.core, "not a set of payoffs"),
        (lambda g: sympy.Eq(g["A"], 3), "a function of sympy"),
        (lambda g: g["B"] > b, "uses a symbol directly"),
        (lambda g: sg.shapley(g)["A"] > b, "uses a symbol directly"),
        (lambda g: [b, 3 - b] in sg.core(g), "uses a symbol directly"),
    ],
)
def test_a_test_that_cannot_be_followed_says_why(test, message):
    with pytest.raises(sg.ShapgameError, match=message):
        sg.where(test, ONE_SYMBOL)


def test_a_case_that_no_whole_number_meets_is_left_out():
    n = sympy.Symbol("n", integer=True, positive=True)
    cases = sg.by_cases(sg.voter_roles, sg.weighted_voting([3, 2, n], "majority"))
    assert sympy.false not in [when for when, _ in cases]
    for k in range(1, 8):
        assert cases.at({"n": k}) == sg.voter_roles(sg.weighted_voting([3, 2, k], "majority"))
    with pytest.raises(sg.InputError, match="made integer"):
        cases.at({n: 0.5})


def test_at_refuses_what_the_cases_do_not_cover():
    p = sympy.Symbol("p", positive=True)
    cases = sg.by_cases(sg.shapley, sg.airport([p, 2]))
    assert dict(cases.at({"p": 4})) == {1: 3, 2: 1}
    with pytest.raises(sg.InputError, match="made positive"):
        cases.at({p: -5})
    with pytest.raises(sg.InputError, match="no symbol of these cases"):
        cases.at({b: 1})
