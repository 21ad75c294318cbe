"""Games made from a model."""
