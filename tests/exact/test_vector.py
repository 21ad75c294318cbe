from fractions import Fraction
from math import floor

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import shapgame as sg
from shapgame.exact.numbers import to_exact
from shapgame.exact.reading import read_values
from shapgame.exact.subsets import lexicographic, moebius, zeta_array
from shapgame.exact.vector import Vector
from shapgame.games.coalitions import nth_mask
from tests import naive

KINDS = [
    st.integers(-(2**15), 2**15),
    st.sampled_from([2**63 - 1, -(2**63), 2**62, 2**31, 2**53 + 1, 0]),
    st.integers(-(2**200), 2**200),
    st.fractions(),
    st.floats(allow_nan=False, allow_infinity=False),
    st.floats(-100, 100),
]
EIGHT = st.one_of([st.lists(kind, min_size=8, max_size=8) for kind in KINDS])


def vector(values):
    is_float = isinstance(values[0], float)
    return read_values(np.array(values) if is_float else values, "binary")


def exact(vector):
    return [naive.fraction(value) for value in vector.tolist()]


@given(EIGHT, EIGHT, st.fractions())
def test_arithmetic_never_overflows_or_rounds(a, b, factor):
    x, y, a, b = vector(a), vector(b), list(map(Fraction, a)), list(map(Fraction, b))
    assert exact(x + y) == [p + q for p, q in zip(a, b, strict=True)]
    assert exact(x - y.take([0])) == [p - b[0] for p in a]
    assert exact(x.scale(to_exact(factor))) == [factor * p for p in a]
    assert exact(Vector.concatenate([x, y])) == a + b
    assert x.equals(y) == (a == b)
    assert x.equals(x + y - y)
    assert (x + y - y).to_float().tolist() == list(map(float, a))


@given(EIGHT)
def test_views_of_the_numerators(values):
    x, values = vector(values), list(map(Fraction, values))
    numerators = [value * x.denominator for value in values]
    assert sum(limb.astype(object) << shift for shift, limb in x.limbs(30)).tolist() == numerators
    coarse, shift = x.coarse(40)
    assert coarse.tolist() == [floor(p / 2**shift) for p in numerators]
    assert x.to_float().tolist() == list(map(float, values))


@given(EIGHT)
def test_moebius_is_its_definition_and_zeta_undoes_it(values):
    values = (values[:7] * 19)[:128]
    table = vector(values)
    transformed = moebius(table)
    for mask in (0, 5, 100, 127):
        assert naive.fraction(transformed[mask]) == sum(
            (-1) ** (mask ^ part).bit_count() * Fraction(values[part])
            for part in range(128)
            if part & mask == part
        )
    assert transformed.linear(zeta_array, len(table).bit_length()).equals(table)


def test_lexicographic_order():
    expected = sorted(range(32), key=lambda m: (m.bit_count(), [i for i in range(5) if m >> i & 1]))
    assert lexicographic(5).tolist() == [nth_mask(i, 5) for i in range(32)] == expected


def test_a_common_denominator_that_would_fill_memory_is_refused(monkeypatch):
    monkeypatch.setattr("shapgame.exact.vector.MAX_TABLE_BITS", 2**16)
    with pytest.raises(sg.LimitError, match="common denominator"):
        read_values([Fraction(1, k) for k in range(1, 500)])
