"""Figures. Each takes a result and an optional Axes, returns the Axes, and never shows it."""

from shapgame.plot.bars import bar, waterfall
from shapgame.plot.budgets import convergence
from shapgame.plot.dots import beeswarm, scatter
from shapgame.plot.hasse import lattice
from shapgame.plot.highlights import image, text
from shapgame.plot.payoffs import allocation
from shapgame.plot.simplex import triangle
from shapgame.plot.voters import power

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
