"""What features and data are worth.

pyDVL needs an older numpy, so it runs in an environment of its own. Set PYDVL_PYTHON to that
environment's python; without it, the row has no peer.
"""

import os
import subprocess
import tempfile
import time
import tracemalloc
from functools import partial
from pathlib import Path

import numpy as np
import sage
from lightgbm import LGBMClassifier
from sklearn.datasets import load_breast_cancer, load_diabetes
from sklearn.ensemble import RandomForestRegressor
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.neural_network import MLPClassifier, MLPRegressor
from sklearn.preprocessing import scale

import shapgame as sg
from shapgame.exact.subsets import membership
from tests.benchmarks.harness import Row, seconds

PYDVL = """
import sys, time
import numpy as np
from pydvl.valuation import Dataset, KNNShapleyValuation
from sklearn.neighbors import KNeighborsClassifier

X, y, X2, y2 = np.load(sys.argv[1]).values()
start = time.process_time()
valuation = KNNShapleyValuation(KNeighborsClassifier(5), Dataset(X2, y2), progress=False)
valuation.fit(Dataset(X, y))
print(time.process_time() - start)
"""


def timed(function):
    """Return a function's result and its CPU time."""
    start = time.process_time()
    return function(), time.process_time() - start


def blobs(rows, valid):
    rng = np.random.default_rng(0)
    y = rng.integers(2, size=rows + valid)
    X = rng.normal(size=(len(y), 20)) + y[:, None] / 2
    return X[:rows], y[:rows], (X[rows:], y[rows:])


def neighbours():
    X, y, valid = blobs(10_000, 500)
    ours = min(timed(lambda: sg.knn_shapley(X, y, valid))[1] for _ in range(3))
    work = "knn_shapley, 10,000 rows against 500"
    if not (python := os.environ.get("PYDVL_PYTHON")):
        return Row(work, ours)
    with tempfile.TemporaryDirectory() as folder:
        np.savez(path := Path(folder, "data.npz"), X, y, *valid)
        command = [python, "-W", "ignore", "-c", PYDVL, path]
        run = subprocess.run(command, stdout=subprocess.PIPE, check=True)
    return Row(work, ours, "pyDVL", float(run.stdout), 13)


def many_neighbours():
    data, work = blobs(100_000, 500), "knn_shapley, 100,000 rows against 500"
    tracemalloc.start()
    _, spent = timed(lambda: sg.knn_shapley(*data))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return Row(work, spent), Row(f"{work}: peak memory", peak / 2**20, unit="MiB")


def r_squared():
    rng = np.random.default_rng(0)
    X = rng.normal(size=(1000, 19)) @ rng.normal(size=(19, 19))
    X = np.column_stack([X, X[:, 0] + X[:, 1]])
    y = X @ rng.normal(size=20) + 9 * rng.normal(size=1000)
    for name, rows in (("its own rows", slice(700)), ("other rows", slice(700, None))):
        data = X[:700], y[:700], (X[rows], y[rows])
        _, spent = timed(lambda data=data: sg.shapley(sg.refit_game(LinearRegression(), *data)))
        yield Row(f"R² on {name} among 20 features, one of them collinear", spent)


def cheap_games():
    """Watching a game must not slow it."""
    n, weights = 18, np.arange(18)
    ours = seconds(lambda: sg.Game.from_function(n, len).table)
    yield Row("Table of a cheap function, 18 players", ours)
    ours = seconds(lambda: sg.Game.from_batch(n, lambda present: present @ weights).table)
    theirs = seconds(lambda: membership(np.arange(2**n), n) @ weights)
    yield Row("Table of a cheap batch function, 18 players", ours, "one call", theirs)


def _our_values(make_game, budget):
    game = make_game()
    if budget is None or budget >= 2**game.n:
        return sg.shapley(game).to_numpy()
    return sg.estimate_shapley(game, budget).values


def loss(name, model, X, y, background, reference_budget):
    """Let sage-importance run to its own convergence, and take no longer than it did.

    Past 10 features there is no exact value to compare with. The reference is then an estimate
    from another seed and a far larger budget, whose own error counts against both.
    """
    classifies, n = hasattr(model, "predict_proba"), X.shape[1]
    make_game = partial(
        sg.loss_game, model, X, y, background, "log_loss" if classifies else "squared_error"
    )
    estimator = sage.PermutationEstimator(
        sage.MarginalImputer(model, background),
        "cross entropy" if classifies else "mse",
        random_state=0,
    )
    theirs, allowed = timed(lambda: estimator(X, y, bar=False).values)
    work = f"loss_game of {name}, {n} features"

    game = make_game()
    if 2**n <= reference_budget:
        truth, spent = timed(lambda: sg.shapley(game).to_numpy())
        coalitions = 2**n
    else:
        truth, spent = timed(lambda: sg.estimate_shapley(game, reference_budget, seed=1).values)
        coalitions = reference_budget
    if coalitions == 2**n and spent <= allowed:
        exact = timed(lambda: _our_values(make_game, None))[1]
        yield Row(f"{work}, exact", exact, "sage-importance, estimated", allowed, 1)
        return
    budget = int(min(0.8 * coalitions * allowed / spent, reference_budget / 4))
    ours, used = timed(lambda: _our_values(make_game, max(budget, 4 * n)))
    yield Row(f"{work}: time", used, "sage-importance", allowed, 1)
    errors = [100 * np.linalg.norm(v - truth) / np.linalg.norm(truth) for v in (ours, theirs)]
    yield Row(f"{work}: error", errors[0], "sage-importance", errors[1], 3, "%")


def losses(quick):
    ten = [
        ("a linear regression", LinearRegression()),
        ("a random forest", RandomForestRegressor(30, max_depth=6, random_state=0)),
        ("a neural network", MLPRegressor(hidden_layer_sizes=32, max_iter=500, random_state=0)),
    ]
    thirty = [
        ("a logistic regression", LogisticRegression()),
        ("LightGBM", LGBMClassifier(n_estimators=30, n_jobs=1, verbose=-1)),
        ("a neural network", MLPClassifier(32, max_iter=500, random_state=0)),
    ]
    for load, models in ((load_diabetes, ten), (load_breast_cancer, thirty)):
        X, y = load(return_X_y=True)
        order = np.random.default_rng(0).permutation(len(y))
        X, y = scale(X)[order], (scale(y) if load is load_diabetes else y)[order]
        background, reference = (X[:32], 8192) if quick else (X[:128], 32768)
        for name, model in models:
            model.fit(X[:240], y[:240])
            _our_values(partial(sg.loss_game, model, X[:2], y[:2], X[:2]), 120)  # loads the kernels
            yield from loss(name, model, X[240:], y[240:], background, reference)


def rows(options):
    yield neighbours()
    yield from many_neighbours()
    data = blobs(200, 100)
    yield Row("shapley(knn_game), 200 rows, exact", seconds(lambda: sg.shapley(sg.knn_game(*data))))
    yield from r_squared()
    yield from cheap_games()
    yield from losses(options.quick)
