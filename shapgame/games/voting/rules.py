"""A voting rule as quotas joined by "and" and "or", and its decision diagram."""

from collections.abc import Callable, Sequence
from itertools import accumulate, pairwise
from operator import ge
from typing import NamedTuple, TypeAlias

import numpy as np

from shapgame.exact.vector import WORD, Array
from shapgame.games.voting.diagram import LONG_COST, MAX_CELLS, Diagram, Group

_MET, _FAILED = 0, -1  # in place of the votes that a quota still lacks
_MOST_SUMS = 2**20


class Threshold(NamedTuple):
    """A condition that the ayes' whole `votes`, by position, come to at least `needed`."""

    votes: dict[int, int]
    needed: int


class Gate(NamedTuple):
    """A condition that `every` part holds, or else that some part does."""

    every: bool
    parts: Sequence["Rule"]


Rule: TypeAlias = Threshold | Gate


def thresholds(rule: Rule) -> list[Threshold]:
    """List a rule's quotas from left to right."""
    if isinstance(rule, Threshold):
        return [rule]
    return [threshold for part in rule.parts for threshold in thresholds(part)]


def renumbered(rule: Rule, places: Sequence[int]) -> Rule:
    """Return the rule with the voter at position i moved to `places[i]`."""
    if isinstance(rule, Threshold):
        return Threshold({places[i]: vote for i, vote in rule.votes.items()}, rule.needed)
    return Gate(rule.every, [renumbered(part, places) for part in rule.parts])


def _settler(rule: Gate, first: int) -> tuple[Callable[[Array], Array], int]:
    """Return a function that marks all quotas of a decided gate alike, and where they end.

    Its columns begin at `first`. The function returns _MET, _FAILED or 1 (open) for each row.
    """
    columns, inner, stop = [], [], first
    for part in rule.parts:
        if isinstance(part, Threshold):
            columns.append(stop)
            stop += 1
        else:
            settle_part, stop = _settler(part, stop)
            inner.append(settle_part)
    unanimous, decisive = (_MET, _FAILED) if rule.every else (_FAILED, _MET)

    def settle(lacking: Array) -> Array:
        parts = np.column_stack([lacking[:, columns], *(part(lacking) for part in inner)])
        state = np.where((parts == unanimous).all(axis=1), unanimous, 1)
        state[(parts == decisive).any(axis=1)] = decisive
        lacking[state != 1, first:stop] = state[state != 1, None]
        return state

    return settle, stop


def _roll(quotas: Sequence[Threshold], n: int) -> tuple[list[Group], list[tuple[int, ...]]]:
    """Group the voters who count alike in every quota: chamber by chamber, the heaviest first."""
    alike: dict[tuple[int, ...], list[int]] = {}
    for i in range(n):
        alike.setdefault(tuple(quota.votes.get(i, 0) for quota in quotas), []).append(i)

    def rank(votes: tuple[int, ...]) -> tuple[object, ...]:
        pull = sum(vote / quota.needed for vote, quota in zip(votes, quotas, strict=True))
        return [vote > 0 for vote in votes], pull, votes

    order = sorted(alike, key=rank, reverse=True)
    return [tuple(alike[votes]) for votes in order], order


def _sums_to_come(votes: Array, sizes: Sequence[int], needed: int, most: int) -> dict[int, Array]:
    """Map each group to the totals that the later ones can give, while those are few."""
    beginnings = list(accumulate((s + 1 for s in sizes), lambda a, b: min(a * b, most)))
    sums, found = np.zeros(1, dtype=votes.dtype), {}
    for k in reversed(range(len(sizes))):
        found[k] = sums
        if votes[k]:
            if len(sums) * (sizes[k] + 1) > 2 * beginnings[k]:
                break
            added = np.arange(sizes[k] + 1, dtype=votes.dtype) * votes[k]
            # The rows are in order already, so merging them beats the hashing of np.unique.
            sums = np.sort(np.minimum(added[:, None] + sums, needed), axis=None, kind="stable")
            sums = sums[np.append(True, sums[1:] != sums[:-1])]
    return found


def is_descending(rule: Rule, n: int) -> bool:
    """Whether no voter in the roll call has more votes, in any quota, than an earlier one."""
    _, order = _roll(thresholds(rule), n)
    return all(all(map(ge, earlier, later)) for earlier, later in pairwise(order))


def diagram_of_rule(rule: Rule, n: int, budget: int = MAX_CELLS) -> Diagram:
    """Build a rule's diagram, in which a situation is the votes that each quota still lacks."""
    quotas = thresholds(rule)
    groups, order = _roll(quotas, n)
    sizes = list(map(len, groups))
    totals = [sum(quota.votes.values()) for quota in quotas]
    votes = np.array(order, dtype=np.int64 if max(totals).bit_length() <= WORD else object)
    remaining = np.array(totals, votes.dtype) - np.cumsum(votes * np.array(sizes)[:, None], axis=0)
    most = min(_MOST_SUMS, budget // 8) // (LONG_COST if votes.dtype == object else 1)
    sums = {
        column: _sums_to_come(votes[:, column], sizes, quota.needed, most)
        for column, quota in enumerate(quotas)
        if max(quota.votes.values()) > 1
    }
    settle, _ = _settler(Gate(True, [rule]), 0)

    def advance(k: int, lacking: Array, ayes: Array) -> Array:
        lacking = np.where(lacking > 0, np.maximum(lacking - ayes[:, None] * votes[k], 0), lacking)
        lacking[lacking > remaining[k]] = _FAILED
        for column, to_come in sums.items():
            if k in to_come:  # lacking 7 is lacking 10, if the rest can give only 0, 5 or 10
                short = lacking[:, column] > 0
                possible = to_come[k]
                lacking[short, column] = possible[np.searchsorted(possible, lacking[short, column])]
        settle(lacking)
        return lacking

    start = np.array([quota.needed for quota in quotas], dtype=votes.dtype)
    return Diagram.of_situations(groups, start, advance, lambda last: last[:, 0] == _MET, budget)
