import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from shapgame.sampling.float_tables import by_definition, solve_tables
from tests import naive


@given(st.integers(1, 7), st.integers(0, 99))
def test_both_routes_match_brute_force(n, seed):
    tables = np.random.default_rng(seed).integers(-50, 50, (2, 2**n))
    truth = np.array([naive.shapley(table) for table in tables.tolist()], dtype=float)
    assert solve_tables(tables.astype(float), 0) == pytest.approx(truth, abs=1e-11)
    assert by_definition(tables, range(n)) == pytest.approx(truth.T, abs=1e-11)


def test_a_null_player_gets_exactly_zero():
    tables = np.random.default_rng(0).normal(size=(20, 2**7)).repeat(2, axis=1)
    assert not solve_tables(tables, 1e-12)[:, 0].any()
