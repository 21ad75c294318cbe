"""Checks of explanations, ours or another tool's."""
