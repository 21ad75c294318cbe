"""Counting a voting game's minimal winning coalitions and critical players, with no table.

Both go through the voters from the heaviest down, with counts[k, t]: the coalitions of total
weight t that hold k of the voters passed so far.
"""

from collections.abc import Callable, Iterator

import numpy as np

from shapgame.exact.vector import WORD, Array
from shapgame.games.families.voting import WeightedVotingGame

MAX_STEPS = 2**28


def counting_steps(game: WeightedVotingGame) -> int:
    """Return about how many additions either count takes."""
    return game.n**2 * (game.needed + max(game.votes))


def _start(game: WeightedVotingGame, length: int) -> tuple[Array, Array, list[int]]:
    """Return the counts of ∅ alone, empty results, and the voters who have weight."""
    dtype = np.int64 if game.n <= WORD else object
    counts = np.zeros((game.n + 1, length), dtype=dtype)
    counts[0, 0] = 1
    voters = sorted(filter(game.votes.__getitem__, range(game.n)), key=lambda i: -game.votes[i])
    return counts, np.zeros((game.n, game.n + 1), dtype=dtype), voters


def _bring_in(counts: Array, weight: int) -> None:
    counts[1:, weight:] += counts[:-1, : counts.shape[1] - weight]


def _between(counts: Array) -> Callable[[int, int], Array]:
    """Return a function that totals each row over a range of weights."""
    running = np.cumulative_sum(counts, axis=1, include_initial=True)
    return lambda start, stop: running[:, max(stop, 0)] - running[:, max(start, 0)]


def _holding(
    between: Callable[[int, int], Array], start: int, stop: int, weights: list[int]
) -> Iterator[Array]:
    """Yield, for each voter passed, the coalitions in a range of weights that hold them."""
    found: dict[int, Array] = {}
    for weight in weights:
        if weight not in found:  # divide the voter's factor back out: an alternating sum
            total = found[weight] = np.zeros_like(between(0, 0))
            for j in range(1, min(len(total), (stop - 1) // weight + 1)):
                total[j:] += (-1) ** (j + 1) * between(start - j * weight, stop - j * weight)[:-j]
        yield found[weight]


def count_minimal(game: WeightedVotingGame) -> list[list[int]]:
    """Return [i][s]: the minimal winning coalitions of size s that hold player i."""
    counts, results, voters = _start(game, game.needed)
    weights = [game.votes[i] for i in voters]
    for k, lightest in enumerate(voters):  # a coalition is minimal if its lightest is critical
        between, short = _between(counts[: k + 1]), (game.needed - weights[k], game.needed)
        results[lightest, 1 : k + 2] += between(*short)
        for i, holding in zip(voters, _holding(between, *short, weights[:k]), strict=False):
            results[i, 1 : k + 2] += holding
        _bring_in(counts[: k + 2], weights[k])
    return list(results.tolist())


def count_critical(game: WeightedVotingGame) -> list[list[int]]:
    """Return [i][c], up to a factor: the coalitions with c critical players, i among them."""
    length = game.needed + max(game.votes)
    counts, results, voters = _start(game, length)
    weights = [game.votes[i] for i in voters]
    for weight in weights:
        counts[0, weight:] += counts[0, :-weight]
    for k, (weight, lighter) in enumerate(zip(weights, [*weights[1:], 0], strict=True), start=1):
        live = counts[: k + 1]
        for start in range(weight, length, weight):  # take the voter out, and bring them in counted
            block = live[:, start : start + weight]
            block -= live[:, start - weight : start - weight + block.shape[1]]
        _bring_in(live, weight)
        if lighter < weight:  # with a surplus in this range, just the voters passed are critical
            surplus = game.needed + lighter, game.needed + weight
            holdings = _holding(_between(live), *surplus, weights[:k])
            for i, holding in zip(voters, holdings, strict=False):
                results[i, : k + 1] += holding
    return list(results.tolist())
