"""A pair's margin after each arrival, in random orders of its live players, with no model call.

A term is on from the last arrival of its present members until the first of its absent ones. So the
one turns it on and the other off, which gives every marginal contribution to the margin. Their
running sum is the margin.

A *draw* is a random order in eight variants: started at each of its quarters, forwards and
backwards. Each variant is a uniformly random order, and together they put every player early, late
and between. A *round* is eight draws, so a set of its orders is one word.
"""

# mypy: allow-untyped-defs
# numba infers the types of a kernel's arguments.

from typing import NamedTuple

import numpy as np

from shapgame.exact.vector import Array
from shapgame.models.trees.compiled.margin_games import ABSENT, FIRST, OUTPUT, STOP, MarginGames
from shapgame.models.trees.compiled.simd import (
    add_where,
    aligned,
    before,
    helper,
    kernel,
    later,
    load,
    load_times,
    repeat,
    same_time,
    short_loop,
    sooner,
    store,
)

DRAWS, VARIANTS, ORDERS = 8, 8, 64  # order 8 v + d of a round is variant v of draw d


class Rounds(NamedTuple):
    """Some rounds, each of one pair.

    Attributes
    ----------
    times : (rounds, live, orders), how many players arrive before each one
    gains : (outputs, rounds, live, orders), marginal contributions to the margin
    margins : (outputs, rounds, live + 1, orders), the margin after so many arrivals
    """

    times: Array
    gains: Array
    margins: Array


def play_rounds(games: MarginGames, pairs: Array, seeds: Array) -> Rounds:
    """Play a round for each of these pairs, which may repeat, from a uint64 seed each."""
    outputs, live = games.empty.shape[1], int(games.sizes[pairs].max())
    rounds = Rounds(
        np.empty((len(pairs), live, ORDERS), dtype=np.int16),
        aligned(outputs, len(pairs), live, ORDERS),
        aligned(outputs, len(pairs), live + 1, ORDERS),
    )
    _play(
        *(games.sizes, games.empty, games.alone, games.starts, games.terms, games.members),
        *(games.amounts, seeds, pairs, *rounds),
    )
    return rounds


@helper
def _next_random(state):
    """Return the next state and number of SplitMix64 (Steele, Lea and Flood, 2014)."""
    state += np.uint64(0x9E3779B97F4A7C15)
    mixed = (state ^ state >> np.uint64(30)) * np.uint64(0xBF58476D1CE4E5B9)
    mixed = (mixed ^ mixed >> np.uint64(27)) * np.uint64(0x94D049BB133111EB)
    return state, mixed ^ mixed >> np.uint64(31)


@helper
def _shuffle(state, live, times):
    """Draw times of arrival by the method of Fisher and Yates, and fill in their variants."""
    for player in range(live):
        for draw in range(DRAWS):
            state, number = _next_random(state)
            other = (number >> np.uint64(16)) * np.uint64(player + 1) >> np.uint64(48)
            times[player, draw] = times[other, draw]
            times[other, draw] = player
    for player in range(live):
        for quarter in range(4):
            for draw in range(DRAWS):
                time = times[player, draw] + quarter * live // 4
                time -= live * (time >= live)
                times[player, DRAWS * quarter + draw] = time
                times[player, DRAWS * (quarter + 4) + draw] = live - 1 - time


@kernel("follows the margins of pairs of rows through random orders")
def _play(
    sizes, empty, alone, starts, terms, members, amounts, seeds, pairs, times, gains, margins
):
    for r, pair in enumerate(pairs):
        live = sizes[pair]
        _shuffle(seeds[r], live, times[r])
        for k in range(len(gains)):
            for player in range(live):
                for order in range(0, ORDERS, 8):
                    store(gains, (k, r, player, order), alone[pair, player, k])
        for term in range(np.uint64(starts[pair]), np.uint64(starts[pair + 1])):
            output, first = terms[term, OUTPUT], terms[term, FIRST]
            absent, stop = terms[term, ABSENT], terms[term, STOP]
            on, off = same_time(-1), same_time(live)
            for i in range(first, absent):
                short_loop()
                on = later(on, load_times(times, (r, members[i])))
            for i in range(absent, stop):
                short_loop()
                off = sooner(off, load_times(times, (r, members[i])))
            lit = before(on, off)
            for k in range(np.uint64(amounts.shape[1])):
                short_loop()
                at, step = np.uint64(output) + k, amounts[term, k]
                for i in range(first, absent):
                    short_loop()
                    last = ~before(load_times(times, (r, members[i])), on)
                    _add_where(gains, at, r, members[i], lit & last, step)
                for i in range(absent, stop):
                    short_loop()
                    foremost = ~before(off, load_times(times, (r, members[i])))
                    _add_where(gains, at, r, members[i], lit & foremost, -step)
        for k in range(len(gains)):
            _add_up(empty[pair, k], live, times[r], gains[k, r], margins[k, r])


@helper
def _add_where(gains, output, r, player, orders, step):
    """Add to a player's gains in a set of orders."""
    for order in range(0, ORDERS, 8):
        add_where(gains, (output, r, player, order), orders >> order, step)


@helper
def _add_up(empty, live, times, gains, margins):
    """Fill in the margins of one round and output. Those past the last arrival are not used."""
    for player in range(live):
        for order in range(ORDERS):
            margins[np.uint64(times[player, order] + 1), order] = gains[player, order]
    for order in range(0, ORDERS, 8):
        margin = repeat(empty)
        store(margins, (0, order), margin)
        for time in range(1, live + 1):
            short_loop()
            margin = margin + load(margins, (time, order))
            store(margins, (time, order), margin)
        for time in range(live + 1, len(margins)):
            short_loop()
            store(margins, (time, order), margin)


@kernel("tallies what players add to a probability")
def tally(sizes, pairs, times, gains, linked, first, slopes, draws, sums):
    """Add up the residuals: a marginal contribution to `linked`, less `slopes` times the margin's.

    `linked` is the margins of outputs `first` on, after the link. A sample is the mean over a
    draw's variants, and `draws` of each round's are used. sums[:, pair, player, output] gets the
    samples, their squares, and the squares of the margin's own samples.
    """
    for k in range(len(linked)):
        for r, pair in enumerate(pairs):
            slope, after = slopes[pair, k], linked[k, r]
            for player in range(sizes[pair]):
                total = squares = own = 0.0
                for draw in range(np.uint64(draws)):
                    short_loop()
                    step = gain = 0.0
                    for variant in range(VARIANTS):
                        order = np.uint64(DRAWS * variant) + draw
                        time = np.uint64(times[r, player, order])
                        step += after[time + np.uint64(1), order] - after[time, order]
                        gain += gains[first + k, r, player, order]
                    residual = step - slope * gain
                    total, squares = total + residual, squares + residual * residual
                    own += gain * gain
                sums[0, pair, player, k] += total / VARIANTS
                sums[1, pair, player, k] += squares / VARIANTS**2
                sums[2, pair, player, k] += own / VARIANTS**2
