"""The ways to solve a row's game that need no trees."""
