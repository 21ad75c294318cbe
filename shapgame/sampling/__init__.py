"""Estimates of the Shapley value, for games too large to enumerate."""
