"""Derivations, marking and exercises."""
