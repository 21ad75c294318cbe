"""The Aumann-Drèze value, for players who have split into unions for good."""

from collections.abc import Iterable, Sequence
from typing import Any

from shapgame.games.coalitions import Coalition
from shapgame.games.game import Game, expect_game
from shapgame.games.operations import partition_masks, subgame
from shapgame.solutions.allocation import Allocation, Payoffs
from shapgame.solutions.values.shapley import shapley, shapley_by_definition


def aumann_dreze_by_definition(game: Game, unions: Sequence[Coalition]) -> Payoffs:
    """Take the Shapley value of each union's own game."""
    return {i: shapley_by_definition(subgame(game, union))[i] for union in unions for i in union}


def aumann_dreze(game: Game, unions: Iterable[Any]) -> Allocation:
    """Return each player's Shapley value in the game among their own union.

    Each union shares out its own worth, so the payoffs need not sum to v(N). In the Owen value the
    unions go on to bargain with one another.

    Parameters
    ----------
    game : Game
    unions : list of coalitions
        They must hold every player exactly once.

    Returns
    -------
    Allocation
        Each player's exact payoff.

    References
    ----------
    Aumann, R. J. and Drèze, J. H. (1974). Cooperative games with coalition structures.
    *International Journal of Game Theory* 3, 217-237.

    Examples
    --------
    >>> import shapgame as sg
    >>> game = sg.Game({"A": 5, "B": 3, "C": 2, "A,B": 10, "A,C": 8, "B,C": 7, "A,B,C": 15})
    >>> sg.aumann_dreze(game, ["A,B", "C"])
    {'A': 6, 'B': 4, 'C': 2}
    """
    expect_game(game)
    masks = partition_masks(game, unions)
    games = [game] if len(masks) == 1 else [subgame(game, game.coalition(mask)) for mask in masks]
    return Allocation.joined(game, list(map(shapley, games)), "Aumann-Drèze value")
