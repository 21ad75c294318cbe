"""The exact engine.

Every row starts from the user's own array, dict or function, and ends with the answer.
"""

import tracemalloc
from math import factorial

import coopgame
import numpy as np
import shapiq

import shapgame as sg
from tests.benchmarks.harness import Row, race

WORK = {"A": 5, "B": 3, "C": 2, "A,B": 10, "A,C": 8, "B,C": 7, "A,B,C": 15}


def solve(table):
    return sg.shapley(sg.Game.from_array(table, order="binary"))


def against_coopgame(work, table, goal):
    table[0] = 0
    floats = table[1:].astype(float)
    peers = {
        "coopgame-py": lambda: coopgame.shapley(coopgame.Game(floats)),
        "coopgame-py, by list": lambda: coopgame.shapley(coopgame.Game(floats.tolist())),
    }
    return race(work, lambda: solve(table), peers, goal)


def three_players():
    by_row = {tuple(p in key for p in "ABC"): value for key, value in {"": 0, **WORK}.items()}

    def game(rows):
        return np.array([by_row[tuple(row)] for row in rows.tolist()], dtype=float)

    peers = {"shapiq": lambda: shapiq.ExactComputer(game=game, n_players=3)("SV", order=1)}
    return race("3 players from a dict", lambda: sg.shapley(sg.Game(WORK)), peers)


def permutations(rng):
    table = rng.integers(0, 1000, 2**10)
    masks = rng.integers(0, 2**10, factorial(10))
    return race(
        "10 players by permutations",
        lambda: sg.shapley(sg.Game.from_array(table, order="binary"), "permutations"),
        {"10 numpy look-ups of 10! entries": lambda: [table[masks].sum() for _ in range(10)]},
        goal=1,
    )


def memory(work, table):
    tracemalloc.start()
    solve(table)
    peak = tracemalloc.get_traced_memory()[1] + table.nbytes
    tracemalloc.stop()
    return Row(work, peak / 2**20, "3x the input", 3 * table.nbytes / 2**20, 1, "MiB")


def rows(options):
    rng = np.random.default_rng(0)
    for n in (20,) if options.quick else (20, 22, 24):
        yield against_coopgame(f"{n} players, integers", rng.integers(0, 10**6, 2**n), 10)
        yield against_coopgame(f"{n} players, uniform floats", rng.random(2**n), 2)
    yield against_coopgame("20 players, 62-bit integers", rng.integers(0, 2**62, 2**20), 10)
    yield against_coopgame("20 players, normal floats", rng.normal(size=2**20), 2)
    yield against_coopgame("20 players, prices in cents", (rng.random(2**20) * 100).round(2), 2)
    for n in (12, 16):
        yield against_coopgame(f"{n} players, integers", rng.integers(0, 10**6, 2**n), 2)
        yield against_coopgame(f"{n} players, uniform floats", rng.random(2**n), 2)
    yield three_players()
    yield permutations(rng)
    if not options.quick:
        yield memory("26 players, integers: peak memory", rng.integers(0, 2**62, 2**26))
        yield memory("26 players, floats: peak memory", rng.random(2**26))
