"""The result of tree_interactions is an array with labels."""

import json
import pickle

import numpy as np
import pandas as pd
from sklearn.tree import DecisionTreeRegressor

import shapgame as sg

X = pd.DataFrame([[0, 0], [0, 1], [1, 0], [1, 1]], list("pqrs"), ["a", "b"])


def test_it_is_an_array_with_labels():
    model = DecisionTreeRegressor().fit(X, [0, 0, 2, 10])
    pairs = sg.tree_interactions(model, X[3:], X[:1])
    assert isinstance(pairs, np.ndarray) and repr(pairs) == repr(np.array([[[2.0, 4], [4, 0]]]))
    assert all(type(part) is np.ndarray for part in (pairs[0], 2 * pairs, pairs.sum(axis=2)))
    assert pairs.sum() == 10 and pairs.T.feature_names is None
    for copy in (pairs, pickle.loads(pickle.dumps(pairs))):
        saved = json.loads(json.dumps(copy.to_json()))
        assert (saved["values"], saved["feature_names"]) == ([[[2, 4], [4, 0]]], ["a", "b"])
    assert pairs.to_frame().loc[("s", "a"), "b"] == 4


def test_several_outputs_in_a_frame():
    model = DecisionTreeRegressor().fit(X, np.outer([0, 0, 2, 10], [1, -1]))
    frame = sg.tree_interactions(model, X[3:], X[:1]).to_frame()
    assert frame.loc[("s", "a")].to_dict() == {("a", 0): 2, ("a", 1): -2, ("b", 0): 4, ("b", 1): -4}
