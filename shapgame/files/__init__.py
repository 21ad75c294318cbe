"""Games and worked answers on disk."""

from shapgame.files.games.read import parse_game, read_game
from shapgame.files.games.write import write_game
from shapgame.files.work.read import read_work

__all__ = ["parse_game", "read_game", "read_work", "write_game"]
