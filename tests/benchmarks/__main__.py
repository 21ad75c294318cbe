"""Time shapgame beside its peers: python -m tests.benchmarks [SUITE ...]

A suite is a module bench_SUITE.py here, whose rows(options) yields Row objects.
"""

import argparse
import importlib
import os
import warnings
from pathlib import Path

from tests.benchmarks.harness import Options

SUITES = sorted(path.stem[6:] for path in Path(__file__).parent.glob("bench_*.py"))


def amount(value, unit):
    if value is None:
        return ""
    if unit == "s" and value < 1:
        value, unit = (value * 1e3, "ms") if value >= 1e-3 else (value * 1e6, "µs")
    return f"{value:.3g} {unit}".strip() if value < 1000 else f"{value:,.0f} {unit}".strip()


def line(row):
    ratio = goal = ""
    if row.theirs is not None:
        gain = row.theirs / row.ours if row.ours else float("inf")
        ratio = amount(gain, "") + "x"
        # Nobody waits for a call of under a millisecond, so it has no goal.
        if row.goal is not None and not (row.unit == "s" and row.ours < 1e-3):
            goal = f"{row.goal:.3g}x" + ("" if gain >= row.goal else " **missed**")
    cells = row.work, amount(row.ours, row.unit), row.peer, amount(row.theirs, row.unit)
    return "| " + " | ".join([*cells, ratio, goal]) + " |"


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("suites", nargs="*", metavar="SUITE", help=", ".join(SUITES))
    parser.add_argument("--data", type=Path, help="folder that holds california_housing.csv")
    parser.add_argument("--quick", action="store_true", help="skip the largest inputs")
    arguments = parser.parse_args()
    if unknown := set(arguments.suites) - set(SUITES):
        parser.error(f"no suite {', '.join(unknown)}; choose from {', '.join(SUITES)}")
    # One thread for everyone. The libraries read these when they are first imported.
    for library in ("OMP", "OPENBLAS", "MKL", "RAYON"):
        os.environ[f"{library}_NUM_THREADS"] = "1"
    warnings.simplefilter("ignore")
    for suite in arguments.suites or SUITES:
        module = importlib.import_module(f"tests.benchmarks.bench_{suite}")
        print(f"\n## {module.__doc__.splitlines()[0].rstrip('.')}\n")
        print("| Work | shapgame | Peer | Peer's | Ratio | Goal |\n|:--|--:|:--|--:|--:|:--|")
        for row in module.rows(Options(arguments.data, arguments.quick)):
            print(line(row), flush=True)


if __name__ == "__main__":
    main()
