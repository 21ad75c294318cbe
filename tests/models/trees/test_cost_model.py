"""Refits the cost model's two constants for the shape of a tree. Run it as a script to see them."""

import numpy as np
import pytest
from sklearn.datasets import make_friedman1
from sklearn.tree import DecisionTreeRegressor

from shapgame.models.trees import cost_model


def leaves(tree, X, node, misses, players):
    """Yield for each leaf the columns whose conditions each row fails, as bits, and its players."""
    if tree.children_left[node] < 0:
        yield misses, len(players)
        return
    column = tree.feature[node]
    left = X[:, column] <= tree.threshold[node]
    for child, strays in (tree.children_left[node], ~left), (tree.children_right[node], left):
        yield from leaves(tree, X, child, misses | strays << column, players | {column})


def refit():
    X, y = make_friedman1(2000, 10, noise=1, random_state=0)
    exponents, growths = [], []
    for depth in (4, 6, 8, 10):
        tree = DecisionTreeRegressor(max_depth=depth, random_state=0).fit(X, y).tree_
        misses, players = zip(*leaves(tree, X, 0, np.zeros(len(X), int), set()), strict=True)
        reached = sum(np.mean(row[:1000] & row[1000:] == 0) for row in misses)
        exponents.append(np.log(reached) / np.log(len(misses)))
        seen = np.mean([len(set(row)) for row in misses])  # of `keys`, as in `pattern_cycles`
        growths.append((seen * len(X) / (len(X) - seen)) ** (1 / max(players)))
    return np.mean(exponents), np.mean(growths)


def test_the_constants_fit_typical_trees():
    constants = cost_model.LEAVES_REACHED, cost_model.KEYS_PER_PLAYER
    assert constants == pytest.approx(refit(), rel=0.15)


if __name__ == "__main__":
    print(*refit())
