"""Voting power in simple games."""
