"""Every tuning constant of the tree method, and the choice between its algorithms.

None of them depends on `n_jobs`, so the work is always cut and added up in the same way. They
decide only which exact algorithm runs and when long work is announced, so a poor one costs time
and never accuracy.
"""

import numpy as np

from shapgame.exact.vector import Array

# How the work is cut.
PARTS = 12  # parts that a large model is read and solved in
PART_NODES = 2_000  # the least that is worth a part of its own
ONE_ROW_PART_NODES = 25_000  # the same for a lone row, which has little to do in each
BLOCK_FLOATS = 2**21  # in the result or the buffer of one task
QUADRATURE_FLOATS = 448  # rows times points walked together: a few levels should fit in L1
QUADRATURE_ROWS = 2_048
WALK_ROWS, WALK_BACKGROUND = 256, 512
PATTERN_ROWS, PATTERN_BACKGROUND = 2**14, 2**16  # groups number their rows in 16 bits
PATTERN_PLAYERS = 22  # on one path; the arrays that keys index then take 96 MiB
LINKED_BACKGROUND, LINKED_MISSES = 256, 2**22  # background rows at a time, and those times leaves
LINKED_FLOATS = 2**16  # margins that go through a link together, which should fit in L2
THREADED_STEPS = 10**6  # nodes times rows, below which starting threads costs more than it saves

# Processor cycles. These are estimated from each kernel's inner loop, and not fitted to timings:
# its instructions over 3, plus 15 for a mispredicted branch.
CYCLES_PER_SECOND = 3e9
QUADRATURE_POINT = 3.0  # for a row and a point at a split
WALK_ROW = 2.0  # for a row at a split
WALK_STEP = 7.0  # for a pair set at a split
WALK_PAIR = 16.0  # for a pair at a leaf
PATTERN_ROW = 3.4  # for a row at a split
PATTERN_KEY = 15.0  # for a distinct key at a leaf
PATTERN_PAIR = 0.6  # for a pair of keys at a leaf
GROUP_SPLIT = 250.0  # for a split, none of which is skipped
GROUP_ROW = 5.0  # for a background row that is still in a group at a split
GROUP = 100.0  # for a group at a split

# Shapes of typical trees. tests/models/trees/test_cost_model.py refits both, by counting leaves and
# patterns in regression trees of depth 4 to 10 on Friedman's first problem, and holds them to 15%.
LEAVES_REACHED = 0.42  # the hybrids of two rows reach about leaves ** this
KEYS_PER_PLAYER = 1.8  # a path of d players has about this ** d patterns


def part_nodes(rows: int, background: int) -> int:
    """Return the fewest nodes that are worth a part of their own, for so many rows."""
    return ONE_ROW_PART_NODES if rows == 1 and background <= WALK_BACKGROUND else PART_NODES


def quadrature_cycles(splits: Array, distinct: Array, rows: int) -> Array:
    """Estimate the cost of each tree, from its splits and the most players on one of its paths."""
    return np.asarray(QUADRATURE_POINT * splits * ((distinct + 1) // 2) * max(rows, 8))


def walk_cycles(splits: Array, distinct: Array, rows: int, background: int) -> Array:
    """Estimate the cost of each tree by the walk of pair sets."""
    pairs = rows * background * (splits + 1.0) ** LEAVES_REACHED
    # A split is visited by the pair sets that hold a pair for it, and skipped if there is none.
    steps = np.minimum(splits * rows * -(-background // 64), 2 * pairs)
    routed = -(-rows // WALK_ROWS) * background + -(-background // WALK_BACKGROUND) * rows
    walking = WALK_ROW * np.minimum(splits, steps) * routed + WALK_STEP * steps
    return np.asarray(walking + WALK_PAIR * pairs * -(-distinct // 8))


def _patterns(distinct: Array, rows: Array | int) -> Array:
    """Estimate how many distinct keys some rows have at a leaf."""
    keys = KEYS_PER_PLAYER ** np.minimum(distinct, PATTERN_PLAYERS)
    return np.asarray(rows * keys / (rows + keys))


def pattern_cycles(splits: Array, distinct: Array, rows: int, background: int) -> Array:
    """Estimate the cost of each tree by pattern tables; infinite where they cannot be used."""
    ours, theirs = _patterns(distinct, rows), _patterns(distinct, background)
    table = PATTERN_KEY * (ours + theirs) + PATTERN_PAIR * ours * theirs
    cycles = splits * (PATTERN_ROW * (rows + background) + table)
    return np.where(distinct <= PATTERN_PLAYERS, cycles, np.inf)


def group_cycles(splits: Array, distinct: Array, rows: int, background: int) -> Array:
    """Estimate the cost of each tree by pattern tables with a grouped background."""
    reach = (splits + 1.0) ** (LEAVES_REACHED - 1)  # the chance that a pair gets to a given leaf
    kept = background * (1 - (1 - reach) ** rows)
    ours, theirs = _patterns(distinct, rows), _patterns(distinct, kept)
    table = PATTERN_KEY * ours + PATTERN_PAIR * ours * theirs
    grouping = GROUP_ROW * kept + (GROUP + rows / 4) * theirs  # each group looks for partners
    cycles = splits * (GROUP_SPLIT + PATTERN_ROW * rows + grouping + table)
    return np.where(distinct <= PATTERN_PLAYERS, cycles, np.inf)
