from itertools import product
from math import comb

import numpy as np
import pytest
from sklearn.linear_model import LinearRegression

import shapgame as sg
from tests.models.brute import Counted, bumpy, table_of


@pytest.mark.parametrize("n", [1, 4, 30])
def test_it_recovers_a_linear_model_with_fidelity_one(n):
    rng = np.random.default_rng(0)
    X, slopes = rng.normal(size=(12, n)), rng.normal(size=n)
    model = Counted(lambda rows: rows @ slopes + 7)
    e = sg.lime(model, X[:2], X[2:], budget=200)
    assert e.method == "lime" and sum(model.sizes) <= 2 * 200 * 10
    np.testing.assert_allclose(e.values, slopes * (X[:2] - X[2:].mean(axis=0)), atol=1e-10)
    np.testing.assert_allclose(e.base_values, X[2:].mean(axis=0) @ slopes + 7)
    np.testing.assert_allclose(e.fidelity, 1, atol=1e-12)


def test_it_is_weighted_least_squares_and_samples_converge_on_it():
    X = np.random.default_rng(0).normal(size=(4, 10))
    present = np.array(list(product([0, 1], repeat=10)))[:, ::-1]
    weights = [np.exp(-(1 - s / 10) / 0.5**2) / comb(10, s) for s in present.sum(axis=1)]
    table = table_of(bumpy, X[0], X[1:])
    fit = LinearRegression().fit(present, table, weights)
    e = sg.lime(bumpy, X[0], X[1:], kernel_width=0.5)[0]
    np.testing.assert_allclose([*e.values, e.base_values], [*fit.coef_, fit.intercept_])
    assert e.fidelity == pytest.approx(fit.score(present, table, weights)) and e.fidelity < 0.95
    assert not e.stderr.any() and "Fidelity" in str(e)
    runs = [sg.lime(bumpy, X[0], X[1:], kernel_width=0.5, budget=300, seed=s) for s in range(40)]
    covered = [np.abs(run.values - fit.coef_) < 1.96 * run.stderr for run in runs]
    assert 0.9 <= np.mean(covered) <= 0.99


def test_a_constant_model_and_a_row_like_its_background():
    for e in (sg.lime(lambda r: np.full(len(r), 0.1), [1, 2], [0, 0]), sg.lime(bumpy, [1], [1])):
        assert not e.values.any() and e.fidelity.tolist() == [1]


@pytest.mark.parametrize(
    ("options", "said"),
    [
        ({"budget": 5}, "at least 32"),
        ({"kernel_width": 0}, "positive"),
        ({"kernel_width": 0.01}, "apart"),
    ],
)
def test_refusals(options, said):
    with pytest.raises(sg.InputError, match=said):
        sg.lime(bumpy, np.ones(8), np.zeros(8), **options)
