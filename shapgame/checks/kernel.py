"""The check of a point of the kernel or the prekernel, with every maximum surplus."""

from typing import Any

from shapgame.checks.allocation import read_allocation
from shapgame.checks.report import Finding, Report
from shapgame.checks.stability import imputation_findings, within
from shapgame.display import Block, Inline, Number, Paragraph, Table
from shapgame.display.numbers import distinct_texts
from shapgame.exact.vector import Vector
from shapgame.games.game import Game
from shapgame.solutions.stability.excess import excess_table, surplus_coalition, surplus_matrix
from shapgame.solutions.stability.kernel import outweighing
from shapgame.solutions.stability.polytope import rational_payoffs
from shapgame.wording import listed, named


def _outweighs(game: Game, table: Vector, pair: tuple[int, int], measured: bool) -> Finding:
    i, j = pair
    S, T = surplus_coalition(table, i, j), surplus_coalition(table, j, i)
    more, less = distinct_texts(table[S], table[T], measured)
    one, other = game.players[i], game.players[j]
    message = (
        f"{named(one, start=True)} outweighs {named(other)}: the surplus of {named(one)} is "
        f"{more}, at {game.label(S)}, and that of {named(other)} only {less}, at {game.label(T)}."
    )
    return Finding(message, table[T], table[S], (one, other), subject="surplus")


def _surplus_blocks(game: Game, table: Vector, pre: bool, measured: bool) -> list[Block]:
    names, matrix = list(map(str, game.players)), surplus_matrix(table)
    rows: list[list[Inline]] = [
        [names[i], *("" if i == j else Number(s, measured) for j, s in enumerate(row))]
        for i, row in enumerate(matrix)
    ]
    text = "Each row has a player's maximum surplus over each of the others."
    spent = [named(player) for j, player in enumerate(game.players) if table[1 << j] == 0]
    if spent and not pre:
        text += f" Those who do no better than alone cannot be outweighed: {listed(spent)}."
    return [Paragraph(text), Table(["Surplus", *names], rows)]


def check_kernel(game: Game, x: Any, pre: bool = False, *, tolerance: Any = None) -> Report:
    """Check that payoffs are in the kernel: an imputation at which no player outweighs another.

    Player i outweighs j if i has the larger `max_surplus` over the other, and j does better than
    alone. In the prekernel the payoffs need only be efficient, and all surpluses must balance.

    Parameters
    ----------
    game : Game
    x : mapping or sequence
        The payoffs to check.
    pre : bool
        Check for the prekernel.
    tolerance : number, optional
        The largest difference to overlook. The default is as in `check_axioms`.

    Returns
    -------
    Report
        It shows every maximum surplus. Each witness is a pair (i, j) in which i outweighs j.

    References
    ----------
    Davis, M. and Maschler, M. (1965). The kernel of a cooperative game. *Naval Research Logistics
    Quarterly* 12, 223-259.

    Examples
    --------
    >>> import shapgame as sg
    >>> sg.check_kernel(sg.Game({"A": 5, "B": 3, "A,B": 10}), [6.5, 3.5]).findings[0].message
    'B outweighs A: the surplus of B is -1/2, at {B}, and that of A only -3/2, at {A}.'
    """
    check, name = read_allocation(game, x, tolerance), "prekernel" if pre else "kernel"
    payoffs = rational_payoffs(game, check.payoffs)
    findings = check.efficiency() if pre else imputation_findings(check)
    details: list[Block] = []
    if not findings and game.n > 1:
        table = excess_table(game, payoffs)
        measured = payoffs.measured or table.measured
        pairs = outweighing(table, pre, check.tolerance)
        findings = [_outweighs(game, table, pair, measured) for pair in pairs]
        details = _surplus_blocks(game, table, pre, measured)
    if findings:
        conclusion = f"The allocation is not in the {name}."
        return Report("wrong", conclusion, tuple(findings), details=details)
    return Report("right", f"The allocation is in the {name}{within(check)}.", details=details)
