"""The whole kernel, and the other sets of stability.

Every row starts from the user's own array. The peer works in floating point.
"""

import coopgame
import numpy as np

import shapgame as sg
from shapgame.exact.subsets import membership
from tests.benchmarks.harness import Row, race, seconds


def tables(n, rng):
    """Return tables in binary order, by kind. All have imputations."""
    present = membership(np.arange(2**n), n)
    size, weights = present.sum(axis=1), rng.integers(1, 7, n)
    integers, ties = rng.integers(0, 100 * size + 1) * (size > 1), rng.integers(0, 2, 2**n)
    integers[-1], ties[-1], ties[size < 2] = 100 * n, 1, 0
    left = present[:, : n // 2].sum(axis=1)
    return {
        "random integers": integers,
        "convex": sg.random_game(n, "convex").table.data.astype(np.int64),
        "nearly symmetric": (1000 * size**1.5).astype(np.int64) + rng.integers(0, 30 * size + 1),
        "zeros and ones": ties,
        "weighted voting": (2 * (present @ weights) > weights.sum()).astype(np.int64),
        "majority": (2 * size > n).astype(np.int64),
        "gloves": np.minimum(left, size - left),
    }


def game_of(table):
    return sg.Game.from_array(table, order="binary")


def kernel(table):
    return [piece.vertices for piece in sg.kernel(game_of(table)).pieces]


def rows(options):
    rng = np.random.default_rng(0)
    for kind, table in tables(5, rng).items():
        floats = table[1:].astype(float).tolist()
        peers = {"coopgame-py": lambda f=floats: coopgame.kernel_set(coopgame.Game(f))}
        yield race(f"The whole kernel, 5 players, {kind}", lambda t=table: kernel(t), peers)
    for n in (6,) if options.quick else (6, 7):  # the peer takes minutes for 6, and stops there
        for kind, table in tables(n, rng).items():
            yield Row(f"The whole kernel, {n} players, {kind}", seconds(lambda t=table: kernel(t)))
    six, twelve = tables(6, rng), tables(12, rng)
    jobs = {
        "Vertices of the Weber set, 6 players": lambda: (
            sg.weber_set(game_of(six["random integers"])).vertices
        ),
        "Bargaining set, 12 players, every objection countered": lambda: sg.check_bargaining_set(
            game_of(twelve["majority"]), ["1/12"] * 12
        ),
        "Total balancedness, 12 players": lambda: sg.is_totally_balanced(game_of(twelve["gloves"])),
        "Minimal balanced collections, 5 players": lambda: sg.balanced_collections(5),
    }
    for work, job in jobs.items():
        yield Row(work, seconds(job))
