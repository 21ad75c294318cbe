import random

import pytest
from sympy import Rational

import shapgame as sg
from shapgame.solutions.stability.kernel import kernel_by_definition, prekernel_by_definition
from tests.solutions.stability.samples import FIVE_TRADERS, MAJORITY, mixture, tied_game


@pytest.mark.parametrize("seed", range(10))
def test_the_verdict_matches_the_definition(seed):
    game, rng = tied_game(3 + seed % 2, seed), random.Random(seed)
    trials = [mixture(sg.imputations(game).vertices, rng) for _ in range(4)]
    for x in [*trials, sg.nucleolus(game), sg.prenucleolus(game)]:
        assert sg.check_kernel(game, x).ok == kernel_by_definition(game, x)
        report = sg.check_kernel(game, x, pre=True)
        assert report.ok == prekernel_by_definition(game, x)
        for finding in report.findings:
            i, j = finding.witness
            assert sg.max_surplus(game, x, i, j) == finding.found > finding.expected
            assert sg.max_surplus(game, x, j, i) == finding.expected


def test_the_five_traders():
    assert sg.check_kernel(FIVE_TRADERS, [0, 0, "1/2", "1/2", "1/2"])
    assert sg.check_kernel(FIVE_TRADERS, ["3/8", "3/8", "1/4", "1/4", "1/4"])
    assert not sg.check_kernel(FIVE_TRADERS, ["1/2", "1/4", "1/4", "1/4", "1/4"])


def test_what_is_not_an_imputation_is_named():
    assert sg.check_kernel(MAJORITY, [1, 1, 1]).findings[0].subject == "efficiency"
    assert sg.check_kernel(MAJORITY, [1, 1, -1]).findings[0].subject == "individual rationality"
    assert sg.check_kernel(sg.Game({"A": 3}), [3]) and not sg.check_kernel(sg.Game({"A": 3}), [2])


def test_the_evidence_says_who_cannot_be_outweighed():
    report = sg.check_kernel(sg.Game({"A,B": 10, "A,B,C": 2}, default=0), [1, 1, 0])
    assert report and "cannot be outweighed: C." in str(report)


def test_rounding_is_allowed_for_but_a_small_exact_fault_is_not():
    third, step = Rational(1, 3), Rational(1, 10**30)
    assert not sg.check_kernel(MAJORITY, [third + step, third - step, third])
    assert "to within" in sg.check_kernel(MAJORITY, [0.333, 0.333, 0.334], tolerance=0.01).message
