"""The fast routes. The definitions that they are held to stand in the concepts' own modules."""
