import numpy as np
import pytest

import shapgame as sg
from tests.plot.figures import (
    TABLE,
    Z95,
    error_bars,
    legend_names,
    row_names,
    spans,
)


def test_bars_of_an_estimate():
    estimate = sg.Estimate(("a", "b"), np.array([1.0, -3]), np.array([0.5, 0]), "auto", 9, 9, 0)
    ax = sg.plot.bar(estimate)
    assert row_names(ax) == ["b", "a"] and spans(ax.patches)[:, 1].tolist() == [-3, 1]
    assert error_bars(ax) == pytest.approx(np.array([[1, 1 - Z95 / 2, 1 + Z95 / 2]]))


def test_global_bars_put_the_signed_mean_beside_the_absolute():
    ax = sg.plot.bar(TABLE, max_players=2)
    assert row_names(ax) == ["b", "Sum of 2 others"]
    assert [spans(bars)[:, 1].tolist() for bars in ax.containers] == [[3, 2.375], [1, -0.875]]
    assert ax.get_xlabel() == "Shapley value (model output)"


def test_classes_stack_over_rows_and_stand_side_by_side_in_one():
    e = sg.Explanation(TABLE.values[..., None] * [1, -2], 0, output_names=["cat", "_dog"])
    ax = sg.plot.bar(e)
    assert spans(ax.containers[1]).tolist() == [[3, 9], [2, 6], [0.375, 1.125]]
    assert legend_names(ax) == ["cat", "_dog"]
    assert spans(sg.plot.bar(e[0]).patches)[:, 1].tolist() == [-2, 1, 0.5, 4, -2, -1]


def test_many_classes_keep_their_sum():
    ax = sg.plot.bar(sg.Explanation(np.ones((2, 1, 20)), 0))
    assert legend_names(ax)[-1] == "Sum of 13 others" and spans(ax.patches)[-1].tolist() == [7, 20]


def test_bars_over_several_texts_go_by_word_and_not_by_position():
    def model(texts):
        return np.array([3 * text.count("good") - text.count("dull") for text in texts])

    e = sg.explain(model, ["good film", "a dull but good film"], sg.Words())
    ax = sg.plot.bar(e)
    assert [label.get_text() for label in ax.get_yticklabels()][:2] == ["good", "dull"]
    assert [bar.get_width() for bar in ax.containers[1]][:2] == [3, -0.5]


def test_a_sum_of_players_has_no_error_bar():
    e = sg.Explanation(TABLE.values, 0, stderr=0.5)
    assert len(error_bars(sg.plot.bar(e, max_players=2))) == 2  # the first row's two bars


def test_interactions_are_named_by_their_players():
    ax = sg.plot.bar(sg.interactions(sg.Game({"A": 5, "B": 3, "A,B": 10})))
    assert "A × B" in [label.get_text() for label in ax.get_yticklabels()]
