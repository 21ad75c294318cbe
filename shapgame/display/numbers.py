"""Exact values as plain text."""

from decimal import MAX_EMAX, MIN_EMIN, Context

from shapgame.exact.numbers import Exact
from shapgame.exact.numerals import digits

_SIGNIFICANT = 6


def exact_text(value: Exact) -> str:
    """Return a value in full: an integer, a fraction or an expression."""
    if not value.is_Rational:
        return str(value)
    return digits(value.p) if value.q == 1 else f"{digits(value.p)}/{digits(value.q)}"


def _rounded(value: Exact) -> tuple[str, bool]:
    """Return a rational's decimal, and whether it is exact."""
    whole = len(digits(abs(value.p) // value.q))
    places = max(_SIGNIFICANT, whole + 2) if whole <= 15 else _SIGNIFICANT
    context = Context(prec=places, Emin=MIN_EMIN, Emax=MAX_EMAX)
    decimal = context.divide(value.p, value.q).normalize(context)
    p, q = decimal.as_integer_ratio()
    style = "f" if -6 < decimal.adjusted() < 15 else "e"
    return format(decimal, style), (p, q) == (value.p, value.q)


def decimal_text(value: Exact) -> str:
    """Return a number to six significant digits, or to two places if that is finer.

    Examples
    --------
    >>> from sympy import Rational
    >>> decimal_text(Rational(37, 6)), decimal_text(Rational(201513, 2))
    ('6.16667', '100756.5')
    """
    if value.is_Rational:
        return _rounded(value)[0]
    return str(value.evalf(_SIGNIFICANT)) if value.is_number else str(value)


def decimal_beside(value: Exact) -> tuple[str, str] | None:
    """Return ("=" or "≈", decimal) for a number whose decimal adds something."""
    if value.is_Integer or not value.is_number:
        return None
    text, exact = _rounded(value) if value.is_Rational else (decimal_text(value), False)
    return "=" if exact else "≈", text


def number_text(value: Exact, measured: bool = False, beside: bool = False) -> str:
    """Return a value as `Number` displays it in plain text.

    Examples
    --------
    >>> from sympy import Rational
    >>> number_text(Rational(13, 2), beside=True), number_text(Rational(1, 3), beside=True)
    ('13/2 (6.5)', '1/3 (≈0.333333)')
    """
    if measured:
        return decimal_text(value)
    if beside and (decimal := decimal_beside(value)):
        return f"{exact_text(value)} ({decimal[0].strip('=')}{decimal[1]})"
    return exact_text(value)


def distinct_texts(
    one: Exact, other: Exact, measured: bool, beside: bool = False
) -> tuple[str, str]:
    """Write two different amounts as `number_text` does, but in full if decimals would look alike.

    Examples
    --------
    >>> from sympy import Rational
    >>> distinct_texts(Rational(1, 3), Rational(1, 2), measured=True)
    ('0.333333', '0.5')
    >>> distinct_texts(Rational(1, 3), Rational(333333, 10**6), measured=True)
    ('1/3', '333333/1000000')
    """
    if measured and decimal_text(one) == decimal_text(other):
        measured = False
    return number_text(one, measured, beside), number_text(other, measured, beside)
