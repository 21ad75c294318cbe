"""Paired KernelSHAP: the Shapley value as a weighted least-squares fit (Lundberg and Lee, 2017)."""

import numpy as np

from shapgame.solutions.sampling.design import Design
from shapgame.solutions.sampling.numerics import Floats, batches, student


def regress(design: Design, odd: Floats, total: Floats) -> tuple[Floats, Floats]:
    """Fit an additive game that sums to `total` to the odd part, for each column.

    The standard errors are the jackknife's (HC3), less the share of each size that was seen.
    """
    n, fraction = design.n, design.size[:, None] / design.n
    target = odd - (fraction - 0.5) * total
    gram, moment = np.full((n, n), 1 / n), np.zeros((n, len(total)))  # 1/n pins the sum at 0
    for rows in batches(len(design), n):
        root = np.sqrt(design.weight[rows, None])
        centred = (design.members(rows) - fraction[rows]) * root
        gram += centred.T @ centred
        moment += centred.T @ (target[rows] * root)
    inverse = np.linalg.pinv(gram, hermitian=True)
    shift = inverse @ moment
    variance, fourth = np.zeros_like(shift), np.zeros_like(shift)
    for rows in batches(len(design), n):
        centred, unseen = design.members(rows) - fraction[rows], design.unseen[rows, None]
        influence = centred @ inverse * design.weight[rows, None]
        leverage = np.einsum("mi,mi->m", influence, centred)[:, None]
        left_out = (target[rows] - centred @ shift) / np.maximum(1 - leverage, 1e-3)
        influence, spread = influence**2, left_out**2 * unseen
        variance += influence.T @ spread
        fourth += (influence**2).T @ spread**2
    # Satterthwaite's degrees of freedom: few, where a few pairs carry most of the variance.
    freedom = 3 * variance**2 / np.maximum(fourth, np.finfo(np.float64).tiny)
    return total / n + shift - shift.mean(axis=0), np.sqrt(variance) * student(freedom + 2)
