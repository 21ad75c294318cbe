"""Checks of the options that many functions take, so that each means the same everywhere."""

import math
from collections.abc import Collection
from numbers import Real
from typing import Any

from shapgame.errors import InputError, InputTypeError, ShapgameError
from shapgame.exact.numbers import Exact, to_exact
from shapgame.wording import quoted


def _expect_real(value: Any, complaint: str) -> None:
    if isinstance(value, bool) or not isinstance(value, Real):
        raise InputTypeError(complaint)


def whole_number(value: Any, name: str, least: int = 0) -> int:
    """Return a count, a budget or a seed as an int. A float such as `1e4` is whole too.

    Examples
    --------
    >>> whole_number(1e4, "budget", least=1)
    10000
    """
    complaint = f"{name} must be a whole number of at least {least}, not {quoted(value)}."
    _expect_real(value, complaint)
    if not least <= value < math.inf or value % 1 != 0:
        raise InputError(complaint)
    return int(value)


def positive_number(value: Any, name: str) -> float:
    """Return a number above 0, such as a bandwidth, as a float."""
    complaint = f"{name} must be a positive number, not {quoted(value)}."
    _expect_real(value, complaint)
    if not float(value) > 0:
        raise InputError(complaint)
    return float(value)


def read_tolerance(value: Any) -> Exact | None:
    """Return a tolerance as a rational of at least 0, or None if none is given.

    Examples
    --------
    >>> read_tolerance(1e-3)
    1/1000
    """
    if value is None:
        return None
    complaint = f"tolerance must be a number of at least 0, not {quoted(value)}."
    try:
        tolerance = to_exact(value)
    except ShapgameError:
        raise InputError(complaint) from None
    if not tolerance.is_Rational or tolerance < 0:
        raise InputError(complaint)
    return tolerance


def expect_one_of(value: Any, name: str, choices: Collection[str]) -> None:
    """Refuse an option that is not one of some words."""
    if not isinstance(value, str) or value not in choices:
        raise InputError(f"{name} must be one of {', '.join(choices)}, not {quoted(value)}.")
