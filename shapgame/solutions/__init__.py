"""Solution concepts: free functions of a game."""

from shapgame.solutions.allocation import Allocation
from shapgame.solutions.coalition_values import CoalitionValues
from shapgame.solutions.harsanyi import dividends
from shapgame.solutions.shapley_value import shapley

__all__ = ["Allocation", "CoalitionValues", "dividends", "shapley"]
