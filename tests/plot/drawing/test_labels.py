"""What every figure promises."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from shapgame.plot.drawing.labels import float_label, shorten, text_width

pytestmark = pytest.mark.filterwarnings("error")


@given(st.text(st.characters(max_codepoint=0x7F), max_size=80), st.integers(40, 200), st.booleans())
def test_a_fitted_name_fits(name, room, wrap):
    assert text_width(shorten(name, room, wrap=wrap)) <= room


@given(st.floats(allow_nan=False, allow_infinity=False, min_value=-1e300, max_value=1e300))
def test_a_decimal_reads_back_to_three_digits(value):
    read = float(float_label(value).replace("−", "-").replace(",", ""))
    assert read == pytest.approx(value, rel=5.1e-3, abs=0)


def test_wrapping_keeps_a_fraction_whole():
    text = "Shapley value (175/6, 265/6, 445/6, 205/2), in the core"
    assert shorten(text, 0.9 * text_width(text), wrap=True).split() == text.split()
