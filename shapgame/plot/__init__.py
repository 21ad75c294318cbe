"""Figures. Each takes a result and an optional Axes, returns the Axes, and never shows it."""

__all__: list[str] = []
