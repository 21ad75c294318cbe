"""Explanations in files."""
