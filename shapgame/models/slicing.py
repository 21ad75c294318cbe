"""Reading the key in `explanation[key]`."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from shapgame.errors import InputError, PositionError, UnknownPlayerError
from shapgame.wording import listed, quoted

AXES = ("row", "player", "output")


def _place(key: Any, axis: str, names: Sequence[Any]) -> int:
    """An integer is a position, and anything else a name."""
    if isinstance(key, int | np.integer):
        if not -len(names) <= key < len(names):
            raise PositionError(f"There is no {axis} {key}: the explanation has {len(names):,}.")
        return int(key) % len(names)
    if axis == "row":
        raise InputError(
            f"Rows are picked by position, not by {quoted(key)}. "
            f"For a player, write e[:, {quoted(key)}]."
        )
    for spelled in (names, [str(name) for name in names]):
        if key in spelled:
            return spelled.index(key)
    raise UnknownPlayerError(f"There is no {axis} {quoted(key)}. They are {listed(names)}.")


def _places(key: Any, axis: str, names: Sequence[Any]) -> Any:
    array = np.asarray(key)
    if array.dtype.kind != "b":
        return np.array([_place(item, axis, names) for item in key], dtype=np.int64)
    if array.shape != (len(names),):
        raise PositionError(f"A mask of shape {array.shape} cannot pick {len(names):,} {axis}s.")
    return np.flatnonzero(array)


def parse_key(
    key: Any, axes: tuple[str, ...], names: Sequence[Sequence[Any]]
) -> tuple[tuple[str, ...], list[Any]]:
    """Return the axes that remain, and a slice or index array for each of the three.

    Examples
    --------
    >>> parse_key((slice(None), "b"), ("row", "player"), [range(5), ["a", "b"], ["output"]])
    (('row',), [slice(None, None, None), slice(1, 2, None), slice(None, None, None)])
    """
    keys = list(key) if isinstance(key, tuple) else [key]
    dots = next((i for i, item in enumerate(keys) if item is Ellipsis), None)
    if dots is not None:
        skipped = len(axes) - len(keys) + 1
        # What follows the dots ends at the outputs, so that e[..., 1] never picks a player.
        if dots < len(keys) - 1 and "output" not in axes:
            skipped += 1
        keys[dots : dots + 1] = [slice(None)] * skipped
    if len(keys) > len(axes):
        single = "" if "output" in axes else f" It has one output, {quoted(names[2][0])}, already."
        raise PositionError(f"This explanation's axes are: {listed(axes) or 'none'}.{single}")
    picks: list[Any] = [slice(None)] * len(AXES)
    dropped = set()
    for axis, item in zip(axes, keys, strict=False):
        i = AXES.index(axis)
        if isinstance(item, slice):
            picks[i] = item
        elif np.ndim(item) or isinstance(item, range):
            picks[i] = _places(item, axis, names[i])
        else:
            place = _place(item, axis, names[i])
            picks[i] = slice(place, place + 1)
            dropped.add(axis)
    return tuple(axis for axis in axes if axis not in dropped), picks
