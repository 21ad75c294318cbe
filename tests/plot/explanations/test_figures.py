from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from matplotlib import pyplot as plt
from matplotlib.colors import to_hex

import shapgame as sg
from shapgame.plot.drawing.style import BLUE, RED
from tests.plot.figures import (
    Z95,
    drawn_texts,
    error_bars,
    explanation,
    faults,
    labels,
    legend_names,
    of_image,
    of_text,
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
TABLE = sg.Explanation([[1, -2, 0.5], [-3, 4, -0.25]], 0, [[1, 9, 5], [2, 8, 5]], ["a", "b", "c"])


def dots(ax):
    (found,) = [c for c in ax.collections if len(c.get_offsets()) > 1]
    return np.asarray(found.get_offsets()), [to_hex(colour) for colour in found.get_facecolor()]


def pixels(ax):
    ax.figure.canvas.draw()
    return np.asarray(ax.figure.canvas.buffer_rgba())[..., :3].astype(int)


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


def test_a_beeswarm_has_every_value_in_its_row_and_colour():
    ax = sg.plot.beeswarm(TABLE)
    places, colours = dots(ax)
    assert places.tolist() == [[-2, 0], [4, 0], [1, 1], [-3, 1], [0.5, 2], [-0.25, 2]]
    assert colours[:4] == [RED, BLUE, BLUE, RED] and colours[4] == colours[5] not in (RED, BLUE)


def test_a_large_beeswarm_has_few_artists_and_separate_rows():
    e = explanation([f"x{i}" for i in range(30)], rows=10_000)
    ax = sg.plot.beeswarm(e)
    x, y = dots(ax)[0].T.reshape(2, 10, -1)
    assert x.sum(axis=0) == pytest.approx(e.values.sum(axis=1))
    assert 0.3 < np.abs(y - np.arange(10)[:, None]).max() < 0.4
    assert len(ax.get_children()) < 20


def test_dots_are_painted_where_they_are():
    ax = sg.plot.beeswarm(TABLE)
    picture = pixels(ax)
    for place, colour in zip(*dots(ax), strict=True):
        x, y = ax.transData.transform(place).astype(int)
        assert to_hex(picture[-1 - y, x] / 255) == colour


@pytest.mark.parametrize("share", [0.2, 0.5, 0.8])
def test_crowded_dots_show_each_colour_in_proportion(share):
    data = np.random.default_rng(0).random((10_000, 6)) < share
    values = np.random.default_rng(1).random(data.shape)
    red, _, blue = pixels(sg.plot.beeswarm(sg.Explanation(values, 0, data))).T
    reds, blues = (red > blue + 50).sum(), (blue > red + 50).sum()
    assert reds / (reds + blues) == pytest.approx(share, abs=0.07)


def test_a_scatter_sets_missing_numbers_apart():
    data = np.array([[1], [None], [3.5], [pd.NA], [np.nan]], dtype=object)
    ax = sg.plot.scatter(sg.Explanation([[1], [2], [3], [4], [5]], 0, data))
    x, y = dots(ax)[0].T
    assert y.tolist() == [1, 2, 3, 4, 5] and x[[0, 2]].tolist() == [1, 3.5]
    assert ax.get_xticklabels()[0].get_text() == "missing"
    assert x[[1, 3, 4]] == pytest.approx(ax.get_xticks()[0]) and ax.get_xticks()[0] < 1


@pytest.mark.parametrize("dtype", [object, "datetime64[ns]"])
def test_dates_have_an_order(dtype):
    days = pd.to_datetime(["1970-01-11", None, "1972-01-01"]).to_numpy(dtype)
    e = sg.Explanation([[1], [2], [3]], 0, days[:, None])
    ax = sg.plot.scatter(e, color=0)
    assert dots(ax)[0][[0, 2], 0].tolist() == [10, 730] and faults(ax.figure) == []
    assert any("1971" in label.get_text() for label in ax.get_xticklabels())
    assert dots(sg.plot.beeswarm(e))[1][::2] == [BLUE, RED]


def test_a_scatter_of_categories():
    data = np.array([["udp", 0], ["tcp", 1], [None, 0], ["udp", 1]], dtype=object)
    e = sg.Explanation([[1, 0], [2, 0], [3, 0], [4, 0]], 0, data, ["kind", "n"], stderr=0.5)
    ax = sg.plot.scatter(e[:, "kind"])
    assert [label.get_text() for label in ax.get_xticklabels()] == ["tcp", "udp", "missing"]
    assert dots(ax)[0].tolist() == [[1, 1], [0, 2], [2, 3], [1, 4]]
    assert ax.lines[-1].get_ydata()[:2] == pytest.approx([1 - Z95 / 2, 1 + Z95 / 2])
    assert dots(sg.plot.scatter(e, color="n"))[1] == [BLUE, RED, BLUE, RED]
    assert legend_names(sg.plot.scatter(e, color="kind")) == ["kind:", "tcp", "udp", "missing"]


def test_text_is_shaded_in_reading_order():
    ax = sg.plot.text(of_text("Good, not $bad$\nat all", [2, 0, -2, 0, 0]))
    assert labels(ax) == ["Good", "+2", ",", "not", "$", "bad", "−2", "$", "at", "all"]
    assert [to_hex(c) for c in ax.collections[0].get_facecolor()[[0, 2]]] == [RED, BLUE]
    boxes = dict(drawn_texts(ax.figure))
    assert boxes["Good"].x1 < boxes["not"].x0 < boxes["bad"].x0 and boxes["at"].y1 < boxes["−2"].y0


def test_a_long_text_wraps_and_folds():
    ax = sg.plot.text(of_text("word " * 10_000, np.ones(10_000)), max_players=61)
    assert labels(ax).count("word") == 60 and labels(ax)[-1] == "… and 9,940 more words: +9,940"
    assert faults(ax.figure) == []


@pytest.mark.parametrize(
    "white", [np.ones((16, 24)), np.full((16, 24, 3), 255, np.uint8), np.ones((16, 24, 4))]
)
def test_an_image_is_tinted_segment_by_segment(white):
    ax = sg.plot.image(of_image([0, 3, -3, 0], white))
    tinted, original = (np.asarray(picture.get_array()) / 255 for picture in ax.images)
    quadrants = [to_hex(tinted[y, x, :3]) for y in (0, -1) for x in (0, -1)]
    assert quadrants == ["#ffffff", RED, BLUE, "#ffffff"] and original.min() == 1
    (x, y), (other_x, other_y) = (text.get_position() for text in ax.texts)
    assert labels(ax) == ["+3", "−3"] and other_x < 12 < x and y < 8 < other_y


@pytest.mark.parametrize("method", [sg.explain, sg.lime])
def test_a_row_of_several_texts_keeps_its_own_words(method):
    texts = ["A dull start and a dull end", "So good, so good"]
    e = method(lambda batch: [text.count("good") for text in batch], texts, sg.Words())
    assert labels(sg.plot.text(e[1])) == ["So", "good", "+1", ",", "so", "good", "+1"]
    assert set(row_names(sg.plot.waterfall(e[1]))[1:3]) == {"good", "good (2)"}


def test_an_image_with_its_channels_first():
    segments = np.arange(20).reshape(4, 5) // 10
    masker = sg.Superpixels(segments, fill=0, channel_axis=0)
    ax = sg.plot.image(sg.explain(lambda batch: batch[:, 0, 3, 0], np.ones((3, 4, 5)), masker))
    tinted = np.asarray(ax.images[0].get_array()) / 255
    assert [to_hex(colour) for colour in tinted[:, 0]] == ["#ffffff", "#ffffff", RED, RED]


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
