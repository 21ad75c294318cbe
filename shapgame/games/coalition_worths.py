"""The worths of coalitions net of the baseline, which is what every concept applies to."""

from collections.abc import Mapping, Sequence
from typing import TypeAlias

from shapgame.exact.numbers import Exact
from shapgame.exact.reading import read_values
from shapgame.exact.vector import Vector
from shapgame.games.coalitions import Coalition, mask_rows
from shapgame.games.game import Game

Worths: TypeAlias = Mapping[Coalition, Exact]

_CELLS = 2**22  # of a membership matrix at a time


def worths(game: Game) -> Worths:
    """Return the v of the plain definitions: v(S) - v(∅) for every coalition, ∅ included."""
    return {S: game[S] - game.baseline for S in [frozenset(), *game.coalitions()]}


def net_values(game: Game, masks: Sequence[int]) -> Vector:
    """Return v(S) - v(∅) for some masks, without building a table."""
    step = max(_CELLS // game.n, 1)
    batches = (mask_rows(masks[i : i + step], game.n) for i in range(0, len(masks), step))
    values = Vector.concatenate([game.values(batch) for batch in batches])
    return values if game.baseline == 0 else values - read_values([game.baseline])


def stand_alone(game: Game) -> Vector:
    """Return v({i}) - v(∅) for each player."""
    return net_values(game, [1 << i for i in range(game.n)])
