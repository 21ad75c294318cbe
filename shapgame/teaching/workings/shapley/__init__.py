"""The working of the Shapley value, and its typical mistakes."""
