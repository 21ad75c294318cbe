import numpy as np
import pytest

import shapgame as sg
from tests.plot.figures import (
    Z95,
    labels,
)


def test_convergence_sorts_budgets_and_matches_players():
    def estimate(players, values, budget):
        return sg.Estimate(
            players, np.array(values), np.full(2, 10 / budget), "auto", budget, budget, 0
        )

    runs = [estimate(("a", "b"), [1.0, 5], 100), estimate(("b", "a"), [8.0, -2], 10)]
    ax = sg.plot.convergence(runs, exact={"b": 5, "a": 1})
    assert [line.get_ydata().tolist() for line in ax.lines] == [[8, 5], [5, 5], [-2, 1], [1, 1]]
    assert ax.collections[0].get_segments()[0] == pytest.approx(
        np.array([[10, 8 - Z95], [10, 8 + Z95]])
    )
    assert labels(ax) == ["b", "a"] and ax.get_title().endswith("RMS error 3 → 0")
    with pytest.raises(sg.InputError, match="same players"):
        sg.plot.convergence(runs, exact={"a": 1})
