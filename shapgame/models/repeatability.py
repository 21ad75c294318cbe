"""Noticing a model whose output is no function of its row, and so defines no game."""

import warnings

import numpy as np

from shapgame.models.background_sample import Solve
from shapgame.models.libraries.batch_caller import Caller
from shapgame.models.parallel import Solved
from shapgame.models.row_batches import RowBatch

# Half precision and quantisation make an output depend a little on its batch.
_OF_THE_VALUES, _OF_THE_OUTPUT = 0.02, 1e-4


def _warn_unless_repeatable(batch: RowBatch, solved: Solved) -> None:
    """Evaluate the first row's grand coalition again, alone, and compare it with the total.

    The values add up to what the model said of that row amid other inputs, whatever it said.
    """
    if not len(batch):
        return
    first = batch.part(0, 1)
    game = next(first.games(Caller(first.model)))
    again = game.evaluate(np.ones((1, len(game.live)), dtype=bool))[0]
    total = solved.base_values[0] + solved.values[0].sum(axis=0)
    slack = _OF_THE_VALUES * np.abs(solved.values[0]).sum(axis=0) + _OF_THE_OUTPUT * np.abs(total)
    # An output of 0 holds only rounding, which is judged beside the other outputs and rows.
    slack += _OF_THE_OUTPUT * np.abs(solved.values).max(initial=0)
    if (differs := np.abs(again - total) > slack).any():
        output = differs.argmax()
        warnings.warn(
            f"The values of row 0 add up to {total[output]:.6g}, but asked again, the model gives "
            f"{again[output]:.6g}. Its output is random, or depends on the other rows in a batch, "
            "and neither the values nor their errors allow for that. Turn off dropout and "
            "sampling, and fit any scaler or encoder beforehand.",
            stacklevel=2,
        )


def checking_once(solve: Solve) -> Solve:
    """Return `solve`, with a warning if the model does not bear out its first result."""
    checked = False

    def solve_and_check(batch: RowBatch, seed: int) -> Solved:
        nonlocal checked
        solved = solve(batch, seed)
        if not checked:  # a sample of the background is solved in many groups
            checked = True
            _warn_unless_repeatable(batch, solved)
        return solved

    return solve_and_check
