"""Figures of explanations and estimates."""
