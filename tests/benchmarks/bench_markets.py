"""Markets and networks.

Every row starts from the user's own matrix or list of arcs. The peers work in floats.
"""

import coopgame
import numpy as np
from scipy.optimize import linear_sum_assignment, linprog
from scipy.sparse import csr_array
from scipy.sparse.csgraph import maximum_flow

import shapgame as sg
from shapgame.exact.subsets import membership
from tests.benchmarks.harness import Row, race, seconds


def every_coalition(n):
    return membership(np.arange(2**n), n)


def assignment_nucleolus(work, matrix):
    return Row(f"Nucleolus of {work}", seconds(lambda: sg.nucleolus(sg.assignment(matrix))))


def assignment_table(matrix):
    size = len(matrix)

    def one_by_one():
        for present in every_coalition(2 * size):
            gains = matrix[present[:size]][:, present[size:]]
            gains[linear_sum_assignment(gains, maximize=True)].sum()

    return race(
        f"Table of an assignment game, {size} by {size}",
        lambda: sg.assignment(matrix).table,
        {"scipy, for each coalition": one_by_one},
    )


def flow_table(rng, n):
    tails = np.tile(np.arange(7), 4)
    heads = np.minimum(tails + rng.integers(1, 5, len(tails)), 7)
    capacities, owners = rng.integers(1, 50, len(tails)), np.arange(len(tails)) % n
    arcs = np.column_stack([tails, heads, capacities, owners]).tolist()

    def one_by_one():
        for present in every_coalition(n):
            graph = csr_array((capacities * present[owners], (tails, heads)), shape=(8, 8))
            maximum_flow(graph, 0, 7)

    return race(
        f"Table of a flow game, {n} players and {len(arcs)} arcs",
        lambda: sg.flow(arcs, 0, 7).table,
        {"scipy, for each coalition": one_by_one},
    )


def production_table(rng, n):
    needs, prices = rng.integers(1, 10, (5, 5)), rng.integers(10, 20, 5)
    held = rng.integers(0, 30, (n, 5))

    def one_by_one():
        for stock in every_coalition(n) @ held:
            linprog(-prices, needs, stock)

    return race(
        f"Table of a production game, {n} players and 5 products",
        lambda: sg.production(needs, prices, held).table,
        {"scipy, for each coalition": one_by_one},
    )


def talmud(rng, n):
    claims = rng.integers(1, 1000, n).tolist()
    estate = sum(claims) // 3
    return race(
        f"Talmud rule, {n:,} claims",
        lambda: sg.talmud(sg.bankruptcy(estate, claims)),
        {"coopgame-py, exact": lambda: coopgame.talmud(estate, claims, exact=True)},
    )


def rows(options):
    rng = np.random.default_rng(0)
    for size in (20, 100):
        matrix = rng.integers(0, 1000, (size, size))
        yield assignment_nucleolus(f"a {size} by {size} assignment game", matrix)
    yield assignment_table(rng.integers(0, 1000, (8, 8)))
    yield flow_table(rng, 12)
    yield production_table(rng, 10)
    yield talmud(rng, 10_000)
