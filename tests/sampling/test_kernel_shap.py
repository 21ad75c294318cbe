from math import comb

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from shapgame.sampling.dispatch import estimate
from tests.sampling.known import recording


@given(st.integers(6, 9), st.integers(0, 99))
def test_it_is_the_constrained_weighted_least_squares_fit(n, seed):
    table = np.random.default_rng(seed).normal(size=2**n)
    evaluate, seen = recording(lambda present: table[present @ 2 ** np.arange(n)])
    values = estimate(evaluate, n, 8 * n, "kernel", seed).values[:, 0]

    sample = np.array([list(row) for row in seen[2:]])  # ∅ and N come first
    sizes = sample.sum(axis=1).tolist()
    stands_for = np.array([comb(n, s) / sizes.count(s) for s in sizes])
    weight = stands_for / [comb(n, s) * s * (n - s) for s in sizes]
    gains = table[sample @ 2 ** np.arange(n)] - table[0]
    # The normal equations, with a Lagrange multiplier for the sum.
    system = np.block([[sample.T * weight @ sample, np.ones((n, 1))], [np.ones(n), 0]])
    solved = np.linalg.solve(system, [*(weight * gains @ sample), table[-1] - table[0]])
    assert values == pytest.approx(solved[:n], abs=1e-8)
