import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from shapgame.sampling.permutation import permutation_sampling
from tests.sampling.known import recording


@given(st.integers(2, 7), st.integers(2, 5), st.integers(0, 99))
def test_it_is_the_mean_marginal_over_the_orders_and_their_reverses(n, count, seed):
    table = np.random.default_rng(seed).normal(size=2**n)
    evaluate, seen = recording(lambda present: table[present @ 2 ** np.arange(n), None])
    values, _ = permutation_sampling(evaluate, n, count, table[[0, -1], None], seed)

    # The first half of the coalitions are the orders' beginnings. Early players are in the most.
    beginnings = np.array([list(row) for row in seen]).reshape(2, count, n - 1, n)[0]
    added = [[] for _ in range(n)]
    for order in np.argsort(-beginnings.sum(axis=1)):
        for arrivals in (order, order[::-1]):
            for k, player in enumerate(arrivals):
                before = sum(2 ** arrivals[:k])
                added[player].append(table[before + 2**player] - table[before])
    assert values[:, 0] == pytest.approx(np.mean(added, axis=1))
