"""Where a family's properties can fail, so that they are decided without a table."""

from collections.abc import Sequence
from functools import singledispatch
from itertools import accumulate

import numpy as np

from shapgame.games.families.classic import AdditiveGame, AirportGame, BankruptcyGame, GloveGame
from shapgame.games.families.spanning_tree import SpanningTreeGame
from shapgame.games.families.voting import WeightedVotingGame
from shapgame.games.game import Game
from shapgame.games.properties.search import Pair

_REACH_BITS = 2**31  # of the subset-sum sets kept in order to trace a coalition back


@singledispatch
def suspects(game: Game, name: str) -> Sequence[Pair] | None:
    """Return pairs of masks such that the property fails at one of them, if it fails at all.

    So an empty list is a theorem. None means that the table must be searched.
    """
    return None


def _each_with_rest(game: Game) -> list[Pair]:
    return [(1 << i, (1 << game.n) - 1 - (1 << i)) for i in range(game.n)]


def _each_alone(game: Game) -> list[Pair]:
    return [(0, 1 << i) for i in range(game.n)] + [(0, (1 << game.n) - 1)]


@suspects.register
def _additive(game: AdditiveGame, name: str) -> Sequence[Pair] | None:
    if name == "monotone" or name == "simple":
        return None if game.amounts.symbolic else _each_alone(game)
    return []


@suspects.register
def _airport(game: AirportGame, name: str) -> Sequence[Pair] | None:
    if name in ("monotone", "concave", "subadditive"):
        return []
    return _each_alone(game) if name == "simple" else [_each_with_rest(game)[game.ascending()[-1]]]


@suspects.register
def _bankruptcy(game: BankruptcyGame, name: str) -> Sequence[Pair] | None:
    if name in ("monotone", "convex", "superadditive"):
        return []
    # A convex game is additive if everyone adds as much last as first.
    return None if name == "simple" else _each_with_rest(game)


@suspects.register
def _glove(game: GloveGame, name: str) -> Sequence[Pair] | None:
    if name in ("monotone", "superadditive"):
        return []
    left, right, everyone = 1, 1 << (game.n - 1), (1 << game.n) - 1
    if name == "convex":  # two players compete for a third, if there is one
        return [(left | right, right | 2), (left | right, left | right >> 1)]
    return [(left, everyone ^ left), (right, everyone ^ right), (0, everyone)][
        : 2 + (name == "simple")
    ]


@suspects.register
def _spanning_tree(game: SpanningTreeGame, name: str) -> Sequence[Pair] | None:
    return [] if name == "subadditive" else None


def _minimal_winning(game: WeightedVotingGame, among: Sequence[int]) -> list[int]:
    """Return a minimal winning coalition of these players, heaviest first; empty if none."""
    order = sorted(among, key=game.votes.__getitem__, reverse=True)
    running = accumulate(game.votes[i] for i in order)
    return order[: next((k for k, total in enumerate(running, 1) if total >= game.needed), 0)]


def _weighing(game: WeightedVotingGame, least: int, most: int) -> Sequence[Pair] | None:
    """Return a coalition whose votes lie in a range, with its complement, if there is one."""
    if least > most:
        return []
    votes, everyone = game.votes, (1 << game.n) - 1
    mask = total = 0
    for i in sorted(range(game.n), key=votes.__getitem__, reverse=True):
        if total + votes[i] <= most:  # greed nearly always finds one
            mask, total = mask | 1 << i, total + votes[i]
    if total >= least:
        return [(mask, everyone ^ mask)]
    if game.n * most > min(_REACH_BITS, 64 << game.n):
        return None
    reach, keep = [1], (2 << most) - 1  # bit t of reach[k]: some of the first k players weigh t
    for vote in votes:
        reach.append((reach[-1] | reach[-1] << min(vote, most + 1)) & keep)
    mask, total = 0, reach[-1].bit_length() - 1
    if total < least:
        return []
    for i in reversed(range(game.n)):
        if not reach[i] >> total & 1:
            mask, total = mask | 1 << i, total - votes[i]
    return [(mask, everyone ^ mask)]


@suspects.register
def _voting(game: WeightedVotingGame, name: str) -> Sequence[Pair] | None:
    needed, total, everyone = game.needed, sum(game.votes), (1 << game.n) - 1
    if name in ("monotone", "simple"):
        return []
    if name in ("superadditive", "constant-sum"):
        if name == "constant-sum" and 2 * needed > total:
            return _weighing(game, total - needed + 1, total // 2)  # both sides lose
        return _weighing(game, needed, total // 2)  # both sides win
    if name == "convex":  # only a unanimity game is: no member of a minimal coalition can be spared
        chosen = _minimal_winning(game, range(game.n))
        return [(sum(1 << i for i in chosen), everyone ^ 1 << chosen[-1])]
    chosen = _minimal_winning(game, np.flatnonzero([v < needed for v in game.votes]).tolist())
    return [(sum(1 << i for i in chosen[1:]), 1 << chosen[0])] if chosen else []
