"""Figures.

Every row starts from a finished explanation or a game, and ends with a PNG from plain `savefig`.
"""

import io
import re

import matplotlib
import numpy as np
import shap
from matplotlib import pyplot as plt

import shapgame as sg
from shapgame.models.maskers.sources import ImageSource, TextSource
from tests.benchmarks.harness import Row, race, seconds


def to_png(draw):
    def run():
        draw()
        plt.gcf().savefig(io.BytesIO(), format="png")
        plt.close("all")

    return run


def against_shap(work, ours, theirs):
    return race(work, to_png(ours), {"shap": to_png(theirs)})


def alone(work, ours):
    return Row(work, seconds(to_png(ours)))


def tables(rng, count):
    data = rng.normal(size=(count, 20))
    values = (data + 0.3 * data * np.roll(data, 1, axis=1)) / np.arange(1, 21)
    e = sg.Explanation(values, 1.0, data)
    classes = sg.Explanation(values[..., None] * [1, -0.7, -0.3], 0, data)
    s, by_class, size = e.to_shap(), list(np.moveaxis(classes.values, 2, 0)), f"{count:,} rows"
    yield against_shap(
        f"waterfall, one of {size}",
        lambda: sg.plot.waterfall(e[0]),
        lambda: shap.plots.waterfall(s[0], show=False),
    )
    yield against_shap(
        f"beeswarm, {size}",
        lambda: sg.plot.beeswarm(e),
        lambda: shap.plots.beeswarm(s, show=False),
    )
    yield against_shap(
        f"bar, {size}", lambda: sg.plot.bar(e), lambda: shap.plots.bar(s, show=False)
    )
    yield against_shap(
        f"bar, {size}, 3 classes",
        lambda: sg.plot.bar(classes),
        lambda: shap.summary_plot(by_class, data, plot_type="bar", max_display=10, show=False),
    )
    yield against_shap(
        f"scatter, {size}",
        lambda: sg.plot.scatter(e, player=0),
        lambda: shap.plots.scatter(s[:, 0], show=False),
    )
    yield against_shap(
        f"scatter, {size}, coloured",
        lambda: sg.plot.scatter(e, player=0, color=1),
        lambda: shap.plots.scatter(s[:, 0], color=s[:, 1], show=False),
    )


def sources(rng):
    picture, values = rng.random((28, 28, 3)).repeat(8, 0).repeat(8, 1), rng.normal(size=49)
    segments = np.arange(49).reshape(7, 7).repeat(32, 0).repeat(32, 1)
    seen = sg.Explanation(values, 0, sources=(ImageSource(picture, segments),))
    by_pixel = values[segments][None, ..., None].repeat(3, axis=3)
    yield against_shap(
        "image, 224 pixels square",
        lambda: sg.plot.image(seen),
        lambda: shap.plots.image(by_pixel, picture[None], show=False),
    )
    text = " ".join(f"word{i}" for i in range(100))
    spans = tuple(word.span() for word in re.finditer(r"\w+", text))
    read = sg.Explanation(rng.normal(size=100), 0, sources=(TextSource(text, spans),))
    yield alone("text, 100 words (shap writes only HTML)", lambda: sg.plot.text(read))


def games():
    game = sg.Game({"A": 5, "B": 3, "C": 2, "A,B": 10, "A,C": 8, "B,C": 7, "A,B,C": 15})
    votes = sg.weighted_voting(range(1, 13), 40)
    estimates = [sg.estimate_shapley(votes, budget) for budget in (100, 300, 1000)]
    yield alone("convergence, 3 budgets", lambda: sg.plot.convergence(estimates))
    yield alone("lattice, 3 players", lambda: sg.plot.lattice(game, player="A"))
    yield alone("allocation, 3 players", lambda: sg.plot.allocation(sg.shapley(game)))
    yield alone("triangle", lambda: sg.plot.triangle(game))
    yield alone("power, 12 voters", lambda: sg.plot.power(votes))


def rows(options):
    matplotlib.use("Agg")
    rng = np.random.default_rng(0)
    for count in (10_000,) if options.quick else (10_000, 100):
        yield from tables(rng, count)
    yield from sources(rng)
    yield from games()
