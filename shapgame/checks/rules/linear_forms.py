"""Unknown values, which can be added and scaled but never looked at.

A sympy symbol answers `==` with False, and so lets a rule take one branch unseen. An unknown
refuses every such question, and the refusal is recorded even if the rule catches the error.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from math import gcd, lcm
from typing import Any, NamedTuple, NoReturn

import numpy as np
import sympy

from shapgame.errors import ShapgameError
from shapgame.exact.numbers import StandIn, is_measured, to_ratio
from shapgame.exact.numerals import Ratio
from shapgame.exact.vector import Vector
from shapgame.games.coalitions import Player
from shapgame.games.game import Game

# Each reason completes the sentence "The rule ...".
_NONLINEAR = "is not linear in the values"
_LOOKS = "looks at a value"
_CONVERTS = "converts a value to a float or an integer"

_open_records: dict[object, list[str]] = {}


class Refused(Exception):
    """Stops a rule that has done something which a proof cannot follow."""


@contextmanager
def recording_refusals() -> Iterator[list[str]]:
    """Collect the reason for every refusal, in any thread, while the block runs."""
    key = object()
    _open_records[key] = []
    try:
        yield _open_records[key]
    finally:
        del _open_records[key]


def refuse(reason: str) -> NoReturn:
    """Record what the rule does, and stop it."""
    for record in list(_open_records.values()):
        record.append(reason)
    raise Refused(reason)


class Magnitude(NamedTuple):
    """A variable that is never negative: the absolute value of a form in other variables."""

    terms: frozenset[tuple[Any, int]]
    denominator: int


class LinearForm(NamedTuple):
    """A sum of variables with integer coefficients, over a denominator. None is the constant 1."""

    terms: dict[Any, int]
    denominator: int = 1


def combine(parts: Iterable[tuple[Ratio, LinearForm]]) -> LinearForm:
    """Return a linear combination of forms, in lowest terms."""
    parts = list(parts)
    common = lcm(*(q * form.denominator for (_, q), form in parts))
    terms: dict[Any, int] = {}
    for (p, q), form in parts:
        factor = p * (common // (q * form.denominator))
        for variable, coefficient in form.terms.items():
            terms[variable] = terms.get(variable, 0) + factor * coefficient
    shared = gcd(common, *terms.values())
    return LinearForm({v: c // shared for v, c in terms.items() if c}, common // shared)


def _constant(number: Any) -> Ratio:
    if isinstance(number, Unknown):
        refuse(_NONLINEAR)
    if is_measured(number):
        refuse(f"uses the rounded number {number}")
    try:
        ratio = None if isinstance(number, str) else to_ratio(number)
    except ShapgameError:
        ratio = None
    if ratio is None:
        refuse("uses something that is not a rational number")
    return ratio


def form_of(value: Any) -> LinearForm:
    """Return an unknown or a rational as a form."""
    if isinstance(value, Unknown):
        return value.form
    p, q = _constant(value)
    return LinearForm({None: p} if p else {}, q)


def value_of(form: LinearForm) -> Any:
    """Return a form as an unknown, or as a rational if it is the same in every game."""
    if form.terms.keys() <= {None}:
        return sympy.Rational(form.terms.get(None, 0), form.denominator)
    return Unknown(form)


def difference(one: Any, other: Any) -> LinearForm:
    """Return one - other as a form, where each is an unknown or a rational."""
    return combine([((1, 1), form_of(one)), ((-1, 1), form_of(other))])


def _refusal(reason: str) -> Callable[..., NoReturn]:
    return lambda *_: refuse(reason)


class Unknown(StandIn):
    """A linear form in a game's values, which acts as a number in sums and rational multiples.

    Arithmetic with an array or a game is left to that object, which knows how to take a number.
    """

    def __init__(self, form: LinearForm) -> None:
        self.form = form

    def __add__(self, other: Any) -> Any:
        if isinstance(other, np.ndarray | Game):
            return NotImplemented
        return value_of(combine([((1, 1), self.form), ((1, 1), form_of(other))]))

    def __sub__(self, other: Any) -> Any:
        if isinstance(other, np.ndarray | Game):
            return NotImplemented
        return value_of(difference(self, other))

    def __rsub__(self, other: Any) -> Any:
        return value_of(difference(other, self))

    def __mul__(self, factor: Any) -> Any:
        if isinstance(factor, np.ndarray | Game):
            return NotImplemented
        return value_of(combine([(_constant(factor), self.form)]))

    def __truediv__(self, divisor: Any) -> Any:
        if isinstance(divisor, np.ndarray):
            return NotImplemented
        p, q = _constant(divisor)
        if p == 0:
            refuse("divides by zero")
        return value_of(combine([((q if p > 0 else -q, abs(p)), self.form)]))

    def __neg__(self) -> Any:
        return self * -1

    def __pos__(self) -> Any:
        return self

    __radd__ = __add__
    __rmul__ = __mul__

    __rtruediv__ = __pow__ = __rpow__ = __mod__ = __rmod__ = _refusal(_NONLINEAR)
    __floordiv__ = __rfloordiv__ = __divmod__ = __rdivmod__ = _refusal(_NONLINEAR)
    __abs__ = __round__ = __trunc__ = __floor__ = __ceil__ = _refusal(_NONLINEAR)
    __lt__ = __le__ = __gt__ = __ge__ = __bool__ = _refusal(_LOOKS)
    __float__ = __int__ = __complex__ = _refusal(_CONVERTS)

    # An unknown may outlive its proof, in a rule's cache or a traceback. So the methods that every
    # object has refuse only while a proof is running.

    def __eq__(self, other: object) -> bool:
        if _open_records:
            refuse(_LOOKS)
        return self is other

    def __hash__(self) -> int:
        if _open_records:
            refuse(_LOOKS)
        return id(self)

    def __repr__(self) -> str:
        if _open_records:
            refuse(_LOOKS)
        return "<unknown>"

    def __format__(self, specification: str) -> str:
        return repr(self)

    def __getattr__(self, name: str) -> Any:
        """Refuse the questions that a sympy number would answer, such as `is_zero`."""
        if _open_records and not name.startswith("_") and hasattr(sympy.S.Zero, name):
            refuse(_LOOKS)
        raise AttributeError(f"An unknown value has no attribute {name!r}.")


def unknown_game(players: tuple[Player, ...], cost: bool = False, number: int = 0) -> Game:
    """Return the game whose value of each non-empty mask is the variable (number, mask)."""
    unknowns = (Unknown(LinearForm({(number, mask): 1})) for mask in range(1, 1 << len(players)))
    return Game.from_vector(Vector.from_expressions([sympy.S.Zero, *unknowns]), players, cost)


def _magnitude(value: Any) -> Any:
    if not isinstance(value, Unknown):
        return abs(value)
    terms, denominator = value.form
    return Unknown(LinearForm({Magnitude(frozenset(terms.items()), denominator): 1}))


def magnitudes(table: Vector) -> Vector:
    """Return absolute values. That of an unknown is a new variable, which is never negative."""
    if table.symbolic:
        return Vector.from_expressions([_magnitude(value) for value in table.tolist()])
    return Vector(np.abs(table.numerators()), table.denominator, measured=table.measured)
