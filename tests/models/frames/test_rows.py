import numpy as np
import pandas as pd
import polars as pl
import pytest
from scipy import sparse
from sklearn.svm import SVR

import shapgame as sg
from tests.models.brute import assert_right, bumpy, one_hot, people


def score(rows):
    rye, good = np.asarray(rows["town"] == "Rye"), np.asarray(rows["grade"] == "a")
    return np.nan_to_num(np.asarray(rows["pay"])) * rye + np.asarray(rows["age"]) * good


@pytest.mark.parametrize("method", ["exact", "kernel"])
def test_the_model_sees_the_users_dtypes(method):
    X, _ = people(12)
    X.loc[[0, 4], "pay"] = np.nan
    X["seen"] = pd.date_range("2020-01-01", periods=12, tz="UTC")
    X["kids"] = pd.array([1, None, 2] * 4, dtype="Int8")
    X["note"] = pd.Series(["a", None, "b", "c"] * 3, dtype=object)
    X["small"] = np.arange(12, dtype=np.float32)

    def model(rows):
        assert rows.dtypes.equals(X.dtypes)
        return score(rows) + rows.kids.isna() * rows.seen.dt.day + rows.note.isna() * rows.small

    assert_right(sg.explain(model, X[:2], X[2:], method=method), model, X[:2], X[2:])


def test_polars_frames():
    X, _ = people(12)
    X.loc[[0, 4], "pay"] = np.nan
    frame = pl.from_pandas(X)

    def model(rows):
        assert rows.schema == frame.schema
        return score(rows)

    e = sg.explain(model, frame[:2], frame[2:])
    assert_right(e, score, X[:2], X[2:])
    assert e.data[1].tolist() == X.iloc[1].tolist()
    for rows, background in [(frame[:2], X[2:]), (X[:2], frame[2:, ::-1])]:
        assert_right(sg.explain(score, rows, background), score, X[:2], X[2:])
    mixed = sg.explain(bumpy, pl.DataFrame({"a": [0.5]}), pl.DataFrame({"a": [0]}))
    assert mixed.values[0, 0] == pytest.approx(bumpy([[0.5]])[0])


@pytest.mark.parametrize("form", ["series", "dict", "list", "objects"])
def test_one_row_takes_the_backgrounds_dtypes(form):
    X, y = people(30)
    fitted = one_hot(SVR()).fit(X, y)

    def model(rows):
        assert rows.dtypes.equals(X.dtypes)
        return fitted.predict(rows)

    row = X.iloc[0]
    x = {"series": row, "dict": row.to_dict(), "list": row.tolist(), "objects": row.to_numpy()}
    assert_right(sg.explain(model, x[form], X[1:]), model, X[:1], X[1:])


def test_categories_are_matched_by_value():
    background = pd.DataFrame({"c": pd.Categorical(["a", "b"])})
    for categories in (["b", "a"], ["z", "b"]):
        X = pd.DataFrame({"c": pd.Categorical(categories, categories=categories)})
        e = sg.explain(lambda rows: ["abz".index(c) for c in rows.c], X, background)
        assert e.predictions.tolist() == ["abz".index(c) for c in categories]
        assert e.base_values.tolist() == [0.5, 0.5]
        assert sg.explain(lambda rows: rows.c.cat.codes, X, background).predictions.tolist() == [
            0,
            1,
        ]


def test_object_arrays_and_huge_integers():
    def model(rows):
        return [(name == "b") + 2 * (number % 2) for name, number in rows]

    assert sg.explain(model, ["b", 2**70 + 1], ["a", 2**70]).values.tolist() == [[1, 2]]
    assert sg.explain(lambda rows: rows[:, 0] % 2, [2**60 + 1], [2**60]).values.tolist() == [[1]]


def test_arrays_take_the_names_that_the_model_was_fitted_on(recwarn):
    X = pd.DataFrame(np.random.default_rng(0).normal(size=(9, 2)), columns=["a", "b"])
    model = SVR().fit(X, bumpy(X))
    e = sg.explain(model, X.to_numpy()[:2], X.to_numpy()[2:])
    assert e.feature_names == ["a", "b"] and not recwarn
    assert_right(e, model.predict, X[:2], X[2:])


def test_a_function_that_reads_by_position_is_not_guessed_at():
    X = pd.DataFrame({"a": [1.0, 2], "b": [5.0, 9]})
    with pytest.raises(sg.InputError, match="different orders"):
        sg.explain(bumpy, X, X[["b", "a"]])


def test_groups_by_name_hold_their_values():
    X, _ = people(9)
    e = sg.explain(score, X[:2], X[2:], groups={"place": ["member", "town"], "years": "age"})
    assert e.feature_names == ["pay", "years", "place", "grade"]
    assert e.data[0, 2] == (X.town[0], X.member[0])
    assert_right(e, score, X[:2], X[2:], groups=[[0], [1], [2, 4], [3]])


@pytest.mark.parametrize(
    ("X", "background", "said"),
    [
        ([1, 2], [1, 2, 3], "X has 2 columns, but the background has 3"),
        ({"a": 1, "b": 2}, {"a": 1, "c": 2}, "background lacks b and has the extra c"),
        (pd.DataFrame([[1, 2]], columns=["a", "a"]), [0, 0], "two columns called 'a'"),
        ([1, 2], np.empty((0, 2)), "no rows"),
        ([[1, 2], [3]], [0, 0], "same length"),
        ([], [], "no columns"),
        ("some text", [0], r"Words\(\)"),
        (np.ones((4, 4, 3)), [0], r"Superpixels\(\)"),
        (sparse.eye(2).tocsr(), [0, 0, 0], "X has 2 columns"),
        ("some text", sg.Words, "needs an instance"),
    ],
)
def test_bad_tables(X, background, said):
    with pytest.raises(sg.ShapgameError, match=said):
        sg.explain(bumpy, X, background)


@pytest.mark.parametrize("weights", [[1], [1, -1], [1, np.nan], [0, 0], ["a", "b"]])
def test_bad_weights(weights):
    with pytest.raises(sg.InputError, match="weight"):
        sg.Background([[1], [2]], weights)


@pytest.mark.parametrize("frame", [pd.DataFrame, pl.DataFrame])
@pytest.mark.parametrize("narrow", [bool, np.int8])
def test_the_rows_of_a_frame_are_never_narrowed(frame, narrow):
    def model(rows):
        return (np.asarray(rows["a"]) + np.asarray(rows["b"])) * 100

    background = frame({"a": np.zeros(1, narrow), "b": np.zeros(1, narrow)})
    assert sg.explain(model, frame({"a": [1], "b": [1]}), background).values.tolist() == [
        [100, 100]
    ]


def test_a_baseline_takes_the_dtypes_of_the_rows():
    X, _ = people(4)
    frame = pl.from_pandas(X).cast({"age": pl.Int8, "town": pl.Enum(["Ely", "Rye", "Wem"])})
    for rows, baseline in [(X.astype({"age": "int8"}), X.iloc[3]), (frame, frame.row(3))]:

        def model(batch, rows=rows):
            assert list(batch.dtypes) == list(rows.dtypes)
            return score(batch)

        assert_right(sg.explain(model, rows, baseline), score, X, X[3:])


def test_the_order_is_tried_on_mixed_rows():
    ones, zeros = pd.DataFrame({"a": [1], "b": [1]}), pd.DataFrame({"b": [0], "a": [0]})
    with pytest.raises(sg.InputError, match="different orders"):
        sg.explain(lambda rows: rows.iloc[:, 0], ones, zeros)
    fitted = SVR().fit(pd.DataFrame({"a": [0, 1, 1], "b": [0, 0, 1]}), [0, 5, 6])
    for rows, background in [(ones, zeros), (ones[["b", "a"]], zeros[["a", "b"]])]:
        e = sg.explain(lambda batch: fitted.predict(batch), rows, background)
        assert_right(e[:, ["a", "b"]], fitted.predict, ones, zeros[["a", "b"]])


def test_the_index_follows_the_rows():
    X = pd.DataFrame(np.eye(3), index=["ann", "bo", "cy"])
    assert sg.explain(bumpy, X, X)[1:].to_frame().index.tolist() == ["bo", "cy"]
