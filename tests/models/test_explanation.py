import json
import pickle

import numpy as np
import pandas as pd
import pytest

import shapgame as sg
from tests.models.brute import bumpy

VALUES = np.arange(24.0).reshape(4, 3, 2) - 9
BASES = np.arange(8.0).reshape(4, 2)
DATA = np.arange(12).reshape(4, 3)
E = sg.Explanation(VALUES, BASES, DATA, ["age", "pay", "town"], ["no", "yes"], stderr=VALUES**2)
ALL = slice(None)


@pytest.mark.parametrize(
    ("key", "place"),
    [
        (0, (0, ALL, ALL)),
        (-1, (3, ALL, ALL)),
        (slice(1, 3), (slice(1, 3), ALL, ALL)),
        ((ALL, "pay"), (ALL, 1, ALL)),
        ((..., 1), (ALL, ALL, 1)),
        ((..., "no"), (ALL, ALL, 0)),
        ((2, "town", "yes"), (2, 2, 1)),
        ((ALL, ["town", "age"]), (ALL, [2, 0], ALL)),
        (DATA[:, 0] > 4, ([2, 3], ALL, ALL)),
        ([], ([], ALL, ALL)),
    ],
)
def test_every_field_is_sliced_alike(key, place):
    part, (rows, players, outputs) = E[key], place
    assert np.array_equal(part.values, VALUES[place])
    assert np.array_equal(part.stderr, VALUES[place] ** 2)
    assert np.array_equal(part.base_values, BASES[rows, outputs])
    assert np.array_equal(part.data, DATA[rows, players])
    assert part.feature_names == np.atleast_1d(np.array(E.feature_names)[players]).tolist()
    assert part.output_names == np.atleast_1d(np.array(E.output_names)[outputs]).tolist()
    assert "Explanation of" in str(part) and part.to_frame().size == part.values.size


def test_slices_chain_and_survive_pickling():
    assert pickle.loads(pickle.dumps(E))[..., 1][2]["pay"].values == VALUES[2, 1, 1]
    assert [row.base_values for row in E[..., 0]] == [0, 2, 4, 6]


def test_bad_keys():
    with pytest.raises(IndexError, match="no row 4"):
        E[4]
    with pytest.raises(KeyError, match=r"no player 'height'\. They are age, pay, town"):
        E[:, "height"]
    with pytest.raises(sg.InputError, match=r"e\[:, 'age'\]"):
        E["age"]
    with pytest.raises(IndexError, match="one output, 'yes', already"):
        E[..., 1][..., 1]


def test_the_global_view_keeps_the_sign_beside_the_size():
    view = sg.Explanation([[1, -4], [3, 4]], 0, feature_names="ab").importance()
    assert (view.mean_abs.tolist(), view.mean.tolist()) == ([2, 4], [2, 0])
    assert view.to_markdown().splitlines()[2:] == ["| b | 4 | 0 |", "| a | 2 | 2 |"]


def test_frames():
    assert E.to_frame()["pay", "yes"].tolist() == VALUES[:, 1, 1].tolist()
    assert E[..., 0].to_frame()["town"].tolist() == VALUES[:, 2, 0].tolist()


@pytest.mark.filterwarnings("ignore")
def test_shaps_own_plots_accept_it():
    import matplotlib.pyplot as plt
    import shap

    plt.switch_backend("Agg")
    X = np.random.default_rng(0).normal(size=(12, 4))
    ours = sg.explain(lambda r: np.c_[bumpy(r), r[:, 0]], X, X, groups={"g": [2, 3]})
    theirs = ours.to_shap()[..., 0]
    assert np.array_equal(theirs.values, ours.values[..., 0])
    shap.plots.beeswarm(theirs, show=False)
    shap.plots.bar(theirs, show=False)
    shap.plots.scatter(theirs[:, "x1"], show=False)
    shap.plots.waterfall(theirs[0], show=False)
    shap.plots.waterfall(ours[0, :, 0].to_shap(), show=False)
    plt.close("all")


def test_plain_data():
    rows = pd.DataFrame(
        {"pay": [1.5, np.nan], "day": pd.to_datetime(["2020-01-02", "2021-03-04"]), "n": [1, 2]},
        index=["Ely", "Rye"],
    )
    e = sg.explain(lambda r: 2.0 * r["n"], rows, rows[:1], groups={"rest": ["pay", "day"]})
    data = json.loads(json.dumps(e.to_json(), allow_nan=False))
    assert (data["values"], data["base_values"]) == ([[0, 0], [0, 2]], [2, 2])
    assert data["data"][1] == [[None, "2021-03-04 00:00:00"], 2]
    assert (data["feature_names"], data["index"]) == (["rest", "n"], ["Ely", "Rye"])
    assert json.loads(json.dumps(e[1, "n"].to_json()))["values"] == 2
    assert json.loads(json.dumps(e.importance().to_json()))["mean_abs"] == [0, 1]
