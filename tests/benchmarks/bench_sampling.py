"""Estimators: accuracy, coverage and own time.

An error is the sum of squared errors over the sum of squared values, averaged over seeds. A
game's row is the geometric mean over the budgets, and its peer is the best at each budget.
"""

from time import perf_counter

import numpy as np
from shapiq.approximator import LeverageSHAP, OddSHAP, RegressionMSR

from shapgame.sampling.dispatch import estimate
from tests.benchmarks.harness import Row
from tests.benchmarks.sampling_games import HELD_OUT, TUNED, error, forest, geometric, score

MODELS = ("forest", "MLP", "SVM", "text")
METHODS = ("auto", "kernel", "sampling")
BEST = "best of OddSHAP, RegressionMSR, LeverageSHAP"
PEERS = (
    lambda n, seed: OddSHAP(n, random_state=seed),
    lambda n, seed: RegressionMSR(n, "SV", random_state=seed),
    lambda n, seed: LeverageSHAP(n, random_state=seed),
)


def theirs(game, budget, seeds):
    def run(peer, seed):
        return peer(len(game.truth), seed).approximate(budget, game.evaluate).get_n_order_values(1)

    return min(error(game, [run(peer, seed) for seed in range(seeds)]) for peer in PEERS)


def accuracy(group, games, per_player, seeds):
    misses, against_peers, against_kernel = {method: [] for method in METHODS}, [], []
    for name, (build, *arguments) in games.items():
        game = build(*arguments)
        budgets, errors = [k * len(game.truth) for k in per_player], {}
        for method in METHODS:
            errors[method], missed, _ = np.transpose(
                [score(game, b, method, seeds) for b in budgets]
            )
            misses[method].append(missed.mean())
        against_kernel += zip(errors["auto"], errors["kernel"], strict=True)
        work, mine = f"{group}: {name} players", geometric(errors["auto"])
        if name.startswith(MODELS):
            against_peers.append((mine, geometric([theirs(game, b, seeds) for b in budgets])))
            yield Row(work, mine, BEST, against_peers[-1][1], unit="")
        else:
            yield Row(work, mine, "paired KernelSHAP", geometric(errors["kernel"]), 1, "")
    mine, best = np.transpose(against_peers)
    yield Row(f"{group}: geometric mean of models", geometric(mine), BEST, geometric(best), 3, "")
    capped = geometric(np.maximum(mine, best / 10))
    yield Row(f"{group}: the same, no gain counted above 10x", capped, BEST, geometric(best), 3, "")
    mine, kernel = max(against_kernel, key=lambda pair: pair[0] / pair[1])
    yield Row(f"{group}: worst game and budget", mine, "paired KernelSHAP", kernel, 1, "")
    for method, missed in misses.items():
        work = f"{group}: coverage of 95% intervals, {method}"
        yield Row(f"{work} (goal: 90 to 99)", 100 * (1 - np.mean(missed)), unit="%")
        yield Row(f"{work}, lowest game", 100 * (1 - max(missed)), unit="%")


def own_time(work, game, budget):
    """Time the first call, which also makes the design, and then one more row."""

    def timed(present):
        start = perf_counter()
        values = game.evaluate(present)
        inside.append(perf_counter() - start)
        return values

    for call in ("first call", "later calls"):
        inside, start = [], perf_counter()
        estimate(timed, len(game.truth), budget)
        own = perf_counter() - start - sum(inside)
        yield Row(f"Own time, {work}, {budget:,} evaluations, {call}", own, "model", sum(inside))


def rows(options):
    per_player, seeds = ((16,), 1) if options.quick else ((16, 32, 64), 3)
    for group, games in {"Tuned": TUNED, "Held out": HELD_OUT}.items():
        chosen = dict(list(games.items())[::6]) if options.quick else games
        yield from accuracy(group, chosen, per_player, seeds)
    game = forest("cancer", 30, 100, 0)
    for budget in (1000,) if options.quick else (1000, 4000, 100_000):
        yield from own_time("forest of 30 players, 100 background rows", game, budget)
