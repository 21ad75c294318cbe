"""Games and worked answers on disk."""
