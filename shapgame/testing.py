"""Assertions and Hypothesis strategies for testing allocation rules."""
