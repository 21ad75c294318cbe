"""The exact method for a background, one pair of a row and a background row at a time.

The game is a mean over the background, so its Shapley value is the mean of those of the pairs.
In a pair, only the d players whose values differ can matter, so it takes 2**d evaluations and
not 2**n. Pairs with the same d are solved together, whichever rows they come from.
"""

from collections.abc import Iterator
from functools import partial

import numpy as np

from shapgame.exact.subsets import bit_patterns
from shapgame.exact.vector import Array
from shapgame.models.frames.hybrids import Columns
from shapgame.models.frames.rows import Rows
from shapgame.models.libraries.batch_caller import Caller, name_input
from shapgame.sampling.float_tables import check_outputs, solve_tables

_GROUP_INPUTS = 2**17  # evaluations whose tables are solved together
_RUN = 7  # bits of the shortest run of cells that is written at once


def _sizes(counts: Array, batch: int) -> Array:
    """Return how many players each pair is solved with: more, where that saves a call."""
    sizes, top, spare = counts.copy(), 0, 0
    for size in np.unique(counts)[::-1].tolist():
        chosen = counts == size
        waste = int(chosen.sum()) * ((1 << top) - (1 << size))
        if 0 < waste <= spare:
            sizes[chosen], spare = top, spare - waste
        else:
            top, spare = size, batch // 16
    return sizes


class _PairGroup:
    """Pairs that each have d players; bit r of a mask stands for player `members[pair, r]`."""

    def __init__(
        self, columns: Columns, pairs: Array, members: Array, batch: int, absent: Array
    ) -> None:
        self.columns, self.members = columns, members
        self.rows, self.stand_ins = np.divmod(pairs, len(columns.places))
        self.size = members.shape[1]
        self.bits = min(self.size, batch.bit_length() - 1)  # the bits that vary within a call
        self.step = batch >> self.bits
        ranks = np.full((len(columns.players), len(pairs)), 63, dtype=np.int64)
        ranks[members, np.arange(len(pairs))[:, None]] = np.arange(self.size)
        ranks[absent] = 63
        self.ranks = ranks[columns.owners]
        self.own, self.other = columns.rows[:, self.rows], columns.background[:, self.stand_ins]
        # A mask's low bits give a short pattern that repeats, and its high bits long runs.
        self.low = min(self.bits, _RUN)
        self.is_high = (self.ranks >= self.low) & (self.ranks < self.bits)

    def _patterns(self, other: Array, first: int, count: int) -> Array:
        inside = (self.ranks >= first) & (self.ranks < first + count)
        present = bit_patterns(count)[np.where(inside, self.ranks - first, count)]
        return np.where(present, self.own[..., None], other[..., None])

    def _build(self, short: Array, long: Array, pairs: slice) -> Rows:
        short, long, high = short[:, pairs], long[:, pairs], self.is_high[:, pairs]
        cells = np.empty((*long.shape, short.shape[2]), dtype=short.dtype)
        if self.bits == self.low:
            cells[:, :, 0] = short
        else:
            cells[~high], cells[high] = short[~high][:, None, :], long[high][:, :, None]
        return self.columns.decode(cells.reshape(len(cells), -1))

    def _where(self, first_row: int, first_pair: int, top: int, place: int) -> str:
        pair, mask = first_pair + (place >> self.bits), top + place % (1 << self.bits)
        present = np.zeros(len(self.columns.players), dtype=bool)
        present[self.members[pair]] = mask >> np.arange(self.size) & 1
        stand_in = self.columns.places[self.stand_ins[pair]]
        return name_input(first_row + self.rows[pair], self.columns.players, present, stand_in)

    def tables(self, call: Caller, first_row: int) -> Array:
        """Return every pair's table for every output: pairs by outputs by masks."""
        tables, span = None, 1 << self.bits
        for top in range(0, 1 << self.size, span):
            fixed = np.where(top >> self.ranks & 1, self.own, self.other)
            short = self._patterns(fixed, 0, self.low)
            long = self._patterns(fixed, self.low, self.bits - self.low)
            for start in range(0, len(self.rows), self.step):
                pairs = slice(start, start + self.step)
                build = partial(self._build, short, long, pairs)
                outputs = call(build, partial(self._where, first_row, start, top))
                if tables is None:
                    check_outputs(outputs.shape[1], self.size)
                    tables = np.empty((len(self.rows), outputs.shape[1], 1 << self.size))
                outputs = outputs.reshape(-1, span, outputs.shape[1])
                tables[pairs, :, top : top + span] = outputs.transpose(0, 2, 1)
        assert tables is not None
        return tables


def _groups(columns: Columns, differ: Array, batch: int, absent: Array) -> Iterator[_PairGroup]:
    sizes = _sizes(differ.sum(axis=1), batch)
    for size in np.unique(sizes).tolist():
        alike = np.flatnonzero(sizes == size)
        # Small tables gain nothing from long groups, whose patterns are as large as the batches.
        step = max((min(_GROUP_INPUTS, 16 * batch) if size > _RUN + 3 else batch) >> size, 1)
        for start in range(0, len(alike), step):
            pairs = alike[start : start + step]
            members = np.argsort(~differ[pairs], axis=1, kind="stable")[:, :size]
            yield _PairGroup(columns, pairs, members, batch, absent)


def solve_pairs(columns: Columns, call: Caller, batch: int, first_row: int) -> tuple[Array, Array]:
    """Return values[rows, players, outputs] and base_values[rows, outputs]."""
    players, rows, stand_ins = (differ := columns.differences()).shape
    differ = np.ascontiguousarray(differ.reshape(players, -1).T)
    weights = columns.weights / columns.weights.max()

    def solve(absent: Array) -> tuple[Array, Array]:
        values = bases = np.empty(0)
        for group in _groups(columns, differ, batch, absent):
            tables = group.tables(call, first_row)
            pairs, outputs, _ = tables.shape
            if not values.size:
                values = np.zeros((outputs, rows * players))
                bases = np.empty((rows, outputs, stand_ins))
            bases[group.rows, :, group.stand_ins] = tables[:, :, 0]
            shares = solve_tables(tables.reshape(pairs * outputs, -1), call.noise)
            shares = shares.reshape(pairs, outputs, group.size)
            real = differ[(group.rows * stand_ins + group.stand_ins)[:, None], group.members]
            shares *= (weights[group.stand_ins, None] * real)[:, None, :]
            places = (group.rows[:, None] * players + group.members).ravel()
            for output in range(outputs):
                np.add.at(values[output], places, shares[:, output].ravel())
        values = values.reshape(-1, rows, players).T / weights.sum()
        return values, (bases * weights).sum(axis=2) / weights.sum()

    call.begin()
    values, bases = solve(np.zeros(players, dtype=bool))
    values[call.ignored(values, lambda absent: np.array_equal(solve(absent)[0], values))] = 0
    return values.transpose(1, 0, 2), bases
