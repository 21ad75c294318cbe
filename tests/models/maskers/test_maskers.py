"""Text, images and a masker of one's own."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline

import shapgame as sg


def counter(texts):
    return [2 * text.count("good") - 3 * text.count("dull") for text in texts]


@pytest.mark.parametrize("entry", [sg.explain, sg.lime])
@pytest.mark.parametrize("padding", [0, 30])
def test_a_word_counting_model_credits_just_its_words(entry, padding):
    e = entry(counter, "A good, good cast; a dull plot." + " and" * padding, sg.Words())
    assert e.feature_names[:7] == ["A", "good", "good (2)", "cast", "a", "dull", "plot"]
    np.testing.assert_allclose(e.values[0], [0, 2, 2, 0, 0, -3, 0] + [0] * padding, atol=1e-6)


def test_texts_of_different_lengths():
    e = sg.explain(counter, ["so very good", "dull", "?!"], sg.Words())
    assert e.values.tolist() == [[0, 0, 2], [-3, 0, 0], [0, 0, 0]]
    assert (e[1].feature_names, e[1].values.tolist(), e[1].source.text) == (["dull"], [-3], "dull")
    assert e[2].shape == (0,) and "dull" in str(e[1]) and "Base value" in str(e[2])
    assert sg.check_local_accuracy(e, counter, ["so very good", "dull", "?!"], sg.Words())
    assert sg.explain(counter, [], sg.Words()).shape == (0, 0)


def test_the_global_view_of_texts_goes_by_word():
    view = sg.explain(counter, ["good good", "so dull", "so good", ""], sg.Words()).importance()
    assert view.feature_names == ["dull", "good", "so"]
    assert (view.mean_abs.tolist(), view.mean.tolist()) == ([0.75, 1.5, 0], [-0.75, 1.5, 0])


def test_a_text_pipeline():
    texts = ["good fun", "dull mess", "good cast", "dull cast"]
    model = make_pipeline(CountVectorizer(), LogisticRegression()).fit(texts, [1, 0, 1, 0])
    e = sg.explain(model, "good unknown mess", sg.Words())
    slopes = dict(zip(model[0].get_feature_names_out(), model[1].coef_[0], strict=True))
    np.testing.assert_allclose(e.values[0], [slopes["good"], 0, slopes["mess"]], atol=1e-12)


@given(st.text())
def test_with_every_word_the_text_is_untouched(text):
    words = sg.Words()
    (source,) = words.split(text)
    n = len(set(words.players(source)))
    assert words.mask(source, np.ones((1, n), bool)) == [text]
    assert not words.split(words.mask(source, np.zeros((1, n), bool)))[0].spans


def test_what_a_word_is():
    (source,) = sg.Words().split("It's well-made, 4.5 🙂 हिन्दी 映画。")
    assert source.words == ["It's", "well-made", "4.5", "🙂", "हिन्दी", "映", "画"]
    (source,), present = sg.Words().split("not a,b bad"), np.array([[False, True, False, True]])
    assert sg.Words().mask(source, present) == ["a, bad"]
    assert sg.Words("[MASK]").mask(source, present) == ["[MASK] a,[MASK] bad"]
    assert sg.Words(pattern=r"\S+").split("a,b c")[0].words == ["a,b", "c"]


@pytest.mark.parametrize("entry", [sg.explain, sg.lime])
@pytest.mark.parametrize("channel_axis", [-1, 0])
def test_a_model_that_reads_one_patch_credits_just_that_patch(entry, channel_axis):
    image = np.random.default_rng(0).integers(0, 256, (12, 16, 3), dtype=np.uint8)
    grid = np.arange(12).reshape(3, 4).repeat(4, axis=0).repeat(4, axis=1)

    def model(images):
        assert images.dtype == np.uint8
        return np.moveaxis(images, 1 if channel_axis == 0 else -1, -1)[:, 4:8, 8:12].mean((1, 2, 3))

    masker = sg.Superpixels(grid + 5, fill=0, channel_axis=channel_axis)
    e = entry(model, np.moveaxis(image, -1, channel_axis), masker)
    np.testing.assert_allclose(e.values[0], np.eye(12)[6] * image[4:8, 8:12].mean(), atol=1e-5)
    assert np.array_equal(e.source.image, image) and np.array_equal(e.source.segments, grid)


@pytest.mark.parametrize("channels", [(), (1,), (3,)])
def test_superpixels_follow_the_picture(channels):
    image = np.zeros((40, 40, *channels))
    image[:17, :23] = 1
    e = sg.explain(lambda x: x.reshape(len(x), -1)[:, 0], [image, image[:30]], sg.Superpixels(4))
    assert e[0].values.tolist() == [pytest.approx(1 - image.mean())] + [0] * (len(e[0]) - 1)
    assert image[e[0].source.segments == 0].mean() > 0.9


class Halves(sg.Masker):
    """Replaces half of a signal by 0, or three times as often by 1."""

    def players(self, x):
        return ["early", "late"]

    def mask(self, x, present):
        kept = present.repeat(len(x) // 2, axis=1)
        return np.where(kept[:, None], x, np.array([[0], [1]])).reshape(-1, len(x))

    def weights(self, x, present):
        return [1, 3]


def test_a_masker_of_ones_own():
    signals = np.array([[1, 2, 3, 4], [0, 0, 5, 5]])
    e = sg.explain(lambda rows: rows.sum(axis=1), signals, Halves())
    assert (e.game, e.values.tolist()) == ("Halves", [[1.5, 5.5], [-1.5, 8.5]])
    game = sg.model_game(lambda rows: rows.sum(axis=1), signals[:1], Halves())
    assert sg.shapley(game) == {"early": 1.5, "late": 5.5}


class Short(Halves):
    def mask(self, x, present):
        return super().mask(x, present[:1])


class Negative(Halves):
    def weights(self, x, present):
        return [1, -1]


@pytest.mark.parametrize(
    ("X", "masker", "options", "said"),
    [
        (np.ones((1, 4)), Short(), {}, "made 2 inputs for 4 coalitions"),
        (np.ones((1, 4)), Negative(), {}, "weights must be"),
        (["a", None], sg.Words(), {}, "row 1 is None"),
        ("a", sg.Words(), {"groups": {"g": [0]}}, "groups is for tables"),
        ("a " * 40, sg.Words(), {"method": "exact"}, "40 players"),
        (np.ones((5, 5)), sg.Superpixels(np.ones((2, 2))), {}, "5 by 5"),
        (np.ones((1, 3, 9, 9)), sg.Superpixels(), {}, "channel_axis=0"),
        (np.ones((5, 5), np.uint8), sg.Superpixels(fill=0.5), {}, "uint8"),
        (np.ones((5, 5, 3)), sg.Superpixels(fill=[1, 2]), {}, "does not fit"),
    ],
)
def test_refusals(X, masker, options, said):
    with pytest.raises(sg.ShapgameError, match=said):
        sg.explain(lambda rows: np.zeros(len(rows)), X, masker, **options)
