"""The margin game of one explained row and one background row, as a short list of terms.

Its v(S) is the sum of the trees at the mixture that takes the players in S from the explained row.
A leaf adds its value to v(S) if the players that the background row misses are all present, and
those that the explained row misses all absent (see `leaf_credit`). So a leaf that the two rows can
reach is a *term*, with those players as its members. Players in no term are null, and the others
are *live*. They are numbered afresh in each pair, so a pair's work follows its live players.
"""

# mypy: allow-untyped-defs
# numba infers the types of a kernel's arguments.

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from shapgame.errors import UnsupportedModelError
from shapgame.exact.vector import Array
from shapgame.models.trees.compiled.flat_trees import FlatTrees
from shapgame.models.trees.compiled.leaf_credit import pair_weights
from shapgame.models.trees.compiled.routing import goes_left
from shapgame.models.trees.compiled.simd import bit_count, helper, kernel, lowest_bit, short_loop

PATH_PLAYERS = 64  # a row's misses are the bits of one word
TESTED_PLAYERS = 2**15 - 1  # times of arrival are int16
_SHAPES = 64
_ONE, _TWO = np.uint64(1), np.uint64(2)  # unsigned indices spare numba the test for a negative one
OUTPUT, FIRST, ABSENT, STOP = range(4)  # a term's first output, and where its members lie


class MarginGames(NamedTuple):
    """The games of one explained row with each of some background rows.

    Attributes
    ----------
    sizes : the number of live players in each pair
    players : (pairs, live), their places in `Leaves.players`
    empty : (pairs, outputs), v(∅)
    alone : (pairs, live, outputs), what a player adds by the terms of which it is the only member
    starts : where each pair's other terms start, and where the last pair's end
    terms : (terms, 4). `members[FIRST:ABSENT]` must be present and `members[ABSENT:STOP]` absent.
    amounts : (terms, width), what each adds to its first output and those after it
    shapley : (pairs, live, outputs), the Shapley values of the margin games
    stake : (pairs, live), the sum of the sizes of what the listed terms add to those values
    """

    sizes: Array
    players: Array
    empty: Array
    alone: Array
    starts: Array
    terms: Array
    members: Array
    amounts: Array
    shapley: Array
    stake: Array


class Leaves:
    """The leaves of all the parts of a forest, each of which is (slice of the outputs, trees).

    Attributes
    ----------
    players : those that some split tests
    count : the number of leaves
    """

    def __init__(self, parts: Sequence[tuple[slice, FlatTrees]], divisor: int) -> None:
        self._flats = [flat for _, flat in parts]
        self._sizes = [flat.count for flat in self._flats]
        counts = [flat.count + len(flat.roots) for flat in self._flats]
        self._starts, self.count = np.cumsum([0, *counts]), sum(counts)
        self._distinct = max(int(flat.distinct.max(initial=1)) for flat in self._flats)
        tested = [flat.splits["player"][: flat.count] for flat in self._flats]
        self.players = np.unique(np.concatenate(tested))
        if self._distinct > PATH_PLAYERS or len(self.players) > TESTED_PLAYERS:
            raise UnsupportedModelError(
                f"Under a link, the tree method takes up to {PATH_PLAYERS} players on one path of "
                f"a tree, and {TESTED_PLAYERS:,} in all the trees."
            )
        owners, values = np.zeros((self.count, self._distinct), dtype=np.int64), []
        for flat, start, count in zip(self._flats, self._starts, counts, strict=False):
            nodes, path = np.empty(count, dtype=np.int64), np.zeros(self._distinct, dtype=np.int64)
            _list_leaves(flat.splits, flat.count, path, nodes, owners[start:])
            values.append(flat.value[nodes] / divisor)
        self._owners = np.searchsorted(self.players, owners).astype(np.uint16)
        self._value = np.concatenate(values)
        self._output = np.repeat([place.start or 0 for place, _ in parts], counts).astype(np.int64)

    def misses(self, rows: Array) -> Array:
        """Return the misses of encoded rows, as (rows, leaves)."""
        found = np.empty((len(rows), self.count), dtype=np.int64)
        columns = np.array(rows.T, order="C")
        for flat, size, start in zip(self._flats, self._sizes, self._starts, strict=False):
            levels = np.zeros((int(flat.depths.max(initial=0)) + 1, 2, len(rows)), dtype=np.int64)
            _find_misses(flat.splits, size, flat.codes, columns, levels, start, found)
        return found

    def games(self, ours: Array, theirs: Array, empty: Array) -> MarginGames:
        """Return one row's games, given its misses, and the background's misses and margins."""
        pairs, outputs = empty.shape
        terms, members = _count_terms(ours, theirs)
        live = len(self.players)
        games = MarginGames(
            sizes=np.zeros(pairs, dtype=np.int64),
            players=np.zeros((pairs, live), dtype=np.int64),
            empty=np.array(empty, order="C"),
            alone=np.zeros((pairs, live, outputs), dtype=np.float64),
            starts=np.zeros(pairs + 1, dtype=np.int64),
            terms=np.empty((terms, 4), dtype=np.uint32),
            members=np.empty(members, dtype=np.uint32),
            amounts=np.empty((terms, self._value.shape[1]), dtype=np.float64),
            shapley=np.zeros((pairs, live, outputs), dtype=np.float64),
            stake=np.zeros((pairs, live), dtype=np.float64),
        )
        _list_terms(
            *(ours, theirs, self._owners, self._value, self._output),
            pair_weights(self._distinct),
            *np.empty((2, self.count + 1), dtype=np.uint32),
            np.empty(_SHAPES + 1, dtype=np.uint32),
            np.empty(live, dtype=np.int64),
            *games,
        )
        np.add(games.shapley, games.alone, out=games.shapley)
        return games


@kernel("lists the leaves of trees")
def _list_leaves(splits, count, path, nodes, owners):
    leaf = 0
    for s in range(count):
        split = splits[s]
        path[split.position] = split.player
        for child in (split.left, split.right):
            if child < 0:
                nodes[leaf] = ~child
                for position in range(split.distinct):
                    owners[leaf, position] = path[position]
                leaf += 1


@kernel("finds the conditions that rows miss")
def _find_misses(splits, count, codes, columns, levels, leaf, found):
    # levels[level + 1] holds the misses on both sides of the split at that level.
    for s in range(count):
        split = splits[s]
        level, position = split.level, np.int64(split.position)
        for row in range(len(found)):
            left = np.int64(goes_left(split, codes, columns[split.column, row]))
            above = levels[level, split.side & 1, row]
            levels[level + 1, 0, row] = above | (1 - left) << position
            levels[level + 1, 1, row] = above | left << position
        for side in range(2):
            if (split.right if side else split.left) < 0:
                for row in range(len(found)):
                    found[row, leaf] = levels[level + 1, side, row]
                leaf += 1


@kernel("counts the leaves that pairs of rows reach")
def _count_terms(ours, theirs):
    terms = members = 0
    for pair in range(len(theirs)):
        for leaf in range(len(ours)):
            reached = ours[leaf] & theirs[pair, leaf] == 0
            terms += reached
            members += bit_count(ours[leaf] | theirs[pair, leaf]) * reached
    return terms, members


@helper
def _shape(present, absent):
    """Number a term by how many members of each kind it has, counting up to seven."""
    return np.uint64(8 * min(bit_count(present), 7) + min(bit_count(absent), 7))


@helper
def _reach(ours, theirs, found):
    """List the leaves that some mixtures reach and others do not, and return how many they are."""
    count = np.uint64(0)
    for start in range(0, len(ours), 64):
        fits = np.int64(0)
        for i in range(np.uint64(min(64, len(ours) - start))):
            a, b = ours[np.uint64(start) + i], theirs[np.uint64(start) + i]
            fits |= np.int64((a & b == 0) & (a != b)) << np.int64(i)
        for _ in range(bit_count(fits)):
            short_loop()
            found[count] = start + lowest_bit(fits)
            count, fits = count + np.uint64(1), fits & (fits - 1)
    return np.int64(count)


@helper
def _sort(ours, theirs, found, places, order):
    """Order leaves by shape, so that the processor can foresee the loops over their members."""
    places[:] = 0
    for leaf in found:
        places[_shape(theirs[leaf], ours[leaf]) + np.uint64(1)] += 1
    for shape in range(_SHAPES):
        places[shape + 1] += places[shape]
    for leaf in found:
        shape = _shape(theirs[leaf], ours[leaf])
        order[places[shape]] = leaf
        places[shape] += 1


@kernel("lists the leaves that pairs of rows reach")
def _list_terms(
    ours, theirs, owners, value, output, weights, found, order, places, numbers,
    sizes, players, empty, alone, starts, terms, members, amounts, shapley, stake,
):  # fmt: skip
    term, place = np.uint64(0), np.uint64(0)
    for pair in range(len(theirs)):
        count = _reach(ours, theirs[pair], found)
        _sort(ours, theirs[pair], found[:count], places, order)
        live, numbers[:] = 0, -1
        for leaf in order[:count]:
            present, absent, first = theirs[pair, leaf], ours[leaf], place
            p, r = np.uint64(bit_count(present)), np.uint64(bit_count(absent))
            for rest in (present, absent):
                while rest:
                    player = owners[leaf, np.uint64(lowest_bit(rest))]
                    if numbers[player] < 0:
                        numbers[player], players[pair, live] = live, player
                        live += 1
                    members[place] = numbers[player]
                    rest, place = rest & (rest - 1), place + _ONE
            terms[term, OUTPUT], terms[term, FIRST] = output[leaf], first
            terms[term, ABSENT], terms[term, STOP] = first + p, place
            gain, loss = weights[r + _TWO, p + _ONE], weights[r + _ONE, p + _TWO]
            for k in range(np.uint64(value.shape[1])):
                short_loop()
                amount = amounts[term, k] = value[leaf, k]
                at = np.uint64(output[leaf]) + k
                if p + r == 1:
                    alone[pair, members[first], at] += (gain - loss) * amount
                    continue
                for i in range(first, place):
                    short_loop()
                    share = (gain if i < first + p else -loss) * amount
                    shapley[pair, members[i], at] += share
                    stake[pair, members[i]] += abs(share)
            term += np.uint64(p + r > 1)
        sizes[pair], starts[pair + 1] = live, term
