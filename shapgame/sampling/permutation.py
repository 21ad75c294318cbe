"""Permutation sampling (Castro, Gómez and Tejada, 2009), with each order also run backwards."""

import numpy as np

from shapgame.sampling.numerics import Evaluate, Floats, batches, student, unit_of


def _marginals(evaluate: Evaluate, orders: Floats, ends: Floats) -> Floats:
    """Return each player's mean marginal contribution in an order and its reverse."""
    count, n = orders.shape
    places, odd = np.argsort(orders, axis=1, kind="stable"), []
    for rows in batches(count * (n - 1), 2 * n):
        order, step = np.divmod(np.arange(rows.start, rows.stop, dtype=np.int64), n - 1)
        arrived = places[order] <= step[:, None]
        first, rest = np.split(evaluate(np.concatenate([arrived, ~arrived])), 2)
        odd.append(first / 2 - rest / 2)
    half = np.broadcast_to(ends[1] / 2 - ends[0] / 2, (count, 1, ends.shape[1]))
    walk = np.concatenate([-half, np.concatenate(odd).reshape(count, n - 1, -1), half], axis=1)
    return np.take_along_axis(np.diff(walk, axis=1), places[:, :, None], axis=1)


def sample_orders(
    evaluate: Evaluate, n: int, count: int, ends: Floats, seed: int
) -> tuple[Floats, Floats]:
    """Average over `count` orders and their reverses; `ends` holds v(∅) and v(N)."""
    rng = np.random.default_rng(seed)
    draws = (rng.random((rows.stop - rows.start, n)) for rows in batches(count, 2 * n * n))
    marginals = np.concatenate([_marginals(evaluate, orders, ends) for orders in draws])
    unit = unit_of(marginals.reshape(count * n, -1))
    marginals /= unit
    values = marginals.mean(axis=0)
    squares = (marginals - values) ** 2
    # A player who was never pivotal has no spread, and is not thereby known. So, as far as its
    # marginals tie, it gets a third of one more, as far out as those that carry the variance.
    jump = (squares**2).sum(axis=(0, 1)) / np.maximum(squares.sum(axis=(0, 1)), 1e-300)
    tied = (np.diff(np.sort(marginals, axis=0), axis=0) < 1e-12).mean(axis=0)
    variance = (squares.sum(axis=0) + tied * jump / 3) / (count * (count - 1))
    return values * unit, np.sqrt(variance) * student(count - 1) * unit
