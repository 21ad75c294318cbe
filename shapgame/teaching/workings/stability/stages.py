"""The linear program of one stage of the nucleolus, from the equations of the stages before it."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

import sympy

from shapgame.errors import UndefinedError
from shapgame.exact.linear_program import Constraint, solve_lp
from shapgame.exact.numbers import Exact
from shapgame.games.coalitions import Coalition, Player
from shapgame.teaching.model.problems import Players

Amounts = tuple[tuple[Coalition, Exact], ...]
"""Coalitions, each with a number: its value, or the total that an equation gives it."""


class Optimum(NamedTuple):
    """A stage's least t, with what holds at every solution, and one of those solutions."""

    level: Exact
    held: frozenset[Coalition]  # their excess is t
    floors: frozenset[Player]  # they have their stand-alone value
    point: dict[Player, Exact]


def _rows(players: Players, coalitions: Iterable[Coalition]) -> Any:
    return sympy.Matrix([[int(i in S) for i in players] for S in coalitions])


@lru_cache(maxsize=1024)
def free_directions(players: Players, fixed: tuple[Coalition, ...]) -> list[dict[Player, Exact]]:
    """Return a basis of the changes to the payoffs that keep some coalitions' totals."""
    return [dict(zip(players, way, strict=True)) for way in _rows(players, fixed).nullspace()]


def can_change(directions: Sequence[dict[Player, Exact]], S: Coalition) -> bool:
    """Whether a coalition's total changes along one of some directions."""
    return any(sum(way[i] for i in S) != 0 for way in directions)


@lru_cache(maxsize=1024)
def independent(players: Players, equations: Amounts) -> Amounts:
    """Leave out each equation whose coalition's total the earlier ones settle."""
    _, pivots = _rows(players, (S for S, _ in equations)).T.rref()
    return tuple(equations[k] for k in pivots)


@lru_cache(maxsize=1024)
def solution(players: Players, equations: Amounts) -> dict[Player, Exact]:
    """Solve independent equations that leave no payoff free."""
    totals = sympy.Matrix([total for _, total in equations])
    payoffs = _rows(players, (S for S, _ in equations)).solve(totals)
    return dict(zip(players, payoffs, strict=True))


@lru_cache(maxsize=1024)
def lowest_level(
    players: Players, sign: int, equations: Amounts, free: Amounts, floors: Amounts
) -> Optimum:
    """Minimise t, where each `free` coalition's excess is at most t, given the `equations`.

    The excess of S is sign · (v(S) - x(S)). That of each single player in `floors` is at most 0.
    """

    def row(S: Coalition, t: int) -> list[int]:
        return [*(sign * int(i in S) for i in players), t]

    fixed: list[Constraint] = [(row(S, 0), "==", sign * total) for S, total in equations]
    bounds: dict[tuple[Coalition, int], Constraint] = {
        (S, t): (row(S, t), ">=", sign * worth)
        for t, amounts in ((1, free), (0, floors))
        for S, worth in amounts
    }
    only_t = row(frozenset(), 1)
    program = solve_lp(only_t, [*fixed, *bounds.values()])
    if program.status != "optimal":
        raise UndefinedError("No payoffs meet the equations of the earlier stages.")

    # A constraint may be tight at one solution and slack at another. Loosen all the tight ones
    # together, drop those that give way, and repeat until none does.
    solutions = [*fixed, *bounds.values(), (only_t, "==", program.value)]
    tight, point, count = list(bounds), program.point, 0
    while True:
        tight = [key for key in tight if _is_tight(bounds[key], point)]
        if len(tight) == count:
            break
        count = len(tight)
        slack = [sum(column) for column in zip(*(bounds[key][0] for key in tight), strict=True)]
        point = solve_lp(slack, solutions, maximize=True).point
    return Optimum(
        program.value,
        frozenset(S for S, t in tight if t),
        frozenset(i for S, t in tight if not t for i in S),
        dict(zip(players, point[:-1], strict=True)),
    )


def _is_tight(constraint: Constraint, point: Sequence[Exact]) -> bool:
    coefficients, _, bound = constraint
    return bool(sum(a * z for a, z in zip(coefficients, point, strict=True) if a) == bound)
