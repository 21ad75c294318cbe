"""Tree ensembles: one internal form, and the fast algorithms on it."""

from shapgame.models.trees.solve import tree_interactions

__all__ = ["tree_interactions"]
