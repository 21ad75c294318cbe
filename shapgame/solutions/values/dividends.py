"""Harsanyi dividends: a game as a sum of unanimity games."""

from shapgame.exact.numbers import Exact
from shapgame.exact.subsets import moebius
from shapgame.games.coalition_worths import worths
from shapgame.games.coalitions import Coalition
from shapgame.games.families.dividends import DividendGame
from shapgame.games.game import Game, expect_game
from shapgame.solutions.coalition_values import CoalitionValues, mostly_zero


def dividends_by_definition(game: Game) -> dict[Coalition, Exact]:
    """From the smallest coalitions up, take what each makes beyond its parts' dividends."""
    v = worths(game)
    d: dict[Coalition, Exact] = {}
    for S in game.coalitions():
        d[S] = v[S] - sum(d[T] for T in d if T < S)
    return d


def dividends(game: Game) -> CoalitionValues:
    """Return each non-empty coalition's dividend: what it makes beyond its proper subsets'.

    d(S) is the sum over T ⊆ S of (-1)^(|S|-|T|) v(T), so that v(S) - v(∅) is the sum of the
    dividends inside S.

    Parameters
    ----------
    game : Game

    Returns
    -------
    CoalitionValues
        A mapping from every non-empty coalition to its dividend.

    References
    ----------
    Harsanyi, J. C. (1959). A bargaining model for the cooperative n-person game. *Contributions to
    the Theory of Games IV*, 325-355.

    Examples
    --------
    >>> import shapgame as sg
    >>> sg.dividends(sg.Game({"A": 5, "B": 3, "A,B": 10}))
    {{A}: 5, {B}: 3, {A, B}: 2}
    """
    expect_game(game)
    if isinstance(game, DividendGame):
        return mostly_zero(game, game.nonzero(), "Dividend")
    table = game.table
    return CoalitionValues(game, moebius(table), "Dividend", range(1, game.n + 1), table.measured)
