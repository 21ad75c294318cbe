from fractions import Fraction

import numpy as np
import pytest
import sympy
from hypothesis import given
from hypothesis import strategies as st

import shapgame as sg
from tests import naive

# A is a dummy worth 2, B and C are symmetric, and D is null.
ROLES = sg.Game.from_function("ABCD", lambda s: 1 + 2 * ("A" in s) + 6 * ({"B", "C"} <= s))


def only(report, axiom):
    assert report.outcomes[axiom] == "fails"
    (finding,) = (finding for finding in report.findings if finding.subject == axiom)
    return finding.expected, finding.found, finding.witness


def test_the_shapley_value_passes(work_game):
    report = sg.check_axioms(work_game, other=work_game * 2)
    assert (report.verdict, report.ok, report.findings) == ("right", True, ())
    assert report.outcomes["symmetry"] == report.outcomes["dummy"] == "not exercised"
    assert set(sg.check_axioms(ROLES, [2, 3, 3, 0]).outcomes.values()) == {"holds"}


def test_efficiency_fails():
    assert only(sg.check_axioms(ROLES, [2, 4, 4, 0]), "efficiency") == (8, 10, set("ABCD"))


def test_null_player_fails():
    assert only(sg.check_axioms(ROLES, [2, 2, 2, 2]), "null player") == (0, 2, "D")


def test_dummy_fails():
    assert only(sg.check_axioms(ROLES, [0, 4, 4, 0]), "dummy") == (2, 0, "A")


def test_symmetry_fails():
    assert only(sg.check_axioms(ROLES, [2, 4, 2, 0]), "symmetry") == (4, 2, ("B", "C"))
    everyone = sg.Game.from_function(3, len)
    assert only(sg.check_axioms(everyone, [1, 2, 0], tolerance=1.5), "symmetry")[2] == (2, 3)


@pytest.mark.parametrize("payoffs", [(6.33, 5.17, 3.5), (15, 0, 0)])
def test_additivity_fails_with_the_split_as_witness(work_game, payoffs):
    report = sg.check_axioms(work_game, payoffs)
    first = report.findings[0]
    assert not report
    assert report.outcomes["efficiency"] == "holds"
    assert (first.subject, first.expected) == ("additivity", Fraction(13, 2))
    assert (first.witness[frozenset("AB")], first.witness[frozenset("ABC")]) == (2, 0)
    assert "13/2" in first.message


def test_additivity_with_another_game_fails(work_game):
    report = sg.check_axioms(work_game, [7, 5, 3], other=work_game)
    last = report.findings[-1]
    assert (last.expected, last.found, last.witness) == (7, Fraction(13, 2), 2 * work_game)


@given(st.lists(st.integers(0, 2), min_size=8, max_size=8), st.permutations([1, -1, 0]))
def test_only_the_shapley_value_passes(table, direction):
    game, value = sg.Game.from_array(table, order="binary"), naive.shapley(table)
    assert sg.check_axioms(game, value)
    nudged = [v + Fraction(d, 10**30) for v, d in zip(value, direction, strict=True)]
    assert sg.check_axioms(game, nudged).verdict == "wrong"


def test_computed_floats_may_be_rounded_but_not_wrong():
    table = np.random.default_rng(0).normal(size=16)
    game = sg.Game.from_array(table, order="binary")
    floats = np.array(naive.shapley(table.tolist()), dtype=float)
    assert "within" in sg.check_axioms(game, floats).message
    assert not sg.check_axioms(game, floats, tolerance=0)
    assert not sg.check_axioms(game, floats + np.array([1e-9, -1e-9, 0, 0]))


def test_symbolic_games():
    a, b = sympy.symbols("a b")
    game = sg.Game({"A": a, "B": a, "A,B": b})
    assert sg.check_axioms(game).outcomes["symmetry"] == "holds"
    assert sg.check_axioms(game, [a, b - a]).outcomes["symmetry"] == "fails"


@pytest.mark.parametrize(
    ("payoffs", "message"),
    [([1, 2], "2 payoffs"), ({"A": 1}, "no payoff for B, C"), ([1, "x", 2], "payoff of B")],
)
def test_bad_allocations(work_game, payoffs, message):
    with pytest.raises(sg.InputError, match=message):
        sg.check_axioms(work_game, payoffs)


def test_a_tolerance_applies_to_a_game_with_roots():
    game = sg.Game({"A": 0, "B": 0, "A,B": sympy.sqrt(2)})
    assert sg.check_axioms(game, [0.707, 0.707], tolerance=0.001)
    assert not sg.check_axioms(game, [0.707, 0.707], tolerance=0.0001)
    assert sg.check_axioms(game, [2**0.5 / 2] * 2)  # computed floats may be off in their last bits


def test_only_a_rule_can_fail_additivity(work_game):
    report = sg.check_axioms(work_game, [7, 5, 3])
    assert "no rule that meets all four axioms gives it" in report.message
    assert "fails" not in report.to_text()
