"""Concepts that ask which coalitions would object. Each module opens with its definition."""
