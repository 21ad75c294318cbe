"""Floating-point habits that every estimator shares."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from threading import RLock
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Floats: TypeAlias = NDArray[np.float64]
Members: TypeAlias = NDArray[np.bool_]  # coalitions by players
Evaluate: TypeAlias = Callable[[Members], Floats]  # returns coalitions by outputs

TINY = 1e-300  # added to a divisor that may be 0

_BATCH_CELLS = 2**20
_LOCK = RLock()


def batches(count: int, width: int) -> Iterator[slice]:
    """Cut `count` rows of `width` cells into runs that take little memory."""
    step = max(_BATCH_CELLS // width, 1)
    return (slice(start, min(start + step, count)) for start in range(0, count, step))


def unit_of(*arrays: Floats) -> Floats:
    """Return the largest magnitude in each column: a unit in which squares are safe."""
    largest = np.max([np.abs(array).max(axis=0) for array in arrays], axis=0)
    return np.where(largest > 0, largest, 1.0)


def student_factor(freedom: Any) -> Any:
    """Return how much wider Student's 95% interval is than the normal one."""
    from scipy.special import ndtri, stdtrit

    return stdtrit(freedom, 0.975) / ndtri(0.975)


@cache
def _blas(with_scipy: bool) -> Any:
    """Find the BLAS libraries, which is slow; once more when scipy has brought its own."""
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController().select(user_api="blas")


def one_thread() -> Any:
    """Return a context in which every BLAS loaded so far uses one thread.

    The last bit of a matrix product depends on how the work is split between threads.
    """
    return _blas("scipy.linalg" in sys.modules).limit(limits=1)


@contextmanager
def repeatable() -> Iterator[None]:
    """Make linear algebra give the same bits in any process or thread."""
    import scipy.linalg  # noqa: F401  (it brings a BLAS of its own)

    with _LOCK, one_thread():  # the limit belongs to the whole process
        yield


@cache
def quadrature(n: int) -> tuple[Floats, Floats]:
    """Return nodes in (0, 1) and weights that integrate even polynomials of degree n exactly."""
    half = n // 4 + 1
    nodes, weights = np.polynomial.legendre.leggauss(2 * half)
    return nodes[half:], weights[half:]


def carrying_rows(squares: Floats) -> float:
    """Return about how many of some squares carry their sum: all if equal, a third if normal."""
    return max(float(squares.sum() ** 2 / (squares @ squares + TINY)), 1)


def variance_allowance(total: Floats, squares: Floats) -> Floats:
    """Return Student's allowance for a variance, given the sum of its terms and of their squares.

    Where a few terms carry most of it, Satterthwaite's degrees of freedom are few.
    """
    return np.asarray(student_factor(2 + 3 * total**2 / (squares + TINY)) ** 2)
