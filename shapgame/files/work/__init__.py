"""Reading worked answers."""
