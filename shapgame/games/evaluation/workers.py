"""Handing tasks to joblib's workers, which may be threads, processes or a Dask cluster."""

import sys
from collections.abc import Callable, Generator, Iterable
from itertools import islice
from operator import call
from typing import Any, TypeVar

import numpy as np

from shapgame.errors import InputError, require
from shapgame.wording import quoted

Result = TypeVar("Result")

_ROUND = 8  # tasks for each worker, where results come back only at the end of a round


def check_jobs(n_jobs: Any) -> None:
    """Refuse what joblib would not take as a number of workers."""
    if n_jobs is not None and not (isinstance(n_jobs, int | np.integer) and n_jobs):
        raise InputError(f"n_jobs is a number of workers, or -1 for all, not {quoted(n_jobs)}.")


def count_workers(n_jobs: int | None) -> int:
    """Return how many workers there are. With None, `joblib.parallel_config` decides."""
    if n_jobs == 1 or (n_jobs is None and "joblib" not in sys.modules):  # nobody has configured it
        return 1
    return int(require("joblib", "n_jobs").effective_n_jobs(n_jobs))


def in_workers(
    tasks: Iterable[Callable[[], Result]], n_jobs: int | None
) -> Generator[Result, None, None]:
    """Yield the result of each task as it finishes. Tasks are drawn as workers fall free."""
    joblib = require("joblib", "n_jobs")
    if joblib.parallel.get_active_backend()[0].supports_return_generator:
        pool = joblib.Parallel(n_jobs, return_as="generator_unordered", batch_size=1)
        yield from pool(joblib.delayed(call)(task) for task in tasks)
        return
    # The multiprocessing backend, whose plain pickle cannot send a lambda either.
    wrapped = (joblib.wrap_non_picklable_objects(task, keep_wrapper=False) for task in tasks)
    with joblib.Parallel(n_jobs, batch_size=1) as pool:
        while some := list(islice(wrapped, _ROUND * count_workers(n_jobs))):
            yield from pool(joblib.delayed(call)(task) for task in some)
