"""Properties of games and roles of players."""
