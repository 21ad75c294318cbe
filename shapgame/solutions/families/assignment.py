"""Assignment games: only single players and mixed pairs matter to the core and the nucleolus.

In the core each pair of a best matching splits just its own gain, and whoever is left over gets 0.
So the payoffs u of the matched buyers settle everything. Every other condition has the form
u[p] - u[q] + slack[p, q] ≥ 0, where the last index stands for the constant 0.
"""

from collections.abc import Sequence

import numpy as np
import sympy

from shapgame.errors import LimitError
from shapgame.exact.numbers import Exact
from shapgame.exact.vector import Array, Vector
from shapgame.games.families.assignment import AssignmentGame, best_matching
from shapgame.solutions.shortcuts import (
    core_nucleolus,
    core_point,
    core_tests,
    why_totally_balanced,
)

MAX_NUCLEOLUS_PAIRS = 200


class _Market:
    """A best matching, and the conditions that the core puts on its buyers' payoffs."""

    def __init__(self, game: AssignmentGame) -> None:
        self._game, gains = game, game.gains
        self._rows, self._columns = rows, columns = best_matching(gains)
        self._own = own = gains[rows, columns]
        # Each player's best trade with someone who is left over; staying alone gains 0.
        buyer_outside = np.delete(gains[rows], columns, axis=1).max(axis=1, initial=0)
        seller_outside = np.delete(gains[:, columns], rows, axis=0).max(axis=0, initial=0)
        self.slack = np.zeros((len(own) + 1, len(own) + 1), dtype=gains.dtype)
        self.slack[:-1, :-1] = own - gains[np.ix_(rows, columns)]  # buyer p with seller q
        self.slack[:-1, -1] = -buyer_outside
        self.slack[-1, :-1] = own - seller_outside

    def payoffs(self, u: Array, scale: int = 1) -> list[Exact]:
        """Return everyone's payoff, given `scale` times the numerators of the matched buyers'."""
        game = self._game
        numerators = np.zeros(game.n, dtype=object)
        numerators[self._rows] = u
        numerators[len(game.buyers) + self._columns] = self._own.astype(object) * scale - u
        return [sympy.Rational(p, scale * game.denominator) for p in numerators]


@core_point.register
def _lowest_prices(game: AssignmentGame) -> Sequence[Exact]:
    """Start each buyer at the most that they could get, and lower it only as a condition forces."""
    market = _Market(game)
    u = market.slack[-1]
    while ((lower := (u[:, None] + market.slack).min(axis=0)) < u).any():
        u = lower
    return market.payoffs(u[:-1].astype(object))


def _level_out(slack: Array) -> tuple[Array, int, list[int]]:
    """Raise the least slack as far as it goes, which is to the least mean of a cycle (Karp, 1978).

    Return the changes to u that do so, their denominator, and such a cycle.
    """
    size = len(slack)
    slack = Vector.from_integers(slack).numerators(2 * size.bit_length() + 3).copy()
    np.fill_diagonal(slack, slack.max() + 1)  # so that staying put is never the least cycle
    walks = np.zeros((size + 1, size), dtype=slack.dtype)  # the least, by their steps and their end
    for steps in range(size):
        walks[steps + 1] = (walks[steps, :, None] + slack).min(axis=0)
    # Karp's means have denominators of at most `size`, so at this resolution their order is exact.
    rises, lengths = (walks[-1] - walks[:-1]).astype(object), np.arange(size, 0, -1, dtype=object)
    means = rises * size**2 // lengths[:, None]
    end = means.max(axis=0).argmin()
    steps = means[:, end].argmax()
    mean = sympy.Rational(rises[steps, end], lengths[steps])
    counts = np.arange(size + 1).astype(slack.dtype)
    change = (walks * mean.q - counts[:, None] * mean.p).min(axis=0)

    tight = slack * mean.q + change[:, None] - change == mean.p
    while (tight & (dead_ends := ~tight.any(axis=1))).any():
        tight[:, dead_ends] = False
    path = [int(dead_ends.argmin())]
    while (onward := int(tight[path[-1]].argmax())) not in path:
        path.append(onward)
    return change.astype(object), mean.q, path[path.index(onward) :]


@core_nucleolus.register
def _nucleolus(game: AssignmentGame) -> Sequence[Exact]:
    """Raise the least slack, tie together the pairs that stop it going higher, and repeat.

    The slacks round a cycle have a fixed sum, so once they all equal its mean none can rise without
    another falling. From then on the cycle's buyers move as one group.
    """
    if min(game.gains.shape) > MAX_NUCLEOLUS_PAIRS:
        raise LimitError(
            f"The nucleolus of an assignment game is found for up to {MAX_NUCLEOLUS_PAIRS} players "
            f"on its shorter side, and this one has {min(game.gains.shape):,}. core(game).point "
            "gives stable payoffs at any size."
        )
    market = _Market(game)
    slack, scale = market.slack.astype(object), 1
    u, group = np.zeros(len(slack), dtype=object), np.arange(len(slack))
    while len(slack) > 1:
        change, finer, cycle = _level_out(slack)
        u, scale = u * finer + change[group], scale * finer
        slack = slack * finer + change[:, None] - change
        # Of the conditions between two groups, only the tightest can matter.
        first, *rest = sorted(cycle)
        slack[first] = slack[cycle].min(axis=0)
        slack[:, first] = slack[:, cycle].min(axis=1)
        slack = np.delete(np.delete(slack, rest, axis=0), rest, axis=1)
        group[np.isin(group, rest)] = first
        group = np.unique(group, return_inverse=True)[1]
    return market.payoffs(u[:-1] - u[-1], scale)


@core_tests.register
def _poorest_and_keenest(game: AssignmentGame, payoffs: Sequence[int]) -> list[int]:
    """Return the player who gets least, and the pair that would gain most by leaving."""
    paid, buyers = np.array(payoffs, dtype=object), len(game.buyers)
    # Efficient payoffs add up to v(N), which tells their unit. If v(N) is 0, any unit will do.
    worth = int(game.worth * game.denominator) or 1
    excess = game.gains.astype(object) * paid.sum() - (paid[:buyers, None] + paid[buyers:]) * worth
    buyer, seller = divmod(int(excess.argmax()), len(game.sellers))
    return [1 << int(paid.argmin()), 1 << buyer | 1 << (buyers + seller)]


@why_totally_balanced.register
def _every_subgame(game: AssignmentGame) -> str | None:
    return "so is every assignment game (Shapley and Shubik, 1971)"
