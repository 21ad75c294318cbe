"""Derivations and exercises."""

__all__: list[str] = []
