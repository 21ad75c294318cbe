"""Every tuning constant of the tree method, and the choice between its algorithms.

None of them depends on `n_jobs`, so the work is always cut and added up in the same way.
"""

import numpy as np

from shapgame.exact.vector import Array

# How the work is cut.
GROVES = 12  # parts that a large model is read and solved in
GROVE_NODES = 2_000  # the least that is worth a part of its own
BLOCK_FLOATS = 2**21  # in the result or the ledger of one task
QUADRATURE_FLOATS = 448  # rows times points walked together: a few levels should fit in L1
QUADRATURE_ROWS = 2_048
COHORT_ROWS, COHORT_BACKGROUND = 256, 512
PATTERN_ROWS, PATTERN_BACKGROUND = 2**14, 2**16
PATTERN_PLAYERS = 22  # on one path; the arrays that keys index then take 96 MiB
THREADED_STEPS = 10**6  # nodes times rows, below which starting threads costs more than it saves

# Estimated processor cycles: instructions over 3, plus 15 for a mispredicted branch.
CYCLES_PER_SECOND = 3e9
QUADRATURE_POINT = 3.0  # for a row and a point at a split
COHORT_ROW = 2.0  # for a row at a split
COHORT_STEP = 7.0  # for a cohort at a split
COHORT_PAIR = 16.0  # for a pair at a leaf
PATTERN_ROW = 3.4  # for a row at a split
PATTERN_KEY = 15.0  # for a distinct key at a leaf
PATTERN_PAIR = 0.6  # for a pair of keys at a leaf

# Estimated shapes.
LEAVES_REACHED = 0.42  # the hybrids of two rows reach about leaves ** this
KEYS_PER_PLAYER = 1.8  # a path of d players has about this ** d patterns


def quadrature_cycles(splits: Array, distinct: Array, rows: int) -> Array:
    """Estimate the cost of each tree, from its splits and the most players on one of its paths."""
    return np.asarray(QUADRATURE_POINT * splits * ((distinct + 1) // 2) * max(rows, 8))


def cohort_cycles(splits: Array, distinct: Array, rows: int, background: int) -> Array:
    """Estimate the cost of each tree by the cohort walk."""
    pairs = rows * background * (splits + 1.0) ** LEAVES_REACHED
    # A split is visited by the cohorts that hold a pair for it, and skipped if there is none.
    steps = np.minimum(splits * rows * -(-background // 64), 2 * pairs)
    routed = -(-rows // COHORT_ROWS) * background + -(-background // COHORT_BACKGROUND) * rows
    walking = COHORT_ROW * np.minimum(splits, steps) * routed + COHORT_STEP * steps
    return np.asarray(walking + COHORT_PAIR * pairs * -(-distinct // 8))


def pattern_cycles(splits: Array, distinct: Array, rows: int, background: int) -> Array:
    """Estimate the cost of each tree by pattern tables; infinite where they cannot be used."""
    keys = KEYS_PER_PLAYER ** np.minimum(distinct, PATTERN_PLAYERS)
    ours, theirs = (count * keys / (count + keys) for count in (rows, background))
    table = PATTERN_KEY * (ours + theirs) + PATTERN_PAIR * ours * theirs
    cycles = splits * (PATTERN_ROW * (rows + background) + table)
    return np.where(distinct <= PATTERN_PLAYERS, cycles, np.inf)
