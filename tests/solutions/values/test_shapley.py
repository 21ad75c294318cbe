from fractions import Fraction
from math import factorial

import numpy as np
import pytest
import sympy
from hypothesis import given
from hypothesis import strategies as st

import shapgame as sg
from shapgame.solutions.engine.counting.arrivals import count_arrivals
from tests import naive

METHODS = ("coalitions", "permutations", "dividends")
NEAR_A_BOUNDARY = st.builds(
    lambda sign, bits, offset: sign * (2**bits + offset),
    st.sampled_from([-1, 1]),
    st.sampled_from([15, 31, 52, 53, 62, 63, 64]),
    st.integers(-2, 2),
)
NUMBERS = [
    st.integers(-9, 9),
    NEAR_A_BOUNDARY | st.integers(-9, 9),
    st.fractions(max_denominator=10**6),
    st.floats(allow_nan=False, allow_infinity=False),
]


@st.composite
def tables(draw):
    size = 2 ** draw(st.integers(1, 5))
    return draw(st.lists(draw(st.sampled_from(NUMBERS)), min_size=size, max_size=size))


@pytest.mark.parametrize("method", METHODS)
def test_the_work_progress_game(work_game, method):
    assert sg.shapley(work_game, method) == {"A": Fraction(13, 2), "B": 5, "C": Fraction(7, 2)}


@pytest.mark.parametrize("method", METHODS)
@given(table=tables())
def test_each_route_equals_the_definition_with_any_baseline(method, table):
    game = sg.Game.from_array(table, order="binary", floats="binary")
    assert naive.fractions(sg.shapley(game, method)) == naive.shapley(table)


def large_tables(n):
    rng = np.random.default_rng(n)
    size = 2**n
    yield rng.integers(-100, 100, size)
    for top in (2**53 + 2, 2**62, 2**63 - 1):
        yield top - rng.integers(0, 4, size)
        yield rng.choice([-top, top], size)
    yield rng.choice([-(2**63), 2**63 - 1], size)
    yield rng.integers(0, 2**64, size, dtype=np.uint64)
    yield np.array([int(x) ** 3 for x in rng.integers(-(2**40), 2**40, size)], dtype=object)
    yield rng.random(size)
    yield rng.normal(size=size)
    yield rng.normal(size=size) * 10.0 ** rng.integers(-320, 200, size)
    yield rng.normal(size=size) * 1e307
    yield rng.normal(size=size) * 1e100
    yield rng.normal(size=size) * 1e-320


@pytest.mark.parametrize("table", list(large_tables(9)), ids=lambda table: str(table.dtype))
def test_the_limb_paths_are_exact(table):
    game = sg.Game.from_array(table, order="binary", floats="binary")
    expected = naive.shapley_by_formula(table.tolist())
    for method in METHODS:
        assert naive.fractions(sg.shapley(game, method)) == expected


def test_the_routes_agree_on_tables_of_several_blocks():
    for k, table in enumerate(large_tables(17)):
        if k in (0, 5, 7, 10, 11):
            game = sg.Game.from_array(table, order="binary")
            assert sg.shapley(game) == sg.shapley(game, "dividends")


def test_enumeration_meets_each_coalition_as_often_as_the_formula_says():
    counts = count_arrivals(10)
    for mask in range(0, 2**10, 7):
        s = mask.bit_count()
        assert counts[3, mask] == (0 if mask & 8 else factorial(s) * factorial(9 - s))


@pytest.mark.parametrize("method", METHODS)
def test_symbols(method):
    a, b, c = sympy.symbols("a b c")
    game = sg.Game({"A": a, "B": b, "A,B": c + 0.1})
    half = (c + sympy.Rational(1, 10) - a - b) / 2
    assert sg.shapley(game, method) == {"A": a + half, "B": b + half}


def test_a_sum_of_unanimity_games_at_20_players():
    masks = np.arange(2**20)
    table = 6 * (masks & 0b111 == 0b111) + 10**17 * (masks >> 13 == 127)
    values = list(sg.shapley(sg.Game.from_array(table, order="binary")).values())
    assert values == [2] * 3 + [0] * 10 + [sympy.Rational(10**17, 7)] * 7


def test_limits_are_refused_before_any_evaluation():
    def never(coalition):
        raise AssertionError

    with pytest.raises(sg.LimitError, match="coalitions"):
        sg.shapley(sg.Game.from_function(12, never), "permutations")
    with pytest.raises(sg.LimitError, match="estimate_shapley"):
        sg.shapley(sg.Game.from_function(40, never))


def test_bad_arguments(work_game):
    with pytest.raises(sg.InputError, match="dividends"):
        sg.shapley(work_game, "magic")
    with pytest.raises(TypeError, match=r"Game\(table\)"):
        sg.shapley({"A": 1})
