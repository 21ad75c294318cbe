"""Finding every case of some code that runs on unknowns."""

from collections.abc import Callable, Iterator
from itertools import count
from typing import Any

from shapgame.checks.cases.linear_forms import Point
from shapgame.checks.cases.solver import Budget, Formula, Logic, Solver
from shapgame.checks.cases.unknowns import Case, Run, case_at


def explore(
    code: Callable[[Run], Any], logic: Logic, budget: Budget, given: Formula | None = None
) -> Iterator[Case]:
    """Yield cases that together cover all points, or all that meet `given`.

    Each case is that of a point which the earlier ones leave out. Code that compares nothing has
    just one case, and needs no solver.
    """
    covered = []
    if given is None:
        covered.append(case_at(code, Point(), budget))
        yield covered[0]
        if not covered[0].conditions:
            return
    solver = Solver(logic, budget)
    solver.require(logic.negation(logic.all_of(covered[0].conditions)) if covered else given)
    for cases in count(len(covered) + 1):
        if (point := solver.find()) is None:
            return
        budget.allow(cases)
        case = case_at(code, point, budget)
        yield case
        solver.require(logic.negation(logic.all_of(case.conditions)))
