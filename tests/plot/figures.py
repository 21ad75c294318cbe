"""Reading a figure back, and one example of each figure for any names and scale."""

import io
import re
from itertools import combinations

import numpy as np
import sympy
from matplotlib.colors import to_hex
from matplotlib.text import Text

import shapgame as sg
from shapgame.models.maskers.sources import ImageSource, TextSource

Z95 = 1.959963984540054
TABLE = sg.Explanation([[1, -2, 0.5], [-3, 4, -0.25]], 0, [[1, 9, 5], [2, 8, 5]], ["a", "b", "c"])


def labels(ax):
    return [text.get_text().strip() for text in ax.texts]


def row_names(ax):
    return [text.get_text() for text in ax.get_yticklabels()]


def legend_names(ax):
    return [text.get_text() for text in ax.get_legend().get_texts()]


def spans(bars):
    """Where each bar starts and ends."""
    return np.array([(bar.get_x(), bar.get_x() + bar.get_width()) for bar in bars])


def error_bars(ax):
    """Each horizontal error bar as (y, left, right)."""
    (bars,) = [c.lines[2][0] for c in ax.containers if hasattr(c, "has_xerr")]
    return np.array([(a[1], a[0], b[0]) for a, b in bars.get_segments()])


def dots(ax):
    """The places and colours of the dots."""
    (found,) = [c for c in ax.collections if len(c.get_offsets()) > 1]
    return np.asarray(found.get_offsets()), [to_hex(colour) for colour in found.get_facecolor()]


def drawn_texts(figure):
    """Save a figure plainly, and return each text that was drawn with its box in pixels."""
    found, draw = {}, Text.draw

    def record(text, renderer):
        draw(text, renderer)
        if text.get_visible() and text.get_text().strip():
            found[id(text)] = text.get_text(), text.get_window_extent(renderer).frozen()

    Text.draw = record
    try:
        figure.savefig(io.BytesIO(), format="raw")
    finally:
        Text.draw = draw
    return list(found.values())


def inside(box, outer):
    outer = outer.padded(1)
    return outer.contains(box.x0, box.y0) and outer.contains(box.x1, box.y1)


def faults(figure):
    """List the texts that leave the figure or run into each other."""
    texts = drawn_texts(figure)
    clipped = [text for text, box in texts if not inside(box, figure.bbox)]
    pairs = combinations([(text, box.padded(-1)) for text, box in texts], 2)
    return clipped + [(a, b) for (a, first), (b, second) in pairs if first.overlaps(second)]


def explanation(names, scale=1, rows=30):
    rng = np.random.default_rng(0)
    values = rng.normal(size=(rows, len(names))) / np.arange(1, len(names) + 1) * scale
    data = rng.normal(size=values.shape) * scale
    stderr = np.abs(values) / 10
    return sg.Explanation(values, scale, data, names, [names[0]], stderr=stderr, budget=99)


def of_text(text, values, **fields):
    source = TextSource(text, tuple(word.span() for word in re.finditer(r"\w+", text)))
    return sg.Explanation(values, 0, sources=(source,), **fields)


def of_image(values, pixels=None, **fields):
    """Four quadrants, in reading order."""
    segments = np.arange(4).reshape(2, 2).repeat(8, axis=0).repeat(12, axis=1)
    source = ImageSource(np.ones(segments.shape) if pixels is None else pixels, segments)
    return sg.Explanation(values, 0, sources=(source,), **fields)


def examples(names, scale=1):
    """Map each kind of figure to a function of `ax`."""
    plot, e = sg.plot, explanation(names, scale)
    game = sg.Game.from_array([5, 3, 2, 10, 8, 7, 15], names[:3], order="lexicographic") * scale
    classes = sg.Explanation(e.values[..., None] * [1, 2, 3], 0, e.data, names, names[:3])
    kinds = np.resize(np.array(names, dtype=object), e.shape[::-1]).T
    sentence = " ".join(names)
    words = np.resize(e.values[0], len(re.findall(r"\w+", sentence)))
    runs = [
        sg.Estimate(tuple(names), e.values[i], e.stderr[i], "auto", 10**i, 10**i, 0)
        for i in (2, 3, 4)
    ]
    payoffs = sg.shapley(game)
    runways = sg.airport([12, 18, 24, 36], [*names[:3], "D"]) * scale
    estate = sg.bankruptcy(2 * scale, [scale, 2 * scale, 4 * scale], names[:3])
    any_estate = sg.bankruptcy(sympy.Symbol("E"), estate.claims, names[:3])
    votes = sg.weighted_voting(range(1, len(names[:14]) + 1), len(names[:14]), names[:14])
    products = e.values[:, :, None] + e.values[:, None, :]
    pairs = sg.TreeInteractions(products, {"feature_names": names, "unit": "log-odds"})
    return {
        "lattice": lambda ax: plot.lattice(game, ax=ax, player=names[0]),
        "allocation": lambda ax: plot.allocation(dict.fromkeys(names[:2], payoffs), ax=ax),
        "triangle": lambda ax: plot.triangle(game, ax=ax),
        "blank triangle": lambda ax: plot.triangle(game, ax=ax, blank=True),
        "marked triangle": lambda ax: plot.triangle(
            game, ax=ax, kernel=True, points=dict.fromkeys(names[:2], payoffs)
        ),
        "tetrahedron": lambda ax: plot.tetrahedron(runways, ax=ax),
        "awards": lambda ax: plot.awards(estate, ax=ax),
        "awards of one": lambda ax: plot.awards(estate, ax=ax, player=names[1]),
        "cases": lambda ax: plot.cases(sg.by_cases(sg.talmud, any_estate), ax=ax),
        "power": lambda ax: plot.power(votes, ax=ax),
        "waterfall": lambda ax: plot.waterfall(e[0], ax=ax),
        "beeswarm": lambda ax: plot.beeswarm(e, ax=ax),
        "local bar": lambda ax: plot.bar(e[0], ax=ax),
        "global bar": lambda ax: plot.bar(e, ax=ax),
        "multiclass bar": lambda ax: plot.bar(classes, ax=ax),
        "scatter": lambda ax: plot.scatter(e, ax=ax, player=0, color=1),
        "categories": lambda ax: plot.scatter(
            sg.Explanation(e.values, 0, kinds, names), ax=ax, player=0, color=1
        ),
        "text": lambda ax: plot.text(of_text(sentence, words), ax=ax),
        "image": lambda ax: plot.image(of_image(np.resize(e.values[0], 4)), ax=ax),
        "heatmap": lambda ax: plot.heatmap(game, ax=ax),
        "heatmap of trees": lambda ax: plot.heatmap(pairs, ax=ax),
        "convergence": lambda ax: plot.convergence(runs, ax=ax, exact=e.values[0]),
    }
