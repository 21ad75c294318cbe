"""The imputations: the ways to share out v(N) that leave nobody worse off than alone."""

from collections.abc import Iterable, Sequence
from functools import cached_property

import sympy

from shapgame.display import Inline
from shapgame.display.numbers import distinct_texts
from shapgame.exact.numbers import Exact
from shapgame.exact.vector import Vector
from shapgame.games.coalition_worths import net_values
from shapgame.games.game import Game
from shapgame.solutions.allocation import Allocation, Payoffs
from shapgame.solutions.engine.programs.double_description import check_vertex_players
from shapgame.solutions.stability.excess import excess
from shapgame.solutions.stability.polytope import Polytope

MAX_SIMPLEX_PLAYERS = 1_000


def imputations_by_definition(game: Game, x: Payoffs) -> bool:
    """Whether x shares out v(N), and no single player would gain by leaving."""
    efficient = sum(x.values()) == game.worth
    return efficient and all(excess(game, x, frozenset([i])) <= 0 for i in game.players)


class Imputations(Polytope):
    """A simplex: at each vertex, one player takes all that cooperation adds."""

    title = "Set of imputations"

    @cached_property
    def _values(self) -> Vector:
        n = self._game.n
        values = net_values(self._game, [*(1 << i for i in range(n)), (1 << n) - 1])
        values.require_rational()
        return values

    @cached_property
    def alone(self) -> list[Exact]:
        """Each player's stand-alone worth or cost, in player order."""
        return self._values.tolist()[:-1]

    @cached_property
    def _left(self) -> Exact:
        return self._game.worth - sympy.Add(*self.alone)

    def _is_worse(self, change: Exact) -> bool:
        return bool(change > 0 if self._game.cost else change < 0)

    @property
    def measured(self) -> bool:
        return self._values.measured

    @property
    def is_empty(self) -> bool:
        return self._is_worse(self._left)

    def _holds(self, x: Allocation) -> bool:
        changes = (paid - alone for paid, alone in zip(x.values(), self.alone, strict=True))
        return x.total == self._game.worth and not any(map(self._is_worse, changes))

    def _some_point(self) -> Allocation:
        return self._allocation(alone + self._left / self._game.n for alone in self.alone)

    def _extreme_points(self) -> Iterable[Sequence[Exact]]:
        alone, left = self.alone, self._left
        if left == 0:
            return [alone]
        check_vertex_players(len(alone), MAX_SIMPLEX_PLAYERS)
        points = [[*alone[:i], alone[i] + left, *alone[i + 1 :]] for i in range(len(alone))]
        return points[::-1] if left > 0 else points

    def why_empty(self) -> str:
        """Compare what the players make alone with what they make together."""
        game = self._game
        alone, together = distinct_texts(game.worth - self._left, game.worth, self.measured)
        verb = "pay" if game.cost else "make"
        return f"alone the players {verb} {alone} in all, and together {together}"

    def summary(self) -> Inline:
        if self.is_empty:
            return f"There are no imputations: {self.why_empty()}."
        return super().summary()


def imputations(game: Game) -> Imputations:
    """Return the payoffs with x(N) = v(N) and x_i ≥ v({i}) for all i; in a cost game, x_i ≤ c({i}).

    Parameters
    ----------
    game : Game

    Returns
    -------
    Polytope
        A set, with `in`, `.is_empty`, `.point` and `.vertices`. It needs no table.

    References
    ----------
    von Neumann, J. and Morgenstern, O. (1944). *Theory of Games and Economic Behavior*.
    Princeton University Press.

    Examples
    --------
    >>> import shapgame as sg
    >>> sg.imputations(sg.Game({"A": 5, "B": 3, "A,B": 10})).vertices
    ({'A': 5, 'B': 5}, {'A': 7, 'B': 3})
    """
    return Imputations(game)
