"""Calling a model on batches, and saying exactly where it fails."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np

from shapgame.errors import ModelError
from shapgame.exact.vector import Array
from shapgame.games.coalitions import Player
from shapgame.models.frames.rows import take
from shapgame.models.libraries.base import CACHED_ROWS, LARGE_ROWS
from shapgame.models.libraries.model import Model
from shapgame.wording import listed

MAX_CELLS = 2**22
_LARGEST = 1e300  # sums of outputs must not overflow


def floor_power(number: int) -> int:
    """Return the largest power of two within a number, and at least 1."""
    return 1 << max(int(number).bit_length() - 1, 0)


def batch_rows(model: Model, rows: Any) -> int:
    """Return how many rows like these go into one call: a power of two.

    A model's last bit can depend on the size of its batch, so this never depends on a timing.
    """
    wanted = model.batch_rows
    if wanted == CACHED_ROWS and not isinstance(rows, np.ndarray):  # a frame is dear to build
        wanted = LARGE_ROWS
    return floor_power(min(wanted, MAX_CELLS // rows.shape[1]))


def precision(outputs: Array) -> float:
    """Return the relative rounding to expect of a model: float32's, if its outputs fit that.

    Examples
    --------
    >>> precision(np.float32([0.1])), precision(np.float64([0.1]))
    (1e-06, 1e-13)
    """
    with np.errstate(over="ignore"):
        return 1e-6 if (outputs.astype(np.float32) == outputs).all() else 1e-13


def name_input(row: int, players: Sequence[Player], present: Array, stand_in: Any = None) -> str:
    """Name one input of the model.

    Examples
    --------
    >>> name_input(3, "abc", np.array([True, False, True]), 7)
    'row 3 with coalition {a, c} and the rest from background row 7'
    """
    members = [player for player, inside in zip(players, present, strict=True) if inside]
    rest = "" if stand_in is None else f" and the rest from background row {stand_in}"
    return f"row {row} with coalition " + (f"{{{listed(members, 50)}}}" if members else "∅") + rest


class _ChangedError(Exception):
    """A repeated batch gave other outputs."""


class Caller:
    """Calls a model, checks what comes back, and counts the work.

    Attributes
    ----------
    noise : float
        A bound on the rounding in the outputs so far.
    """

    def __init__(self, model: Model, tick: Callable[[int], None] | None = None) -> None:
        self.model, self.tick = model, tick
        self.noise = self._precision = 0.0
        self._width: int | None = None
        self._checksums: list[int] | None = None
        self._expected: Iterator[int] | None = None

    def __call__(self, build: Callable[[], Any], where: Callable[[int], str]) -> Array:
        """Return the outputs for the batch that `build` makes, whose input i is `where(i)`.

        The model gets a batch of its own each time, which it may change or keep.
        """
        batch = build()
        try:
            native = self.model.native(batch)
        except MemoryError:
            raise
        except Exception as error:
            own = isinstance(error, ModelError)
            cause = str(error) if own else f"it raised {type(error).__name__}: {error}"
            place = where(0 if own else self._culprit(build, len(batch)))
            raise ModelError(f"The model failed on {place}: {cause.rstrip('.')}.") from error
        if self._width is None:
            self._width = native.shape[1]
            self._precision = precision(native[:: len(native) // 61 + 1])
        if native.shape[1] != self._width:
            raise ModelError(
                f"The model returned {native.shape[1]} outputs on {where(0)}, and {self._width} "
                "before. It must return the same number for every batch."
            )
        outputs = self.model.select(native) + 0.0  # a copy, since the model may reuse its array
        size = max(outputs.max(), -outputs.min())
        if not size < _LARGEST:
            place, output = np.argwhere(~(np.abs(outputs) < _LARGEST))[0]
            raise ModelError(
                f"The model returned {outputs[place, output]} on {where(int(place))}. It must "
                "return a finite number for every mix of present and absent players."
            )
        self.noise = max(self.noise, self._precision * size)
        if self._checksums is not None:
            checksum = int(outputs.ravel().view(np.uint64).sum())
            if self._expected is None:
                self._checksums.append(checksum)
            elif checksum != next(self._expected):
                raise _ChangedError
        if self.tick:
            self.tick(len(outputs))
        return outputs

    def _culprit(self, build: Callable[[], Any], count: int) -> int:
        """Find an input on which the model raises, by halving the batch."""
        start, stop = 0, count
        while stop - start > 1:
            middle = (start + stop) // 2
            try:
                self.model.native(take(build(), slice(start, middle)))
                start = middle
            except Exception:
                stop = middle
        return start

    def begin(self) -> None:
        """Mark the start of the batches that `ignored` may repeat."""
        self._checksums = []

    def _repeats(self, unchanged: Callable[[Array], bool], players: Array) -> bool:
        """Apply a test of `ignored`, but give up at the first batch that differs."""
        self._expected = iter(self._checksums or ())
        try:
            return unchanged(players)
        except _ChangedError:
            return False
        finally:
            self._expected = None

    def ignored(self, values: Array, unchanged: Callable[[Array], bool]) -> Array:
        """Return which players the model ignores, among those whose value is mere rounding.

        A matrix product's last bit can depend on a row's place in the batch, which gives an
        ignored player a value near 1e-17. Being small proves nothing, so `unchanged(players)`
        must repeat the same batches with those players always absent, and find the same bits.
        `values` has the players on its first axis.
        """
        sizes = np.abs(values).max(axis=tuple(range(1, values.ndim)), initial=0)
        suspects: Array = (sizes > 0) & (sizes <= self.noise)
        if suspects.any() and not self._repeats(unchanged, suspects):
            alone = np.flatnonzero(suspects)
            for player in alone:
                single = np.arange(len(sizes)) == player
                suspects[player] = len(alone) > 1 and self._repeats(unchanged, single)
        self._checksums = None
        return suspects
