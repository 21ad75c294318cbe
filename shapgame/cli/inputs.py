"""The command's arguments as games and as lists of numbers."""

import os
import re

from shapgame.errors import InputError
from shapgame.exact.numerals import Mark
from shapgame.files.games.read import parse_game, read_game, with_cost
from shapgame.games.coalitions import Player
from shapgame.games.game import Game
from shapgame.games.parsing import Names
from shapgame.wording import quoted

_TYPED = re.compile(r"\s*(\[.*\]|\{.*\}|[a-zA-Zν]+ ?\(.*=.*)\s*", re.DOTALL)


def load_game(source: str, cost: bool | None, decimal: Mark | None, sheet: str | None) -> Game:
    """Read a file, standard input, or a game typed in the argument itself."""
    if _TYPED.fullmatch(source) and not os.path.exists(source):
        return with_cost(parse_game(source, decimal=decimal), cost)
    return read_game(source, cost=cost, decimal=decimal, sheet=sheet)


def _split_list(text: str, count: int) -> list[str]:
    """Split a typed list that should hold `count` items."""
    text = re.sub(r"^[(\[{](.*)[)\]}]$", r"\1", text.strip()).strip()
    if ";" in text:
        items = text.split(";")
    elif "," not in text:
        items = text.split()
    elif ", " in text and text.count(",") + 1 != count:
        items = text.split(", ")  # too many commas for a list: those with no space are in numbers
    else:
        items = text.split(",")
    return [item.strip() for item in items]


def parse_amounts(text: str, game: Game, option: str) -> list[str] | dict[Player, str]:
    """Read one number for each player: `6.5, 5, 3.5` as a list, or `A=6.5, B=5` as a mapping.

    With semicolons between the numbers, or a space after each comma between them, `6,5` is one
    number. The numbers stay text, for the function that takes them to read exactly. `option` is
    the name that an error gives, such as `--weights`.

    Examples
    --------
    >>> game = Game.from_function("ABC", len)
    >>> parse_amounts("0,5, 1, 1,5", game, "--weights")
    ['0,5', '1', '1,5']
    >>> parse_amounts("C=7/2; A=6.5; B=5", game, "--allocation")
    {'C': '7/2', 'A': '6.5', 'B': '5'}
    """
    items = _split_list(text, game.n)
    pairs = [re.fullmatch(r"(.+)[=:](.+)", item) for item in items]
    if not any(pairs):
        return items
    names = Names(game.players)
    amounts: dict[Player, str] = {}
    for item, pair in zip(items, pairs, strict=True):
        found = names.order(pair[1]) if pair else []
        if not pair or len(found) != 1 or game.players[found[0]] in amounts:
            raise InputError(
                f"In {option}, {quoted(item)} must give one new player a number, as in "
                f"{game.players[0]}=2."
            )
        amounts[game.players[found[0]]] = pair[2].strip()
    return amounts
