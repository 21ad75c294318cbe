"""Searching a table for a pair of coalitions that breaks an inequality, exactly.

The search runs on machine integers. Wide numerators are rounded for it, and whatever the
rounding leaves in doubt is settled limb by limb.
"""

from collections.abc import Iterator, Sequence
from functools import cached_property, lru_cache

import numpy as np

from shapgame.errors import LimitError
from shapgame.exact.subsets import halves, rank, sizes
from shapgame.exact.vector import WORD, Array, Vector
from shapgame.games.properties.definitions import Pair

MAX_SPLIT_PLAYERS = 22
_WIDTH = WORD - 2  # four entries may be added
_CHUNK = 2**14
_AT_ONCE = 7  # up to this many players, every pair is tried in one step
_OUTER = 7  # players whose splits are a Python loop


@lru_cache(maxsize=4)
def _splits(n: int) -> tuple[Array, Array]:
    """Return the masks of all 3**n pairs of disjoint subsets."""
    first = second = np.zeros(1, dtype=np.int32)
    for i in range(n):
        first = np.concatenate([first, first | 1 << i, first])
        second = np.concatenate([second, second, second | 1 << i])
    return first, second


@lru_cache(maxsize=_AT_ONCE)
def _squares(n: int) -> tuple[Array, Array]:
    """Return the masks of all pairs S ∪ {i}, S ∪ {j}."""
    masks = np.arange(1 << n, dtype=np.int32)
    differ = np.bitwise_count(masks[:, None] & ~masks) == 1
    first, second = np.nonzero(np.triu(differ & differ.T))
    return first, second


def _insert_zero(masks: Array, i: int) -> Array:
    return np.asarray(masks + (masks >> i << i))


def _hits(flags: Array) -> Iterator[Array]:
    if flags.any():
        places = np.flatnonzero(flags)
        yield from (places[i : i + _CHUNK] for i in range(0, len(places), _CHUNK))


def _below(data: Array, i: int, slack: int) -> Array:
    """Flag the subsets without i whose entry may fall when i is added."""
    without, with_i = halves(data, i)
    without = without + slack if slack else without
    if i < 3:  # numpy is slow along a very short last axis
        return np.asarray(np.less(with_i.T, without.T, order="C").T)
    return np.asarray(with_i < without)


class Search:
    """Looks for counterexamples in `sign` times a table whose first entry is the baseline."""

    def __init__(self, table: Vector, sign: int = 1) -> None:
        self._table, self._sign, self._n = table, sign, rank(table)
        bits = table.bits
        data: Array
        if bits <= 29 and table.data.dtype.kind == "i":
            data, shift = table.data.astype(np.int16 if bits <= 13 else np.int32, copy=False), 0
        else:
            data, shift = table.coarse(_WIDTH)
        self._data = data if sign > 0 else -data
        self._slack = 2 if shift else 0  # what rounding can hide in a + b - c - d

    @cached_property
    def _limbs(self) -> list[Array]:
        return [limb for _, limb in sorted(self._table.limbs(_WIDTH), key=lambda item: item[0])]

    def _first(self, first: Array, second: Array, terms: Sequence[Array]) -> Pair | None:
        """Return the first pair at which terms a, b, c, d have a + b < c + d."""
        a, b, c, d = (self._data[masks] for masks in terms)
        gap = a + b - c - d
        broken = gap < -self._slack
        if self._slack and not broken.any():
            doubtful = np.flatnonzero(gap < self._slack)
            carry = np.zeros(len(doubtful), dtype=np.int64)
            for limb in self._limbs if len(doubtful) else ():
                a, b, c, d = (limb[masks[doubtful]] for masks in terms)
                carry = (self._sign * (a + b - c - d) + carry) >> _WIDTH
            broken[doubtful] = carry < 0
        if not broken.any():
            return None
        place = broken.argmax()
        return int(first[place]), int(second[place])

    def _among(self, first: Array, second: Array) -> Pair | None:
        return self._first(first, second, (first | second, first & second, first, second))

    def decrease(self) -> Pair | None:
        """Find S ⊂ T with v(T) < v(S)."""
        for i in range(self._n):
            # Rounding keeps order, so only a tie is in doubt.
            for places in _hits(_below(self._data, i, self._slack // 2)):
                small = _insert_zero(places, i)
                large = small | 1 << i
                if pair := self._first(small, large, (large, small, small, small)):
                    return pair
        return None

    def _marginals(self, i: int) -> Array:
        without, with_i = halves(self._data, i)
        return np.asarray(with_i - without).ravel()

    def non_convex(self) -> Pair | None:
        """Find S, T with v(S ∪ T) + v(S ∩ T) < v(S) + v(T): a marginal that falls."""
        if self._n <= _AT_ONCE:
            return self._among(*_squares(self._n))
        for i in range(self._n - 1):
            marginals = self._marginals(i)
            for j in range(i + 1, self._n):
                for places in _hits(_below(marginals, j - 1, self._slack)):
                    common = _insert_zero(_insert_zero(places, j - 1), i)
                    if pair := self._among(common | 1 << i, common | 1 << j):
                        return pair
        return None

    def _lopsided(self) -> Pair | None:
        """Try the splits in which one part is a single player, or the whole is everyone."""
        data, everyone = self._data, (1 << self._n) - 1
        for i in range(self._n):
            alone = data[1 << i] - data[0]
            for places in _hits(self._marginals(i) < alone + self._slack):
                if pair := self._among(np.full(len(places), 1 << i), _insert_zero(places, i)):
                    return pair
        for places in _hits(data + data[::-1] > data[0] + data[-1] - self._slack):
            if pair := self._among(places, everyone ^ places):
                return pair
        return None

    def _settled(self) -> bool:
        """Whether a table that passes `_lopsided` is superadditive for some cheap reason."""
        data, n = self._data, self._n
        two_valued = not self._slack and ((data == data[0]) | (data == data[-1])).all()
        if two_valued and data[0] <= data[-1] and self.decrease() is None:
            return True  # a simple game in which no two complements win
        return self._sizes_apart(sizes(n)) or self.non_convex() is None

    def _sizes_apart(self, size: Array) -> bool:
        """Whether even the best parts of each size never beat the worst whole."""
        data, n = self._data, self._n
        top, bottom = np.full(n + 1, data.min()), np.full(n + 1, data.max())
        np.maximum.at(top, size, data)
        np.minimum.at(bottom, size, data)
        return all(
            bottom[s + t] + data[0] >= top[s] + top[t] + self._slack
            for s in range(2, n)
            for t in range(s, n - s + 1)
        )

    def non_superadditive(self) -> Pair | None:
        """Find disjoint S, T with v(S ∪ T) + v(∅) < v(S) + v(T)."""
        n = self._n
        if n <= _AT_ONCE:
            return self._among(*_splits(n))
        if (pair := self._lopsided()) or self._settled():
            return pair
        if n > MAX_SPLIT_PLAYERS:
            raise LimitError(
                f"No shortcut settles this game, and {n} players have 3^{n} pairs of disjoint "
                f"coalitions; the limit is {MAX_SPLIT_PLAYERS} players. Test a subgame instead."
            )
        # The splits of the low players are laid out as long rows, one row for each subset of
        # the high players, so that a split of the high players is a sum of two rows.
        low = max(n - _OUTER, min(n - 1, 8))
        matrix = self._data.reshape(-1, 1 << low)
        outer = [(s, t) for s, t in np.transpose(_splits(n - low)).tolist() if s <= t]
        for start in range(0, 3**low, _CHUNK):
            first, second = (masks[start : start + _CHUNK] for masks in _splits(low))
            left, right, whole = (matrix.take(m, axis=1) for m in (first, second, first | second))
            whole += self._data[0] - self._slack
            for s, t in outer:
                for places in _hits(left[s] + right[t] > whole[s | t]):
                    if pair := self._among(first[places] | s << low, second[places] | t << low):
                        return pair
        return None
