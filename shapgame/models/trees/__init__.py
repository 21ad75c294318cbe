"""Tree ensembles: one internal form, and the fast algorithms on it."""
