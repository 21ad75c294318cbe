"""Figures. Each takes a result and an optional Axes, returns the Axes, and never shows it."""

from shapgame.plot.explanations.bar import bar, waterfall
from shapgame.plot.explanations.beeswarm import beeswarm, scatter
from shapgame.plot.explanations.convergence import convergence
from shapgame.plot.explanations.text import image, text
from shapgame.plot.games.allocation import allocation
from shapgame.plot.games.lattice import lattice
from shapgame.plot.games.power import power
from shapgame.plot.games.triangle import triangle

__all__ = [
    "allocation",
    "bar",
    "beeswarm",
    "convergence",
    "image",
    "lattice",
    "power",
    "scatter",
    "text",
    "triangle",
    "waterfall",
]
