"""Both tree games by their definitions, with nothing from the code under test."""

from itertools import combinations
from math import factorial

import numpy as np


def coalitions(n):
    return (np.arange(2**n)[:, None] >> np.arange(n) & 1).astype(bool)


def shapley(table):
    """Shapley values of a table (coalitions in binary order, outputs), as (players, outputs)."""
    n = len(table).bit_length() - 1
    values = np.zeros((n, table.shape[1]))
    for i in range(n):
        for mask in range(2**n):
            if not mask >> i & 1:
                s = mask.bit_count()
                weight = factorial(s) * factorial(n - s - 1) / factorial(n)
                values[i] += weight * (table[mask | 1 << i] - table[mask])
    return values


def interaction_values(table):
    """Half of each pair's Shapley interaction index, and on the diagonal the rest of the value."""
    n = len(table).bit_length() - 1
    values = np.zeros((n, n, table.shape[1]))
    for i, j in combinations(range(n), 2):
        a, b = 1 << i, 1 << j
        for mask in range(2**n):
            if not mask & (a | b):
                s = mask.bit_count()
                gain = table[mask | a | b] - table[mask | a] - table[mask | b] + table[mask]
                values[i, j] += factorial(s) * factorial(n - s - 2) / factorial(n - 1) / 2 * gain
        values[j, i] = values[i, j]
    values[range(n), range(n)] = shapley(table) - values.sum(axis=1)
    return values


def interventional_table(predict, X, row, background, owners=None, weights=None):
    """v(S) for one row, through the model's own predictions on every mixture."""
    owners = np.arange(X.shape[1]) if owners is None else np.array(owners)
    present, m = coalitions(owners.max() + 1)[:, owners], len(background)
    taken = present.repeat(m, axis=0)
    picks = np.where(taken, m, np.tile(np.arange(m), len(present))[:, None])
    if isinstance(X, np.ndarray):
        mixed = np.take_along_axis(np.vstack([background, X[[row]]]), picks, axis=0)
    else:
        import pandas as pd

        both = pd.concat([background, X.iloc[[row]]])
        mixed = pd.DataFrame({c: both[c].array.take(picks[:, i]) for i, c in enumerate(both)})
    outputs = np.asarray(predict(mixed), dtype=float).reshape(len(present), m, -1)
    return np.average(outputs, axis=1, weights=weights)


def path_dependent_table(trees, x, owners=None):
    """v(S) of the mean of scikit-learn trees with numeric splits, by the recursive definition."""
    owners = np.arange(len(x)) if owners is None else np.array(owners)
    present = coalitions(owners.max() + 1)[:, owners]

    def mean(tree, node):
        left, right = tree.children_left[node], tree.children_right[node]
        if left < 0:
            return np.tile(tree.value[node].ravel(), (len(present), 1))
        value, cover = float(np.float32(x[tree.feature[node]])), tree.weighted_n_node_samples
        goes = tree.missing_go_to_left[node] if np.isnan(value) else value <= tree.threshold[node]
        chance = np.where(present[:, tree.feature[node]], goes, cover[left] / cover[node])[:, None]
        return chance * mean(tree, left) + (1 - chance) * mean(tree, right)

    return np.mean([mean(tree.tree_, 0) for tree in trees], axis=0)
