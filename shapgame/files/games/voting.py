"""The textbook notation for a weighted voting game: `[51: 50, 49, 1]`."""

import re

from shapgame.errors import InputError
from shapgame.games.families.voting import weighted_voting
from shapgame.games.game import Game
from shapgame.wording import quoted

_TITLES = r"(?:[^\[\]\n=,;\t|]*\n)*+"  # lines that could hold no table
VOTING = re.compile(
    _TITLES + r"[ \t]*\[(?P<quota>[^\[\]{}:;\"]+)[:;](?P<weights>[^\[\]]*)\]\s*(?:```\s*)?"
)


def from_voting(match: re.Match[str]) -> Game:
    """Build the game. Weights may all be named, as in `[3: A=2, B=1, C=1]`."""
    text = match["weights"].strip()
    if re.search(r"[,;]\s", text) and (grouped := re.search(r"\d+,\d+", text)):
        raise InputError(
            f"{quoted(grouped[0])} could be one weight or two. Write weights with a decimal point "
            "and no thousands mark, and put a space after each comma."
        )
    items = re.split(r"[,;]" if re.search("[,;=]", text) else r"\s+", text)
    names, _, weights = zip(*(item.rpartition("=") for item in items), strict=True)
    if any(names) and not all(names):
        raise InputError("Name all the weights or none, as in [3: A=2, B=1, C=1].")
    players = [name.strip() for name in names] if any(names) else None
    return weighted_voting([w.strip() for w in weights], match["quota"].strip(), players)
