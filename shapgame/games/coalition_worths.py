"""The worths of a few coalitions, net of the baseline, without building a table."""

from collections.abc import Sequence

from shapgame.exact.reading import read_values
from shapgame.exact.vector import Vector
from shapgame.games.coalitions import mask_rows
from shapgame.games.game import Game

_CELLS = 2**22  # of a membership matrix at a time


def net_values(game: Game, masks: Sequence[int]) -> Vector:
    """Return v(S) - v(∅) for some masks, without building a table."""
    step = max(_CELLS // game.n, 1)
    batches = (mask_rows(masks[i : i + step], game.n) for i in range(0, len(masks), step))
    values = Vector.concatenate([game.values(batch) for batch in batches])
    return values if game.baseline == 0 else values - read_values([game.baseline])


def stand_alone(game: Game) -> Vector:
    """Return v({i}) - v(∅) for each player."""
    return net_values(game, [1 << i for i in range(game.n)])
