"""The Weber set: every mixture of the marginal vectors."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import permutations

import numpy as np

from shapgame.errors import LimitError
from shapgame.exact.linear_program import Constraint, solve_lp
from shapgame.exact.numbers import Exact
from shapgame.exact.vector import Vector
from shapgame.games.coalition_worths import worths
from shapgame.games.game import Game
from shapgame.solutions.allocation import Allocation, Payoffs
from shapgame.solutions.engine.polytopes.hulls import Hull
from shapgame.solutions.engine.programs.double_description import check_vertex_players, exact_points
from shapgame.solutions.stability.polytope import LISTED_PLAYERS, Polytope
from shapgame.solutions.values.shapley import shapley

MAX_WEBER_PLAYERS = 12


def weber_set_by_definition(game: Game, x: Payoffs) -> bool:
    """Whether some weights on the arrival orders make x the mean of their marginal vectors."""
    v, orders = worths(game), list(permutations(game.players))
    constraints: list[Constraint] = [([1] * len(orders), "==", 1)]
    constraints += [([int(other == order) for other in orders], ">=", 0) for order in orders]
    for i in game.players:
        before = [frozenset(order[: order.index(i)]) for order in orders]
        constraints.append(([v[S | {i}] - v[S] for S in before], "==", x[i]))
    return solve_lp([0] * len(orders), constraints).status == "optimal"


def _marginal_vector(values: Sequence[int], order: Sequence[int]) -> list[int]:
    vector, present = [0] * len(order), 0
    for i in order:
        vector[i] = values[present | 1 << i] - values[present]
        present |= 1 << i
    return vector


def _cheapest_order(values: Sequence[int], prices: Sequence[int]) -> list[int]:
    """Return the order whose marginal vector costs least, as a shortest path from ∅ to N."""
    costs, last = [0] * len(values), [0] * len(values)
    for S in range(1, len(values)):
        costs[S], last[S] = min(
            (costs[S ^ 1 << i] + price * (values[S] - values[S ^ 1 << i]), i)
            for i, price in enumerate(prices)
            if S >> i & 1
        )
    order, present = [], len(values) - 1
    while present:
        order.append(last[present])
        present ^= 1 << last[present]
    return order[::-1]


class WeberSet(Polytope):
    """The convex hull of the marginal vectors, whose mean is the Shapley value."""

    title = "Weber set"

    @cached_property
    def _values(self) -> list[int]:
        self._game.net_table.require_rational()
        return list(self._game.net_table.numerators().tolist())

    def summary(self) -> str:
        return "The Weber set holds every mixture of the marginal vectors."

    def _some_point(self) -> Allocation:
        return self._allocation(shapley(self._game).values())

    def _extreme_points(self) -> Iterable[Sequence[Exact]]:
        check_vertex_players(self._game.n, LISTED_PLAYERS)
        denominator, orders = self._game.net_table.denominator, permutations(range(self._game.n))
        rays = [[*_marginal_vector(self._values, order), denominator] for order in orders]
        return exact_points(Hull(np.array(rays, dtype=object)).vertices)

    def _holds(self, x: Allocation) -> bool:
        """Look for prices at which x costs less than any marginal vector. Inside, there are none.

        Only the marginal vectors that spoil some attempt are ever listed.
        """
        n = self._game.n
        if n > MAX_WEBER_PLAYERS:
            raise LimitError(
                f"Membership of the Weber set is decided for up to {MAX_WEBER_PLAYERS} players, "
                f"and this game has {n:,}. The set holds the core: try `x in core(game)`."
            )
        target = [payoff * self._game.net_table.denominator for payoff in x.values()]
        # The variables are the prices, from -1 to 1, and the margin by which x is cheaper.
        axes = np.eye(n, n + 1, dtype=np.int64)
        constraints: list[Constraint] = [(row, "<=", 1) for row in [*axes, *-axes]]
        prices = [0] * n
        while True:
            vector = _marginal_vector(self._values, _cheapest_order(self._values, prices))
            gaps = [marginal - payoff for marginal, payoff in zip(vector, target, strict=True)]
            if sum(price * gap for price, gap in zip(prices, gaps, strict=True)) > 0:
                return False
            constraints.append(([*gaps, -1], ">=", 0))
            *found, margin = solve_lp([0] * n + [1], constraints, maximize=True).point
            if margin == 0:
                return True
            prices = Vector.from_expressions(found).numerators().tolist()


def weber_set(game: Game) -> WeberSet:
    """Return the convex hull of the marginal vectors, one for each order of arrival.

    It holds the core, and equals it just if the game is convex, or a cost game concave.

    Parameters
    ----------
    game : Game

    Returns
    -------
    Polytope
        A set, with `in` and `.vertices`. It is never empty, and its `.point` is the Shapley value.

    References
    ----------
    Weber, R. J. (1988). Probabilistic values for games. *The Shapley Value: Essays in Honor of
    Lloyd S. Shapley*, 101-119.

    Examples
    --------
    >>> import shapgame as sg
    >>> weber = sg.weber_set(sg.weighted_voting([2, 1, 1], quota=3, players="ABC"))
    >>> len(weber.vertices), [0, "1/2", "1/2"] in weber
    (3, True)
    """
    return WeberSet(game)
