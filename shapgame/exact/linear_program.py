"""Any small linear program, solved exactly and with a certificate.

The programs of game theory have few variables and many constraints, which suits the dual simplex
method: keep as many constraints tight as there are variables, and swap in one that is violated.
The bounds are only added, scaled and compared, so they may be the unknowns of `prove`.
"""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, Literal, NamedTuple, TypeAlias

import numpy as np
import sympy

from shapgame.errors import InputError, InputTypeError
from shapgame.exact.numbers import Exact, divide
from shapgame.exact.reading import read_values
from shapgame.exact.stand_ins import examples, has_unknowns, takes_any_optimum
from shapgame.exact.vector import Array, Vector
from shapgame.wording import quoted

Constraint: TypeAlias = tuple[Sequence[Any], str, Any]

_SIDES = {">=": (1,), "<=": (-1,), "==": (1, -1)}  # each is one or two constraints with ≥


def _name_text(name: Any) -> str:
    """Write a constraint's name; a set is sorted, since its own order changes from run to run."""
    return ",".join(sorted(map(str, name))) if isinstance(name, frozenset) else str(name)


class LinearSolution(NamedTuple):
    """What `solve_lp` found.

    Attributes
    ----------
    status : {"optimal", "infeasible", "unbounded"}
    value : number or None
        The objective at the optimum.
    point : tuple or None
        An optimal point.
    duals : dict
        A multiplier for each constraint, by its name or position. At an optimum the constraints
        times their multipliers add up to the objective, and the bounds to its value. If the
        program is infeasible, they add up to 0 on the left and more than 0 on the right.

    Examples
    --------
    >>> import shapgame as sg
    >>> sg.solve_lp([1], [([2], ">=", 3)])
    LinearSolution(status='optimal', value=3/2, point=(3/2,), duals={0: 1/2})
    """

    status: Literal["optimal", "infeasible", "unbounded"]
    value: Exact
    point: Any
    duals: dict[Any, Exact]

    def to_json(self) -> dict[str, Any]:
        """Return plain data, with numbers as exact text."""
        return {
            "status": self.status,
            "value": None if self.value is None else str(self.value),
            "point": None if self.point is None else list(map(str, self.point)),
            "duals": {_name_text(name): str(dual) for name, dual in self.duals.items()},
        }


class Basis:
    """Weights y ≥ 0 on a few of the rows, with y·rows = objective, all in whole numbers.

    The basis starts with artificial rows, which stand for x_j = 0. `inverse` and `weights` are
    over the denominator `scale`, the basis's determinant, so every division below is exact.
    """

    def __init__(self, rows: Array, objective: Array) -> None:
        self.rows, self.scale = rows, 1
        self.tight: list[int | None] = [None] * len(objective)
        self.inverse = np.diag([-1 if c < 0 else 1 for c in objective]).astype(object)
        self.weights = np.abs(objective)

    def point(self, bounds: Array, artificial: int = 0) -> Array:
        """Return `scale` times the point at which the basis is tight."""
        levels = [artificial if i is None else bounds[i] for i in self.tight]
        return np.asarray(np.array(levels, dtype=object) @ self.inverse)

    def _leaving(self, rates: Array) -> int | None:
        """Find the weight that falls to 0 first as a new row's weight rises."""
        for k, i in enumerate(self.tight):
            if i is None and rates[k] and not self.weights[k]:
                return k  # an artificial row at 0 must not regain weight
        falling = [k for k, rate in enumerate(rates) if rate > 0]
        return min(
            falling,
            key=lambda k: (sympy.Rational(self.weights[k], rates[k]), self.tight[k] or 0),
            default=None,
        )

    def _swap(self, k: int, entering: int, rates: Array) -> None:
        state = np.column_stack([self.inverse, self.weights])
        pivot = state[k].copy()
        state = (state * rates[k] - np.outer(rates, pivot)) // self.scale
        state[k] = pivot
        if rates[k] < 0:
            state = -state
        self.inverse, self.weights = state[:, :-1], state[:, -1]
        self.tight[k], self.scale = entering, abs(rates[k])

    def satisfy(self, bounds: Array, artificial: int = 0) -> dict[int, int] | None:
        """Swap rows in until none is violated. If that cannot be, return weights that show it."""
        stalled = False
        while True:
            shortfall = bounds * self.scale - self.rows @ self.point(bounds, artificial)
            violated = np.flatnonzero(shortfall > 0)
            if not len(violated):
                return None
            # Taking the first, after a swap that gained nothing, rules out cycles (Bland).
            entering = int(violated[0] if stalled else shortfall.argmax())
            rates = self.inverse @ self.rows[entering]
            k = self._leaving(rates)
            if k is None:
                others = {i: -r for i, r in zip(self.tight, rates, strict=True) if i is not None}
                return {**others, entering: self.scale}
            stalled = self.weights[k] == 0
            self._swap(k, entering, rates)

    def satisfy_from(self, example: Array, bounds: Array) -> dict[int, int] | None:
        """Find the answer for an example of unknown bounds, and then check it for the unknowns."""
        conflict = self.satisfy(example)
        if conflict and sum(weight * bounds[i] for i, weight in conflict.items()) > 0:
            return conflict
        return self.satisfy(bounds)

    def reaches_objective(self) -> bool:
        """Move the weight off the artificial rows, by giving only them a price."""
        if self.weights.any():
            self.satisfy(np.zeros(len(self.rows), dtype=object), artificial=-1)
        return not any(w for i, w in zip(self.tight, self.weights, strict=True) if i is None)


def _is_list(values: Any) -> bool:
    return isinstance(values, Sequence | np.ndarray) and not isinstance(values, str)


def _rationals(values: Any, subject: str, unknowns: bool = False) -> Vector:
    if not _is_list(values):
        raise InputTypeError(f"Give the coefficients as a list, in order, not {quoted(values)}.")
    vector = read_values(values, describe=lambda _: subject, whole_table=False)
    if vector.symbolic and not (unknowns and has_unknowns(vector)):
        raise InputError(f"{subject} must be a rational number, not a symbol or a root.")
    return vector


def _expect_constraint(name: Any, constraint: Any, variables: int) -> None:
    match constraint:
        case (row, ">=" | "<=" | "==", _) if _is_list(row) and len(row) == variables:
            return
    raise InputError(
        f"Constraint {quoted(name)} must be (coefficients, relation, bound), with a list of "
        f"{variables} coefficients and one of '>=', '<=' and '=='. It is {quoted(constraint, 60)}."
    )


def solve_lp(
    objective: Sequence[Any],
    constraints: Iterable[Constraint] | Mapping[Any, Constraint],
    *,
    maximize: bool = False,
) -> LinearSolution:
    """Minimise objective·x subject to linear constraints, in exact arithmetic.

    The variables are free in sign: state x ≥ 0 as constraints where it is meant.

    Parameters
    ----------
    objective : sequence
        One coefficient for each variable.
    constraints : sequence or mapping
        Each is `(coefficients, relation, bound)`, where the relation is `">="`, `"<="` or `"=="`.
        A mapping names them.
    maximize : bool
        Maximise instead.

    Returns
    -------
    LinearSolution
        The status, the optimal value and point, and the dual variables that certify them.

    References
    ----------
    Bland, R. G. (1977). New finite pivoting rules for the simplex method. *Mathematics of
    Operations Research* 2, 103-107.

    Examples
    --------
    >>> import shapgame as sg
    >>> pairs = {"AB": ([1, 1, 0], ">=", 1), "AC": ([1, 0, 1], ">=", 1), "BC": ([0, 1, 1], ">=", 1)}
    >>> cheapest = sg.solve_lp([1, 1, 1], pairs)
    >>> cheapest.value, cheapest.duals
    (3/2, {'AB': 1/2, 'AC': 1/2, 'BC': 1/2})
    """
    named = dict(constraints if isinstance(constraints, Mapping) else enumerate(constraints))
    costs, direction = _rationals(objective, "A coefficient"), -1 if maximize else 1
    if not len(costs):
        raise InputError("A linear program needs at least one variable.")
    for name, constraint in named.items():
        _expect_constraint(name, constraint, len(costs))
    sides = [(name, sign) for name, (_, relation, _) in named.items() for sign in _SIDES[relation]]
    left = _rationals([c for name, _ in sides for c in named[name][0]], "A coefficient")
    right = _rationals([named[name][2] for name, _ in sides], "A bound", unknowns=True)
    signs = np.array([sign for _, sign in sides], dtype=object)
    rows = left.numerators().astype(object).reshape(len(sides), len(costs)) * signs[:, None]
    bounds = right.numerators().astype(object) * signs * left.denominator
    target = costs.numerators().astype(object) * direction

    def by_name(weights: Mapping[Any, int], factor: Exact) -> dict[Any, Exact]:
        duals = dict.fromkeys(named, sympy.S.Zero)
        for i, weight in weights.items():
            if i is not None:
                duals[sides[i][0]] += factor * (sides[i][1] * weight)
        return duals

    basis = Basis(rows, target)
    bounded = basis.reaches_objective()
    if not bounded:  # then all that is left to ask is whether any point is feasible
        basis = Basis(rows, 0 * target)
    if right.symbolic and takes_any_optimum():
        conflict = basis.satisfy_from(examples(right).numerators().astype(object) * signs, bounds)
    else:
        conflict = basis.satisfy(bounds)
    if conflict:
        return LinearSolution("infeasible", None, None, by_name(conflict, sympy.S.One))
    if not bounded:
        return LinearSolution("unbounded", None, None, {})
    x, unit = basis.point(bounds), basis.scale * right.denominator
    value = divide(direction * (target @ x), unit * costs.denominator)
    factor = sympy.Rational(direction * left.denominator, basis.scale * costs.denominator)
    duals = by_name(dict(zip(basis.tight, basis.weights, strict=True)), factor)
    return LinearSolution("optimal", value, tuple(divide(entry, unit) for entry in x), duals)
