"""The Shapley value."""

from functools import singledispatch
from math import factorial
from typing import Literal

from shapgame.errors import InputError
from shapgame.exact.weights import order_counts
from shapgame.games.game import Combination, Game, expect_game
from shapgame.solutions.allocation import Allocation
from shapgame.solutions.engine.arrival_counts import shapley_by_permutations
from shapgame.solutions.engine.marginal_sums import by_linearity, marginal_sums, weigh
from shapgame.solutions.values.dividends import shapley_by_dividends
from shapgame.wording import quoted

TITLE = "Shapley value"


@singledispatch
def fastest_shapley(game: Game) -> Allocation:
    """Apply the weighted formula. A game with a closed form registers that here."""
    sums = marginal_sums(game)
    payoffs = weigh(sums, order_counts(game.n), factorial(game.n))
    return Allocation.of(game, payoffs, TITLE, sums.measured)


fastest_shapley.register(Combination, lambda game: by_linearity(game, fastest_shapley))


def shapley(
    game: Game, method: Literal["coalitions", "permutations", "dividends"] = "coalitions"
) -> Allocation:
    """Return each player's mean marginal contribution over all arrival orders (Shapley, 1953).

    φ_i is the sum over the coalitions S without i of s!(n-s-1)!/n! · (v(S ∪ {i}) - v(S)).

    Parameters
    ----------
    method : {"coalitions", "permutations", "dividends"}
        Three routes that share no summation and give equal results. The default is the formula
        above, or a structured game's own algorithm. Permutations go up to 11 players.

    Examples
    --------
    >>> game = Game({"A": 5, "B": 3, "C": 2, "A,B": 10, "A,C": 8, "B,C": 7, "A,B,C": 15})
    >>> shapley(game)
    {'A': 13/2 (6.5), 'B': 5, 'C': 7/2 (3.5)}
    >>> shapley(game, "permutations") == shapley(game, "dividends") == shapley(game)
    True
    """
    expect_game(game)
    if method == "coalitions":
        return fastest_shapley(game)
    if method not in ("permutations", "dividends"):
        raise InputError(
            f"method must be 'coalitions', 'permutations' or 'dividends', not {quoted(method)}."
        )
    route = shapley_by_permutations if method == "permutations" else shapley_by_dividends
    return Allocation.of(game, route(game), TITLE, game.table.measured)
