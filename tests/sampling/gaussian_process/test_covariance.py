import numpy as np
import pytest

from shapgame.sampling.gaussian_process.covariance import Covariance
from tests.sampling.known import tabulated


@pytest.mark.parametrize("n", [5, 6, 7, 8])
def test_the_shapley_moments_match_sums_over_every_coalition(n):
    signs = 2.0 * (np.arange(2**n)[:, None] >> np.arange(n) & 1) - 1
    prior = Covariance(np.linspace(0.1, 0.9, n), 1.3, 0.4)
    covariance = prior.factor * np.sinh(signs * prior.theta @ signs.T)
    assert prior.between(signs, signs) == pytest.approx(covariance)
    covariance += 0.4 * (np.eye(2**n) - np.eye(2**n)[::-1])
    place = 2 ** np.arange(n)
    shapley = np.array([tabulated(lambda p, v=v: v[p @ place], n).truth for v in np.eye(2**n)])
    tied = covariance @ shapley
    assert prior.shapley(signs[1:]) == pytest.approx(tied[1:])
    assert prior.shapley_variance() == pytest.approx((shapley * tied).sum(axis=0))
