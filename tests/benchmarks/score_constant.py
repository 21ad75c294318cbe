"""Score other values of one of the estimators' constants, on the development games.

    python -m tests.benchmarks.score_constant gaussian_process.fit._POSTERIOR_SHARE 0.4 1.6

The first line is for the value in use. The error is a geometric mean over games and budgets, and
coverage is that of the 95% intervals. The held-out games are left alone, so that they stay a fair
test: `python -m tests.benchmarks sampling intervals` reports on them.
"""

import argparse
from ast import literal_eval
from importlib import import_module

import numpy as np

from shapgame.sampling import design
from tests.benchmarks.sampling_games import ROUGH_TUNED, TUNED, geometric, score


def report(games, method, per_player, seeds):
    design._balanced.cache_clear()  # a design made with another value must not be used again
    design._cached_design.cache_clear()
    scores = np.array(
        [[score(game, k * len(game.truth), method, seeds) for k in per_player] for game in games]
    )
    coverage = 1 - scores[..., 1].mean(axis=1)
    return (
        f"error {geometric(scores[..., 0]):.3g}, coverage {coverage.mean():.1%}, "
        f"lowest game {coverage.min():.1%}"
    )


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("constant", help="its path below shapgame.sampling")
    parser.add_argument("values", nargs="*", type=literal_eval)
    parser.add_argument("--per-player", nargs="+", type=int, default=[16, 32, 64])
    parser.add_argument("--method", default="auto")
    parser.add_argument("--seeds", type=int, default=3)
    options = parser.parse_args()
    path, name = options.constant.rsplit(".", 1)
    module = import_module(f"shapgame.sampling.{path}")
    values = [getattr(module, name), *options.values]
    games = [build(*arguments) for build, *arguments in (TUNED | ROUGH_TUNED).values()]
    for value in values:
        setattr(module, name, value)
        found = report(games, options.method, options.per_player, options.seeds)
        print(f"{name} = {value}: {found}")


if __name__ == "__main__":
    main()
