"""Values that can be added and scaled, and never looked at."""

from __future__ import annotations

import operator
from collections.abc import Callable, Iterable
from functools import partial, reduce
from math import gcd, lcm
from typing import Any, NamedTuple

import numpy as np
import sympy

from shapgame.checks.rules import watch
from shapgame.errors import ShapgameError
from shapgame.exact.numbers import is_float, is_measured, to_ratio
from shapgame.exact.numerals import Ratio
from shapgame.exact.vector import Vector
from shapgame.games.game import Game

_NONLINEAR = "is not linear in the values"
_LOOKS = "looks at a value"
NAMES = "depends on the players' names"


class Magnitude(NamedTuple):
    """A variable that is never negative: the absolute value of a form in these variables."""

    terms: frozenset[tuple[Any, int]]
    denominator: int


class Form(NamedTuple):
    """A sum of variables with integer coefficients, over a denominator. None is the constant 1."""

    terms: dict[Any, int]
    denominator: int = 1


def combine(parts: Iterable[tuple[Ratio, Form]]) -> Form:
    """Return a linear combination of forms."""
    parts = list(parts)
    common = lcm(*(q * form.denominator for (_, q), form in parts))
    terms: dict[Any, int] = {}
    for (p, q), form in parts:
        factor = p * (common // (q * form.denominator))
        for variable, coefficient in form.terms.items():
            terms[variable] = terms.get(variable, 0) + factor * coefficient
    shared = gcd(common, *terms.values())
    return Form({v: c // shared for v, c in terms.items() if c}, common // shared)


def _constant(number: Any) -> Ratio:
    if is_float(number) and is_measured(number):
        watch.stop(f"uses the rounded number {number}")
    try:
        ratio = None if isinstance(number, str) else to_ratio(number)
    except ShapgameError:
        ratio = None
    return ratio or watch.stop("uses something that is not a rational number")


def form_of(value: Any) -> Form:
    """Return an unknown or a rational as a form."""
    if type(value) is Unknown:
        return value.form
    p, q = _constant(value)
    return Form({None: p} if p else {}, q)


def _operator(method: Callable[[Unknown, Any], Form]) -> Callable[[Unknown, Any], Any]:
    def apply(self: Unknown, other: Any) -> Any:
        # An array or a game knows how to take a number.
        container = issubclass(type(other), np.ndarray | Game)
        return NotImplemented if container else Unknown(method(self, other))

    return apply


def _sum(mine: int, theirs: int) -> Any:
    return _operator(lambda a, b: combine([((mine, 1), a.form), ((theirs, 1), form_of(b))]))


def _scaled(value: Unknown, factor: Any, invert: bool = False) -> Form:
    p, q = watch.stop(_NONLINEAR) if type(factor) is Unknown else _constant(factor)
    if invert:
        p, q = (q if p > 0 else -q, abs(p)) if p else watch.stop("divides by zero")
    return combine([((p, q), value.form)])


def _refused(deed: str) -> Callable[..., Any]:
    return lambda *_: watch.stop(deed)


class Unknown(sympy.Expr):  # type: ignore[misc]
    """A linear form in a game's values. It is a sympy atom, so that the engine can carry it."""

    __slots__ = ("form",)
    form: Form
    is_commutative = is_Atom = True
    _op_priority = 1000.0  # sympy's numbers hand arithmetic with it over to it

    def __new__(cls, form: Form) -> Any:
        self = sympy.Expr.__new__(cls)
        self.form = form
        return self

    def __getattribute__(self, name: str) -> Any:
        if name not in ("form", "expand", "_op_priority") and hasattr(sympy.S.Zero, name):
            watch.asked(_LOOKS, about_type=name == "__class__")
        return object.__getattribute__(self, name)

    # The engine may ask whether the baseline is 0, as the answer is the same for every game.
    def __eq__(self, other: object) -> bool:
        if type(other) is int and not self.form.terms and watch.library_asks():
            return other == 0
        watch.asked(_LOOKS)
        return self is other

    def __ne__(self, other: object) -> bool:
        if type(other) is int and not self.form.terms and watch.library_asks():
            return other != 0
        watch.stop(_LOOKS)

    def __hash__(self) -> int:
        watch.asked(_LOOKS)
        return id(self)

    def _hashable_content(self) -> tuple[int]:
        return (id(self),)

    def expand(self, *_: Any, **__: Any) -> Unknown:
        return self

    # The engine asks these of every expression, and sympy's own answers are slow.
    def has(self, *_: Any) -> bool:
        return False

    def atoms(self, *_: Any) -> set[Any]:
        return set()

    def __neg__(self) -> Any:
        return Unknown(_scaled(self, -1))

    __add__ = __radd__ = _sum(1, 1)
    __sub__, __rsub__ = _sum(1, -1), _sum(-1, 1)
    __mul__ = __rmul__ = _operator(_scaled)
    __truediv__ = _operator(partial(_scaled, invert=True))
    __rtruediv__ = __pow__ = __rpow__ = __mod__ = __rmod__ = _refused(_NONLINEAR)
    __floordiv__ = __rfloordiv__ = __divmod__ = __rdivmod__ = _refused(_NONLINEAR)
    __abs__ = __round__ = __trunc__ = __floor__ = __ceil__ = _refused(_NONLINEAR)
    __lt__ = __le__ = __gt__ = __ge__ = __bool__ = _refused(_LOOKS)
    __str__ = __repr__ = __format__ = _refused(_LOOKS)
    __float__ = __int__ = __complex__ = _refused("converts a value to a float or an integer")


# sympy.Add(*values) must give an unknown again: a sympy sum would answer questions unseen.
sympy.Basic._constructor_postprocessor_mapping[Unknown] = {
    name: [lambda expression, join=join: reduce(join, expression.args)]
    for name, join in (("Add", operator.add), ("Mul", operator.mul), ("Pow", operator.pow))
}


class Name(str):
    """A player's name, which can be looked up and sorted, and not read."""

    def __eq__(self, other: object) -> bool:
        same = str.__eq__(self, other) is True
        if not same and type(other) is not Name and not watch.library_asks():
            watch.stop(NAMES)
        return same

    def __ne__(self, other: object) -> bool:
        differs = str.__ne__(self, other) is not False
        if differs and type(other) is not Name and not watch.library_asks():
            watch.stop(NAMES)
        return differs

    def __getattribute__(self, name: str) -> Any:
        if not name.startswith("__") and hasattr(str, name) and not watch.library_asks():
            watch.stop(NAMES)
        return str.__getattribute__(self, name)

    __hash__ = str.__hash__


def unknown_game(players: tuple[Any, ...], cost: bool = False, tag: int = 0) -> Game:
    """Return the game whose value of each non-empty mask is the variable (tag, mask)."""
    data = np.empty(1 << len(players), dtype=object)
    for mask in range(len(data)):
        data[mask] = Unknown(Form({(tag, mask): 1} if mask else {}))
    return Game.from_vector(Vector(data, symbolic=True), players, cost)


def magnitudes(table: Vector) -> Vector:
    """Return absolute values. That of an unknown is a new variable, which is never negative."""
    if not table.symbolic:
        return Vector(np.abs(table.numerators()), table.denominator, measured=table.measured)

    def magnitude(value: Any) -> Any:
        if type(value) is not Unknown:
            return abs(value)
        terms, denominator = value.form
        return (
            Unknown(Form({Magnitude(frozenset(terms.items()), denominator): 1})) if terms else value
        )

    return Vector.from_expressions([magnitude(value) for value in table.tolist()])
