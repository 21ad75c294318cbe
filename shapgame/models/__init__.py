"""Any model as a game, and explanations of its predictions."""

__all__: list[str] = []
