"""Games and worked answers on disk."""

__all__: list[str] = []
