"""The Myerson value, for players who cooperate along the edges of a graph."""

from collections.abc import Iterable, Sequence
from typing import Any

from shapgame.exact.numbers import Exact
from shapgame.games.coalition_worths import worths
from shapgame.games.coalitions import Coalition
from shapgame.games.game import Game
from shapgame.games.operations import graph_restricted
from shapgame.solutions.allocation import Allocation, Payoffs
from shapgame.solutions.values.shapley import shapley, shapley_by_definition


def myerson_by_definition(game: Game, edges: Sequence[Coalition]) -> Payoffs:
    """Let a coalition make the sum of what its connected parts make, and take the Shapley value."""
    v = worths(game)

    def restricted(S: Coalition) -> Exact:
        parts = [frozenset([i]) for i in S]
        for edge in edges:
            if edge <= S:  # it joins the parts that it touches
                joined = frozenset().union(*(part for part in parts if part & edge))
                parts = [joined, *(part for part in parts if not part & edge)]
        return sum(v[part] for part in parts)

    return shapley_by_definition(Game.from_function(game.players, restricted))


def myerson(game: Game, edges: Iterable[Any]) -> Allocation:
    """Return the Shapley value when only connected players can cooperate.

    Parameters
    ----------
    game : Game
    edges : list of pairs
        Who can talk to whom.

    Returns
    -------
    Allocation
        Each player's exact payoff.

    References
    ----------
    Myerson, R. B. (1977). Graphs and cooperation in games. *Mathematics of Operations Research* 2,
    225-229.

    Examples
    --------
    >>> import shapgame as sg
    >>> game = sg.Game({"A,B": 6, "A,C": 6, "B,C": 6, "A,B,C": 6}, default=0)
    >>> sg.myerson(game, [("A", "B"), ("B", "C")])
    {'A': 1, 'B': 4, 'C': 1}
    """
    value = shapley(graph_restricted(game, edges))
    return Allocation.of(game, value.values(), "Myerson value", value.measured)
