"""Tree ensembles: one internal form, and the fast algorithms on it."""

__all__: list[str] = []
