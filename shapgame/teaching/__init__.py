"""Derivations and exercises."""

from shapgame.teaching.derivation import Derivation, derive

__all__ = ["Derivation", "derive"]
