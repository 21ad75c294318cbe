"""Rows of data as users hold them: arrays and frames, with their names and types."""
