import pickle

import numpy as np
import pytest
import sympy
from hypothesis import given
from hypothesis import strategies as st
from threadpoolctl import threadpool_limits

import shapgame as sg
from shapgame.sampling.dispatch import default_budget, estimate, least_budget
from tests import naive
from tests.sampling.known import random_unanimities, unanimities, voting

METHODS = ["auto", "kernel", "sampling"]
each_method = pytest.mark.parametrize("method", METHODS)


def recording(evaluate):
    seen = []

    def recorded(present):
        seen.extend(map(bytes, present))
        return evaluate(present)

    return recorded, seen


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


@pytest.mark.parametrize("method", ["auto", "kernel"])
@pytest.mark.parametrize(("n", "budget"), [(8, 254), (10, 500), (13, 6000), (14, 16000)])
def test_no_coalition_is_paid_for_twice(method, n, budget):
    evaluate, seen = recording(lambda present: present.sum(axis=1))
    estimate(evaluate, n, budget, method, 3)
    assert len(set(seen)) == len(seen) == budget


@each_method
@pytest.mark.parametrize("n", [1, 2, 3, 7])
def test_a_full_budget_is_exact(method, n):
    table = np.random.default_rng(n).integers(-50, 50, 2**n).tolist()
    result = sg.estimate_shapley(sg.Game.from_array(table, order="binary"), 10**12, method)
    assert result.values == pytest.approx([float(x) for x in naive.shapley(table)], abs=1e-12)
    assert result.exhaustive and result.evaluations == 2**n and not result.stderr.any()
    assert not isinstance(result, sg.Allocation)


@each_method
@pytest.mark.parametrize("n", [4, 20, 300])
@pytest.mark.parametrize("scale", [0, 1e-200, 1, 1e200])
def test_additive_and_constant_games_are_recovered_at_any_scale(method, n, scale):
    weights = np.random.default_rng(0).normal(size=n) * scale
    result = estimate(lambda present: present @ weights + 3 * scale, n, 5 * n, method)
    assert np.abs(result.values[:, 0] - weights).max() <= 1e-9 * scale
    assert result.stderr.max() <= 1e-9 * scale


@each_method
def test_a_huge_baseline_changes_nothing(method):
    game = sg.Game.from_array(np.random.default_rng(0).integers(0, 99, 2**8), order="binary")
    plain, raised = (sg.estimate_shapley(g, 100, method) for g in (game, game + 10**30))
    assert plain.values.tolist() == raised.values.tolist()


@each_method
def test_each_output_is_estimated_as_if_alone(method):
    games = [random_unanimities(15, 20, 6, seed) for seed in (0, 1)]
    scales = [1e-9, 1e9]
    both = estimate(lambda p: np.stack([g.evaluate(p) for g in games], 1) * scales, 15, 200, method)
    for k, game in enumerate(games):
        alone = estimate(game.evaluate, 15, 200, method)
        assert both.values[:, k] / scales[k] == pytest.approx(alone.values[:, 0], abs=1e-6)
        assert both.stderr[:, k] / scales[k] == pytest.approx(alone.stderr[:, 0], abs=1e-6)


@each_method
def test_the_seed_decides_the_result_and_the_thread_count_does_not(method):
    weights = np.arange(1, 41)

    def run(threads, seed):
        with threadpool_limits(threads):
            result = estimate(lambda present: np.sqrt(present @ weights), 40, 700, method, seed)
        return result.values.tolist(), result.stderr.tolist()

    assert run(1, 5) == run(2, 5) != run(1, 6)


@each_method
def test_a_vote_that_shows_few_swings_is_not_taken_for_known(method):
    game = voting(np.arange(10, 30), 0.5)
    for seed in range(8):
        values, stderr, _ = estimate(game.evaluate, 20, 80, method, seed)
        assert np.mean(np.abs(values[:, 0] - game.truth) <= 2 * stderr[:, 0]) >= 0.7


@each_method
def test_a_rare_event_leaves_doubt(method):
    game = unanimities(60, [range(50)], np.ones(1))
    values, stderr, _ = estimate(game.evaluate, 60, 480, method)
    assert stderr.min() > 0
    assert np.mean(np.abs(values[:, 0] - game.truth) <= 2 * stderr[:, 0]) >= 0.85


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
        (30, (200, "auto", -1), "seed must not be negative"),
        (30, (200, "auto", None), "seed must be a whole number"),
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


def test_the_default_budget_is_always_accepted():
    assert all(least_budget(n) <= default_budget(n) <= 2**n for n in range(1, 2000))
