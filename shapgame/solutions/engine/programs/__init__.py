"""The exact linear programs and polytopes behind the stable payoffs."""
