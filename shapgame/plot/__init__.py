"""Figures. Each takes a result and an optional Axes, returns the Axes, and never shows it."""

from shapgame.plot.hasse import lattice
from shapgame.plot.payoffs import allocation

__all__ = ["allocation", "lattice"]
