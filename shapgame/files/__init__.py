"""Games and worked answers on disk."""

from shapgame.files.reader import parse_game, read_game
from shapgame.files.work import read_work
from shapgame.files.writer import write_game

__all__ = ["parse_game", "read_game", "read_work", "write_game"]
