"""The definition of a model's game and its Shapley value, with none of the product."""

from math import factorial

import numpy as np


def shapley_of(table):
    """For a table in binary order, with any further axes."""
    table = np.asarray(table, dtype=float)
    n = len(table).bit_length() - 1
    values = np.zeros((n, *table.shape[1:]))
    for mask in range(1 << n):
        size = mask.bit_count()
        for i in range(n):
            if not mask >> i & 1:
                weight = factorial(size) * factorial(n - size - 1) / factorial(n)
                values[i] += weight * (table[mask | 1 << i] - table[mask])
    return values


def table_of(predict, x, background, weights=None, groups=None):
    """x is one row of an array, or a pandas frame of one row. Groups list column positions."""
    groups = groups or [[j] for j in range(background.shape[1])]
    masks = range(1 << len(groups))
    stack = np.tile(np.arange(len(background)), len(masks))
    framed = hasattr(background, "iloc")
    mixed = background.iloc[stack].reset_index(drop=True) if framed else background[stack]
    for i, columns in enumerate(groups):
        inside = np.repeat([bool(mask >> i & 1) for mask in masks], len(background))
        for j in columns:
            if framed:
                mixed.iloc[inside, j] = x.iloc[0, j]
            else:
                mixed[inside, j] = x[j]
    outputs = np.asarray(predict(mixed), dtype=float)
    return np.average(outputs.reshape(len(masks), len(background), *outputs.shape[1:]), 1, weights)


def assert_right(e, predict, X, background, weights=None, groups=None, tolerance=1e-10):
    assert len(e) == len(X) > 0
    for i in range(len(X)):
        x = X.iloc[[i]] if hasattr(X, "iloc") else X[i]
        table = table_of(predict, x, background, weights, groups)
        assert e.values[i].shape == shapley_of(table).shape
        np.testing.assert_allclose(e.values[i], shapley_of(table), rtol=0, atol=tolerance)
        np.testing.assert_allclose(e.base_values[i], table[0], rtol=0, atol=tolerance)


def bumpy(rows):
    """A function of any number of columns, with interactions of every order."""
    rows = np.asarray(rows, dtype=float)
    return np.sin((rows * np.arange(1, rows.shape[1] + 1)).sum(axis=1) / 3) + rows.max(axis=1)


class Counted:
    """Wraps a function, and notes the size of each batch."""

    def __init__(self, function):
        self.function, self.sizes = function, []

    def __call__(self, rows):
        self.sizes.append(len(rows))
        return self.function(rows)


def people(count=120):
    """A frame with floats, integers, text, categories and truth values, and a target."""
    import pandas as pd

    rng = np.random.default_rng(0)
    frame = pd.DataFrame(
        {
            "pay": rng.normal(size=count),
            "age": rng.integers(18, 70, count),
            "town": rng.choice(["Ely", "Rye", "Wem"], count),
            "grade": pd.Categorical(rng.choice(list("abcd"), count), categories=list("dcba")),
            "member": rng.random(count) < 0.5,
        }
    )
    score = frame.pay + frame.age / 20 * (frame.town == "Rye") + 2 * frame.grade.isin(["a", "c"])
    return frame, (score + frame.member).to_numpy()


def one_hot(last, columns=("town", "grade")):
    from sklearn.compose import make_column_transformer
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import OneHotEncoder, StandardScaler

    encode = OneHotEncoder(sparse_output=False), list(columns)
    return make_pipeline(make_column_transformer(encode, remainder=StandardScaler()), last)
