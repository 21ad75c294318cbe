"""Figures. Each takes a result and an optional Axes, returns the Axes, and never shows it."""

from shapgame.plot.explanations.bar import bar
from shapgame.plot.explanations.beeswarm import beeswarm
from shapgame.plot.explanations.convergence import convergence
from shapgame.plot.explanations.heatmap import heatmap
from shapgame.plot.explanations.image import image
from shapgame.plot.explanations.scatter import scatter
from shapgame.plot.explanations.text import text
from shapgame.plot.explanations.waterfall import waterfall
from shapgame.plot.games.allocation import allocation
from shapgame.plot.games.awards import awards
from shapgame.plot.games.cases import cases
from shapgame.plot.games.lattice import lattice
from shapgame.plot.games.power import power
from shapgame.plot.games.tetrahedron import tetrahedron
from shapgame.plot.games.triangle import triangle

__all__ = [
    "allocation",
    "awards",
    "bar",
    "beeswarm",
    "cases",
    "convergence",
    "heatmap",
    "image",
    "lattice",
    "power",
    "scatter",
    "tetrahedron",
    "text",
    "triangle",
    "waterfall",
]
