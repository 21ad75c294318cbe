"""Who is critical in which coalition, for a whole table of a simple game at once."""

import numpy as np

from shapgame.errors import LimitError
from shapgame.exact.subsets import bit_patterns, halves, sizes
from shapgame.exact.vector import Array
from shapgame.games.coalitions import MAX_PLAYERS
from shapgame.games.game import Game
from shapgame.games.properties.predicates import expect_simple

_SHORT = 10  # players whose halves of the table are too short to be worth slicing


def _swings(wins: Array, i: int) -> Array:
    """Return whether each coalition wins with player i and loses without."""
    step, swings = 1 << i, np.zeros_like(wins)
    # One long comparison and a mask are far quicker than many short rows.
    np.greater(wins[step:], wins[:-step], out=swings[step:])
    if i < _SHORT:
        rows = swings.reshape(-1, min(len(wins), 1 << _SHORT))
        rows &= bit_patterns(_SHORT)[i, : rows.shape[1]]
    else:
        halves(swings, i)[0][:] = False
    return swings


def _critical(game: Game, concept: str) -> tuple[Array, Array]:
    """Return whether each coalition wins, and how many of its members it cannot spare."""
    expect_simple(game, concept)
    if game.n > MAX_PLAYERS:
        raise LimitError(
            f"{concept} needs every coalition of this game, which stops at {MAX_PLAYERS} players, "
            f"and there are {game.n:,}. The indices reach further if the weights are small whole "
            "numbers, and shapley and banzhaf further still."
        )
    wins = np.asarray(game.net_table.data != 0)
    critical = np.zeros(len(wins), dtype=np.uint8)
    for i in range(game.n):
        critical += _swings(wins, i).view(np.uint8)
    return wins, critical


def minimal_flags(game: Game, concept: str) -> Array:
    """Return whether each coalition is minimal winning. `concept` is named in a refusal."""
    wins, critical = _critical(game, concept)
    return np.asarray(wins & (critical == sizes(game.n)))


def critical_by_count(game: Game) -> list[list[int]]:
    """Return [i][c]: the coalitions with c critical players, i among them."""
    wins, critical = _critical(game, "The Johnston index")
    swings = (np.flatnonzero(_swings(wins, i)) for i in range(game.n))
    return [np.bincount(critical[masks]).tolist() for masks in swings]
