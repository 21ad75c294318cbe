"""Sparse matrices, the boosters' own containers, and rows of several axes."""

import tracemalloc

import catboost
import lightgbm
import numpy as np
import pandas as pd
import pytest
import xgboost
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse
from sklearn.compose import make_column_transformer
from sklearn.ensemble import RandomForestRegressor
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MaxAbsScaler, StandardScaler
from sklearn.svm import SVR

import shapgame as sg
from tests.models.brute import assert_right, bumpy

QUIET = {"verbose": 0, "allow_writing_files": False}
_RNG = np.random.default_rng(0)
DENSE = _RNG.integers(1, 4, (90, 5)) * (_RNG.random((90, 5)) < 0.5) * [1.0, 1, 0, 1, 1]
SPARSE, Y = sparse.csr_matrix(DENSE), bumpy(DENSE)


@pytest.mark.parametrize(
    ("model", "method"),
    [
        (RandomForestRegressor(3, random_state=0), "tree"),
        (xgboost.XGBRegressor(n_estimators=4), "tree"),
        (lightgbm.LGBMRegressor(n_estimators=4, verbose=-1), "tree"),
        (lightgbm.LGBMRegressor(n_estimators=4, verbose=-1, zero_as_missing=True), "tree"),
        (catboost.CatBoostRegressor(4, depth=3, **QUIET), "tree"),
        (make_pipeline(MaxAbsScaler(), Ridge()), "linear"),
        (SVR(), "exact"),
    ],
)
def test_a_sparse_matrix_is_explained_as_the_model_reads_it(model, method):
    model.fit(SPARSE, Y)

    def predict(rows):
        return model.predict(sparse.csr_matrix(rows))

    takes_arrays = not isinstance(model, catboost.CatBoost)
    columns = sparse.csc_array if takes_arrays else sparse.csc_matrix
    for kind in (sparse.csr_matrix, columns, sparse.coo_matrix):
        e = sg.explain(model, kind(DENSE[:2]), sg.Background(kind(DENSE[2:8]), range(1, 7)))
        assert e.method == method
        assert_right(e, predict, DENSE[:2], DENSE[2:8], range(1, 7), tolerance=1e-5)
    grouped = sg.explain(model, SPARSE[:2], SPARSE[2:8], groups={"g": [0, 1]})
    assert_right(grouped, predict, DENSE[:2], DENSE[2:8], None, [[0, 1], [2], [3], [4]], 1e-5)
    exact = sg.explain(model, SPARSE[:2], SPARSE[2:8], method="exact")
    assert sg.check_explanation(exact, model, SPARSE[:2], SPARSE[2:8]).verdict == "right"
    assert sg.check_local_accuracy(exact, model, SPARSE[:2]).ok
    assert (
        sg.check_explanation(-exact.values[::-1], model, SPARSE[:2], SPARSE[2:8]).verdict == "wrong"
    )
    if method == "tree":
        np.testing.assert_allclose(sg.explain(model, SPARSE).predictions, predict(DENSE), atol=1e-5)


def test_to_xgboost_an_absent_entry_is_missing():
    X = sparse.csr_matrix([[0, 1], [1, 1], [2, 1]] * 20)
    model = xgboost.XGBRegressor(n_estimators=1, learning_rate=1, reg_lambda=0)
    model.fit(X, [10, 0, 10] * 20)
    assert model.predict(X[:1].toarray())[0] == pytest.approx(0, abs=1e-5)
    for background in (None, X, X.toarray()):
        for method in ("auto", "exact"):
            e = sg.explain(model, X[:1], background, method=method)
            assert e.predictions[0] == pytest.approx(10) and np.isnan(e.data[0, 0])
    assert e.base_values[0] == pytest.approx(model.predict(X.toarray()).mean())


def test_text_features_are_never_made_dense():
    rng = np.random.default_rng(0)
    texts = [" ".join(f"w{i}" for i in rng.integers(20_000, size=12)) for _ in range(3_000)]
    X, labels = TfidfVectorizer().fit_transform(texts), rng.integers(2, size=3_000)
    linear = LogisticRegression().fit(X, labels)
    forest = RandomForestRegressor(2, max_depth=4, random_state=0).fit(X, labels)
    sg.explain(forest, X[:1], X[:2])  # loads the kernels

    def chance(rows):
        assert sparse.issparse(rows)
        return linear.predict_proba(rows)[:, 1]

    tracemalloc.start()
    try:
        e, trees = sg.explain(linear, X[:2], X), sg.explain(forest, X[:2], X)
        called = sg.explain(chance, X[:1], np.zeros(X.shape[1]), method="kernel", budget=200)
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert peak < X.shape[0] * X.shape[1] * 8 / 8
    expected = linear.coef_ * (X[:2].toarray() - np.asarray(X.mean(axis=0)))
    np.testing.assert_allclose(e.values, expected, atol=1e-12)
    np.testing.assert_allclose(trees.predictions, forest.predict(X[:2]))
    assert called.predictions == pytest.approx(chance(X[:1]))
    assert set(np.flatnonzero(called.values)) == set(X[0].indices)


@given(st.lists(st.sampled_from([0, 0, 1, -2]), min_size=12, max_size=12))
def test_a_function_gets_the_same_game_sparse_or_dense(cells):
    table = np.reshape(cells, (4, 3))
    e = sg.explain(lambda rows: bumpy(rows.toarray()), sparse.csr_array(table[:2]), table[2:])
    assert_right(e, bumpy, table[:2], table[2:])


def test_what_a_sparse_matrix_cannot_have():
    with pytest.raises(sg.InputError, match="takes no sparse matrix"):
        sg.explain(bumpy, SPARSE[:1], sg.EmpiricalConditional(SPARSE))
    wide = sparse.csr_matrix((2**15, 2**14))
    with pytest.raises(sg.LimitError, match="fewer rows at a time"):
        sg.explain(bumpy, wide, wide[:1])


CLAIMS = np.tile([[0.0], [1], [0], [1]], (10, 1))
LOG_EXPOSURE, COUNTS = np.log([1, 1, 4, 4] * 10), [2, 6, 8, 24] * 10


@pytest.mark.parametrize("method", ["auto", "exact"])
def test_a_dmatrix_keeps_its_offsets(method):
    data = xgboost.DMatrix(CLAIMS, COUNTS, base_margin=LOG_EXPOSURE)
    model, rows = xgboost.train({"objective": "count:poisson"}, data, 20), data.slice(range(4))
    margins = model.predict(rows, output_margin=True)
    np.testing.assert_allclose(margins[:2], [0.674, 1.747], atol=1e-3)
    own = model.predict(rows, pred_contribs=True)
    for background in (None, data):
        e = sg.explain(model, rows, background, method=method)
        np.testing.assert_allclose(e.predictions, margins, atol=1e-5)
        assert sg.check_local_accuracy(e, model, rows).ok
        game = sg.model_game(model, data.slice([3]), background)
        assert float(game["x0"]) == pytest.approx(margins[3], abs=1e-5)
    np.testing.assert_allclose(sg.explain(model, rows).base_values, own[:, -1], atol=1e-5)
    counts = sg.explain(model, rows, data, output="prediction", method=method)
    np.testing.assert_allclose(counts.predictions, model.predict(rows), rtol=1e-5)
    # Four times the exposure is four times the game.
    np.testing.assert_allclose(counts.values[2:], 4 * counts.values[:2], rtol=1e-5)
    assert sg.check_local_accuracy(counts, model, rows).ok


def test_a_dmatrix_keeps_its_names_categories_and_gaps():
    frame = pd.DataFrame(
        {"town": pd.Categorical(list("pqr") * 30), "pay": np.where(DENSE[:, 0], Y, np.nan)}
    )
    model = xgboost.XGBClassifier(n_estimators=3, enable_categorical=True)
    model.fit(frame, (frame.town.cat.codes + (Y > 3)) % 3)
    turned = frame[:4].assign(town=frame.town[:4].cat.reorder_categories(list("rqp")))
    offsets = np.arange(12.0).reshape(4, 3) / 9
    data = xgboost.DMatrix(turned, enable_categorical=True, base_margin=offsets)
    e = sg.explain(model, data, frame[:5], output="probability")
    assert e.feature_names == ["town", "pay"] and list(e.data[:, 0]) == list("pqrp")
    np.testing.assert_allclose(e.predictions, model.get_booster().predict(data), atol=1e-6)


def test_a_sparse_dmatrix_stays_sparse():
    X = sparse.hstack([SPARSE, sparse.csr_matrix((90, 50))]).tocsr()
    data = xgboost.DMatrix(X, Y)
    model = xgboost.train({}, data, 3)
    np.testing.assert_allclose(
        sg.explain(model, data).values, model.predict(data, pred_contribs=True)[:, :-1], atol=1e-5
    )


def test_a_pool_keeps_its_baseline():
    pool = catboost.Pool(DENSE, (Y > 3) * 1, baseline=Y / 5, feature_names=list("abcde"))
    model, rows = catboost.CatBoostClassifier(4, depth=3, **QUIET).fit(pool), pool.slice([0, 1, 2])
    e = sg.explain(model, rows, pool)
    assert (e.feature_names, e.method) == (list("abcde"), "tree")
    np.testing.assert_allclose(e.predictions, model.predict(rows, "RawFormulaVal"), atol=1e-6)
    e = sg.explain(model, rows, DENSE[:4], output="probability")
    np.testing.assert_allclose(e.predictions, model.predict_proba(rows)[:, 1], atol=1e-6)


def test_containers_that_cannot_be_opened():
    model = xgboost.XGBRegressor(n_estimators=2).fit(DENSE, Y)
    with pytest.raises(sg.InputTypeError, match="only the bin"):
        sg.explain(model, xgboost.QuantileDMatrix(DENSE))
    with pytest.raises(sg.InputTypeError, match="Pass the frame"):
        sg.explain(bumpy, catboost.Pool([["a", 1]], cat_features=[0]), [0, 0])
    with pytest.raises(sg.InputError, match="its own library's models"):
        sg.explain(model, catboost.Pool(DENSE, baseline=Y))


def test_each_cell_of_a_row_of_steps_is_a_player():
    def model(rows):
        return 4 * rows[:, 0, 0] * rows[:, 1, 1]

    ones, zeros = np.ones((1, 2, 2)), np.zeros((1, 2, 2))
    for x, background in [(ones, zeros), (ones[0], zeros), (ones, zeros[0])]:
        e = sg.explain(model, x, background)
        assert e.values.tolist() == [[2, 0, 0, 2]]
        assert e.feature_names == ["x0_0", "x0_1", "x1_0", "x1_1"]
    steps = {"first": ["x0_0", "x0_1"], "second": [2, 3]}
    assert sg.explain(model, ones, zeros, groups=steps).values.tolist() == [[2, 2]]
    assert sg.check_local_accuracy(e, model, ones).ok


def test_steps_and_features_keep_their_places():
    X = np.random.default_rng(0).normal(size=(6, 3, 2))

    def model(rows):
        return (rows[:, :, 0].cumsum(axis=1) * rows[:, :, 1]).sum(axis=1)

    flat = X.reshape(6, 6)
    assert_right(
        sg.explain(model, X[:2], X[2:]), lambda r: model(r.reshape(-1, 3, 2)), flat[:2], flat[2:]
    )


def test_a_column_that_the_model_drops_may_be_absent():
    frame = pd.DataFrame({"id": range(90), "a": DENSE[:, 0], "b": DENSE[:, 1]})
    model = make_pipeline(make_column_transformer((StandardScaler(), ["a", "b"])), Ridge())
    model.fit(frame, Y)
    for rows in (frame[["b", "a"]], frame.assign(note=1.0)):
        e = sg.explain(model, rows[:2], rows[2:8])
        assert (e.method, e.feature_names) == ("linear", list(rows.columns))
        assert_right(e, model.predict, rows[:2], rows[2:8])
    with pytest.raises(sg.InputError, match="X lacks b"):
        sg.explain(model, frame[["id", "a"]], frame[["id", "a"]])
