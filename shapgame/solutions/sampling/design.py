"""Which coalitions to evaluate: complementary pairs, by size and without replacement.

The Shapley value depends only on the odd part o(S) = (v(S) - v(N∖S)) / 2, so a pair is one
observation. It is named by its smaller side, and at size n/2 by the side with the first player.
"""

from dataclasses import dataclass
from functools import lru_cache
from itertools import combinations
from math import comb
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from shapgame.solutions.sampling.numerics import Evaluate, Floats, Members, batches

Packed: TypeAlias = NDArray[np.uint8]

_CACHED_CELLS = 2**22


@dataclass(frozen=True, eq=False)
class Design:
    """Sampled pairs, in order of size."""

    n: int
    packed: Packed  # each pair's smaller side, eight players to a byte
    size: NDArray[np.int64]
    weight: Floats  # the Shapley kernel over the chance of inclusion; they sum to 1
    unseen: Floats  # the share of pairs of that size which were not drawn

    def __len__(self) -> int:
        return len(self.size)

    def members(self, rows: slice | NDArray[np.int64] = slice(None)) -> Members:
        """Return the smaller sides of some pairs."""
        return np.unpackbits(self.packed[rows], axis=1, count=self.n).view(np.bool_)

    def observe(self, evaluate: Evaluate) -> tuple[Floats, Floats]:
        """Return the values of the smaller sides, and of their complements."""
        parts = []
        for rows in batches(len(self), 2 * self.n):
            members = self.members(rows)
            parts.append(np.split(evaluate(np.concatenate([members, ~members])), 2))
        small, large = zip(*parts, strict=True)
        return np.concatenate(small), np.concatenate(large)


def _share_out(pairs: int, shares: Floats, available: Floats) -> NDArray[np.int64]:
    """Give each size one pair and then its share; a size that runs out passes its surplus on."""
    room, left = available - 1, pairs - len(shares)
    full = np.zeros(len(shares), dtype=np.bool_)
    while True:
        due = np.where(full, room, shares * (left - room[full].sum()) / shares[~full].sum())
        if not (due > room).any():
            break
        full |= due > room
    counts = np.floor(due).astype(np.int64)
    spare = np.argsort(np.where(counts < room, counts - due, 1), kind="stable")
    counts[spare[: left - counts.sum()]] += 1
    return counts + 1


def _draw(n: int, size: int, count: int, available: float, rng: np.random.Generator) -> Packed:
    """Draw distinct pairs of one size, packed."""
    if 2 * size == n:  # the first player is in, and the rest are free
        rest = np.unpackbits(_subsets(n - 1, size - 1, count, available, rng), axis=1, count=n - 1)
        return np.packbits(np.insert(rest, 0, 1, axis=1), axis=1)
    return _subsets(n, size, count, available, rng)


def _subsets(n: int, size: int, count: int, available: float, rng: np.random.Generator) -> Packed:
    if 2 * count >= available:
        every = np.array(list(combinations(range(n), size)), dtype=np.int64)
        members = np.zeros((count, n), dtype=np.bool_)
        np.put_along_axis(members, every[rng.permutation(len(every))[:count]], True, axis=1)
        return np.packbits(members, axis=1)
    found: dict[bytes, None] = {}
    while missing := count - len(found):
        members = np.tile(np.arange(n) < size, (missing, 1))
        found.update(dict.fromkeys(map(bytes, np.packbits(rng.permuted(members, axis=1), axis=1))))
    return np.frombuffer(b"".join(found), dtype=np.uint8).reshape(count, -1)


def _sample(n: int, pairs: int, tilt: float, seed: int) -> Design:
    rng = np.random.default_rng(seed)
    sizes = np.arange(1, n // 2 + 1, dtype=np.int64)
    sides = np.where(2 * sizes == n, 1, 2)
    # Past 64 members there are more pairs than any budget, and the exact count would overflow.
    available = np.array([min(comb(n, min(s, 64)), 2**62) for s in sizes.tolist()]) * (sides / 2)
    kernel = 1 / (sizes * (n - sizes))
    counts = _share_out(pairs, sides * kernel**tilt, available)
    strata = zip(sizes.tolist(), counts.tolist(), available.tolist(), strict=True)
    packed = np.concatenate([_draw(n, *stratum, rng) for stratum in strata])
    weight = sides * kernel / (sides * kernel).sum() / counts
    return Design(
        n, packed, *(np.repeat(a, counts) for a in (sizes, weight, 1 - counts / available))
    )


_remembered = lru_cache(maxsize=8)(_sample)  # explaining many rows asks for one design many times


def paired_design(n: int, pairs: int, tilt: float, seed: int) -> Design:
    """Sample fewer than all pairs, giving size s a share proportional to (s (n - s))**-tilt.

    A tilt of 1 is KernelSHAP's, and 0 is Leverage SHAP's.

    Examples
    --------
    >>> np.bincount(paired_design(8, 40, 0, seed=0).size).tolist()
    [0, 8, 13, 12, 7]
    """
    return (_remembered if pairs * n <= _CACHED_CELLS else _sample)(n, pairs, tilt, seed)
