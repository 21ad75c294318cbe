from decimal import Decimal
from fractions import Fraction

import numpy as np
import pytest
import sympy
from hypothesis import given
from hypothesis import strategies as st

import shapgame as sg
from shapgame.exact.numbers import is_zero, to_exact, to_ratio
from shapgame.exact.numerals import parse_numeral
from shapgame.exact.reading import read_values
from tests import naive

FINITE = st.floats(allow_nan=False, allow_infinity=False)
PLAIN = st.one_of(
    st.builds(lambda p, q: p / q, st.integers(-(10**9), 10**9), st.integers(1, 1000)),
    st.builds("{}e{}".format, st.integers(1 - 10**12, 10**12 - 1), st.integers(-30, 9)).map(float),
)


def meant(x):
    """The rule for a typed float, word for word."""
    if float(f"{x:.12g}") == x:
        return Fraction(f"{x:.12g}")
    simple = Fraction(x).limit_denominator(1000)
    return simple if float(simple) == x else Fraction(x)


def read(values, **options):
    return [naive.fraction(value) for value in read_values(values, **options).tolist()]


@given(FINITE | PLAIN)
def test_a_float_means_what_was_typed(x):
    assert Fraction(*to_ratio(x)) == meant(x)
    assert Fraction(*to_ratio(x, "binary")) == Fraction(x)


@given(st.lists(FINITE | PLAIN, min_size=1, max_size=12), st.sampled_from([1, 70, 300]))
def test_lists_and_arrays_read_value_by_value(values, repeats):
    expected = list(map(meant, values)) * repeats
    assert read(values * repeats) == read(np.array(values * repeats)) == expected


def test_every_simple_fraction_is_found_among_measured_floats():
    rng = np.random.default_rng(0)
    q = np.tile(np.arange(1, 1001), 3)
    values = np.r_[rng.integers(-(10**6), 10**6, 3000) * rng.choice([1, 1000], 3000) / q, 2**0.5]
    assert read(values) == [meant(x) for x in values.tolist()]


def test_a_long_array_is_measured_unless_all_of_it_is_plain():
    values = np.arange(5000) / 10
    assert read(values)[1] == Fraction(1, 10)
    values[1234] = 1 / 7
    assert read(values)[1234] == Fraction(1, 7)
    values[1233] = 2**0.5
    assert read(values) == list(map(Fraction, values.tolist()))
    assert read_values(values).measured


def test_float32_is_plain_at_its_own_precision():
    assert read(np.array([0.1, 1 / 3], np.float32)) == [Fraction(1, 10), Fraction(1, 3)]


def test_a_large_integer_among_floats_is_not_rounded():
    assert read([0.5] * 99 + [2**53 + 1])[-1] == 2**53 + 1


@pytest.mark.parametrize(
    ("value", "expected"),
    [
        (Decimal("0.10"), "1/10"),
        (Fraction(2, 6), "1/3"),
        (sympy.Float(0.1), "1/10"),
        (np.uint64(2**64 - 1), 2**64 - 1),
        (True, 1),
        ("1 2/3", "5/3"),
        ("-1 2/3", "-5/3"),
        ("1⅔", "5/3"),
        ("−$1,200.50", "-2401/2"),
        ("1.200,50 €", "2401/2"),
        ("1 200", 1200),
        ("12,34,567", 1234567),
        ("0,250", "1/4"),
        ("12.5%", "1/8"),
        ("１２", 12),
        (".5", "1/2"),
        ("(40)", -40),
    ],
)
def test_kinds_of_number(value, expected):
    assert naive.fraction(to_exact(value)) == Fraction(expected)


@pytest.mark.parametrize(
    "value",
    [float("nan"), np.inf, sympy.oo, Decimal("NaN"), 1j, None, [1],
     "", ".", "x", "1,250", "1/0", "1+1", "--1", "10²", "1 2", "1 5/3", "1.2.3", "0x10"],
)  # fmt: skip
def test_what_is_not_a_number(value):
    with pytest.raises(sg.ShapgameError):
        to_exact(value)


def test_a_numeral_knows_its_precision():
    assert parse_numeral("6.17").step == (1, 100)
    assert parse_numeral("37/6").step is None


def test_zero_is_seen_through_its_disguises():
    a = sympy.Symbol("a")
    assert is_zero((a**2 - 1) / (a - 1) - a - 1)
    assert not is_zero(a - 1)


def test_a_normalised_banzhaf_value_of_symbolic_ratios():
    sizes = dict(zip("ABCD", sympy.symbols("a b c d"), strict=True))

    def saturating(S):
        total = sum((sizes[i] for i in S), sympy.S.Zero)
        return total / (1 + total)

    game, numbers = (
        sg.Game.from_function("ABCD", saturating),
        dict(zip(sizes.values(), [1, 2, 3, 5], strict=True)),
    )
    shares = sg.banzhaf(game, normalize=True)
    assert {i: x.subs(numbers) for i, x in shares.items()} == sg.banzhaf(game.subs(numbers), True)
