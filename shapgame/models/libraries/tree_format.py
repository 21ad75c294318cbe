"""The one form that every library's trees are read into."""

from collections.abc import Callable, Sequence
from dataclasses import KW_ONLY, dataclass, field
from typing import Any, Protocol

import numpy as np

from shapgame.errors import InputError
from shapgame.exact.vector import Array
from shapgame.models.frames.encoding import to_floats

_PER_NODE = ("left", "right", "column", "threshold", "missing_left", "cover", "value")


@dataclass
class TreeNodes:
    """The nodes of some trees, end to end, as arrays or lists with an entry for each node.

    A row goes left at a numeric split if its value is <= `threshold`, at a categorical split if its
    code is in the split's set, and at either if it is NaN and `missing_left` is set.

    Parameters
    ----------
    sizes : integers
        The number of nodes in each tree. A tree's first node is its root.
    left, right : integers
        The children, counted from the tree's root. `left` is negative at a leaf.
    column : integers
        The column of the encoded rows that a split tests.
    threshold : floats
    missing_left : truth values
    cover : floats
        How much training weight reached each node. Only the path-dependent game uses it.
    value : floats
        What each leaf adds to the output; (nodes, outputs) if a leaf adds to all of several.
    sets : dict, optional
        For each categorical split, by its place in the arrays, the codes that go left. They are
        the bits of an array of uint32, lowest first: `[0b101]` holds the codes 0 and 2.

    Examples
    --------
    >>> import shapgame as sg
    >>> stump = sg.TreeNodes(
    ...     sizes=[3], left=[1, -1, -1], right=[2, -1, -1], column=[0, 0, 0],
    ...     threshold=[0.5, 0, 0], missing_left=[True, False, False],
    ...     cover=[4, 3, 1], value=[0, 10, 20],
    ... )
    >>> stump.value.shape
    (3, 1)
    """

    sizes: Any
    left: Any
    right: Any
    column: Any
    threshold: Any
    missing_left: Any
    cover: Any
    value: Any
    sets: dict[int, Any] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self.sizes = np.asarray(self.sizes, dtype=np.int64)
        if self.sizes.ndim != 1 or not self.sizes.size or self.sizes.min() < 1:
            raise InputError("sizes must list at least one tree, each of one node or more.")
        count = int(self.sizes.sum())
        for name in _PER_NODE:
            array = np.asarray(getattr(self, name))
            shape = array.shape[:1] if name == "value" and array.ndim == 2 else array.shape
            if shape != (count,):
                raise InputError(f"{name} has shape {array.shape}, but there are {count:,} nodes.")
            if array.dtype.kind not in "biuf":
                raise InputError(
                    f"{name} must hold a number for every node. At a leaf, the children are -1."
                )
            setattr(self, name, array)
        self.value = self.value.reshape(count, -1)

    @property
    def width(self) -> int:
        """The number of outputs that a leaf adds to."""
        return int(self.value.shape[1])

    def take(self, trees: Array) -> "TreeNodes":
        """Return some of the trees, which are listed in rising order."""
        starts = np.cumsum(self.sizes) - self.sizes
        sizes = self.sizes[trees]
        kept = np.repeat(starts[trees], sizes) + counting(sizes)
        listed = np.flatnonzero(np.isin(kept, list(self.sets))).tolist() if self.sets else []
        sets = {node: self.sets[kept[node]] for node in listed}
        arrays = {name: getattr(self, name)[kept] for name in _PER_NODE}
        return TreeNodes(sizes, sets=sets, **arrays)


def join_nodes(parts: Sequence[TreeNodes]) -> TreeNodes:
    """Return the trees of all the parts, end to end."""
    starts = np.cumsum([0, *(len(part.left) for part in parts)]).tolist()
    pairs = zip(starts, parts, strict=False)
    sets = {start + node: codes for start, part in pairs for node, codes in part.sets.items()}
    arrays = {n: np.concatenate([getattr(p, n) for p in parts]) for n in ("sizes", *_PER_NODE)}
    return TreeNodes(sets=sets, **arrays)


class NodeSource(Protocol):
    """`TreeNodes`, or anything that reads them on demand, so that threads can share the reading."""

    @property
    def sizes(self) -> Any: ...

    @property
    def width(self) -> int: ...

    def take(self, trees: Array) -> TreeNodes: ...


@dataclass
class TreeEnsemble:
    """A model whose output is `offset` plus the sum of its trees over `divisor`.

    This is what a `Library`'s `read_trees` returns.

    Parameters
    ----------
    nodes : TreeNodes
    offset : float, or one for each output
    outputs : integers, optional
        The output that each tree adds to, where a leaf holds one number. By default the first.
    encode : function, optional
        Turns rows into the matrix of floats that the splits test, rounded as the library rounds
        them. By default, they are taken as float64.
    divisor : int
        1 for a sum of trees, and their number for a mean.
    float32 : bool
        Whether the library adds up its trees in float32, so that the check allows for that.
    sources : integers, optional
        For each encoded column, the column of the rows that it comes from. By default, they are
        the same columns.
    cellwise : bool
        Whether `encode` treats every column alike, so that it can be given just those of a sparse
        matrix that the trees test.

    Examples
    --------
    >>> import shapgame as sg
    >>> leaf = sg.TreeNodes([1], [-1], [-1], [0], [0], [False], cover=[1], value=[7])
    >>> sg.TreeEnsemble(leaf, offset=0.5).offset
    array([0.5])
    """

    nodes: NodeSource
    offset: Any = 0.0
    _: KW_ONLY
    outputs: Any = 0
    encode: Callable[[Any], Array] = to_floats
    divisor: int = 1
    float32: bool = False
    sources: Any = None
    cellwise: bool = False

    def __post_init__(self) -> None:
        # Adding zeros repeats a single number, and refuses any other shape that does not fit.
        self.offset = np.zeros(self.nodes.width, dtype=np.float64) + self.offset
        self.outputs = np.zeros_like(self.nodes.sizes) + self.outputs


def counting(sizes: Array) -> Array:
    """Count from 0 up to each size in turn.

    Examples
    --------
    >>> counting(np.array([2, 3])).tolist()
    [0, 1, 0, 1, 2]
    """
    starts: Array = np.repeat(np.cumsum(sizes) - sizes, sizes)
    return np.arange(len(starts), dtype=np.int64) - starts


def bitset(codes: Sequence[int] | Array) -> Array:
    """Pack category codes into words of 32 bits.

    Examples
    --------
    >>> bitset([0, 2, 33]).tolist()
    [5, 2]
    """
    places = np.asarray(codes, dtype=np.int64)
    present = np.zeros((places.max(initial=0) // 32 + 1) * 32, dtype=bool)
    present[places] = True
    return np.packbits(present, bitorder="little").view("<u4")
