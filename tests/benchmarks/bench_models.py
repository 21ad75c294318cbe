"""Explaining any model. Every row goes from the user's model and data to the values.

The models are passed as functions, so that neither side can read their structure.
"""

import warnings

import numpy as np
import pandas as pd
import shap
from sklearn.compose import make_column_transformer
from sklearn.datasets import load_diabetes, load_digits, load_iris, load_wine
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.neural_network import MLPClassifier, MLPRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler
from sklearn.svm import SVR

import shapgame as sg
from tests.benchmarks.harness import Row, race, seconds


def shuffled(loader):
    X, y = loader(return_X_y=True)
    order = np.random.default_rng(0).permutation(len(X))
    return StandardScaler().fit_transform(X)[order], y[order]


def exact(work, predict, rows, background):
    def theirs():
        masker = shap.maskers.Independent(background, max_samples=len(background))
        return shap.ExactExplainer(predict, masker)(rows, silent=True)

    def ours():
        return sg.explain(predict, rows, background, method="exact")

    # This also compiles the peer's kernels before they are timed.
    np.testing.assert_allclose(ours().predictions, predict(rows), atol=1e-9)
    theirs()
    return race(f"Exact: {work}", ours, {"shap ExactExplainer": theirs})


def wine(count, size):
    X, y = shuffled(load_wine)
    models = {
        "logistic regression": LogisticRegression(),
        "small MLP": MLPClassifier(hidden_layer_sizes=(16,), random_state=0),
    }
    for name, model in models.items():
        predict = model.fit(X, y == 0).predict_proba
        work = f"wine, {name}, {count} rows, {size} background rows"
        yield exact(work, lambda r, p=predict: p(r)[:, 1], X[-count:], X[:size])
    predict = LogisticRegression().fit(X, y).predict_proba
    yield exact("wine, logistic regression, three classes", predict, X[-count:], X[:size])


def other_data():
    X, y = shuffled(load_diabetes)
    yield exact("diabetes, SVM, 1 row", SVR().fit(X[:100], y[:100]).predict, X[-1:], X[:50])
    network = MLPRegressor(hidden_layer_sizes=(64, 32), random_state=0).fit(X, y / 100)
    yield exact("diabetes, two-layer MLP, 10 rows", network.predict, X[-10:], X[:100])
    frame = pd.DataFrame(X).add_prefix("c")
    pipeline = make_pipeline(StandardScaler(), LogisticRegression()).fit(frame, y > 140)
    yield exact(
        "diabetes, Pipeline on a frame", pipeline.decision_function, frame[-5:], frame[:100]
    )
    X, y = shuffled(load_iris)
    forest = RandomForestClassifier(random_state=0).fit(X, y)
    yield exact("iris, forest, 1 row", forest.predict_proba, X[:1], X[:100])
    yield exact("iris, forest, 50 rows", forest.predict_proba, X[100:], X[:100])
    X, y = load_digits(return_X_y=True)
    X = (X[:, 26:40] > 8).astype(float)
    model = LogisticRegression().fit(X, y == 3)
    yield exact("14 binary pixels, logistic regression", model.decision_function, X[-5:], X[:100])


def kernel(count, size):
    X, y = shuffled(load_digits)
    predict = MLPRegressor(hidden_layer_sizes=(16,), random_state=0).fit(X, y).predict
    rows, background = X[-count:], X[:size]

    def theirs():
        explainer = shap.KernelExplainer(predict, background)
        return explainer.shap_values(rows, nsamples=2048, l1_reg=False, silent=True)

    return race(
        f"KernelSHAP: digits, MLP, budget 2,048, {count} rows",
        lambda: sg.explain(predict, rows, background, method="kernel", budget=2048),
        {"shap KernelExplainer": theirs},
    )


def traffic(folder):
    frame = pd.read_csv(folder / "network_traffic.csv")
    X = frame.drop(columns=["label", "is_attack"])
    encode = OneHotEncoder(handle_unknown="ignore"), ["protocol_type", "service", "flag"]
    prepare = make_column_transformer(encode, remainder=StandardScaler())
    model = make_pipeline(prepare, RandomForestClassifier(random_state=0)).fit(X, frame.is_attack)
    for name, form, count in [("as itself", model, 100), ("as a function", model.predict_proba, 5)]:
        spent = seconds(lambda f=form, n=count: sg.explain(f, X[:n], X[100:200]))
        yield Row(f"Network traffic, forest Pipeline {name}, {count} rows, defaults", spent)


def rows(options):
    warnings.filterwarnings("ignore", module="sklearn")
    count, size = (1, 10) if options.quick else (5, 100)
    yield from wine(count, size)
    yield kernel(count, size)
    if not options.quick:
        yield from other_data()
        if options.data:
            yield from traffic(options.data)
