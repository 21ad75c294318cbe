import tracemalloc

import joblib
import numpy as np
import pytest

import shapgame as sg
from shapgame.models import parallel

X = np.random.default_rng(0).normal(size=(14, 9))


def explanations(n_jobs):
    first, second = np.random.default_rng(1).normal(size=(2, 9, 33))

    def network(rows):
        return np.tanh(rows @ first) @ second[0]

    results = [
        sg.explain(network, X[:4], X[4:], n_jobs=n_jobs),
        sg.explain(network, X[:4], X[4:], method="kernel", budget=100, n_jobs=n_jobs),
        sg.lime(network, X[:4], sg.GaussianConditional(X), budget=100, n_jobs=n_jobs),
        sg.explain(lambda texts: list(map(len, texts)), ["a bc", "d"], sg.Words(), n_jobs=n_jobs),
    ]
    return [(e.values.tolist(), e.base_values.tolist(), e.stderr.tolist()) for e in results]


@pytest.fixture
def small_tasks(monkeypatch):
    monkeypatch.setattr(parallel, "_TASK_INPUTS", 1)


def test_processes_and_threads_give_identical_results(small_tasks):
    alone = explanations(None)
    assert explanations(2) == alone
    with joblib.parallel_config("threading"):
        assert explanations(3) == alone


def test_a_dask_cluster_gives_identical_results(small_tasks):
    import distributed

    alone = explanations(None)
    options = {"host": "127.0.0.1", "dashboard_address": None, "threads_per_worker": 1}
    options["scheduler_kwargs"] = {"dashboard": False, "dashboard_address": "127.0.0.1:0"}
    with (
        distributed.LocalCluster(n_workers=2, **options) as cluster,
        distributed.Client(cluster) as client,
        joblib.parallel_config("dask"),
    ):
        assert explanations(-1) == alone
        done = client.run(lambda dask_worker: dask_worker.state.executed_count)
        assert sum(done.values()) >= 14


def test_a_workers_error_names_the_row_of_the_whole(small_tasks):
    def model(rows):
        return np.where(rows[:, 0] == X[3, 0], np.nan, 0)

    with joblib.parallel_config("threading"), pytest.raises(sg.ModelError, match="row 3 with"):
        sg.explain(model, X[:4], X[4:], n_jobs=2)


def test_memory_does_not_grow_with_the_rows():
    def peak(count):
        rows = np.random.default_rng(0).normal(size=(count, 6))
        tracemalloc.start()
        sg.explain(lambda batch: batch[:, 0] * batch[:, 1], rows, rows[:100])
        most = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return most

    assert peak(600) < peak(100) + 2**21  # all the hybrids together would take 175 MiB
