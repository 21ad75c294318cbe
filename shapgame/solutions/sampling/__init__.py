"""Estimates of the Shapley value, for games too large to enumerate."""

__all__: list[str] = []
