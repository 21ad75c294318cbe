"""Calling a user's characteristic function, one coalition at a time."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from shapgame.errors import InputError, InputTypeError
from shapgame.exact.numbers import FloatReading
from shapgame.exact.reading import read_values
from shapgame.exact.vector import Vector
from shapgame.games.coalitions import Player, all_subsets, label

_LOW_PLAYERS = 12  # the subsets of this many players are made once, and joined to the others'


def expect_function(f: object) -> None:
    """Catch a table passed where a function belongs."""
    if not callable(f):
        raise InputTypeError(f"The second argument must be a function, not {type(f).__name__}.")


class SetFunction:
    """Evaluates f(frozenset) for the coalitions that a game asks for."""

    def __init__(
        self, players: tuple[Player, ...], f: Callable[[frozenset[Any]], Any], floats: FloatReading
    ) -> None:
        expect_function(f)
        self.players, self._function, self._floats = players, f, floats

    def _label(self, coalition: frozenset[Player]) -> str:
        mask = sum(1 << i for i, player in enumerate(self.players) if player in coalition)
        return label(mask, self.players)

    def _call(self, common: frozenset[Player], subsets: list[frozenset[Player]]) -> Vector:
        """Evaluate `common` with each subset, making one coalition at a time to stay in cache."""
        values: list[Any] = []
        try:
            values.extend(map(self._function, map(common.union, subsets)))
        except Exception as error:
            if failed := common | subsets[len(values)]:
                error.add_note(f"It was raised for coalition {self._label(failed)}.")
                raise
            raise InputError(
                f"The function fails for the empty coalition ({error!r}). Make it return 0 there, "
                "or the baseline."
            ) from error
        return read_values(
            values,
            self._floats,
            lambda row: f"The value of {self._label(common | subsets[row])}",
            whole_table=False,
        )

    def compute(self, present: NDArray[np.bool_]) -> Vector:
        """Evaluate the rows of a boolean matrix."""
        rows = (np.flatnonzero(row).tolist() for row in present)
        return self._call(frozenset(), [frozenset([self.players[i] for i in row]) for row in rows])

    def tabulate(self) -> Vector:
        """Evaluate every coalition, in binary order."""
        low = all_subsets(self.players[:_LOW_PLAYERS])
        high = all_subsets(self.players[_LOW_PLAYERS:])
        return Vector.concatenate([self._call(top, low) for top in high])
