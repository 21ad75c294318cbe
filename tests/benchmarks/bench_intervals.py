"""Estimators: honest intervals, and games of every size.

Budgets are 32 evaluations a player. Errors are root mean squares, as a share of the values'. A
game whose real error is under 1% counts as solved. Its stated error is shown as it is: no sample
can tell such a game from one that hides an exception, so the ratio of the two says nothing.
"""

import numpy as np

from tests.benchmarks.harness import Row
from tests.benchmarks.sampling_games import (
    ROUGH_HELD_OUT,
    ROUGH_TUNED,
    SCALING_HELD_OUT,
    SCALING_TUNED,
    score,
)

PER_PLAYER = 32
SOLVED = 0.01
SEEDS = {"auto": 30, "kernel": 100, "sampling": 100}
SEEDS_BY_PLAYERS = {20: 10, 64: 2, 65: 2, 256: 1, 257: 1, 700: 1}
LARGEST = 2000  # for the two families below
LARGEST_FAMILIES = ("saturating", "neighbours")


def intervals(group, games, fewer):
    for name, (build, *arguments) in games.items():
        game = build(*arguments)
        for method, seeds in SEEDS.items():
            found = score(game, PER_PLAYER * len(game.truth), method, seeds // fewer)
            real, stated = np.sqrt(found.error), np.sqrt(found.stated)
            if real < SOLVED:
                width = f"solved, with a stated error of {stated:.1%}"
            else:
                width = f"stated error {stated / real:.1f} times the real"
            work = f"{group}: {name} players, {method}; {width}; intervals that miss"
            yield Row(work, 100 * found.missed, "allowed", 10, 1, "%")


def against_the_others(work, game, seeds):
    found = {method: score(game, PER_PLAYER * len(game.truth), method, seeds) for method in SEEDS}
    mine = found.pop("auto")
    best = min(found, key=lambda method: found[method].error)
    work += f"; coverage {1 - mine.missed:.0%}; error"
    return Row(work, np.sqrt(mine.error), best, np.sqrt(found[best].error), 1, "")


def scaling(group, families, sizes):
    for name, build in families.items():
        for n in sizes:
            if n < LARGEST or name in LARGEST_FAMILIES:
                work = f"{group}: {name}, {n:,} players"
                yield against_the_others(work, build(n), SEEDS_BY_PLAYERS.get(n, 1))


def rows(options):
    fewer, sizes = (10, [20, 257]) if options.quick else (1, [*SEEDS_BY_PLAYERS, LARGEST])
    yield from intervals("Tuned", ROUGH_TUNED, fewer)
    yield from intervals("Held out", ROUGH_HELD_OUT, fewer)
    yield from scaling("Tuned", SCALING_TUNED, sizes)
    yield from scaling("Held out", SCALING_HELD_OUT, sizes)
