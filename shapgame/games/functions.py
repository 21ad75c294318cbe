"""Games whose values are computed on demand."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from shapgame.errors import InputError, InputTypeError
from shapgame.exact.numbers import FloatReading
from shapgame.exact.reading import read_values
from shapgame.exact.vector import Vector
from shapgame.games.coalitions import Player, all_subsets, as_players
from shapgame.games.game import Game


class DerivedGame(Game):
    """A game computed on demand from other games, by compute(bool matrix) -> Vector."""

    def __init__(
        self, players: tuple[Player, ...], cost: bool, compute: Callable[[Any], Vector]
    ) -> None:
        self._start(players, cost)
        self._function = compute

    def _compute(self, present: NDArray[np.bool_]) -> Vector:
        return self._function(present)


class _CallableGame(Game):
    def __init__(
        self, players: Any, f: Callable[[Any], Any], cost: bool, floats: FloatReading
    ) -> None:
        if not callable(f):
            raise InputTypeError(f"The second argument must be a function, not {type(f).__name__}.")
        self._start(as_players(players), cost)
        self._function, self._floats = f, floats

    def _read(self, values: Any, present: Callable[[int], Any]) -> Vector:
        def describe(row: int) -> str:
            return f"The value of {self.label(self.mask(present(row)))}"

        return read_values(values, self._floats, describe, whole_table=False)

    def _members(self, row: NDArray[np.bool_]) -> frozenset[Player]:
        return frozenset([self._players[i] for i in np.flatnonzero(row).tolist()])


class FunctionGame(_CallableGame):
    """A game whose function takes one frozenset."""

    def _call(self, common: frozenset[Player], subsets: list[frozenset[Player]]) -> Vector:
        """Evaluate `common` with each subset, making one coalition at a time to stay in cache."""
        values: list[Any] = []
        try:
            values.extend(map(self._function, map(common.union, subsets)))
        except Exception as error:
            if failed := common | subsets[len(values)]:
                error.add_note(f"It was raised for coalition {self.label(self.mask(failed))}.")
                raise
            raise InputError(
                f"The function fails for the empty coalition ({error!r}). Make it return 0 there, "
                "or the baseline."
            ) from error
        return self._read(values, lambda row: common | subsets[row])

    def _compute(self, present: NDArray[np.bool_]) -> Vector:
        return self._call(frozenset(), [self._members(row) for row in present])

    def _tabulate(self) -> Vector:
        low, high = all_subsets(self._players[:12]), all_subsets(self._players[12:])
        return Vector.concatenate([self._call(top, low) for top in high])


class BatchGame(_CallableGame):
    """A game whose function takes a boolean matrix."""

    def _compute(self, present: NDArray[np.bool_]) -> Vector:
        values = self._function(present.copy())
        # numpy would round a list that mixes floats with large integers.
        values = np.asarray(values, dtype=object if isinstance(values, list | tuple) else None)
        if values.shape not in ((len(present),), (len(present), 1)):
            raise InputError(
                f"The function returned shape {values.shape} for {len(present):,} coalitions. "
                "It must return one number for each row."
            )
        return self._read(values.reshape(-1), lambda row: self._members(present[row]))
