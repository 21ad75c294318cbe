"""Tree ensembles: one internal form, and the fast algorithms on it."""

from shapgame.models.referee import check_explanation
from shapgame.models.trees.solve import tree_interactions

__all__ = ["check_explanation", "tree_interactions"]
