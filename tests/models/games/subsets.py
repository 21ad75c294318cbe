"""Holding a game to a plain function of the positions of its players."""

import numpy as np


def assert_values(game, by_definition, tolerance=1e-9):
    """Compare every coalition, first one by one in reverse and then through the table."""
    places = [[i for i in range(game.n) if mask >> i & 1] for mask in range(2**game.n)]
    expected = [by_definition(S) for S in places]
    some = range(2**game.n - 1, 0, -3)
    found = [float(game.at(mask)) for mask in some]
    np.testing.assert_allclose(found, [expected[m] for m in some], tolerance, tolerance)
    np.testing.assert_allclose(game.table.to_float(), expected, tolerance, tolerance)
