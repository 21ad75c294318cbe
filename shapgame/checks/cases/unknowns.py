"""Unknown numbers, on which ordinary code runs for a whole case at once.

A sympy symbol answers `==` with False, and so lets a rule take one branch unseen. An unknown
answers a comparison as the numbers at one point would, and notes the condition under which that
answer is right. So what the code returns holds wherever all the noted conditions do. Any other way
of looking at an unknown is refused, and the refusal counts even if the code catches the error.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, NamedTuple, NoReturn

import numpy as np
import sympy

from shapgame.checks.cases.linear_forms import (
    Condition,
    LinearForm,
    Magnitude,
    Point,
    Product,
    Quotient,
    combine,
    condition,
    constant,
    signed_sum,
    tightest,
    variable_form,
)
from shapgame.checks.cases.solver import Budget
from shapgame.errors import ShapgameError, UndefinedError
from shapgame.exact.numbers import Exact, is_measured, to_ratio
from shapgame.exact.stand_ins import Comparable
from shapgame.exact.vector import Vector
from shapgame.games.coalitions import Player
from shapgame.games.game import Game

# Each reason completes the sentence "The rule ...".
_ROUNDS = "rounds a value, or takes a power that is not whole"
_LOOKS = "looks at a value other than by comparing it"
_CONVERTS = "converts a value to a float or an integer"
_REMEMBERS = "keeps values from one call to the next"
TO_SYMPY = "passes a value to a function of sympy"
OWN_SYMBOL = "uses a symbol directly, and not as a value that it reads from the game"


class Refused(Exception):
    """Stops code that has done something with an unknown which cannot be followed."""


class Case(NamedTuple):
    """What some code returns wherever the conditions hold, as they do at the point.

    The result is None where the code raises `UndefinedError`.
    """

    conditions: tuple[Condition, ...]
    result: Any
    point: Point


class Run:
    """One run of some code on unknowns, which takes the branches that a point would take."""

    def __init__(self, point: Point, budget: Budget | None = None) -> None:
        self.point, self._budget = point, budget
        self.conditions: dict[Condition, None] = {}  # a set that keeps its order
        self.refusals: list[str] = []
        self.is_over = False

    def refuse(self, reason: str) -> NoReturn:
        """Record what the code does, and stop it."""
        self.refusals.append(reason)
        raise Refused(reason)

    def decide(self, form: LinearForm, relation: str) -> bool:
        """Answer whether a form stands in a relation to 0, and note what the answer assumes."""
        if self._budget:
            self._budget.seconds_left()  # one long run must stop in time too
        asked = condition(form, relation)
        answer = self.point.meets(asked)
        if not form.is_constant:
            self.conditions[asked if answer else asked.opposite()] = None
        return answer

    def number(self, form: LinearForm) -> Any:
        """Return a form as an unknown, or as a rational if it holds no variable."""
        if form.is_constant:
            return sympy.Rational(form.terms.get(None, 0), form.denominator)
        return Unknown(form, self)

    def variable(self, name: Any) -> Unknown:
        """Return the unknown of a variable, which may be anything hashable but None."""
        return Unknown(variable_form(name), self)

    def form(self, value: Any) -> LinearForm:
        """Return an unknown of this run, or a rational, as a form."""
        if isinstance(value, Unknown):
            if value.run is not self:
                value.run.refusals.append(_REMEMBERS)
                self.refuse(_REMEMBERS)
            return value.form
        if is_measured(value):
            self.refuse(f"uses the rounded number {value}")
        try:
            ratio = None if isinstance(value, str) else to_ratio(value)
        except ShapgameError:
            ratio = None
        if ratio is None and isinstance(value, sympy.Basic) and value.free_symbols:
            self.refuse(OWN_SYMBOL)
        if ratio is None:
            self.refuse("uses something that is not a rational number")
        return constant(*ratio)

    def difference(self, one: Any, other: Any) -> LinearForm:
        """Return one - other as a form."""
        return signed_sum([self.form(one)], [self.form(other)])

    def game(self, players: tuple[Player, ...], cost: bool = False, number: int = 0) -> Game:
        """Return the game whose value of each non-empty mask is the variable (number, mask)."""
        unknowns = (self.variable((number, mask)) for mask in range(1, 1 << len(players)))
        return Game.from_vector(Vector.from_expressions([sympy.S.Zero, *unknowns]), players, cost)


def case_at(code: Callable[[Run], Any], point: Point, budget: Budget) -> Case:
    """Run code that makes its unknowns with a `Run`, and return the case that holds a point."""
    run = Run(point, budget)
    try:
        result = code(run)
    except UndefinedError:
        result = None
    except Exception:
        if not run.refusals:
            raise
    finally:
        run.is_over = True
        budget.seconds_left()  # in case the code has caught the error that should stop it
    if run.refusals:
        raise Refused(run.refusals[0])
    return Case(tuple(tightest(run.conditions)), result, point)


def _ratio(form: LinearForm) -> tuple[int, int]:
    return form.terms.get(None, 0), form.denominator


def _refusal(reason: str) -> Callable[..., NoReturn]:
    return lambda unknown, *_: unknown.run.refuse(reason)


def _comparison(relation: str, sign: int = 1) -> Callable[[Unknown, Any], Any]:
    def compare(unknown: Unknown, other: Any) -> Any:
        if isinstance(other, np.ndarray):
            return NotImplemented
        if isinstance(other, float | sympy.Expr) and other in (np.inf, -np.inf):
            return bool(sign * other < 0)  # as when the search for a maximum starts from -inf
        gap = unknown.run.difference(unknown, other)
        return unknown.run.decide(gap if sign > 0 else -gap, relation)

    return compare


class Unknown(Comparable):
    """A form in some variables, which acts as a number in arithmetic and comparisons.

    Arithmetic with an array or a game is left to that object, which knows how to take a number.
    """

    def __init__(self, form: LinearForm, run: Run) -> None:
        self.form, self.run = form, run

    def example(self) -> Exact:
        return self.run.point.value(self.form)

    def __add__(self, other: Any) -> Any:
        if isinstance(other, np.ndarray | Game):
            return NotImplemented
        return self.run.number(signed_sum([self.form, self.run.form(other)]))

    def __sub__(self, other: Any) -> Any:
        if isinstance(other, np.ndarray | Game):
            return NotImplemented
        return self.run.number(self.run.difference(self, other))

    def __rsub__(self, other: Any) -> Any:
        return self.run.number(self.run.difference(other, self))

    def __mul__(self, other: Any) -> Any:
        if isinstance(other, np.ndarray | Game):
            return NotImplemented
        factor = self.run.form(other)
        if factor.is_constant:
            return self.run.number(combine([(_ratio(factor), self.form)]))
        return self.run.variable(Product(self.form, factor))

    def _quotient(self, top: Any, bottom: Any) -> Any:
        numerator, divisor = self.run.form(top), self.run.form(bottom)
        if self.run.decide(divisor, "=="):
            self.run.refuse("divides by zero")
        if divisor.is_constant:
            p, q = _ratio(divisor)
            return self.run.number(combine([((q if p > 0 else -q, abs(p)), numerator)]))
        return self.run.variable(Quotient(numerator, divisor)) if numerator.terms else sympy.S.Zero

    def __truediv__(self, divisor: Any) -> Any:
        return NotImplemented if isinstance(divisor, np.ndarray) else self._quotient(self, divisor)

    def __rtruediv__(self, numerator: Any) -> Any:
        return self._quotient(numerator, self)

    def __pow__(self, exponent: Any) -> Any:
        if not isinstance(exponent, int | sympy.Integer):
            self.run.refuse(_ROUNDS)
        power = sympy.S.One
        for _ in range(abs(exponent)):
            power = self * power
        return power if exponent >= 0 else 1 / power

    def __neg__(self) -> Any:
        return Unknown(-self.form, self.run)

    def __pos__(self) -> Any:
        return self

    def __abs__(self) -> Any:
        return self if self >= 0 else -self

    def __bool__(self) -> bool:
        return self.run.decide(self.form, "!=")

    __radd__ = __add__
    __rmul__ = __mul__

    __gt__, __ge__ = _comparison(">"), _comparison(">=")
    __lt__, __le__ = _comparison(">", -1), _comparison(">=", -1)

    __rpow__ = __mod__ = __rmod__ = __floordiv__ = __rfloordiv__ = _refusal(_ROUNDS)
    __divmod__ = __rdivmod__ = __round__ = __trunc__ = __floor__ = __ceil__ = _refusal(_ROUNDS)
    __float__ = __int__ = __complex__ = _refusal(_CONVERTS)

    # An unknown may outlive its run, in a rule's cache or a traceback. It is then a mere object.

    def __eq__(self, other: object) -> Any:
        if self.run.is_over:
            return self is other
        if isinstance(other, np.ndarray):
            return NotImplemented
        return other is not None and self.run.decide(self.run.difference(self, other), "==")

    def __hash__(self) -> int:
        if not self.run.is_over:
            self.run.refuse(_LOOKS)
        return id(self)

    def __repr__(self) -> str:
        if not self.run.is_over:
            self.run.refuse(_LOOKS)
        return "<unknown>"

    def __format__(self, specification: str) -> str:
        return repr(self)

    def __getattr__(self, name: str) -> Any:
        """Refuse the questions that a sympy number would answer, such as `is_zero`."""
        if not name.startswith("_") and hasattr(sympy.S.Zero, name) and not self.run.is_over:
            self.run.refuse(_LOOKS)
        raise AttributeError(f"An unknown value has no attribute {name!r}.")


def magnitude(value: Any) -> Any:
    """Return an absolute value. That of an unknown is one more variable, and makes no cases."""
    return value.run.variable(Magnitude(value.form)) if isinstance(value, Unknown) else abs(value)
