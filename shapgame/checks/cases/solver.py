"""Asking z3 for a point that meets some conditions. No other module knows z3."""

import math
import time
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from functools import cached_property
from itertools import count
from typing import Any, TypeAlias

import sympy

from shapgame.arguments import positive_number, whole_number
from shapgame.checks.cases.linear_forms import (
    RELATIONS,
    Condition,
    LinearForm,
    Magnitude,
    Point,
    Product,
    Quotient,
    constant,
)
from shapgame.errors import require
from shapgame.exact.numbers import Exact
from shapgame.wording import counted

Formula: TypeAlias = Any
"""A `Condition`, or what `Logic` has made of several."""

DEFAULT_CASES = 2_000
DEFAULT_SECONDS = 30
_FIRST_TURN = 0.2  # seconds
_LONGEST_NUMBER = 1_000  # in digits
_LONGEST_TIMEOUT = 2**31  # in milliseconds; z3 takes no more


class GaveUp(Exception):
    """Says why a question is left open, as a clause such as "it takes more than 30 s"."""


class Budget:
    """How many cases one question may take, and how long from now."""

    def __init__(self, max_cases: int, seconds: float) -> None:
        self._max_cases = whole_number(max_cases, "max_cases", least=1)
        self._seconds = positive_number(seconds, "seconds")
        self.restart()

    def restart(self) -> None:
        """Start the clock again, for the next question."""
        self._deadline = time.monotonic() + self._seconds

    def seconds_left(self) -> float:
        """Return the time that is left, or give up if there is none."""
        left = self._deadline - time.monotonic()
        if left <= 0:
            raise self.out_of_time()
        return left

    def out_of_time(self) -> GaveUp:
        """Return the error that says so."""
        return GaveUp(f"it takes more than {self._seconds:g} s, the limit that `seconds` sets")

    def allow(self, cases: int) -> None:
        """Give up if these are too many cases, or if the time is over."""
        self.seconds_left()
        if cases > self._max_cases:
            most = counted(self._max_cases, "case")
            raise GaveUp(f"it takes more than {most}, the limit that `max_cases` sets")


class Logic:
    """Writes conditions as formulas of z3, which is imported when the first one is needed."""

    def __init__(self) -> None:
        self.variables: dict[Any, Any] = {}
        self.is_linear = True  # so far
        self._written: dict[LinearForm | Condition, Any] = {}

    @cached_property
    def z3(self) -> Any:
        """The module."""
        return require("z3", "Reasoning by cases", "proofs")

    @cached_property
    def context(self) -> Any:
        """A context of its own, so that no answer depends on earlier questions."""
        return self.z3.Context()

    def _variable(self, variable: Any) -> Any:
        if isinstance(variable, Magnitude):
            return self.z3.Abs(self.term(variable.form))
        if isinstance(variable, Product):
            return self.term(variable.left) * self.term(variable.right)
        if isinstance(variable, Quotient):
            top, bottom = self.term(variable.left), self.term(variable.right)
            return self.z3.If(bottom == 0, bottom, top / bottom)  # as at a `Point`
        if variable not in self.variables:
            self.variables[variable] = self.z3.Real(f"x{len(self.variables)}", self.context)
        return self.variables[variable]

    def term(self, form: LinearForm) -> Any:
        """Return a form as an expression."""
        if form not in self._written:
            self.is_linear &= form.is_linear
            parts = []
            for variable, c in ({None: 0} | form.terms).items():
                factor = self.z3.RealVal(f"{c}/{form.denominator}", self.context)
                parts.append(factor if variable is None else factor * self._variable(variable))
            self._written[form] = self.z3.Sum(parts)
        return self._written[form]

    def formula(self, stated: Formula) -> Formula:
        """Return a condition as a formula. A formula stays as it is."""
        if not isinstance(stated, Condition):
            return stated
        if stated not in self._written:
            self._written[stated] = RELATIONS[stated.relation](self.term(stated.form), 0)
        return self._written[stated]

    def all_of(self, parts: Iterable[Formula]) -> Formula:
        """Return the formula that every part holds."""
        return self.z3.And(*map(self.formula, parts), self.context)

    def any_of(self, parts: Iterable[Formula]) -> Formula:
        """Return the formula that some part holds."""
        return self.z3.Or(*map(self.formula, parts), self.context)

    def negation(self, part: Formula) -> Formula:
        """Return the formula that a part does not hold."""
        return self.z3.Not(self.formula(part))

    def substituted(self, formula: Formula, forms: Mapping[Any, LinearForm]) -> Formula:
        """Return a formula with forms in place of some variables, all at once."""
        pairs = [(self._variable(variable), self.term(form)) for variable, form in forms.items()]
        return self.z3.substitute(formula, *pairs)

    def holds_at(self, formula: Formula, variable: Any, value: Exact) -> bool:
        """Whether a formula in one variable holds at a number."""
        there = self.substituted(formula, {variable: constant(value.p, value.q)})
        return bool(self.z3.is_true(self.z3.simplify(there)))


class Solver:
    """A growing list of requirements, and the search for a point that meets them all."""

    def __init__(self, logic: Logic, budget: Budget) -> None:
        self._logic, self._budget = logic, budget
        self._solver = logic.z3.Solver(ctx=logic.context)

    def require(self, *parts: Formula) -> None:
        """Add requirements."""
        self._solver.add(*map(self._logic.formula, parts))

    @contextmanager
    def supposing(self, *parts: Formula) -> Iterator[None]:
        """Add requirements that last, like all those added meanwhile, until the block ends."""
        self._solver.push()
        try:
            self.require(*parts)
            yield
        finally:
            self._solver.pop()

    def _attempts(self) -> Iterator[tuple[Any, float]]:
        """Yield z3's solvers, each with the seconds that it gets."""
        if self._logic.is_linear:
            yield self._solver, math.inf
            return
        # On polynomials, luck with the order of the variables decides between an instant and
        # hours. So several orders and methods take turns, with more time in each round.
        z3, context = self._logic.z3, self._logic.context
        for turn in count():
            solver = z3.SimpleSolver(context)
            if turn % 3 != 1:
                method = z3.Tactic("qfnra-nlsat", context)
                solver = z3.With(method, shuffle_vars=turn > 0, seed=turn, ctx=context).solver()
            solver.add(self._solver.assertions())
            yield solver, _FIRST_TURN * (1 + turn * turn / 10)

    def _solved(self) -> Any:
        """Return z3's solver once it has found a point, or None if there is none."""
        for solver, seconds in self._attempts():
            milliseconds = 1000 * min(seconds, self._budget.seconds_left())
            solver.set(timeout=int(min(milliseconds, _LONGEST_TIMEOUT)) + 1)
            if (answer := solver.check()) != self._logic.z3.unknown:
                return solver if answer == self._logic.z3.sat else None
        raise self._budget.out_of_time()

    def is_possible(self, *parts: Formula) -> bool:
        """Whether some point meets the requirements, and these as well."""
        with self.supposing(*parts):
            return self._solved() is not None

    def find(self, *parts: Formula) -> Point | None:
        """Return a point that meets the requirements, and these as well, or None if none does."""
        with self.supposing(*parts):
            if (solver := self._solved()) is None:
                return None
            model, values = solver.model(), {}
            for variable, name in self._logic.variables.items():
                value = model.eval(name, model_completion=True)
                if not self._logic.z3.is_rational_value(value):
                    raise GaveUp("a case lies at an irrational number")
                if len(text := value.as_string()) > _LONGEST_NUMBER:
                    raise GaveUp("its cases lie at ever longer numbers")
                values[variable] = sympy.Rational(*map(int, text.split("/")))
            return Point(values)
