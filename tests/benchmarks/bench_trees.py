"""Tree ensembles.

Every row starts from the fitted model, so reading and checking it are included. The peer is the
fastest of shap, shapiq, woodelf and the model's own library.
"""

import io
import multiprocessing
import subprocess
import sys
import tracemalloc
from contextlib import redirect_stderr, redirect_stdout
from functools import partial

import lightgbm
import numpy as np
import pandas as pd
import shap
import shapiq
import woodelf
import xgboost
from sklearn.datasets import (
    fetch_california_housing,
    load_breast_cancer,
    load_digits,
    make_classification,
    make_friedman1,
)
from sklearn.ensemble import RandomForestClassifier, RandomForestRegressor

import shapgame as sg
from tests.benchmarks.harness import Row, race, seconds

PATIENCE = 60  # seconds that a peer may take

SCRIPT = """
from sklearn.datasets import load_iris
from sklearn.ensemble import RandomForestClassifier
X, y = load_iris(return_X_y=True)
model = RandomForestClassifier(random_state=0).fit(X, y)
"""


def by_shap(model, X, background):
    if background is not None:  # or it would keep 100 rows
        background = shap.maskers.Independent(background, max_samples=len(background))
    return shap.TreeExplainer(model, background).shap_values(X, check_additivity=False)


def by_shapiq(model, X, background):
    game = {} if background is None else {"mode": "interventional", "reference_dataset": background}
    classes = range(len(model.classes_)) if hasattr(model, "classes_") else [None]
    return [shapiq.TreeExplainer(model, class_index=k, **game).explain_X(X) for k in classes]


def by_woodelf(model, X, background):
    names = [f"f{i}" for i in range(X.shape[1])]
    table = None if background is None else pd.DataFrame(background, columns=names)
    explainer = woodelf.WoodelfExplainer(model, table)
    return explainer.shap_values(pd.DataFrame(X, columns=names), verbose=False)


def by_library(model, X):
    if isinstance(model, xgboost.XGBModel):
        return model.get_booster().predict(xgboost.DMatrix(X, nthread=1), pred_contribs=True)
    return model.predict(X, pred_contrib=True)


def peers(model, X, background):
    """Return the peers that can do the work, the likeliest to be fastest first."""
    explainers = {"shapiq": by_shapiq, "shap": by_shap}
    if not hasattr(model, "classes_"):  # it gives one output only
        last = {"woodelf": by_woodelf}
        explainers = {**last, **explainers} if len(X) >= 1000 else {**explainers, **last}
    found = {name: partial(run, model, X, background) for name, run in explainers.items()}
    library = type(model).__module__.partition(".")[0]
    if background is None and library != "sklearn":
        found[library] = partial(by_library, model, X)
    return found


def within(limit, function):
    """Time a function in a process of its own. Return None if it fails or takes too long."""

    def quietly():
        with redirect_stdout(io.StringIO()), redirect_stderr(io.StringIO()):
            writer.send(seconds(function))

    context = multiprocessing.get_context("fork")
    reader, writer = context.Pipe(duplex=False)
    child = context.Process(target=quietly)
    child.start()
    child.join(limit)
    child.kill()
    child.join()
    return reader.recv() if reader.poll() else None


def fastest(functions):
    best = f"none within {PATIENCE} s", PATIENCE
    for name, function in functions.items():
        time = within(min(best[1] + 2, PATIENCE), function)
        if time is not None and time < best[1]:
            best = name, time
    return best


def compare(work, model, X, background=None, goal=2):
    ours = partial(sg.explain, model, X, background, method="tree")
    return Row(work, seconds(ours), *fastest(peers(model, X, background)), goal)


def two_threads(work, model, X, background=None):
    run = partial(sg.explain, model, X, background, method="tree")
    return race(f"{work}, two threads", partial(run, n_jobs=2), {"one thread": run}, 1.7)


def whole_script():
    def run(lines):
        subprocess.run([sys.executable, "-c", SCRIPT + lines], check=True)

    ours = partial(run, "import shapgame\nshapgame.explain(model, X[:30])")
    theirs = partial(run, "import shap\nshap.TreeExplainer(model)(X[:30])")
    ours(), theirs()
    # The two are close and a machine's pace drifts, so they take turns.
    times = np.min([[seconds(ours), seconds(theirs)] for _ in range(7)], axis=0)
    return Row("A whole script: iris forest, 30 rows", times[0], "shap", times[1], 1)


def growth(model, X):
    def peak(rows):
        tracemalloc.start()
        sg.explain(model, rows)
        size = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return size / 2**20

    many, peer = np.tile(X, (10, 1)), "10x that for a tenth"
    times = [seconds(partial(sg.explain, model, rows)) for rows in (many, X)]
    yield Row(f"XGBoost, {len(many):,} rows", times[0], peer, 10 * times[1], 0.9)
    yield Row(f"XGBoost, {len(many):,} rows: peak memory", peak(many), peer, 10 * peak(X), 1, "MiB")


def boosted(trees, kind="Regressor"):
    shared = {"n_estimators": trees, "max_depth": 6, "n_jobs": 1, "random_state": 0}
    yield "XGBoost", getattr(xgboost, f"XGB{kind}")(**shared)
    yield "LightGBM", getattr(lightgbm, f"LGBM{kind}")(**shared, num_leaves=64, verbose=-1)


def warm_up(X, y):
    """Compile every kernel and let the peers import what they need, before any clock runs."""
    model = next(boosted(2))[1].fit(X, y)
    sg.explain(RandomForestRegressor(1).fit(X, y), X[:2], X)
    for rows, background in ((X[:2], None), (X[:2], X[:2]), (X[:1000], X[:1000])):
        sg.explain(model, rows, background)
        for function in peers(model, rows[:2], background).values():
            function()


def california(options):
    if options.data is None:
        return fetch_california_housing(return_X_y=True)
    table = pd.read_csv(options.data / "california_housing.csv").to_numpy()
    return np.ascontiguousarray(table[:, :-1]), table[:, -1]


def housing(X, y, share):
    warm_up(X, y)
    forest = RandomForestRegressor(100 // share, random_state=0).fit(X, y)
    work, rows = f"Random forest of {len(forest)} trees", X[:100]
    sample = X[np.random.default_rng(0).choice(len(X), 100, replace=False)]
    yield compare(f"{work}, 100 rows, path-dependent", forest, rows, goal=10)
    yield compare(f"{work}, 100 rows, 100 background rows", forest, rows, sample, 5)
    yield race(
        f"{work}, 100 rows, {len(X):,} background rows",
        partial(sg.explain, forest, rows, X),
        {"shap with 100 of them": partial(by_shap, forest, rows, sample)},
        1,
    )
    yield two_threads(f"{work}, 100 rows, path-dependent", forest, rows)
    yield two_threads(f"{work}, 100 rows, 100 background rows", forest, rows, sample)
    yield compare(f"{work}, one row, path-dependent", forest, X[:1], goal=1)
    yield compare(f"{work}, one row, 100 background rows", forest, X[:1], sample, 1)
    for name, model in boosted(300 // share):
        work, rows = f"{name} of {model.n_estimators} trees", X[:10_000]
        model.fit(X, y)
        yield compare(f"{work}, {len(rows):,} rows, path-dependent", model, rows, goal=5)
        large = f"{work}, {len(rows):,} rows, {len(X):,} background rows"
        yield compare(large, model, rows, X, 5)
        yield two_threads(large, model, rows, X)
        yield compare(f"{work}, one row, path-dependent", model, X[:1], goal=1)
        ours, own = partial(sg.explainer(model), X[:1]), partial(by_library, model, X[:1])
        yield race(f"{work}, one row through `explainer`", ours, {name.lower(): own})
        yield compare(f"{work}, one row, 100 background rows", model, X[:1], sample, 1)
        if name == "XGBoost":
            yield from growth(model, rows)


def both_games(work, models, X, y, count):
    for name, model in models:
        model.fit(X, y)
        yield compare(f"{name}, {work}, {count} rows, path-dependent", model, X[:count])
        yield compare(
            f"{name}, {work}, {count} rows, 100 background rows", model, X[:count], X[-100:]
        )


def probability(work, model, X, y, count):
    """Race shap, which rescales the margin's values, and hold both to a far longer estimate."""
    rows, background = X[:count], X[-100:]
    ours = partial(sg.explain, model.fit(X, y), rows, background, output="probability")

    def theirs():
        explainer = shap.TreeExplainer(model, background, model_output="probability")
        return explainer.shap_values(rows, check_additivity=False)

    found, work = ours(), f"{work}, {X.shape[1]} features, probabilities of {count} rows"
    if not found.is_estimate:
        yield race(f"{work}, exact", ours, {"shap": theirs}, 0.25)
        return
    yield race(work, ours, {"shap": theirs}, 1)
    truth = ours(budget=1024 * X.shape[1], seed=1).values  # its own error counts against both
    errors = [np.sqrt(np.mean((values - truth) ** 2)) for values in (found.values, theirs())]
    yield Row(f"{work}: RMS error", errors[0], "shap", errors[1], 10, "")


def probabilities(quick):
    shared = {"n_estimators": 200, "n_jobs": 1, "random_state": 0}
    models = {
        "LightGBM": lightgbm.LGBMClassifier(**shared, verbose=-1),
        "XGBoost": xgboost.XGBClassifier(**shared),
    }
    tables = [
        ("synthetic", *make_classification(2000, n, n_informative=n // 2, random_state=0))
        for n in (30, 14)
    ]
    if not quick:
        tables.append(("breast cancer", *load_breast_cancer(return_X_y=True)))
    for data, X, y in tables:
        for name, model in models.items():
            yield from probability(f"{name}, {data}", model, X, y, 10 if quick else 50)


def rows(options):
    share = 10 if options.quick else 1
    yield from housing(*california(options), share)
    yield from probabilities(options.quick)
    yield whole_script()
    forest = "Random forest", RandomForestRegressor(30 // share, max_features=0.3, random_state=0)
    X, y = make_friedman1(3000, 200, noise=1, random_state=0)
    yield from both_games("200 features", [forest, *boosted(100 // share)], X, y, 200)
    forest = "Random forest", RandomForestClassifier(100 // share, random_state=0)
    models = [forest, *boosted(50 // share, "Classifier")]
    yield from both_games("10 classes", models, *load_digits(return_X_y=True), 200)
