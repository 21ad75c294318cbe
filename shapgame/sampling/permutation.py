"""Permutation sampling (Castro, Gómez and Tejada, 2009), with each order also run backwards.

The Shapley value is the mean marginal contribution over all orders of arrival. The mean over some
random orders is an unbiased estimate of it:

    for order in random_orders:
        for arrivals in (order, order[::-1]):
            for k, player in enumerate(arrivals):
                added[player].append(v(arrivals[: k + 1]) - v(arrivals[:k]))
    value = {player: mean(added[player]) for player in players}

The code below does this for many orders at once. The standard error comes from the spread between
orders.
"""

import numpy as np

from shapgame.sampling.blind_spots import coarseness
from shapgame.sampling.numerics import TINY, Evaluate, Floats, batches, student_factor, unit_of

# A player who was never pivotal has no spread, and is not thereby known. All chosen by hand.
_BORROWED_SHARE = 0.45  # of the spread of the players who have one,
_MOST_BORROWED = 0.8  # but at most this many times the mean spread of all players,
_MOST_JUMPS = 1.3  # and at most this many jumps' worth
_UNSEEN_ORDERS = 0.7  # in so many more orders, a player could lose its whole value


def _marginals(evaluate: Evaluate, draws: Floats, ends: Floats) -> Floats:
    """Return each player's mean marginal contribution in an order and its reverse.

    Each row of random `draws` sorts into one order.
    """
    count, n = draws.shape
    places = np.argsort(draws, axis=1, kind="stable")
    # The reverse order passes through the complements, so (v(S) - v(N∖S)) / 2 serves for both.
    odd = []
    for rows in batches(count * (n - 1), 2 * n):
        order, step = np.divmod(np.arange(rows.start, rows.stop, dtype=np.int64), n - 1)
        arrived = places[order] <= step[:, None]
        first, rest = np.split(evaluate(np.concatenate([arrived, ~arrived])), 2)
        odd.append(first / 2 - rest / 2)
    half = np.broadcast_to(ends[1] / 2 - ends[0] / 2, (count, 1, ends.shape[1]))
    walk = np.concatenate([-half, np.concatenate(odd).reshape(count, n - 1, -1), half], axis=1)
    return np.take_along_axis(np.diff(walk, axis=1), places[:, :, None], axis=1)


def _variance(marginals: Floats) -> Floats:
    """Return the variance of each player's mean, from marginals of at most 1, orders by players.

    As far as a player's marginals tie, or one outweighs the rest, their spread says little: a rare
    jump may not have come yet. The player then borrows from the spread of the others. If nobody
    has any, a game of few values may still hold an exception, in which one pays the rest.
    """
    count, values = len(marginals), marginals.mean(axis=0)
    squares = (marginals - values) ** 2
    spread = squares.sum(axis=0)
    tied = (np.diff(np.sort(marginals, axis=0), axis=0) < 1e-12).mean(axis=0)
    # The square of a jump is that of the deviations which carry the variance.
    jump = (squares**2).sum() / (spread.sum() + TINY)
    of_others = spread.sum() / max(int(np.count_nonzero(spread > 1e-20)), 1)
    loan = min(_BORROWED_SHARE * of_others, _MOST_BORROWED * spread.mean(), _MOST_JUMPS * jump)
    exception = _UNSEEN_ORDERS * coarseness(marginals) * (np.abs(values) + np.abs(values).mean())
    lopsided = (squares.max(axis=0) / (spread + TINY)) ** 2  # about 1 if one order carries all
    borrowed = loan * np.maximum(tied, lopsided)
    spread = np.maximum(spread + borrowed, tied * exception**2)
    return np.asarray(spread / (count * (count - 1)))


def permutation_sampling(
    evaluate: Evaluate, n: int, count: int, ends: Floats, seed: int
) -> tuple[Floats, Floats]:
    """Average over `count` orders and their reverses; `ends` holds v(∅) and v(N)."""
    rng = np.random.default_rng(seed)
    runs = (rng.random((rows.stop - rows.start, n)) for rows in batches(count, 2 * n * n))
    marginals = np.concatenate([_marginals(evaluate, draws, ends) for draws in runs])
    unit = unit_of(marginals.reshape(count * n, -1))
    marginals /= unit
    variance = np.column_stack([_variance(marginals[:, :, k]) for k in range(len(unit))])
    return marginals.mean(axis=0) * unit, np.sqrt(variance) * student_factor(count - 1) * unit
