"""Cutting a forest's games into tasks, and adding up what they return."""

from collections.abc import Callable, Iterator
from functools import partial
from math import prod
from typing import NamedTuple

import numpy as np

from shapgame.exact.vector import Array
from shapgame.models.trees import cost_model as costs
from shapgame.models.trees.compiled.flat_trees import Grove
from shapgame.models.trees.compiled.interventional_tables import patterns
from shapgame.models.trees.compiled.interventional_walk import cohorts
from shapgame.models.trees.compiled.leaf_credit import ledger_shape
from shapgame.models.trees.compiled.path_dependent import quadrature
from shapgame.models.trees.forest import Forest


class _Task(NamedTuple):
    solve: Callable[[], Array]
    outputs: slice
    rows: slice
    cycles: float


def _blocks(count: int, most: int) -> list[slice]:
    """Cut a range into the fewest blocks of at most `most`, as even as whole bytes allow."""
    size = min(-(-count // (8 * -(-count // most))) * 8, most)
    return [slice(start, min(start + size, count)) for start in range(0, count, size)]


def _against(
    algorithm: Callable[..., Array], background: Array, mass: Array, most: int, *arguments: object
) -> Array:
    blocks = _blocks(len(background), most)
    parts = (algorithm(*arguments, background[block], mass[block]) for block in blocks)
    return sum(parts, start=next(parts))


def _algorithms(
    forest: Forest, grove: Grove, background: Array | None
) -> Iterator[tuple[Callable[..., Array], int, Array, Array]]:
    """Yield each algorithm with its most rows at a time, its trees, and every tree's cost."""
    sizes = grove.splits["end"][grove.roots] - grove.roots, grove.distinct, len(forest.rows)
    if background is None:
        cycles = costs.quadrature_cycles(*sizes)
        yield quadrature, costs.QUADRATURE_ROWS, np.arange(len(cycles), dtype=np.int64), cycles
        return
    weights = forest.problem.weights
    mass = np.ones(len(background), dtype=np.float64) if weights is None else weights
    mass = mass / mass.sum()
    walk = costs.cohort_cycles(*sizes, len(background))
    tables = costs.pattern_cycles(*sizes, len(background))
    by_walk = partial(_against, cohorts, background, mass, costs.COHORT_BACKGROUND)
    by_tables = partial(_against, patterns, background, mass, costs.PATTERN_BACKGROUND)
    yield by_walk, costs.COHORT_ROWS, np.flatnonzero(walk <= tables), walk
    yield by_tables, costs.PATTERN_ROWS, np.flatnonzero(walk > tables), tables


def _tasks(forest: Forest, background: Array | None, shape: tuple[int, int]) -> Iterator[_Task]:
    count = len(forest.rows)
    for outputs, grove in forest.groves:
        for algorithm, most, trees, cycles in _algorithms(forest, grove, background):
            if not len(trees):
                continue
            width, distinct = grove.value.shape[1], int(grove.distinct[trees].max())
            floats = max(prod(shape) * width, prod(ledger_shape(width, distinct, shape[1] > 1)))
            for rows in _blocks(count, min(most, max(costs.BLOCK_FLOATS // floats, 8))):
                solve = partial(algorithm, grove, trees, forest.rows[rows], shape)
                share = (rows.stop - rows.start) / count
                yield _Task(solve, outputs, rows, float(cycles[trees].sum()) * width * share)


def solve_forest(forest: Forest, pairwise: bool) -> tuple[Array, Array]:
    """Return the values, shaped as `quadrature` does but with rows first, and the base values.

    Each row's values must add up to the model's own prediction, which checks the reading and the
    kernels at once.
    """
    problem, players = forest.problem, len(forest.problem.players)
    shape = players, players if pairwise else 1
    total = np.zeros((*shape, len(forest.offset), len(forest.rows)), dtype=np.float64)
    if not len(forest.rows):
        return np.moveaxis(total, -1, 0), np.empty((0, len(forest.offset)))
    background = None if problem.background is None else forest.background()
    tasks = list(_tasks(forest, background, shape))
    cycles = sum(task.cycles for task in tasks)
    advice = "Explain fewer rows, or pass n_jobs" + ", or background_size" * (
        background is not None
    )
    problem.progress.announce(cycles / costs.CYCLES_PER_SECOND, advice + ".")

    with forest.workers() as run:
        # One task calls the model, which need not be safe for threads. It is awaited last, so
        # that no results pile up behind it.
        consulted = run([partial(forest.consult, background)])
        read = run([lambda: None if background is None else forest.predict(background)])
        for task, result in zip(tasks, run(task.solve for task in tasks), strict=True):
            total[:, :, task.outputs, task.rows] += result
            problem.progress.advance(task.cycles / cycles)
        own, own_background = next(consulted)
        base = forest.base(next(read), own_background)
    total /= forest.divisor
    total += 0.0  # a negative divisor leaves -0.0
    sums = (np.trace(total) if pairwise else total.sum(axis=(0, 1))).T
    forest.expect_predictions(base + sums, own)
    return np.moveaxis(total, -1, 0), np.tile(base, (len(forest.rows), 1))
