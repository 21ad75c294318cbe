"""Telling the games of unknowns, which `prove` and `by_cases` make, from all others."""

from shapgame.exact.stand_ins import has_unknowns
from shapgame.games.families.amounts import AmountsGame
from shapgame.games.game import Game


def holds_unknowns(game: object) -> bool:
    """Whether a game's values are unknowns, so that a concept must follow its plain definition."""
    if isinstance(game, AmountsGame):
        return has_unknowns(game.amounts)
    return isinstance(game, Game) and game.is_tabulated and has_unknowns(game.table)
