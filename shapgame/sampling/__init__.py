"""Estimates of the Shapley value, for games too large to enumerate.

`estimate_shapley` takes a game. Beneath it, `estimate` takes a function on boolean matrices
with any number of outputs.
"""

from shapgame.sampling.dispatch import default_budget as default_budget
from shapgame.sampling.dispatch import estimate as estimate
from shapgame.sampling.dispatch import least_budget as least_budget
from shapgame.sampling.estimate import Estimate, estimate_shapley

__all__ = ["Estimate", "estimate_shapley"]
