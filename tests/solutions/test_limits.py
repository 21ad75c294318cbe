"""Large or awkward jobs finish, or are refused at once with advice that works."""

import random
from fractions import Fraction

import pytest
import sympy

import shapgame as sg


def test_fractions_with_a_huge_common_denominator_are_refused_with_advice_that_works():
    rng = random.Random(0)
    values = [Fraction(rng.randrange(10**6), rng.randrange(10**5, 10**6)) for _ in range(2**16)]
    with pytest.raises(sg.LimitError, match="floats='binary'"):
        sg.Game.from_array(values, order="binary")
    game = sg.Game.from_array(list(map(float, values)), order="binary", floats="binary")
    assert sg.shapley(game).total == game.worth


def test_large_glove_games():
    assert set(sg.shapley(sg.glove(1000, 1000)).values()) == {sympy.S.Half}
    # The one left glove makes a pair unless it arrives first, or joins nobody.
    assert sg.shapley(sg.glove(1, 5000))["L1"] == Fraction(5000, 5001)
    assert sg.banzhaf(sg.glove(1, 1000))["L1"] == 1 - Fraction(1, 2**1000)
    assert sg.banzhaf(sg.glove(1000, 1000))["R7"] == Fraction(1, 2)
    with pytest.raises(sg.LimitError, match="20,000"):
        sg.shapley(sg.glove(20_001, 20_001))


def test_large_markets_are_totally_balanced_by_their_theorems():
    assert "Shapley and Shubik" in sg.check_totally_balanced(sg.assignment([[1] * 20] * 20)).message
    assert sg.is_totally_balanced(sg.glove(30, 40))
