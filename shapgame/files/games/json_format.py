"""Games in JSON: the lossless format that shapgame writes, and tables typed by hand."""

import json
import math
from collections.abc import Callable
from typing import Any

from shapgame.errors import InputError, LimitError
from shapgame.exact.numbers import plain_ratio
from shapgame.exact.reading import read_values
from shapgame.exact.vector import FloatVector, Vector
from shapgame.files.number_columns import read_column, write_column
from shapgame.games.coalitions import Player, as_players, check_table_size
from shapgame.games.game import Game
from shapgame.wording import quoted

VERSION = 1
_FIELDS = {"format", "version", "players", "cost", "measured", "order", "values", "name", "title"}
_MAX_NESTING = 20


class _Object(list[tuple[str, Any]]):
    """A JSON object as its pairs, since a dict would hide a key that is given twice."""


class _Float(str):
    """A JSON number with a point or an exponent, as it was typed."""


def _player_to_json(player: Player) -> Any:
    if isinstance(player, tuple):
        return list(map(_player_to_json, player))
    if player is None or type(player) in (str, int, bool):
        return player
    if type(player) is float and math.isfinite(player):
        return player
    raise InputError(
        f"Player {quoted(player)} is a {type(player).__name__}, which a file cannot hold. "
        "Name the players with text, numbers or tuples of those."
    )


def _player_from_json(item: Any, depth: int = 0) -> Player:
    if isinstance(item, _Object) or depth > _MAX_NESTING:
        raise InputError("A player must be text, a number or a list of those.")
    if isinstance(item, list):
        return tuple(_player_from_json(part, depth + 1) for part in item)
    player: Player = float(item) if isinstance(item, _Float) else item
    return player


def to_json(game: Game) -> str:
    """Write a game with nothing lost."""
    table = game.table
    fields = {
        "format": "shapgame",
        "version": VERSION,
        "players": [_player_to_json(player) for player in game.players],
        "cost": game.cost,
        "measured": table.measured,
        "order": "binary",
        "values": table.data.tolist() if isinstance(table, FloatVector) else write_column(table),
    }
    lines = (f'  "{key}": {json.dumps(value, ensure_ascii=False)}' for key, value in fields.items())
    return "{\n" + ",\n".join(lines) + "\n}\n"


def _load(text: str) -> Any:
    def integer(digits: str) -> int | _Float:
        return int(digits) if len(digits) < 600 else _Float(digits)

    try:
        return json.loads(
            text,
            object_pairs_hook=_Object,
            parse_float=_Float,
            parse_int=integer,
            parse_constant=str,
        )
    except json.JSONDecodeError as error:
        raise InputError(f"line {error.lineno}: this is not valid JSON ({error.msg}).") from None
    except RecursionError:
        raise LimitError("The JSON is nested too deeply to be a game.") from None


def _cell(value: Any) -> str:
    """Return a value as text. A float's own spelling means what that float does."""
    if isinstance(value, _Float) and repr(float(value)) == value:
        plain = plain_ratio(float(value))
        return "{}/{}".format(*plain) if plain else value
    if isinstance(value, list):
        return "a list or object"
    return "" if value is None else value if isinstance(value, str) else json.dumps(value)


def _fields(document: _Object) -> dict[str, Any]:
    fields = dict(document)
    if len(fields) < len(document):
        raise InputError("A field of the JSON object is given twice. Keep one.")
    if _cell(fields.get("version", VERSION)) not in (f"{VERSION}", f"{VERSION}/1"):
        raise InputError(
            f"The file has format version {quoted(fields['version'])}, and this shapgame reads "
            f"version {VERSION}. Upgrade shapgame."
        )
    if unknown := sorted(fields.keys() - _FIELDS):
        raise InputError(
            f"Unknown field {quoted(unknown[0])}. Use players, values, order and cost."
        )
    for name in ("cost", "measured"):
        if not isinstance(fields.get(name, False), bool):
            raise InputError(f'"{name}" must be true or false, not {quoted(fields[name])}.')
    if type(fields.get("players", [])) is not list:
        raise InputError('"players" must be a list of names.')
    return fields


def _from_list(fields: dict[str, Any], players: tuple[Player, ...] | None) -> Game:
    values, measured = fields["values"], fields.get("measured", False)
    if "order" not in fields:
        raise InputError('A list of values needs "order": "binary" or "order": "lexicographic".')
    check_table_size(len(players or ()))

    def describe(i: int) -> str:
        return f"entry {i + 1} of the values"

    if measured and all(type(value) is _Float for value in values):
        table = read_values(list(map(float, values)), "binary", describe)
    else:
        table = read_column([v if type(v) is str else _cell(v) for v in values], None, describe)
        table = Vector(
            table.data, table.denominator, measured=fields.get("measured", table.measured)
        )
    return Game.from_array(table, players, order=fields["order"], cost=fields.get("cost", False))


def _entry(item: Any) -> tuple[Any, Any]:
    if isinstance(item, _Object) and len(item) == 2:
        named = {key.lower(): value for key, value in item}
        if named.keys() == {"coalition", "value"}:
            return named["coalition"], named["value"]
    if type(item) is list and len(item) == 2:
        return item[0], item[1]
    raise InputError(
        'A game in JSON is {"A": 5, "B": 3, "A,B": 10}, or a list of {"coalition": ["A", "B"], '
        '"value": 10}, or an object with "players", "order" and "values".'
    )


def _label(key: Any) -> str:
    if isinstance(key, list):
        return "+".join(str(_player_from_json(name)) for name in key)
    return str(key)


def from_json(text: str, from_entries: Callable[[list[str], list[str], bool], Game]) -> Game:
    """Read a game; `from_entries(labels, values, cost)` reads coalitions that are named."""
    table = _load(text)
    fields: dict[str, Any] = {}
    if isinstance(table, _Object) and any(k == "values" and isinstance(v, list) for k, v in table):
        fields = _fields(table)
        table = fields["values"]
    players = as_players(map(_player_from_json, fields["players"])) if "players" in fields else None
    if fields and type(table) is list and not any(isinstance(item, list) for item in table[:1]):
        return _from_list(fields, players)
    pairs = (
        table if isinstance(table, _Object) else map(_entry, table if type(table) is list else [0])
    )
    entries = [(_label(key), _cell(value)) for key, value in pairs]
    if not entries:
        raise InputError("The file holds no coalitions.")
    labels, values = map(list, zip(*entries, strict=True))
    game = from_entries(labels, values, fields.get("cost", False))
    return (
        game
        if players is None
        else Game.from_vector(game.reorder(players).table, players, game.cost)
    )
