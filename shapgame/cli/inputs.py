"""The command's arguments as games and allocations."""

import os
import re
from typing import Any

from shapgame.errors import InputError
from shapgame.exact.numerals import Mark
from shapgame.files.games.read import parse_game, read_game, with_cost
from shapgame.games.game import Game
from shapgame.games.parsing import Names
from shapgame.wording import quoted

_TYPED = re.compile(r"\s*(\[.*\]|\{.*\}|[a-zA-Zν]+ ?\(.*=.*)\s*", re.DOTALL)


def load_game(source: str, cost: bool | None, decimal: Mark | None, sheet: str | None) -> Game:
    """Read a file, standard input, or a game typed in the argument itself."""
    if _TYPED.fullmatch(source) and not os.path.exists(source):
        return with_cost(parse_game(source, decimal=decimal), cost)
    return read_game(source, cost=cost, decimal=decimal, sheet=sheet)


def split_numbers(text: str) -> list[str]:
    """Split a typed list. With semicolons, or with spaces after commas, `6,5` is one number.

    Examples
    --------
    >>> split_numbers("(6.5,5,7/2)"), split_numbers("6,5; 5; 3 1/2"), split_numbers("1 2 3")
    (['6.5', '5', '7/2'], ['6,5', '5', '3 1/2'], ['1', '2', '3'])
    """
    text = re.sub(r"^[(\[{](.*)[)\]}]$", r"\1", text.strip()).strip()
    separator = next(s for s in (";", ", ", ",", "") if s in text)
    return [item.strip() for item in text.split(separator or None)]


def parse_allocation(text: str, game: Game) -> Any:
    """Read `6.5, 5, 3.5` as a list, or `A=6.5, B=5, C=3.5` as a mapping."""
    items = split_numbers(text)
    if len(items) != game.n and len(text.split(",")) == game.n:
        items = split_numbers(text.replace(", ", ","))  # commas with uneven spacing
    pairs = [re.fullmatch(r"(.+)[=:](.+)", item) for item in items]
    if not any(pairs):
        return items
    names, payoffs = Names(game.players), {}
    for item, pair in zip(items, pairs, strict=True):
        found = names.order(pair[1]) if pair else []
        if not pair or len(found) != 1 or game.players[found[0]] in payoffs:
            raise InputError(f"{quoted(item)} should give one more player's payoff, as in A=6.5.")
        payoffs[game.players[found[0]]] = pair[2]
    return payoffs
