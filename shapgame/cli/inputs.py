"""The command's arguments as games and as lists of numbers."""

import os
import re

from shapgame.errors import InputError
from shapgame.exact.numerals import Mark
from shapgame.files.games.options import Options, Reading
from shapgame.files.games.sources import read_file, read_text
from shapgame.files.number_columns import decimal_mark, plain_numerals
from shapgame.files.typed_lists import split_list, split_names
from shapgame.games.coalitions import Player
from shapgame.games.game import Game
from shapgame.games.parsing import Names
from shapgame.wording import quoted

# In brackets; or equations; or a list, which ends in a number where a file's name has its suffix.
_TYPED = re.compile(
    r"[\[{(].*[\]})]|\$?\w+ ?\(.*=.*|(?=.*\d\D{0,4}[,;\s]).*[\s,;=:][-−$€£]*\d[\d.,/]*[ %€)\]]*",
    re.DOTALL,
)


def load_game(source: str, options: Options) -> Reading:
    """Read a file, standard input, or a game typed in the argument itself."""
    if _TYPED.fullmatch(source.strip()) and not os.path.exists(source):
        return read_text(source, options)
    return read_file(source, options)


def parse_numbers(items: list[str], option: str, decimal: Mark | None) -> list[str]:
    """Spell an option's numbers, which share a decimal mark, so that each has one reading."""
    mark = decimal or decimal_mark(enumerate(items), "list", lambda _: option)
    return plain_numerals(items, mark, lambda i: f"{option}, number {i + 1}")


def parse_amounts(
    text: str, game: Game, option: str, decimal: Mark | None = None
) -> list[str] | dict[Player, str]:
    """Read one number for each player: `6.5, 5, 3.5` as a list, or `A=6.5, B=5` as a mapping.

    With semicolons between the numbers, or a space after each comma between them, `6,5` is one
    number. The numbers stay text, for the function that takes them to read exactly. `option` is
    the name that an error gives, such as `--weights`.

    Examples
    --------
    >>> game = Game.from_function("ABC", len)
    >>> parse_amounts("0,5, 1, 1,5", game, "--weights")
    ['0.5', '1', '1.5']
    >>> parse_amounts("C=7/2; A=6.5; B=5", game, "--allocation")
    {'C': '3.5', 'A': '6.5', 'B': '5'}
    """
    try:
        items = split_list(text, decimal, game.n)
    except InputError as error:
        raise InputError(f"{option}: {error}") from None
    labels, numbers = split_names(items)
    numbers = parse_numbers(numbers, option, decimal)
    if not any(labels):
        return numbers
    names = Names(game.players)
    amounts: dict[Player, str] = {}
    for item, label, number in zip(items, labels, numbers, strict=True):
        found = names.order(label) if label else []
        if len(found) != 1 or game.players[found[0]] in amounts:
            raise InputError(
                f"In {option}, {quoted(item)} must give one new player a number, as in "
                f"{game.players[0]}=2."
            )
        amounts[game.players[found[0]]] = number
    return amounts
