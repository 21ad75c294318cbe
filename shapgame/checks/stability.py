"""Checks of the core and the nucleolus, each with its proof."""

from collections.abc import Iterator
from math import gcd
from typing import Any, NamedTuple

import numpy as np
import sympy

from shapgame.checks.allocation import Case, make_case
from shapgame.checks.report import Finding, Report
from shapgame.display import Inline, Number, Table, number_text
from shapgame.display.numbers import distinct_texts
from shapgame.exact.numbers import Exact
from shapgame.exact.vector import Vector
from shapgame.games.coalition_worths import net_values, stand_alone
from shapgame.games.game import Game
from shapgame.solutions.allocation import Allocation
from shapgame.solutions.engine.excess_grid import Excesses, Free, Point
from shapgame.solutions.engine.sequential_lp import Programs, transfers
from shapgame.solutions.shortcuts import core_nucleolus
from shapgame.solutions.stability.core import Core
from shapgame.solutions.stability.nucleolus import nucleolus, prenucleolus
from shapgame.wording import listed

_KOHLBERG_PLAYERS = 16  # beyond this, a family's formula is compared with instead
_LISTED_COALITIONS = 1_000


def _blocks(case: Case, mask: int, subject: str) -> Finding:
    game, coalition = case.game, case.game.coalition(mask)
    value = net_values(game, [mask])
    paid = sympy.Add(*(case.payoffs[player] for player in coalition))
    due, got = distinct_texts(value[0], paid, value.measured or case.payoffs.measured)
    story = f"pays {got}, but would pay {due}" if game.cost else f"gets {got}, but can make {due}"
    message = f"{game.label(mask)} {story} alone."
    return Finding(message, value[0], paid, coalition, subject=subject)


def _within(case: Case) -> str:
    return f", to within {number_text(case.tolerance, True)}" if case.tolerance else ""


def check_core(game: Game, allocation: Any, *, tolerance: Any = None) -> Report:
    """Check that an allocation is efficient and that no coalition would do better alone.

    The witness is the blocking coalition with the largest excess. `tolerance` is as in
    `check_axioms`.

    Examples
    --------
    >>> check_core(Game({"A": 5, "B": 3, "A,B": 10}), [8, 2]).findings[0].message
    '{B} gets 2, but can make 3 alone.'
    """
    case = make_case(game, allocation, tolerance)
    findings = case.efficiency()
    if game.n > 1:
        excess, mask = Core(game).largest_excess(case.payoffs)
        if excess > case.tolerance:
            findings.append(_blocks(case, mask, "core"))
    if findings:
        return Report("wrong", "The allocation is not in the core.", tuple(findings))
    return Report("right", f"The allocation is in the core{_within(case)}.")


def check_balanced(game: Game) -> Report:
    """Check that the core is not empty.

    If it is, the witness maps the coalitions of a balanced collection to their weights: each
    player's sum to 1, and the weighted values exceed v(N), or in a cost game fall short of it.

    Examples
    --------
    >>> finding = check_balanced(Game.from_function(3, lambda s: len(s) > 1)).findings[0]
    >>> finding.witness[frozenset({1, 2})], finding.found, finding.expected
    (1/2, 3/2, 1)
    """
    core = Core(game)
    if not core.is_empty:
        return Report("right", "The game is balanced: its core is not empty.")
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
    floors = [-(x[i] > excesses.value(1 << i) * denominator) for i in range(n * imputations)]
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


def _unbalanced(case: Case, level: _Level) -> Finding:
    game, masks = case.game, level.tied[:_LISTED_COALITIONS].tolist()
    names = ", ".join(map(game.label, masks[:4]))
    more = f" and {len(level.tied) - 4:,} more" if len(masks) > 4 else ""
    excess = number_text(level.excess, case.payoffs.measured or game.table.measured)
    moves = [f"{p} {z:+}" for p, z in zip(game.players, level.transfer, strict=True) if z]
    message = (
        f"The largest excess that can still change is {excess}, at {names}{more}. That collection "
        f"is not balanced: a small step along ({listed(moves)}) lowers it."
    )
    return Finding(message, witness=tuple(map(game.coalition, masks)), subject="Kohlberg")


def _not_rational(case: Case) -> list[Finding]:
    sign = -1 if case.game.cost else 1
    pairs = zip(stand_alone(case.game).tolist(), case.payoffs.values(), strict=True)
    short = [i for i, (alone, paid) in enumerate(pairs) if sign * (alone - paid) > 0]
    return [_blocks(case, 1 << i, "individual rationality") for i in short]


def check_nucleolus(
    game: Game, allocation: Any, *, pre: bool = False, tolerance: Any = None
) -> Report:
    """Check a claimed nucleolus by Kohlberg's criterion (1971), in exact arithmetic.

    From the largest excess down, the coalitions at each level must form a balanced collection.
    Where they do not, they are the witness, and the findings go on to the right payoffs.

    Parameters
    ----------
    pre : bool
        Check for the prenucleolus.
    tolerance : number, optional
        How far a payoff may be from the true one. The default is as in `check_axioms`.

    Examples
    --------
    >>> game = Game({"A": 5, "B": 3, "A,B": 10})
    >>> check_nucleolus(game, [6, 4]).ok, check_nucleolus(game, [7, 3]).findings[0].witness
    (True, (frozenset({'B'}),))
    """
    case, name = make_case(game, allocation, tolerance), "prenucleolus" if pre else "nucleolus"
    Vector.from_expressions([game.worth, *case.payoffs.values()]).require_rational()
    findings = Case(game, case.payoffs).efficiency() + ([] if pre else _not_rational(case))
    if not findings and (game.n <= _KOHLBERG_PLAYERS or core_nucleolus(game) is None):
        levels = list(_kohlberg(game, case.payoffs, not pre))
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
        findings = [_unbalanced(case, levels[-1])]
    truth, root = (prenucleolus if pre else nucleolus)(game), not findings
    wrong = [player for player in game.players if case.differ(truth[player], case.payoffs[player])]
    if not wrong:
        return Report("right", f"The allocation is the {name}{_within(case)}.")
    for player in wrong:
        due, given = truth[player], case.payoffs[player]
        texts = distinct_texts(due, given, truth.measured or case.payoffs.measured)
        message = f"The {name} gives {player} {texts[0]}, not {texts[1]}."
        findings.append(Finding(message, due, given, player, root, name))
    return Report("wrong", f"The allocation is not the {name}.", tuple(findings))
