"""Rounding in one step, and what it may do to the next."""

from itertools import combinations

import pytest
import sympy
from hypothesis import given
from hypothesis import strategies as st

import shapgame as sg
from shapgame.teaching.model.arguments import Repeated
from shapgame.teaching.model.written import read_numeral

SHORT = sg.Game({"A": "10.04", "B": 10, "A,B": 20})  # together they lose 0.04


@pytest.mark.parametrize(
    ("concept", "work"),
    [
        ("superadditive", {"apart": {"A": {"B": "20.0"}}, "verdict": "yes"}),
        ("core", {"bounds": {"A": "10.0"}, "vertices": [(10, 10)]}),
    ],
)
def test_an_answer_that_rounding_has_turned_over_is_not_right(concept, work):
    report = sg.check_work(SHORT, concept=concept, **work)
    assert report.verdict == "undecided" and report.missing


def test_vertices_that_rounding_has_only_moved_are_right():
    game = sg.Game({"A": "10.04", "B": 10, "A,B": 25})
    work = {"bounds": {"A": "10.0"}, "vertices": [(10, 15), (15, 10)]}
    assert sg.check_work(game, concept="core", **work).ok


@pytest.mark.parametrize(("weight", "ok"), [("0.33", True), (0.333, True), ("0.34", False)])
def test_a_rounded_certificate_of_the_writer_s_own(weight, ok):
    # Each of four players is in three of the six pairs, and any pair wins.
    pairs = dict.fromkeys(combinations("ABCD", 2), weight)
    game = sg.weighted_voting([1] * 4, 2, "ABCD")
    assert sg.check_work(game, concept="core", vertices=[], balanced=pairs).ok == ok


@pytest.mark.parametrize(("second", "ok"), [(["B", "C"], True), (["A,B", "C"], False)])
def test_each_of_two_counterexamples_is_judged(second, ok):
    game = sg.Game({"A": 5, "B": 5, "C": 5, "A,B": 6, "A,C": 6, "B,C": 6, "A,B,C": 20})
    both = Repeated([["A", "C"], second])
    assert sg.check_work(game, concept="superadditive", counterexample=both, verdict="no").ok == ok


@given(st.integers(-500, 500), st.integers(1, 30))
def test_a_decimal_stands_for_the_simplest_fraction_that_rounds_to_it(p, q):
    # Fractions with such denominators are at least 1/870 apart.
    assert read_numeral(f"{p / q:.5f}", ".").unrounded(True) == sympy.Rational(p, q)


@pytest.mark.parametrize(
    "steps",
    [
        {},
        {"sums": ["14.3", "5.7"]},
        {"weights": {0: "1/2", 1: "1/2"}},
        {"marginals": {"A,B": ["10.3", "-0.30"]}},
        {"shares": {"A": {"A,B": "-3.15"}}},
    ],
)
def test_shapley_values_may_go_on_from_rounded_copies(steps):
    # From the copies A gets (10.3 + 10 - 6.0)/2 = 7.15, and from the game 7.19.
    game = sg.Game({"A": "10.34", "B": "5.96", "A,B": 10})
    work = {"worths": {"A": "10.3", "B": "6.0"}, **steps}
    assert sg.check_work(game, values=["7.15", "2.85"], **work).ok
    assert sg.check_work(game, values=["7.19", "2.81"], **work).ok
    assert sg.check_work(game, values=["7.25", "2.85"], **work).verdict == "wrong"
    assert sg.check_work(game, values=["7.15", "2.85"]).verdict == "wrong"
