"""Solution concepts: free functions of a game."""

from shapgame.solutions.families import voting as voting  # registers the algorithms of the families
