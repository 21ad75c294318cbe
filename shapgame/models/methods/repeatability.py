"""Noticing a model whose output is no function of its row, and so defines no game."""

import warnings

import numpy as np

from shapgame.exact.vector import Array
from shapgame.models.methods.row_game import RowGame

# Half precision and quantisation make an output depend a little on its batch.
_OF_THE_VALUES, _OF_THE_OUTPUT = 0.02, 1e-4


def warn_unless_repeatable(game: RowGame, values: Array, base_values: Array) -> None:
    """Evaluate the first row's grand coalition again, alone, and compare it with the total.

    The values add up to what the model said of that row amid other inputs, whatever it said.
    `game` is the first row's, and the arrays hold every row.
    """
    again = game.evaluate(np.ones((1, len(game.live)), dtype=bool))[0]
    total = base_values[0] + values[0].sum(axis=0)
    slack = _OF_THE_VALUES * np.abs(values[0]).sum(axis=0) + _OF_THE_OUTPUT * np.abs(total)
    # An output of 0 holds only rounding, which is judged beside the other outputs and rows.
    slack += _OF_THE_OUTPUT * np.abs(values).max(initial=0)
    if (differs := np.abs(again - total) > slack).any():
        output = differs.argmax()
        warnings.warn(
            f"The values of row 0 add up to {total[output]:.6g}, but asked again, the model gives "
            f"{again[output]:.6g}. Its output is random, or depends on the other rows in a batch, "
            "and neither the values nor their errors allow for that. Turn off dropout and "
            "sampling, and fit any scaler or encoder beforehand.",
            stacklevel=2,
        )
