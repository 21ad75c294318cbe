"""From sympy's symbols to unknowns, and from forms back to expressions."""

from collections.abc import Iterable, Mapping, Sequence
from math import prod
from typing import Any

import sympy

from shapgame.checks.cases.linear_forms import (
    Condition,
    LinearForm,
    Point,
    Product,
    Quotient,
    condition,
)
from shapgame.checks.cases.solver import Formula, Logic
from shapgame.checks.cases.unknowns import Run
from shapgame.errors import InputError, InputTypeError, UndefinedError
from shapgame.exact.numbers import Exact, to_exact
from shapgame.exact.vector import Vector
from shapgame.games.families.symbolic import SymbolicFamily
from shapgame.games.game import Game
from shapgame.wording import listed, quoted

_FUNCTIONS: dict[Any, Any] = {sympy.Add: sum, sympy.Mul: prod, sympy.Max: max, sympy.Min: min}
_SIGNS = {"positive": ">", "nonnegative": ">=", "negative": "<", "nonpositive": "<="}


def amounts_of(game: Game) -> list[Exact]:
    """Return the numbers and expressions that define a game."""
    return game.amounts.tolist() if isinstance(game, SymbolicFamily) else game.table.tolist()


def symbols_in(expressions: Iterable[Any]) -> tuple[Any, ...]:
    """Return the symbols of some expressions, by name."""
    symbols = sorted(set().union(*(e.free_symbols for e in expressions)), key=str)
    names = [str(symbol) for symbol in symbols]
    if twice := [name for name in names if names.count(name) > 1]:
        raise InputError(
            f"Two different symbols are called {quoted(twice[0])}, as happens when one is made "
            "with assumptions such as positive=True. Use the same symbol throughout."
        )
    return tuple(symbols)


def signs_of(symbol: Any) -> list[Any]:
    """Return the bounds that a symbol was made with, such as `p > 0`, which sympy calls True."""
    made_with = (relation for name, relation in _SIGNS.items() if symbol.assumptions0.get(name))
    return [sympy.Rel(symbol, 0, relation, evaluate=False) for relation in made_with]


def read_numbers(numbers: Mapping[Any, Any], symbols: Sequence[Any]) -> dict[Any, Exact]:
    """Return a value for some symbols, each given as itself or by name, that it may take."""
    by_name, found = {str(symbol): symbol for symbol in symbols}, {}
    for key, number in numbers.items():
        if (symbol := by_name.get(str(key))) is None:
            known = f"The symbols are {listed(symbols)}." if symbols else "They have none."
            raise InputError(f"{quoted(str(key))} is no symbol of these cases. {known}")
        found[symbol] = value = to_exact(number)
        for name, is_assumed in sorted(symbol.assumptions0.items(), key=lambda item: len(item[0])):
            if is_assumed and getattr(value, f"is_{name}") is False:
                raise InputError(f"The symbol {symbol} was made {name}, and {value} is not.")
    return found


def as_unknown(run: Run, expression: Exact) -> Any:
    """Return an expression as a number of a run, whose variables are the symbols."""
    if expression.is_Rational:
        return expression
    if expression.is_Symbol:
        return run.variable(expression)
    if expression.func is sympy.Abs:
        return abs(as_unknown(run, expression.args[0]))
    if expression.func in _FUNCTIONS:
        return _FUNCTIONS[expression.func]([as_unknown(run, part) for part in expression.args])
    if expression.is_Pow and expression.exp.is_Integer and expression.exp > 0:
        return as_unknown(run, expression.base) ** expression.exp
    raise InputError(
        f"{quoted(expression)} is not linear in its symbols, with rational coefficients. Give it a "
        "symbol of its own."
    )


def game_of_unknowns(run: Run, game: Game) -> Game:
    """Return a game with unknowns in place of its symbols, where it exists."""
    amounts = Vector.from_expressions([as_unknown(run, amount) for amount in amounts_of(game)])
    if not isinstance(game, SymbolicFamily):
        return Game.from_vector(amounts, game.players, game.cost)
    unknown = game.with_amounts(amounts)
    if not unknown.exists():
        raise UndefinedError("The family has no game of these amounts.")
    return unknown


def as_expression(form: LinearForm) -> Exact:
    """Return a form in symbols as a sympy expression."""

    def factor(variable: Any) -> Exact:
        if isinstance(variable, Product):
            return as_expression(variable.left) * as_expression(variable.right)
        if isinstance(variable, Quotient):
            return as_expression(variable.left) / as_expression(variable.right)
        return 1 if variable is None else variable

    terms = (sympy.Rational(c, form.denominator) * factor(v) for v, c in form.terms.items())
    total = sympy.Add(*terms)
    return total if form.is_linear else sympy.factor(total)


def _comparison(relational: Any) -> Condition:
    run = Run(Point())
    gap = run.form(as_unknown(run, to_exact(relational.lhs - relational.rhs)))
    if run.conditions:
        raise InputError(f"Write {quoted(relational)} in `given` without Max, Min or Abs.")
    if relational.rel_op in ("<", "<="):
        return condition(-gap, relational.rel_op.replace("<", ">"))
    return condition(gap, relational.rel_op)


def read_given(given: Any) -> Any:
    """Return what is given as one sympy condition."""
    parts = [] if given is None else list(given) if isinstance(given, list | tuple) else [given]
    for part in parts:
        is_condition = isinstance(part, bool | sympy.logic.boolalg.Boolean)
        if not is_condition or isinstance(part, sympy.Symbol):
            raise InputTypeError(
                f"given must be a sympy condition such as (b >= 0) & (b <= 9), not {quoted(part)}."
            )
    return sympy.And(*parts)


class Assumptions:
    """What is given, with the signs that the symbols were made with, as a formula."""

    def __init__(self, logic: Logic, given: Any, symbols: Iterable[Any]) -> None:
        self._logic = logic
        self.conditions: list[Condition] = []
        signs = [sign for symbol in symbols for sign in signs_of(symbol)]
        # sympy takes these for granted, so an answer need not repeat them.
        self.signs = logic.all_of(map(self._formula, signs))
        self.formula = logic.all_of([self._formula(given), self.signs])

    def _formula(self, stated: Any) -> Formula:
        if stated.is_Relational and stated.has(sympy.oo, -sympy.oo):  # as in sympy's own answers
            stated = stated.func(*(side if side.is_infinite else 0 for side in stated.args))
        if stated.is_Relational:
            self.conditions.append(_comparison(stated))
            return self.conditions[-1]
        if stated is sympy.true or stated.func is sympy.And:
            return self._logic.all_of(map(self._formula, stated.args))
        if stated is sympy.false or stated.func is sympy.Or:
            return self._logic.any_of(map(self._formula, stated.args))
        if stated.func is sympy.Not:
            return self._logic.negation(self._formula(stated.args[0]))
        raise InputError(f"Write {quoted(stated)} in `given` with comparisons, &, | and ~.")
