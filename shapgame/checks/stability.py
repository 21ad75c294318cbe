"""Checks of the core and the nucleolus, each with its proof."""

from collections.abc import Iterator
from math import gcd
from typing import Any, NamedTuple

import numpy as np
import sympy

from shapgame.checks.allocation import AllocationCheck, read_allocation
from shapgame.checks.report import Finding, Report
from shapgame.display import Inline, Number, Paragraph, Table, number_text
from shapgame.display.numbers import distinct_texts
from shapgame.exact.numbers import Exact
from shapgame.exact.vector import Vector
from shapgame.games.coalition_worths import net_values, stand_alone
from shapgame.games.game import Game
from shapgame.solutions.allocation import Allocation
from shapgame.solutions.engine.programs.excess_grid import Excesses, Free, Point
from shapgame.solutions.engine.programs.sequential_lp import Programs, transfers
from shapgame.solutions.shortcuts import core_nucleolus
from shapgame.solutions.stability.core import Core
from shapgame.solutions.stability.nucleolus import nucleolus, prenucleolus
from shapgame.wording import listed, named

_KOHLBERG_PLAYERS = 16  # beyond this, a family's formula is compared with instead
_LISTED_COALITIONS = 1_000


def _blocking_finding(check: AllocationCheck, mask: int, subject: str) -> Finding:
    game, coalition = check.game, check.game.coalition(mask)
    value = net_values(game, [mask])
    paid = sympy.Add(*(check.payoffs[player] for player in coalition))
    due, got = distinct_texts(value[0], paid, value.measured or check.payoffs.measured)
    story = f"pays {got}, but would pay {due}" if game.cost else f"gets {got}, but can make {due}"
    message = f"{game.label(mask)} {story} alone."
    return Finding(message, value[0], paid, coalition, subject=subject)


def within(check: AllocationCheck) -> str:
    """Return the words that qualify a verdict reached with a tolerance."""
    return f", to within {number_text(check.tolerance, True)}" if check.tolerance else ""


def imputation_findings(check: AllocationCheck) -> list[Finding]:
    """Check that payoffs are efficient, and that nobody would do better alone."""
    sign, alone = -1 if check.game.cost else 1, stand_alone(check.game)
    alone.require_rational()
    pairs = zip(alone.tolist(), check.payoffs.values(), strict=True)
    short = [i for i, (due, paid) in enumerate(pairs) if sign * (due - paid) > check.tolerance]
    irrational = [_blocking_finding(check, 1 << i, "individual rationality") for i in short]
    return check.efficiency() + irrational


def check_core(game: Game, allocation: Any, *, tolerance: Any = None) -> Report:
    """Check that an allocation is efficient and that no coalition would do better alone.

    That is, x(N) = v(N), and x(S) ≥ v(S) for every S. In a cost game, x(S) ≤ c(S).

    Parameters
    ----------
    game : Game
    allocation : mapping or sequence
        The payoffs to check.
    tolerance : number, optional
        The largest shortfall to overlook. The default is as in `check_axioms`.

    Returns
    -------
    Report
        If a coalition blocks, the witness is the one with the largest excess.

    References
    ----------
    Gillies, D. B. (1959). Solutions to general non-zero-sum games. *Contributions to the Theory of
    Games IV*, 47-85.

    Examples
    --------
    >>> import shapgame as sg
    >>> sg.check_core(sg.Game({"A": 5, "B": 3, "A,B": 10}), [8, 2]).findings[0].message
    '{B} gets 2, but can make 3 alone.'
    """
    check = read_allocation(game, allocation, tolerance)
    findings = check.efficiency()
    if game.n > 1:
        excess, mask = Core(game).largest_excess(check.payoffs)
        if excess > check.tolerance:
            findings.append(_blocking_finding(check, mask, "core"))
    if findings:
        return Report("wrong", "The allocation is not in the core.", tuple(findings))
    return Report("right", f"The allocation is in the core{within(check)}.")


def check_balanced(game: Game) -> Report:
    """Check that the game is balanced, which is so exactly if its core is not empty.

    A collection of coalitions is balanced if it has weights that sum to 1 for each player. The game
    is balanced if no such weighted sum of values exceeds v(N), or in a cost game falls short of it.

    Parameters
    ----------
    game : Game

    Returns
    -------
    Report
        It shows a point of the core. If there is none, the witness maps the coalitions of a
        balanced collection that proves it to their weights.

    References
    ----------
    Shapley, L. S. (1967). On balanced sets and cores. *Naval Research Logistics Quarterly*, 14,
    453-460.

    Examples
    --------
    >>> import shapgame as sg
    >>> majority = sg.Game.from_function(3, lambda coalition: len(coalition) > 1)
    >>> finding = sg.check_balanced(majority).findings[0]
    >>> finding.witness[frozenset({1, 2})], finding.found, finding.expected
    (1/2, 3/2, 1)
    """
    core = Core(game)
    if (point := core.point) is not None:
        evidence = [Paragraph("Here is one point in it."), *point.blocks()]
        return Report("right", "The game is balanced: its core is not empty.", details=evidence)
    weights = core.balanced_masks()
    values = net_values(game, list(weights))
    total = sympy.Add(*(w * v for w, v in zip(weights.values(), values.tolist(), strict=True)))
    claimed, worth = distinct_texts(total, game.worth, values.measured)
    message = (
        f"The balanced collection {listed([game.label(mask) for mask in weights], 4)} "
        f"{'will pay' if game.cost else 'claims'} {claimed}, but there is {worth} to share."
    )
    finding = Finding(message, game.worth, total, core.balanced_collection, subject="balanced")
    conclusion = "The game is not balanced: its core is empty."
    return Report("wrong", conclusion, (finding,), details=[core.proof_table()])


class _Level(NamedTuple):
    """The free coalitions with the largest excess, and a balanced part of them if there is one."""

    excess: Exact
    tied: Any
    balanced: list[int]
    transfer: list[int]  # if there is none: a change of payoffs that helps them all


def _kohlberg(game: Game, payoffs: Allocation, imputations: bool) -> Iterator[_Level]:
    """Go down the excesses at the payoffs, until those found balanced leave no freedom."""
    excesses, n = Excesses.of(game), game.n
    point = excesses.point(Vector.from_expressions(list(payoffs.values())))
    x, denominator = point
    floors = []
    if imputations:  # a player who gets just their stand-alone worth cannot give up any more
        floors = [-1 if x[i] > excesses.value(1 << i) * denominator else 0 for i in range(n)]
    directions = transfers(n)
    while directions:
        top, tied = excesses.top(point, Free(directions, n))
        # Only who is tied matters now. In this game a transfer can bring every excess below 0
        # exactly if no part of the tied coalitions is balanced.
        table = np.full(1 << n, -1, dtype=np.int8)
        table[tied] = 0
        programs = Programs(Excesses(Vector(table)), floors)
        programs.point, programs.directions = Point([0] * (n + 1), 1), directions
        duals = programs.solve_next().duals()
        balanced = [] if programs.excess < 0 else sorted(mask for mask in duals if mask > 0)
        excess = sympy.Rational(top, denominator * excesses.table.denominator)
        step = programs.point.numerators[:-1]
        unit = excesses.sign * (gcd(*step) or 1)
        yield _Level(excess, tied, balanced, [z // unit for z in step])
        if not balanced:
            return
        directions = programs.directions


def _unbalanced(check: AllocationCheck, level: _Level) -> Finding:
    game, masks = check.game, level.tied[:_LISTED_COALITIONS].tolist()
    names = ", ".join(map(game.label, masks[:4]))
    more = f" and {len(level.tied) - 4:,} more" if len(masks) > 4 else ""
    excess = number_text(level.excess, check.payoffs.measured or game.table.measured)
    moves = [f"{named(p)} {z:+}" for p, z in zip(game.players, level.transfer, strict=True) if z]
    message = (
        f"The largest excess that can still change is {excess}, at {names}{more}. That collection "
        f"is not balanced: a small step along ({listed(moves)}) lowers it."
    )
    return Finding(message, witness=tuple(map(game.coalition, masks)), subject="Kohlberg")


def check_nucleolus(
    game: Game, allocation: Any, *, pre: bool = False, tolerance: Any = None
) -> Report:
    """Check a claimed nucleolus by Kohlberg's criterion, in exact arithmetic.

    From the largest excess down, the coalitions at or above each level must form a balanced
    collection.

    Parameters
    ----------
    game : Game
    allocation : mapping or sequence
        The payoffs to check.
    pre : bool
        Check for the prenucleolus.
    tolerance : number, optional
        How far a payoff may be from the true one. The default is as in `check_axioms`.

    Returns
    -------
    Report
        The witness is the first level that is not balanced, and the findings go on to the right
        payoffs.

    References
    ----------
    Kohlberg, E. (1971). On the nucleolus of a characteristic function game. *SIAM Journal on
    Applied Mathematics*, 20, 62-66.

    Examples
    --------
    >>> import shapgame as sg
    >>> game = sg.Game({"A": 5, "B": 3, "A,B": 10})
    >>> sg.check_nucleolus(game, [6, 4]).ok
    True
    >>> sg.check_nucleolus(game, [7, 3]).findings[0].witness
    (frozenset({'B'}),)
    """
    check = read_allocation(game, allocation, tolerance)
    name = "prenucleolus" if pre else "nucleolus"
    Vector.from_expressions([game.worth, *check.payoffs.values()]).require_rational()
    exactly = AllocationCheck(game, check.payoffs)  # with no tolerance
    findings = exactly.efficiency() if pre else imputation_findings(exactly)
    if not findings and (game.n <= _KOHLBERG_PLAYERS or core_nucleolus(game) is None):
        levels = list(_kohlberg(game, check.payoffs, not pre))
        if all(level.balanced for level in levels):
            rows: list[list[Inline]] = [
                [
                    Number(level.excess, game.table.measured),
                    ", ".join(map(game.label, level.balanced)),
                ]
                for level in levels
            ]
            proof = [Table(["Excess", "Balanced, given those above"], rows, align="rl")]
            message = f"The allocation is the {name}: it meets Kohlberg's criterion."
            return Report("right", message, details=proof if rows else ())
        findings = [_unbalanced(check, levels[-1])]
    truth, root = (prenucleolus if pre else nucleolus)(game), not findings
    wrong = [
        player for player in game.players if check.differ(truth[player], check.payoffs[player])
    ]
    if not wrong:
        return Report("right", f"The allocation is the {name}{within(check)}.")
    for player in wrong:
        due, given = truth[player], check.payoffs[player]
        texts = distinct_texts(due, given, truth.measured or check.payoffs.measured)
        message = f"The {name} gives {named(player)} {texts[0]}, not {texts[1]}."
        findings.append(Finding(message, due, given, player, root, name))
    return Report("wrong", f"The allocation is not the {name}.", tuple(findings))
