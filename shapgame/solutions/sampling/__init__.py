"""Estimates of the Shapley value, for games too large to enumerate.

`estimate_shapley` takes a game. Beneath it, `estimate` takes a function on boolean matrices
with any number of outputs.
"""

from shapgame.solutions.sampling.estimators import default_budget as default_budget
from shapgame.solutions.sampling.estimators import estimate as estimate
from shapgame.solutions.sampling.estimators import least_budget as least_budget
from shapgame.solutions.sampling.result import Estimate, estimate_shapley

__all__ = ["Estimate", "estimate_shapley"]
