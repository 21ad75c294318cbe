"""Games and worked answers on disk."""

from shapgame.files.reader import parse_game, read_game
from shapgame.files.writer import write_game

__all__ = ["parse_game", "read_game", "write_game"]
