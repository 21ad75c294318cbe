"""Tables indexed by subsets. Bit i of an index says whether element i is in the subset."""

from functools import lru_cache
from typing import Any

import numpy as np

from shapgame.exact.vector import Array, Vector


def rank(table: Any) -> int:
    """Return n for a table of length 2**n."""
    return len(table).bit_length() - 1


def subset_sums(weights: Any, dtype: Any = np.int64) -> Array:
    """Return the total weight of every subset, by doubling.

    Examples
    --------
    >>> subset_sums([1, 10, 100]).tolist()
    [0, 1, 10, 11, 100, 101, 110, 111]
    """
    sums = np.zeros(1 << len(weights), dtype=dtype)
    for i, weight in enumerate(weights):
        np.add(sums[: 1 << i], weight, out=sums[1 << i : 2 << i])
    return sums


def sizes(n: int) -> Array:
    """Return the size of every subset of n elements, as uint8."""
    return subset_sums([1] * n, np.uint8)


def membership(masks: Any, n: int) -> Array:
    """Return a boolean matrix, subsets by elements, for masks of up to 64 bits.

    Examples
    --------
    >>> membership([5], 3).tolist()
    [[True, False, True]]
    """
    octets = np.ascontiguousarray(masks, dtype="<u8").view(np.uint8).reshape(-1, 8)
    return np.unpackbits(octets, axis=1, count=n, bitorder="little").view(bool)


@lru_cache(maxsize=32)
def bit_patterns(n: int) -> Array:
    """Return whether each of n bits is set in each mask; one more row is set in none."""
    return np.ascontiguousarray(membership(np.arange(1 << n), n + 1).T)


def to_masks(members: Array) -> Array:
    """Return the int64 mask of each row of a boolean matrix with at most 63 columns."""
    octets = np.zeros((len(members), 8), dtype=np.uint8)
    octets[:, : (members.shape[1] + 7) // 8] = np.packbits(members, axis=1, bitorder="little")
    return octets.view("<i8")[:, 0]


def halves(table: Array, i: int) -> tuple[Array, Array]:
    """Return views of the entries without element i, and of the same subsets with it."""
    view = table.reshape(-1, 2, 1 << i)
    return view[:, 0], view[:, 1]


def lexicographic(n: int) -> Array:
    """Return all masks by size, and in dictionary order within a size.

    Examples
    --------
    >>> lexicographic(3).tolist()
    [0, 1, 2, 4, 3, 5, 6, 7]
    """
    # Dictionary order is descending order of the mask read with element 0 as its highest bit.
    mirrored = subset_sums([1 << i for i in reversed(range(n))], np.int32)[::-1]
    return mirrored[np.argsort(sizes(n)[::-1], kind="stable")]


@lru_cache(maxsize=32)
def size_indicator(n: int) -> Array:
    """Return the 0/1 float matrix whose entry [S, s] says whether S has s elements."""
    return np.eye(n + 1)[sizes(n)]


def _sweep(table: Array, combine: np.ufunc) -> Array:
    result = table.copy()
    for i in range(rank(table)):
        without, with_i = halves(result, i)
        if i < 3:  # numpy is slow along a very short last axis
            without, with_i = without.T, with_i.T
        combine(with_i, without, out=with_i, order="C")
    return result


def moebius_array(table: Array) -> Array:
    """Return the Möbius transform of a plain array. Entries grow at most 2**n-fold."""
    return _sweep(table, np.subtract)


def zeta_array(table: Array) -> Array:
    """Return the subset sums of a plain array. Entries grow at most 2**n-fold."""
    return _sweep(table, np.add)


def moebius(table: Vector) -> Vector:
    """Return m with m(S) = sum over T in S of (-1)**(|S| - |T|) table(T).

    Examples
    --------
    >>> moebius(Vector.from_integers([0, 5, 3, 10])).tolist()
    [0, 5, 3, 2]
    """
    return table.linear(moebius_array, rank(table))
