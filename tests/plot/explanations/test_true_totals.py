"""A figure's totals are the model's, in a slice too, and show no rounding noise."""

import lightgbm
import numpy as np
import pytest
from matplotlib.text import Text
from sklearn.datasets import load_diabetes

import shapgame as sg


def texts(ax):
    return [text.get_text().strip() for text in ax.figure.findobj(Text)]


def test_a_slice_of_players_keeps_the_prediction():
    X, y = load_diabetes(return_X_y=True, as_frame=True)
    model = lightgbm.LGBMRegressor(n_estimators=20, verbose=-1).fit(X, y)
    e, prediction = sg.explain(model, X[:2], X), model.predict(X[:2])
    assert prediction[0] == pytest.approx(187.6, abs=0.05)
    for part in (e[:, "age"], e[:, 2:5][:, [0]], e[:, ["age", "age"]], e[:, []]):
        np.testing.assert_allclose(part.predictions, prediction)
    two = e[0, ["age", "sex"]]
    assert "Sum of 8 others" in str(two) and f"{prediction[0]:.6g}" in str(two)
    ax = sg.plot.waterfall(two)
    assert [name.get_text() for name in ax.get_yticklabels()][-2:] == [
        "Sum of 8 others",
        "Prediction",
    ]
    assert float(ax.texts[-1].get_text()) == pytest.approx(prediction[0], abs=0.5)
    ax = sg.plot.waterfall(e[0, :5], max_players=3)
    assert "Sum of 8 others" in texts(ax)
    assert float(ax.texts[-1].get_text()) == pytest.approx(prediction[0], abs=0.5)


def test_rounding_noise_is_shown_as_zero():
    noise = 1.1 + 2.2 - 3.3
    words = sg.explain(
        lambda rows: [noise + t.count("good") for t in rows], "good film", sg.Words()
    )
    halves = sg.Superpixels([[0, 1]], fill=0)
    image = sg.explain(lambda images: noise + images[:, 0, 0], np.ones((1, 2)), halves)
    for ax in (sg.plot.text(words), sg.plot.image(image)):
        assert any("Base value 0 → prediction 1" in text for text in texts(ax))
    cancelling = sg.Explanation([1.1, 2.2, -3.3, -noise / 4], 0)
    for ax in (sg.plot.waterfall(cancelling), sg.plot.bar(cancelling)):
        assert not any("e−1" in text for text in texts(ax))
    assert "e-1" not in str(cancelling) + str(words)
    assert "+1e−20" in texts(sg.plot.bar(sg.Explanation([1e-20, 3e-20], 0)))  # small is not noise
