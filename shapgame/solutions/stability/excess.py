"""Excesses: how much each coalition has to complain of. All of stability is built on them."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import sympy

from shapgame.display import elide
from shapgame.exact.linear_program import Constraint, LinearSolution, solve_lp
from shapgame.exact.numbers import Exact
from shapgame.exact.subsets import lexicographic
from shapgame.exact.vector import Vector
from shapgame.games.coalitions import Coalition
from shapgame.games.families.additive import AdditiveGame
from shapgame.games.game import Game, expect_game
from shapgame.solutions.allocation import Payoffs, as_allocation
from shapgame.solutions.coalition_values import CoalitionValues


def excess(game: Game, x: Payoffs, S: Coalition) -> Exact:
    """Return v(S) - x(S), or in a cost game x(S) - c(S), so that more is always a complaint."""
    gain = game[S] - game.baseline - sum(x[i] for i in S)
    return -gain if game.cost else gain


def excesses_by_definition(game: Game, x: Payoffs) -> dict[Coalition, Exact]:
    """Return the excess of every non-empty coalition."""
    return {S: excess(game, x, S) for S in game.coalitions()}


def excess_at_most(game: Game, S: Coalition, level: Exact | None) -> Constraint:
    """State excess(S) ≤ level in the variables (x, t). A level of None stands for t."""
    sign = -1 if game.cost else 1
    row = [sign * int(i in S) for i in game.players]
    worth = sign * (game[S] - game.baseline)
    return ([*row, 1], ">=", worth) if level is None else ([*row, 0], ">=", worth - level)


def lower_excesses(
    game: Game, held: Mapping[Coalition, Exact], imputations: bool = False
) -> LinearSolution:
    """Find efficient payoffs x, and the least t that bounds each excess not `held` to a level."""
    constraints: dict[Any, Constraint] = {"efficient": ([1] * game.n + [0], "==", game.worth)}
    for S in game.coalitions()[:-1]:
        constraints[S] = excess_at_most(game, S, held.get(S))
        if imputations and len(S) == 1:
            constraints["rational", S] = excess_at_most(game, S, 0)
    return solve_lp([0] * game.n + [1], constraints)


class LargestFirst(CoalitionValues):
    """Values of coalitions that are displayed from the largest down, if they can be compared."""

    def __init__(self, game: Game, table: Vector, title: str) -> None:
        super().__init__(game, table, title, range(1, game.n + 1), table.measured)
        self._table = table

    def masks(self, limit: int | None = None) -> list[int | None]:
        if self._table.symbolic:
            return super().masks(limit)
        masks = lexicographic(self._game.n)[1:]
        masks = masks[np.argsort(-self._table.numerators()[masks], kind="stable")]
        return [None if i is None else int(masks[i]) for i in elide(len(masks), limit)]


def excesses(game: Game, x: Any) -> CoalitionValues:
    """Return each coalition's excess v(S) - x(S): what it would gain by leaving.

    In a cost game it is x(S) - c(S), so a positive excess is always a complaint. The grand
    coalition's is 0 if the payoffs are efficient.

    Parameters
    ----------
    game : Game
    x : mapping or sequence
        A payoff for each player.

    Returns
    -------
    CoalitionValues
        A mapping from every non-empty coalition, as a frozenset. It is shown largest first.

    References
    ----------
    Davis, M. and Maschler, M. (1965). The kernel of a cooperative game. *Naval Research Logistics
    Quarterly* 12, 223-259.

    Examples
    --------
    >>> import shapgame as sg
    >>> sg.excesses(sg.Game({"A": 5, "B": 3, "A,B": 10}), [8, 2])
    {{B}: 1, {A, B}: 0, {A}: -3}
    """
    expect_game(game)
    payoffs = as_allocation(game, x)
    amounts = Vector.from_expressions(list(payoffs.values()))
    gains = game.net_table - AdditiveGame(game.players, amounts).table
    result = LargestFirst(game, gains.scale(sympy.S.NegativeOne) if game.cost else gains, "Excess")
    result.measured |= payoffs.measured
    return result
