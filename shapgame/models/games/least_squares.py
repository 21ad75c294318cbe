"""The score of a linear regression on every subset of its features, with no refitting.

To add a feature to a regression is to take its direction out of every later column and out of y
(the Frisch-Waugh-Lovell theorem, done as modified Gram-Schmidt). What is left of y is the residual.
So the 2^d regressions on the first d features give the 2^(d+1) on one more in one vectorised step.

Only inner products of columns matter, so each table is first cut down to the triangle R of its QR
factorisation. That keeps the digits which a covariance matrix, with its squares, would lose.
"""

from collections.abc import Sequence

import numpy as np

from shapgame.display.progress import Progress
from shapgame.exact.vector import Array

_CELLS = 2**16  # in the stack of regressions at one time, which then stays in cache


class LeastSquares:
    """The residual sums of squares, on validation data, of regressions on training data.

    Both tables have y as their last column. `owners` gives each other column's player. A column is
    collinear if those before it leave less than the share `tolerance` of its length.
    """

    def __init__(
        self, train: Array, valid: Array, owners: Array, intercept: bool, tolerance: float
    ) -> None:
        if intercept:
            # Starting from the first row makes a constant column exactly 0.
            train, valid = train - train[0], valid - train[0]
            train, valid = train - train.mean(axis=0), valid - train.mean(axis=0)
        lengths = np.linalg.norm(train, axis=0)
        lengths[lengths == 0] = 1
        lengths[-1] = 1
        order = np.append(np.argsort(owners, kind="stable"), len(owners))
        tables = [train] if np.array_equal(train, valid) else [train, valid]
        triangles = [np.asarray(np.linalg.qr((t / lengths)[:, order], mode="r")) for t in tables]
        self._train, self._valid = triangles[0], triangles[-1]
        self._stack = np.vstack(triangles)
        self._owners, self._tolerance = np.sort(owners), tolerance

    def is_determined(self) -> bool:
        """Whether columns that are collinear in training are so in validation too.

        Otherwise the predictions depend on which of the equally good fits a solver picks.
        """
        _, sizes, directions = np.linalg.svd(self._train[:, :-1])
        unseen = directions[np.count_nonzero(sizes > self._tolerance) :]
        reach = np.abs(self._valid[:, :-1] @ unseen.T).max(initial=0)
        return bool(reach <= self._tolerance * max(np.abs(self._valid[:, :-1]).max(), 1))

    def one(self, present: Array) -> float:
        """Return the sum of squares for the players that are present."""
        columns = np.flatnonzero(present[self._owners])
        slopes = np.linalg.lstsq(self._train[:, columns], self._train[:, -1], self._tolerance)[0]
        return float(np.square(self._valid[:, -1] - self._valid[:, columns] @ slopes).sum())

    def _take_out(self, stack: Array) -> Array:
        """Regress the other columns of each matrix on its first, and return what is left."""
        first, rest, rows = stack[0], stack[1:], len(self._train)
        squares = np.einsum("rb,rb->b", first[:rows], first[:rows])
        squares[squares <= self._tolerance**2] = np.inf  # a collinear column adds nothing
        slopes = np.einsum("crb,rb->cb", rest[:, :rows], first[:rows]) / squares
        return np.asarray(rest - slopes[:, None, :] * first)

    def _finish(self, stack: Array, widths: Sequence[int], progress: Progress) -> Array:
        """Return [subset of the players left, regression] for a stack (columns, rows, regressions).

        `widths` holds the number of columns of each player that is left.
        """
        count = stack.shape[2]
        if not widths:
            progress.advance(count / 2 ** (self._owners[-1] + 1.0))
            residuals = stack[0, -len(self._valid) :]
            return np.asarray(np.einsum("rb,rb->b", residuals, residuals)[None])
        if stack.size > _CELLS and count > 1:
            halves = np.split(stack, 2, axis=2)
            return np.hstack([self._finish(half, widths, progress) for half in halves])
        with_player = stack
        for _ in range(widths[0]):
            with_player = self._take_out(with_player)
        both = np.concatenate([stack[widths[0] :], with_player], axis=2)
        return self._finish(both, widths[1:], progress).reshape(-1, count)

    def every(self) -> Array:
        """Return the sum of squares for every subset of the players, in binary order."""
        widths = np.bincount(self._owners).tolist()
        with Progress("estimate_shapley needs fewer regressions.", "Regressing") as progress:
            return self._finish(self._stack.T[:, :, None], widths, progress).ravel()
