"""Checks of games, allocations and rules. Each returns a `Report`."""
