"""What every benchmark shares: a row of results, and a fair way to time."""

import gc
import time
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Options:
    data: Path | None  # a folder of CSV files; without it, scikit-learn's loaders are used
    quick: bool


@dataclass(frozen=True)
class Row:
    """One comparison. Smaller is better, and the goal is the least ratio of theirs to ours."""

    work: str
    ours: float
    peer: str = ""
    theirs: float | None = None
    goal: float | None = None
    unit: str = "s"


def seconds(function, budget=1.0):
    """Return the best time of as many calls as fit in the budget, and at least one."""
    best, spent = float("inf"), 0.0
    gc.collect()
    while spent < budget:
        start = time.perf_counter()
        function()
        elapsed = time.perf_counter() - start
        best, spent = min(best, elapsed), spent + elapsed
    return best


def race(work, ours, peers, goal=2.0):
    """Time our function and each of {name: function}, and compare with the fastest of those."""
    times = {name: seconds(function) for name, function in peers.items()}
    fastest = min(times, key=times.get)
    return Row(work, seconds(ours), fastest, times[fastest], goal)
