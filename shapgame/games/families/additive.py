"""Additive games: a coalition is worth the sum of its members' own worths."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from shapgame.exact.numbers import Exact
from shapgame.exact.subsets import subset_sums
from shapgame.exact.vector import Vector
from shapgame.games.coalitions import Player
from shapgame.games.families.amounts import AmountsGame, read_amounts, totals
from shapgame.games.properties.definitions import (
    MONOTONE,
    SIMPLE,
    Pair,
    Property,
)
from shapgame.games.properties.shortcuts import each_alone, suspects
from shapgame.wording import counted


class AdditiveGame(AmountsGame):
    """The game in which a coalition is worth the sum of its members' own worths."""

    @property
    def worths(self) -> tuple[Exact, ...]:
        """Each player's own worth."""
        return tuple(self._amounts.tolist())

    def compute(self, present: NDArray[np.bool_]) -> Vector:
        return self._amounts.linear(lambda worths: totals(present, worths), self.n.bit_length())

    def tabulate(self) -> Vector:
        return self._amounts.linear(lambda w: subset_sums(w, w.dtype), self.n.bit_length())

    def describe(self) -> str:
        kind = "cost game" if self.cost else "game"
        return f"Additive {kind} of {counted(self.n, 'player')}"


def additive(
    worths: Any, players: Iterable[Player] | None = None, *, cost: bool = False
) -> AdditiveGame:
    """Return the game v(S) = the sum of the worths in S.

    Parameters
    ----------
    worths : sequence or mapping
        Each player's own worth.
    players : sequence, optional
        The players' names. By default they are 1 to n.
    cost : bool
        Whether values are costs, so that payoffs are cost shares.

    Returns
    -------
    Game
        A game with `.worths`, solved without a table.

    References
    ----------
    von Neumann, J. and Morgenstern, O. (1944). *Theory of Games and Economic Behavior*. Princeton
    University Press.

    Examples
    --------
    >>> import shapgame as sg
    >>> sg.additive({"A": 2, "B": 0.5})["A", "B"]
    5/2
    """
    return AdditiveGame(*read_amounts(worths, players, "worth", signed=True), cost=cost)


@suspects.register
def _suspects(game: AdditiveGame, prop: Property) -> Sequence[Pair] | None:
    if prop in (MONOTONE, SIMPLE):
        return None if game.amounts.symbolic else each_alone(game)
    return []
