"""The Banzhaf value."""

from shapgame.errors import UndefinedError
from shapgame.exact.numbers import divide, is_zero
from shapgame.games.coalition_worths import worths
from shapgame.games.game import Combination, Game, expect_game
from shapgame.solutions.allocation import Allocation, Payoffs
from shapgame.solutions.engine.marginal_sums import by_linearity, marginal_totals


def banzhaf_by_definition(game: Game, normalize: bool = False) -> Payoffs:
    """Average what a player adds over the 2^(n-1) coalitions of the others."""
    v = worths(game)
    added = {i: sum(v[S | {i}] - v[S] for S in v if i not in S) for i in game.players}
    divisor = sum(added.values()) if normalize else 2 ** (game.n - 1)
    return {i: added[i] / divisor for i in game.players}


def banzhaf(game: Game, normalize: bool = False) -> Allocation:
    """Return each player's mean marginal contribution over all coalitions.

    Parameters
    ----------
    game : Game
    normalize : bool
        Scale the values so that they sum to 1.

    Returns
    -------
    Allocation
        Each player's exact payoff.

    References
    ----------
    Banzhaf, J. F. (1965). Weighted voting doesn't work: a mathematical analysis. *Rutgers Law
    Review* 19, 317-343.

    Examples
    --------
    >>> import shapgame as sg
    >>> game = sg.Game({"A,B": 1, "A,C": 1, "A,B,C": 1}, default=0)
    >>> sg.banzhaf(game), sg.banzhaf(game, normalize=True)["A"]
    ({'A': 3/4 (0.75), 'B': 1/4 (0.25), 'C': 1/4 (0.25)}, 3/5)
    """
    expect_game(game)
    if isinstance(game, Combination):
        raw = by_linearity(game, banzhaf)
    else:
        sums = marginal_totals(game)
        payoffs = (divide(sum(row), sums.denominator << (game.n - 1)) for row in sums.by_size)
        raw = Allocation.of(game, payoffs, "Banzhaf value", sums.measured)
    if not normalize:
        return raw
    if is_zero(total := raw.total):
        raise UndefinedError("The Banzhaf values sum to 0, so they cannot be scaled to sum to 1.")
    return raw.divided(total, "Normalised Banzhaf value")
