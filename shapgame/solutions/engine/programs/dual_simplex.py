"""An exact dual simplex method for: minimise t, subject to x(S) + t ≥ v(S) and x_i ≥ floor_i.

There are only n + 1 variables, so the whole basis is a few short lists of Python integers. A
constraint is named by its coalition's mask, or by ~i for player i's floor. The variants of the
nucleolus give their constraints other coefficients; constraint 0 always bounds t alone.
"""

from collections.abc import Callable, Sequence
from functools import lru_cache
from math import gcd
from operator import mul

import sympy

from shapgame.exact.numbers import Exact
from shapgame.solutions.engine.programs.excess_grid import Point


@lru_cache(maxsize=2**12)
def coefficients(constraint: int, n: int) -> tuple[int, ...]:
    """Return a constraint's 0/1 coefficients on (x, t)."""
    bits = constraint | 1 << n if constraint >= 0 else 1 << ~constraint
    return tuple(bits >> i & 1 for i in range(n + 1))


def _dot(one: Sequence[int], other: Sequence[int]) -> int:
    total: int = sum(map(mul, one, other))
    return total


class Simplex:
    """A point, the constraints that are tight there, and the edges that lead away from it.

    Edge k loosens `tight[k]` and keeps the others tight. Where that is None, the edge is a line
    that no constraint has met yet. Edges are whole vectors in lowest terms. An edge's last entry,
    the rise in t, has the sign of its constraint's dual variable.
    """

    def __init__(
        self,
        point: Point,
        directions: Sequence[list[int]],
        row: Callable[[int, int], Sequence[int]] = coefficients,
    ) -> None:
        """Start with t free, and x free to move along `directions`."""
        self._row = row
        self.point, self._n = point, len(point.numerators) - 1
        self._edges = [[0] * self._n + [1], *directions]
        self._tight: list[int | None] = [None] * len(self._edges)
        self._reference: list[int] = []

    def _rates(self, constraint: int) -> list[int]:
        row = self._row(constraint, self._n)
        return [_dot(edge, row) for edge in self._edges]

    def _leaving(self, rates: list[int]) -> int:
        """Apply the ratio test. Ties are broken lexicographically, so no basis comes twice."""
        tied = [k for k, rate in enumerate(rates) if rate > 0]
        for constraint in (0, *self._reference):  # the empty coalition's row reads off t
            row, least, top, bottom = self._row(constraint, self._n), [], 1, 0
            for k in tied:
                rise = _dot(self._edges[k], row)
                if (order := rise * bottom - top * rates[k]) < 0:
                    least, top, bottom = [k], rise, rates[k]
                elif order == 0:
                    least.append(k)
            tied = least
            if len(tied) == 1:
                break
        return tied[0]

    def enter(self, constraint: int, bound: int, *, replace: bool = True) -> None:
        """Make a constraint tight, along a free line or else, if `replace`, in another's place."""
        edges, tight, rates = self._edges, self._tight, self._rates(constraint)
        k = next((k for k, rate in enumerate(rates) if rate and tight[k] is None), None)
        if k is not None:
            tight[k] = constraint
            self._reference = [c for c in tight if c is not None]
            if rates[k] < 0:
                edges[k], rates[k] = [-entry for entry in edges[k]], -rates[k]
        elif replace:
            k = self._leaving(rates)
            tight[k] = constraint
        else:
            return
        pivot, speed = edges[k], rates[k]
        for j, rate in enumerate(rates):
            if rate and j != k:
                edge = [speed * a - rate * b for a, b in zip(edges[j], pivot, strict=True)]
                common = gcd(*edge)
                edges[j] = [entry // common for entry in edge] if common > 1 else edge
        numerators, denominator = self.point
        gap = bound * denominator - _dot(numerators, self._row(constraint, self._n))
        moved = [speed * a + gap * b for a, b in zip(numerators, pivot, strict=True)]
        common = gcd(speed * denominator, *moved)
        self.point = Point([entry // common for entry in moved], speed * denominator // common)

    def is_dual_feasible(self) -> bool:
        """Whether no edge lowers t, so that t is a lower bound on the optimum."""
        return all(
            edge[-1] == 0 if constraint is None else edge[-1] >= 0
            for constraint, edge in zip(self._tight, self._edges, strict=True)
        )

    def duals(self) -> dict[int, Exact]:
        """Return the positive dual variables. Their constraints are tight at every optimum."""
        return {
            c: sympy.Rational(edge[-1], _dot(edge, self._row(c, self._n)))
            for c, edge in zip(self._tight, self._edges, strict=True)
            if c is not None and edge[-1]
        }

    def level_directions(self) -> list[list[int]]:
        """Return a basis of the directions that keep those constraints tight."""
        return [edge for edge in self._edges if not edge[-1]]
