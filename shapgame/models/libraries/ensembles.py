"""An ensemble of other models as one model, such as bagged trees or a regressor for each target.

Each part is what was read from a member, then the columns and the outputs of its `Member`.
"""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from shapgame.errors import UnsupportedModelError
from shapgame.exact.vector import Array
from shapgame.models.libraries.tree_format import TreeEnsemble, join_nodes


def _placed(part: Any, count: int) -> tuple[Any, Array, Array]:
    """Give a part with `count` outputs of its own their places, unless it has them."""
    read, columns, outputs = part
    return read, columns, np.arange(count) if outputs is None else outputs


def _shares(parts: Sequence[Any]) -> tuple[int, int]:
    """Return the number of outputs, and of members that each is the mean of."""
    counts = np.bincount(np.concatenate([outputs for _, _, outputs in parts]))
    return len(counts), int(counts[0])


def join_linear(parts: Sequence[Any], width: int) -> tuple[Array, Array]:
    """Return the slopes and intercepts of an ensemble of linear models with so many columns."""
    parts = [_placed(part, len(part[0][1])) for part in parts]
    count, divisor = _shares(parts)
    slopes = np.zeros((width, count), dtype=np.result_type(parts[0][0][0], np.float32))
    intercepts = np.zeros(count)
    for (own_slopes, own_intercepts), columns, outputs in parts:
        np.add.at(slopes, np.ix_(columns, outputs), own_slopes)  # a column may be drawn twice
        intercepts[outputs] += own_intercepts
    return slopes / divisor, intercepts / divisor


def join_trees(parts: Sequence[Any]) -> TreeEnsemble:
    """Return the trees of an ensemble of tree models of one kind."""
    if not all(member.cellwise for member, _, _ in parts):
        raise UnsupportedModelError("Each member of this ensemble encodes its columns its own way.")
    parts = [_placed(part, len(part[0].offset)) for part in parts]
    count, divisor = _shares(parts)
    offset, nodes, places = np.zeros(count), [], []
    for member, columns, outputs in parts:
        own = member.nodes.take(np.arange(len(member.nodes.sizes)))
        column = columns[np.where(own.left < 0, 0, own.column)]
        nodes.append(replace(own, column=column, value=own.value / member.divisor))
        places.append(outputs[member.outputs])
        offset[outputs] += member.offset
    whole = {"nodes": join_nodes(nodes), "outputs": np.concatenate(places), "divisor": divisor}
    ensemble: TreeEnsemble = replace(parts[0][0], offset=offset / divisor, **whole)
    return ensemble
