"""Writing a region of the parameters as a person would, with no needless inequality."""

from collections.abc import Iterable, Sequence
from itertools import groupby, pairwise
from typing import Any

import sympy

from shapgame.checks.cases.linear_forms import Condition, LinearForm, Point, condition, tightest
from shapgame.checks.cases.solver import Budget, Formula, Logic, Solver
from shapgame.checks.parameters.symbols import as_expression
from shapgame.display import exact_text

Clause = list[Condition]
"""Conditions that hold together."""

_SIGNS = {"<=": "≤", ">=": "≥", "==": "=", "!=": "≠", "<": "<", ">": ">"}


def _upright(form: LinearForm) -> LinearForm:
    """Return the form or its negative, whichever has its first variable positive."""
    first = min((variable for variable in form.terms if variable is not None), key=str)
    return form if form.terms[first] > 0 else -form


class Regions:
    """Describes regions whose borders are among those of some conditions, within a background."""

    def __init__(
        self, logic: Logic, budget: Budget, borders: Iterable[Condition], background: Formula
    ) -> None:
        self._logic, self._solver = logic, Solver(logic, budget)
        self._solver.require(background)
        self._background = background
        forms = dict.fromkeys(_upright(c.form) for c in borders if not c.form.is_constant)
        # Those that come first are the first to be dropped, so the plainest tend to stay.
        plain_last = sorted(forms, key=lambda form: (-len(form.terms), str(as_expression(form))))
        self._borders = plain_last
        self._candidates = [condition(form, "!=") for form in plain_last]
        for relation in (">", ">="):
            self._candidates += [condition(f, relation) for g in plain_last for f in (g, -g)]

    def _is_within(self, clause: Clause, outside: Formula) -> bool:
        return not self._solver.is_possible(*tightest(clause), outside)

    def _not_all(self, clause: Clause) -> Formula:
        return self._logic.negation(self._logic.all_of(tightest(clause)))

    def _largest_around(self, point: Point, region: Formula) -> Clause:
        """Grow the cell of a point by taking in other points, for as long as it stays inside."""
        outside = self._logic.negation(region)
        clause = [c for c in self._candidates if point.meets(c)]
        too_far: list[Formula] = []
        while other := self._solver.find(region, self._not_all(clause), *too_far):
            wider = [c for c in clause if other.meets(c)]
            if self._is_within(wider, outside):
                clause = wider
            else:  # any point that breaks all these conditions would take it out as well
                too_far.append(self._not_all([c.opposite() for c in clause if not other.meets(c)]))
        return tightest(clause)

    def _pruned(self, clause: Clause, region: Formula) -> Clause:
        """Drop every condition that the others make needless, and the halves of equations last."""
        outside = self._logic.negation(region)
        halves = {c for c in clause if Condition(-c.form, ">=") in clause and c.relation == ">="}
        for needless in sorted(clause, key=halves.__contains__):
            rest = [c for c in clause if c != needless]
            if self._is_within(rest, outside):
                clause = rest
        # What is left of an equation is written as one, unless its half says as much.
        equations = [
            Condition(c.form, "==")
            for c in clause
            if c.relation == ">="
            and Condition(-c.form, ">=") in clause
            and c.form == _upright(c.form)
        ]
        whole = {form for c in equations for form in (c.form, -c.form)}
        return [*equations, *(c for c in clause if c.form not in whole)]

    def _clauses(self, region: Formula, most: int | None = None) -> list[Clause] | None:
        """Cover a region with clauses, or return None if that takes more than `most`."""
        clauses: list[Clause] = []

        def uncovered(cover: Sequence[Clause]) -> Point | None:
            return self._solver.find(region, *map(self._not_all, cover))

        while point := uncovered(clauses):
            if len(clauses) == most:
                return None
            clauses.append(self._pruned(self._largest_around(point, region), region))
        for clause in list(clauses):
            rest = [other for other in clauses if other is not clause]
            if uncovered(rest) is None:
                clauses = rest
        return clauses

    def _intervals(self, region: Formula, symbol: Any) -> list[Clause]:
        """With one symbol, walk along its line: through each border, and each gap between two."""
        at = {sympy.Rational(-f.terms.get(None, 0), f.terms[symbol]): f for f in self._borders}
        borders = sorted(at)
        edges = [borders[0] - 2, *borders, borders[-1] + 2]
        # A cell is a number in it, with the bounds that start and end an interval there.
        cells: list[tuple[Any, Clause, Clause]] = []
        for low, high in pairwise(edges):
            if low in at:
                cells.append((low, [Condition(at[low], ">=")], [Condition(-at[low], ">=")]))
            start = [Condition(at[low], ">")] if low in at else []
            end = [Condition(-at[high], ">")] if high in at else []
            cells.append(((low + high) / 2, start, end))
        cells = [c for c in cells if self._logic.holds_at(self._background, symbol, c[0])]
        inside = [self._logic.holds_at(region, symbol, cell[0]) for cell in cells]
        outside = [cell[0] for cell, is_inside in zip(cells, inside, strict=True) if not is_inside]
        if len(outside) == 1 and outside[0] in at and inside[0] and inside[-1]:
            return [[Condition(at[outside[0]], "!=")]]
        clauses = []
        for is_inside, run in groupby(range(len(cells)), key=inside.__getitem__):
            places = list(run)
            first, last = places[0], places[-1]
            if is_inside and first == last and cells[first][0] in at and len(cells) > 1:
                clauses.append([Condition(at[cells[first][0]], "==")])
            elif is_inside:  # where the background ends, there is no need to say so again
                start = cells[first][1] if first > 0 else []
                clauses.append([*start, *(cells[last][2] if last < len(cells) - 1 else [])])
        return clauses

    def describe(self, region: Formula) -> list[Clause]:
        """Return clauses of which, in the background, one holds just in the region."""
        variables = {v for form in self._borders for v in form.terms if v is not None}
        if len(variables) == 1 and all(form.is_linear for form in self._borders):
            return self._intervals(region, variables.pop())
        if (convex := self._clauses(region, most=1)) is not None:
            return convex
        if rest := self._clauses(self._logic.negation(region), most=1):
            return [[c.opposite()] for c in rest[0]]
        return self._clauses(region) or []


def _relational(stated: Condition) -> Any:
    """Write a condition as `b <= 8`, `a + b <= 2*d` or `a <= b + 3`."""
    form, relation = stated
    free = sympy.Rational(form.terms.get(None, 0))
    added, taken = (
        as_expression(
            LinearForm({v: abs(c) for v, c in form.terms.items() if v is not None and c * sign > 0})
        )
        for sign in (1, -1)
    )
    if added != 0 and taken != 0:
        return sympy.Rel(added + max(free, 0), taken + max(-free, 0), relation).reversed
    side, bound = (added, -free) if taken == 0 else (taken, free)
    if taken != 0:
        relation = relation.replace(">", "<")
    factor, rest = side.as_coeff_Mul() if form.is_linear else (1, side)
    return sympy.Rel(rest, bound / factor, relation)


def as_condition(clauses: Sequence[Clause]) -> Any:
    """Return clauses as one sympy condition."""
    return sympy.Or(*(sympy.And(*map(_relational, clause)) for clause in clauses))


def _comparisons_text(parts: Sequence[Any]) -> str:
    """Join comparisons with "and", and write two bounds on one amount as `7 ≤ q ≤ 8`."""
    texts, left = [], sorted(parts, key=lambda part: (len(part.free_symbols), str(part.lhs)))
    while left:
        part = left.pop(0)
        bounds = {p.rel_op[0]: p for p in (part, *left) if p.lhs == part.lhs and p.rhs.is_number}
        if part.rel_op[0] in "<>" and part.rhs.is_number and bounds.keys() >= {"<", ">"}:
            low, high = bounds[">"], bounds["<"]
            left = [p for p in left if p not in (low, high)]
            sign = _SIGNS[low.rel_op.replace(">", "<")]
            texts.append(f"{exact_text(low.rhs)} {sign} {_comparison_text(high)}")
        else:
            texts.append(_comparison_text(part))
    return " and ".join(texts)


def _comparison_text(part: Any) -> str:
    return f"{exact_text(part.lhs)} {_SIGNS[part.rel_op]} {exact_text(part.rhs)}"


def start_of(stated: Any) -> tuple[Any, bool]:
    """Return the key that sorts conditions on one symbol from left to right."""

    def start(clause: Any) -> tuple[Any, bool]:
        parts = [p for p in sympy.And.make_args(clause) if p.is_Relational and p.rhs.is_number]
        lows = [(p.rhs, p.rel_op == ">") for p in parts if p.rel_op in (">", ">=", "==")]
        return max(lows, default=(-sympy.oo, False))

    return min(map(start, sympy.Or.make_args(stated)))


def condition_text(stated: Any) -> str:
    """Write a sympy condition in words and signs."""
    if stated in (sympy.true, sympy.false):
        return "always" if stated else "never"
    clauses = [
        sorted(sympy.And.make_args(clause), key=str) for clause in sympy.Or.make_args(stated)
    ]
    clauses.sort(key=lambda parts: (start_of(sympy.And(*parts)), str(parts)))
    separator = ", or " if any(len(parts) > 1 for parts in clauses) else " or "
    return separator.join(map(_comparisons_text, clauses))
