"""The two games of a tree model, as they are defined.

Nothing here is quick, and `explain` does not call it: the tests hold the fast algorithms to it.
Rows are encoded already, a coalition is a set of columns, and a value has an entry for each output.
See Lundberg et al. (2020), "From local explanations to global understanding with explainable AI
for trees".

Examples
--------
One tree gives 8 if both columns are above 0.5, as they were for one of its four training rows.

>>> nodes = TreeNodes(
...     [5], left=[1, -1, 3, -1, -1], right=[2, -1, 4, -1, -1], column=[0, 0, 1, 0, 0],
...     threshold=[0.5] * 5, missing_left=[0] * 5, cover=[4, 2, 2, 1, 1], value=[0, 0, 0, 0, 8],
... )
>>> path_dependent_value(TreeEnsemble(nodes), [1, 1], {0})
array([4.])
>>> interventional_value(TreeEnsemble(nodes), [1, 1], {0}, background=[[0, 0], [0, 1], [1, 1]])
array([5.33333333])
"""

import math
from collections.abc import Collection, Sequence
from typing import Any

import numpy as np

from shapgame.models.libraries.tree_format import TreeEnsemble, TreeNodes


def interventional_value(
    model: TreeEnsemble, x: Sequence[float], S: Collection[int], background: Any
) -> Any:
    """Return the mean output over the background, with the columns in S set to those of x."""
    columns = range(len(x))
    hybrids = [[x[i] if i in S else row[i] for i in columns] for row in background]
    # With every column known, no split is averaged, and what is left is the model's output.
    return np.mean([path_dependent_value(model, hybrid, columns) for hybrid in hybrids], axis=0)


def path_dependent_value(model: TreeEnsemble, x: Sequence[float], S: Collection[int]) -> Any:
    """Follow x at the splits on S, and at the others average both sides by their cover."""

    def expected(tree: TreeNodes, node: int) -> Any:
        left, right, column = int(tree.left[node]), int(tree.right[node]), tree.column[node]
        if left < 0:
            return tree.value[node]
        if column in S:
            return expected(tree, left if goes_left(tree, node, x[column]) else right)
        cover = float(tree.cover[left]) + float(tree.cover[right])
        share = float(tree.cover[left]) / cover if cover > 0 else 0.5
        return share * expected(tree, left) + (1 - share) * expected(tree, right)

    total = np.zeros(len(model.offset))
    for number, output in enumerate(model.outputs):
        tree = model.nodes.take(np.array([number]))
        total[output : output + tree.width] += expected(tree, 0)
    return model.offset + total / model.divisor


def goes_left(tree: TreeNodes, node: int, value: float) -> bool:
    """Whether a value goes left at a split."""
    if math.isnan(value):
        return bool(tree.missing_left[node])
    if node in tree.sets:
        words = tree.sets[node]
        if not 0 <= value < 32 * len(words):
            return False
        word, bit = divmod(int(value), 32)
        return int(words[word]) >> bit & 1 == 1
    return value <= float(tree.threshold[node])
