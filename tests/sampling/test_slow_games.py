"""Estimates of games that are worth sharing out, resuming or remarking on."""

import threading

import joblib
import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression

import shapgame as sg

WEIGHTS = np.random.default_rng(0).random(15)


@pytest.mark.parametrize("method", ["auto", "sampling"])
def test_workers_share_the_coalitions_and_change_no_bit(method):
    threads = set()

    def f(present):
        threads.add(threading.get_ident())
        return np.sqrt(present @ WEIGHTS) + 1e-9 * len(present)  # it even depends on its batch

    game = sg.Game.from_batch(15, f)
    alone = sg.estimate_shapley(game, 300, method)
    with joblib.parallel_config("threading"):
        shared = sg.estimate_shapley(game, 300, method, n_jobs=2)
    assert shared.to_json() == alone.to_json() and len(threads) > 1


def test_an_interrupted_estimate_resumes():
    calls = []

    def f(coalition):
        calls.append(coalition)
        if len(calls) == 150:
            raise KeyboardInterrupt
        return sum(coalition) ** 0.5

    game = sg.Game.from_function(15, f)
    with pytest.raises(KeyboardInterrupt):
        sg.estimate_shapley(game, 200)
    resumed = sg.estimate_shapley(game, 200)
    assert len(calls) == 201  # only the one that was cut short is repeated
    assert resumed.to_json() == sg.estimate_shapley(sg.Game.from_function(15, f), 200).to_json()


def test_an_estimate_reports_the_coalitions_that_were_too_small():
    X, y = [[0], [1], [2]], [0, 1, 1]
    estimate = sg.estimate_shapley(sg.data_game(LogisticRegression(), X, y, (X, y)), 8)
    assert "4 of the 8 coalitions" in str(estimate)


def test_a_frame_holds_each_interval():
    values, stderr = np.array([1.0, 2.0]), np.array([0.5, 0.0])
    frame = sg.Estimate(("A", "B"), values, stderr, "kernel", 4, 4, 0).to_frame()
    assert list(frame.index) == ["A", "B"] and list(frame) == ["value", "stderr", "low", "high"]
    np.testing.assert_allclose(frame, [[1, 0.5, 0.02, 1.98], [2, 0, 2, 2]], atol=1e-4)


def test_no_workers_is_refused():
    with pytest.raises(sg.InputError, match="n_jobs"):
        sg.estimate_shapley(sg.Game.from_function(3, len), 8, n_jobs=0)
