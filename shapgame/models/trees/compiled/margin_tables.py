"""The whole table of a pair's margin game, from its terms.

A term is the product of [i in S] for its present members and of 1 - [j in S] for its absent ones.
Multiplied out, it gives Harsanyi dividends, and v(S) is the sum of the dividends of the subsets of
S. The first three players are the eight places of a vector, where a term is simply written out.
"""

# mypy: allow-untyped-defs
# numba infers the types of a kernel's arguments.

import numpy as np

from shapgame.exact.vector import Array
from shapgame.models.trees.compiled.margin_games import ABSENT, FIRST, OUTPUT, STOP, MarginGames
from shapgame.models.trees.compiled.simd import (
    add,
    aligned,
    bit_count,
    helper,
    keep,
    kernel,
    load,
    short_loop,
)

VECTOR_PLAYERS = 3
# _FITS[P, Q] has a bit for each coalition of the first three players that holds P and avoids Q.
_FITS = np.array(
    [
        [sum(1 << S for S in range(8) if S & P == P and not S & Q) for Q in range(8)]
        for P in range(8)
    ],
    dtype=np.uint8,
)


def margin_tables(games: MarginGames, pairs: Array, first: int, count: int) -> Array:
    """Return v(S) as (outputs, pairs, coalitions), for `count` coalitions in binary order.

    `count` is a power of two, at least 8, and `first` is a multiple of it.
    """
    tables = aligned(games.empty.shape[1], len(pairs), count)
    tables.fill(0.0)
    _fill_tables(
        *(games.sizes, games.empty, games.alone, games.starts, games.terms, games.members),
        *(games.amounts, _FITS, pairs, first, tables),
    )
    return tables


@kernel("tabulates the margins of pairs of rows")
def _fill_tables(sizes, empty, alone, starts, terms, members, amounts, fits, pairs, first, tables):
    count = tables.shape[2]
    for i, pair in enumerate(pairs):
        for k in range(len(tables)):
            _enter(tables, k, i, fits, first, 0, 0, empty[pair, k])
            for player in range(sizes[pair]):
                _enter(tables, k, i, fits, first, 1 << player, 0, alone[pair, player, k])
        for term in range(starts[pair], starts[pair + 1]):
            output, present, absent = terms[term, OUTPUT], 0, 0
            for place in range(terms[term, FIRST], terms[term, STOP]):
                short_loop()
                bit = 1 << int(np.int64(members[place]))
                present |= bit * (place < terms[term, ABSENT])
                absent |= bit * (place >= terms[term, ABSENT])
            for k in range(amounts.shape[1]):
                short_loop()
                _enter(tables, output + k, i, fits, first, present, absent, amounts[term, k])
                if not present:  # the background row's own leaf, which v(∅) holds already
                    _enter(tables, output + k, i, fits, first, 0, 0, -amounts[term, k])
        for k in range(len(tables)):
            bit = 8
            while bit < count:
                for block in range(0, count, 2 * bit):
                    for S in range(block, block + bit, 8):
                        short_loop()
                        add(tables, (k, i, S + bit), load(tables, (k, i, S)))
                bit *= 2


@helper
def _enter(tables, output, pair, fits, first, present, absent, amount):
    """Add a term's dividends, unless the players that `first` fixes rule it out."""
    varying = tables.shape[2] - 1
    if present & ~varying & ~first or absent & first:
        return
    vector = keep(fits[present & 7, absent & 7], amount)
    present, absent = present & varying & ~7, absent & varying & ~7
    subset = 0
    while True:
        sign = 1.0 - 2.0 * (bit_count(subset) & 1)
        add(tables, (output, pair, present | subset), vector * sign)
        subset = (subset - absent) & absent  # the next subset, and the empty one after the last
        if subset == 0:
            return
