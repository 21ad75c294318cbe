"""What every figure promises."""

import inspect
import io
import pickle
import subprocess
import sys

import matplotlib
import numpy as np
import pytest
from matplotlib import pyplot as plt
from matplotlib.colors import to_rgb
from matplotlib.text import Text

import shapgame as sg
from tests.plot.figures import drawn_texts, examples, explanation, faults, inside, row_names

pytestmark = pytest.mark.filterwarnings("error")

PLAIN = ["age", "income", "debt", "tenure"]
AWKWARD = ["income_$50k_$100k", "a very long name " * 9, "_\\input{x}\x1b[0m\n", "$\\frac{$"]
AWKWARD += [f"feature number {i}" for i in range(40)]
OPTIONS = {"ax", "player", "max_players", "color", "exact", "rule"}
OPTIONS |= {"blank", "kernel", "points", "view"}
KINDS = list(examples(PLAIN))


@pytest.mark.parametrize("name", sg.plot.__all__)
def test_one_signature(name):
    _, *options = inspect.signature(getattr(sg.plot, name)).parameters.values()
    assert options[0].name == "ax" and options[0].default is None
    assert {option.kind for option in options} == {inspect.Parameter.KEYWORD_ONLY}
    assert {option.name for option in options} <= OPTIONS


def test_matplotlib_waits_for_the_first_figure():
    script = "import sys, shapgame; shapgame.plot.waterfall; sys.exit('matplotlib' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", script], check=False).returncode == 0


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize(
    ("names", "scale"), [(AWKWARD, 1), (PLAIN, 0), (PLAIN, 1e200), (PLAIN, 1e-200)], ids=range(4)
)
def test_no_text_is_clipped_or_overlaps(kind, names, scale):
    assert faults(examples(names, scale)[kind](None).figure) == []


def test_the_layout_check_can_fail():
    ax = plt.subplot()
    ax.set_yticks([0.5], ["far too long to fit in the margin"])
    ax.text(0.5, 0.5, "one"), ax.text(0.5, 0.5, "two")
    assert faults(ax.figure) == ["far too long to fit in the margin", ("one", "two")]


@pytest.mark.parametrize("kind", KINDS)
def test_a_figure_keeps_to_its_axes_and_its_style(kind, monkeypatch):
    monkeypatch.setattr(plt, "show", lambda: pytest.fail("show was called"))
    with plt.style.context("dark_background"):
        figure, (left, right) = plt.subplots(1, 2, figsize=(12, 5))
        before, cell, neighbour = dict(matplotlib.rcParams), right.bbox.frozen(), left.bbox.bounds
        left.set_axis_off()
        plt.sca(left)
        assert examples(PLAIN)[kind](right) is right
        assert dict(matplotlib.rcParams) == before
        assert figure.axes == [left, right] and plt.gca() is left
        assert tuple(figure.get_size_inches()) == (12, 5) and left.bbox.bounds == neighbour
        assert not left.has_data() and inside(right.bbox, cell)
        boxes = [box for _, box in drawn_texts(figure)]
    assert all(left.bbox.x1 <= box.x0 and box.x1 <= cell.x1 + 15 for box in boxes)
    shown = [text for text in right.findobj(Text) if text.get_text() and not text.get_bbox_patch()]
    assert min(max(to_rgb(text.get_color())) for text in shown) > 0.5


@pytest.mark.parametrize("layout", ["none", "constrained", "tight", "afterwards"])
def test_two_waterfalls_share_a_figure(layout):
    figure, axes = plt.subplots(1, 2, figsize=(12, 5), layout=layout.replace("afterwards", "none"))
    for ax, row in zip(axes, explanation(AWKWARD), strict=False):
        sg.plot.waterfall(row, ax=ax)
    if layout == "afterwards":
        figure.tight_layout()
    assert faults(figure) == []
    assert axes[0].get_tightbbox().x1 < axes[1].get_tightbbox().x0
    assert all(inside(text.get_window_extent(), ax.bbox) for ax in axes for text in ax.texts)


def test_names_are_shown_as_typed():
    names = ["income_$50k_$100k", "a_b & c", "<b>", "bell\a"]
    ax = sg.plot.bar(sg.Explanation([4, 3, 2, 1], 0, feature_names=names))
    assert row_names(ax) == [*names[:3], "bell\\x07"]
    with matplotlib.rc_context({"svg.fonttype": "none"}):
        ax.figure.savefig(svg := io.StringIO(), format="svg")
    assert ">income_$50k_$100k</text>" in svg.getvalue()


@pytest.mark.parametrize("kind", ["waterfall", "categories", "text", "lattice"])
def test_a_character_that_the_font_lacks_comes_from_another(kind):
    # DejaVu Sans lacks these letters, and STIX, which also ships with matplotlib, has them.
    # A missing glyph would be a warning, which is an error here.
    texts = drawn_texts(examples(["𝐀𝐁", "𝐂", "𝐃"])[kind](None).figure)
    assert any("𝐀𝐁" in text for text, _ in texts)


@pytest.mark.parametrize("name", ["waterfall", "beeswarm", "bar", "scatter", "text", "image"])
@pytest.mark.parametrize("shape", [(0, 3), (1, 0)])
def test_an_empty_explanation_says_so(name, shape):
    ax = getattr(sg.plot, name)(sg.Explanation(np.zeros(shape), 0))
    assert "empty" in ax.texts[0].get_text()


def test_a_figure_pickles_and_saves_as_pdf():
    figure = pickle.loads(pickle.dumps(sg.plot.beeswarm(explanation(PLAIN, rows=2000)).figure))
    figure.savefig(pdf := io.BytesIO(), format="pdf")
    assert b"/Image" in pdf.getvalue()  # so many dots go in as a bitmap


@pytest.mark.parametrize(
    ("draw", "message"),
    [
        (lambda e: sg.plot.waterfall(e), r"there are 30. Pick one: e\[0\]"),
        (lambda e: sg.plot.beeswarm(sg.Explanation(np.ones((2, 2, 3)), 0)), r"e\[\.\.\., 0\]"),
        (lambda e: sg.plot.bar(e.values), "not ndarray"),
        (lambda e: sg.plot.bar(e, max_players=0), "max_players"),
        (lambda e: sg.plot.bar(e, ax=plt.figure()), "not Figure"),
        (lambda e: sg.plot.bar(sg.Explanation([1, np.nan], 0)), "nan"),
        (lambda e: sg.plot.waterfall(sg.Explanation([1, 2], np.nan)), "nan"),
        (lambda e: sg.plot.allocation({"A": 10**400}), "cannot be drawn"),
        (lambda e: sg.plot.scatter(e, player="height"), "no player 'height'"),
        (lambda e: sg.plot.text(e[0]), "has no text"),
        (lambda e: sg.plot.image(e[0]), "has no image"),
        (lambda e: sg.plot.convergence(e), "list of estimates"),
    ],
)
def test_bad_input_names_the_remedy(draw, message):
    with pytest.raises(sg.ShapgameError, match=message):
        draw(explanation(PLAIN))
