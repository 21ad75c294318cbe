import json
import pickle

import numpy as np
import pytest
import sympy
from hypothesis import given
from hypothesis import strategies as st

import shapgame as sg
from shapgame.sampling.dispatch import least_budget
from tests import naive
from tests.sampling.known import recording

METHODS = ["auto", "kernel", "sampling", "regression"]
each_method = pytest.mark.parametrize("method", METHODS)


@each_method
@given(st.integers(1, 9), st.floats(0, 1), st.integers(0, 99), st.sampled_from([2, 1000]))
def test_keeps_to_the_budget_and_sums_to_the_total(method, n, share, seed, levels):
    table = np.random.default_rng(seed).integers(0, levels, 2**n)
    budget = round(least_budget(n) + share * (2**n - least_budget(n)))
    evaluate, seen = recording(lambda present: table[present @ 2 ** np.arange(n)])
    result = sg.estimate_shapley(sg.Game.from_batch(n, evaluate), budget, method, seed)
    assert len(seen) == result.evaluations <= budget
    assert result.total == pytest.approx(table[-1] - table[0], abs=1e-9)
    assert np.isfinite(result.stderr).all()


@each_method
@pytest.mark.parametrize("n", [1, 2, 3, 7])
def test_a_full_budget_is_exact(method, n):
    table = np.random.default_rng(n).integers(-50, 50, 2**n).tolist()
    result = sg.estimate_shapley(sg.Game.from_array(table, order="binary"), 10**12, method)
    assert result.values == pytest.approx([float(x) for x in naive.shapley(table)], abs=1e-12)
    assert result.exhaustive and result.evaluations == 2**n and not result.stderr.any()
    assert not isinstance(result, sg.Allocation)


@each_method
def test_a_huge_baseline_changes_nothing(method):
    game = sg.Game.from_array(np.random.default_rng(0).integers(0, 99, 2**8), order="binary")
    plain, raised = (sg.estimate_shapley(g, 100, method) for g in (game, game + 10**30))
    assert plain.values.tolist() == raised.values.tolist()


@pytest.mark.parametrize(
    ("n", "budget", "asked", "ran"),
    [
        (20, 200, "auto", "gaussian_process"),
        (600, 2400, "auto", "regression"),
        (20, 200, "regression", "regression"),
        (20, 200, "kernel", "kernel"),
        (20, 200, "sampling", "sampling"),
        (5, 200, "auto", "exact"),
        (5, 200, "sampling", "exact"),
    ],
)
def test_the_result_names_the_estimator_that_ran_and_the_name_repeats_it(n, budget, asked, ran):
    game = sg.Game.from_batch(n, lambda present: np.sqrt(present @ np.arange(n)))
    result = sg.estimate_shapley(game, budget, asked, seed=3)
    assert result.method == ran and "auto" not in str(result)
    again = sg.estimate_shapley(game, result.budget, result.method, result.seed)
    assert again.to_json() == result.to_json()


def test_a_sample_without_error_says_what_it_cannot_know():
    result = sg.estimate_shapley(sg.Game.from_batch(30, lambda p: p[:, 0] * 0), 200)
    assert not result.exhaustive and "outside it could differ" in str(result)


def test_the_result_reads_well():
    players = ["<b>", *"BCDEFGHIJK"]
    game = sg.Game.from_batch(players, lambda present: np.sqrt(present @ np.arange(11)))
    result = pickle.loads(pickle.dumps(sg.estimate_shapley(game, 100, "kernel", seed=4)))
    assert (result.method, result.budget, result.seed) == ("kernel", 100, 4)
    assert result["K"] == result.values[-1] and result.players == tuple(players)
    low, high = result.interval(0.99)
    assert (high - low) / 2 == pytest.approx(2.5758 * result.stderr, rel=1e-4)
    assert "100 evaluations" in str(result) and "&lt;b&gt;" in result.to_html()
    with pytest.raises(sg.UnknownPlayerError):
        result["Z"]
    with pytest.raises(sg.InputError, match="between 0 and 1"):
        result.interval(95)


@pytest.mark.parametrize(
    ("n", "arguments", "message"),
    [
        (30, (100,), "least is 120"),
        (2, (3,), "least is 4"),
        (30, (200.5,), "whole number"),
        (30, (float("inf"),), "whole number"),
        (30, (200, "permutations"), "Permutation sampling is 'sampling'"),
        (30, (200, "auto", -1), "seed must be a whole number of at least 0"),
        (30, (200, "auto", None), "seed must be a whole number"),
        (30, (200, "tree"), "one of auto, kernel, sampling"),
        (30, (200, "exact"), "Raise the budget"),
        (3000, (10**5, "gaussian_process"), "Use method='auto'"),
        (30, (True,), "budget must be a whole number"),
        (60, (10**15,), "limit"),
        (5000, (10**5, "kernel"), "method='sampling'"),
    ],
)
def test_bad_requests_are_refused_before_any_evaluation(n, arguments, message):
    with pytest.raises(sg.ShapgameError, match=message):
        sg.estimate_shapley(sg.Game.from_batch(n, lambda present: 1 / 0), *arguments)


def test_values_without_a_float_are_refused():
    with pytest.raises(sg.InputError, match="symbolic"):
        sg.estimate_shapley(sg.Game({"A": sympy.Symbol("a")}), 2)
    with pytest.raises(sg.InputError, match="rescale"):
        sg.estimate_shapley(sg.Game({"A": 10**400}), 2)


def test_an_estimate_as_json():
    game = sg.Game.from_array([0, 5, 3, 10], "AB", order="binary")
    result = sg.estimate_shapley(game, 1e2, "kernel", seed=np.int64(3))
    assert json.loads(json.dumps(result.to_json())) == {
        "players": ["A", "B"],
        "values": [6, 4],
        "stderr": [0, 0],
        "method": "exact",
        "budget": 100,
        "evaluations": 4,
        "seed": 3,
        "exhaustive": True,
    }
