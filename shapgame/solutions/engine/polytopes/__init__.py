"""Exact geometry for the sets of payoffs: convex hulls, and the search for the whole kernel."""
