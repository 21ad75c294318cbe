"""The parts of the default estimator, against sums over every coalition."""

import numpy as np
import pytest

from shapgame.sampling.design import paired_design
from shapgame.sampling.gaussian_process.covariance import Kernel
from shapgame.sampling.gaussian_process.link import cross_fit
from tests.sampling.known import tabulated


@pytest.mark.parametrize("n", [5, 6, 7, 8])
def test_the_kernels_shapley_moments(n):
    signs = 2.0 * (np.arange(2**n)[:, None] >> np.arange(n) & 1) - 1
    kernel = Kernel(np.linspace(0.1, 0.9, n), 1.3, 0.4)
    covariance = kernel.factor * np.sinh(signs * kernel.theta @ signs.T)
    assert kernel.covariance(signs, signs) == pytest.approx(covariance)
    covariance += 0.4 * (np.eye(2**n) - np.eye(2**n)[::-1])
    place = 2 ** np.arange(n)
    shapley = np.array([tabulated(lambda p, v=v: v[p @ place], n).truth for v in np.eye(2**n)])
    tied = covariance @ shapley
    assert kernel.shapley(signs[1:]) == pytest.approx(tied[1:])
    assert kernel.shapley_variance() == pytest.approx((shapley * tied).sum(axis=0))


def test_a_link_has_no_shapley_value_of_its_own():
    signs = np.random.default_rng(0).choice([-1.0, 1.0], (200, 10))
    links, unseen = cross_fit(signs, np.tanh(signs @ np.linspace(-0.5, 1, 10)))
    assert unseen.std() > 0.1
    for link in links:
        truth = tabulated(lambda present, link=link: link.at(2.0 * present - 1), 10).truth
        assert np.abs(truth).max() < 1e-12


def test_a_balanced_design_confounds_fewer_interactions():
    def confounding(balanced):
        design = paired_design(20, 200, 0, balanced, 0)
        signs = 2.0 * design.members()[design.size > 6][:70] - 1
        return np.mean(np.triu(signs @ signs.T, 1) ** 4)

    assert confounding(200) < 0.7 * confounding(0)
