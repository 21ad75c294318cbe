"""The working that a student writes, for each concept."""
