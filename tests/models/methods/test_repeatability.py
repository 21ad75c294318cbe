"""A model whose output is no function of its row is not explained in silence."""

import warnings

import numpy as np
import pytest

import shapgame as sg
from tests.models.brute import bumpy

X = np.random.default_rng(0).normal(size=(12, 8))


@pytest.mark.parametrize("options", [{}, {"method": "sampling"}])
def test_a_scaler_that_is_fitted_to_each_batch(options):
    with pytest.warns(UserWarning, match="depends on the other rows"):
        sg.explain(lambda rows: rows[:, 0] - rows[:, 0].mean(), X[:2], X[2:], **options)


def test_a_random_model():
    rng = np.random.default_rng(0)
    with pytest.warns(UserWarning, match="random"):
        sg.explain(lambda texts: rng.normal(size=len(texts)), "a good film", sg.Words())


@pytest.mark.parametrize("dtype", [np.float16, np.float64])
@pytest.mark.parametrize("offset", [0, 1e3])
def test_rounding_is_no_cause_for_a_warning(dtype, offset):
    with warnings.catch_warnings(action="error"):
        for row in X[:3]:
            for background in (X, row):
                sg.explain(lambda rows: (bumpy(rows) + offset).astype(dtype), row, background)
