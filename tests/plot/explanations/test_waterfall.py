from dataclasses import replace

import numpy as np
import pytest
from matplotlib import pyplot as plt
from matplotlib.colors import to_hex

import shapgame as sg
from shapgame.plot.drawing.style import BLUE, RED
from tests.plot.figures import (
    Z95,
    error_bars,
    faults,
    labels,
    row_names,
    spans,
)

ROW = sg.Explanation(
    [1, -4, 0.5, 2],
    10,
    np.array([30.0, "tcp", np.nan, (1.5, "x", 2)], dtype=object),
    ["age", "kind", "pay", "place"],
    unit="log-odds",
)


def test_a_waterfall_runs_from_the_base_value_to_the_prediction():
    ax = sg.plot.waterfall(ROW)
    names = ["kind = tcp", "place = (1.5, x, …)", "age = 30", "pay = NaN"]
    assert row_names(ax) == ["Base value", *names, "Prediction"]
    assert spans(ax.patches).tolist() == [[10, 6], [6, 8], [8, 9], [9, 9.5]]
    assert [to_hex(bar.get_facecolor()) for bar in ax.patches] == [BLUE, RED, RED, RED]
    assert labels(ax) == ["10", "−4", "+2", "+1", "+0.5", "9.5"]
    assert ax.get_xlabel() == "Log-odds" and len(ax.containers) == 1


def test_a_folded_waterfall_still_arrives_and_shows_its_errors():
    ax = sg.plot.waterfall(replace(ROW, stderr=[0.1, 0.5, 0.1, 0.25]), max_players=3)
    assert spans(ax.patches).tolist() == [[10, 6], [6, 8], [8, 9.5]]
    assert row_names(ax)[-2] == "Sum of 2 others" and labels(ax)[1] == "−4 ± 0.98"
    expected = [[1, 6 - Z95 / 2, 6 + Z95 / 2], [2, 8 - Z95 / 4, 8 + Z95 / 4]]
    assert error_bars(ax) == pytest.approx(np.array(expected))


def test_a_waterfall_of_an_allocation_is_exact(work_game):
    ax = sg.plot.waterfall(sg.shapley(work_game + "1/3"))
    assert labels(ax) == ["1/3", "+13/2", "+5", "+7/2", "46/3"]
    assert spans(ax.patches)[0] == pytest.approx([1 / 3, 1 / 3 + 6.5])


def test_a_large_base_value_does_not_hide_small_steps():
    ax = sg.plot.waterfall(sg.Explanation([0.5, -0.125], 1.7e9))
    assert labels(ax)[-1] == "1,700,000,000.375" and np.ptp(ax.get_xlim()) < 2
    assert faults(ax.figure) == []


@pytest.mark.parametrize("height", [1.5, 5])
def test_cutting_a_name_spares_its_value(height):
    e = sg.Explanation([2, 1], 0, [0.4804, 12], ["very long name " * 9, "very_long_name" * 9])
    ax = sg.plot.waterfall(e, ax=plt.figure(figsize=(4, height)).add_subplot())
    first, second = row_names(ax)[1:3]
    assert "…" in first and first.endswith("= 0.4804") and second.endswith("= 12")


def test_lime_is_named_as_a_surrogate():
    ax = sg.plot.waterfall(replace(ROW, method="lime", fidelity=0.875))
    assert row_names(ax)[::5] == ["Intercept", "Surrogate"]
    assert ax.get_title() == "LIME weights (fidelity R² = 0.88)"
