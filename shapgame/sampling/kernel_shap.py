"""Paired KernelSHAP: the Shapley value as a weighted least-squares fit (Lundberg and Lee, 2017)."""

from collections.abc import Callable, Iterator

import numpy as np

from shapgame.sampling.design import Design
from shapgame.sampling.numerics import Floats, batches, widening

_DIRECT = 2**32  # pairs times players squared
_PASSES = 24


def _centred(design: Design) -> Iterator[tuple[slice, Floats]]:
    for rows in batches(len(design), design.n):
        yield rows, design.members(rows) - design.size[rows, None] / design.n


def _inverse(design: Design) -> Callable[[Floats], Floats]:
    """Return multiplication by the Gram matrix's inverse, or by nearly that."""
    n = design.n
    if len(design) * n * n > _DIRECT and len(design) > 64 * n:
        # So large a sample has nearly the Gram matrix of all coalitions, a multiple of the
        # identity. Repeating the fit on the residuals mends the difference at a linear cost.
        return lambda rows: rows * (2 * n)
    gram = np.full((n, n), 1 / n**2)  # this pins the sum at 0
    for rows, centred in _centred(design):
        centred *= np.sqrt(design.weight[rows, None])
        gram += centred.T @ centred
    inverse = np.linalg.inv(gram + 1e-12 / n * np.eye(n))
    return lambda rows: rows @ inverse


def regress(design: Design, odd: Floats, total: Floats) -> tuple[Floats, Floats]:
    """Fit an additive game that sums to `total` to the odd part, for each column.

    Returns the values and their variances. These are the jackknife's (HC3), less the share of
    each size that was seen.
    """
    n, weight = design.n, design.weight[:, None]
    target = odd - (design.size[:, None] / n - 0.5) * total
    shift, divide = np.zeros((n, len(total))), _inverse(design)
    for _ in range(_PASSES):  # each pass fits what the last one left
        moment, misfit = np.zeros_like(shift), np.zeros(len(total))
        for rows, centred in _centred(design):
            residual = target[rows] - centred @ shift
            moment += centred.T @ (residual * weight[rows])
            misfit += design.weight[rows] @ residual**2
        step = divide(moment.T).T
        shift += step
        # Fitting mere noise would gain n / pairs of the misfit.
        if ((step * moment).sum(axis=0) <= 0.1 * n / len(design) * misfit + 1e-28).all():
            break
    variance, fourth = np.zeros_like(shift), np.zeros_like(shift)
    for rows, centred in _centred(design):
        influence = divide(centred) * weight[rows]
        leverage = np.einsum("mi,mi->m", influence, centred)[:, None]
        left_out = (target[rows] - centred @ shift) / np.maximum(1 - leverage, 1e-3)
        spread = left_out**2 * (1 - 1 / design.stands_for[rows, None])
        variance += np.square(influence, out=influence).T @ spread
        fourth += np.square(influence, out=influence).T @ spread**2
    return total / n + shift - shift.mean(axis=0), variance * widening(variance, fourth)
