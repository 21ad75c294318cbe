"""Evaluating a game that may be slow: with a progress bar, a memory, and joblib's workers."""
