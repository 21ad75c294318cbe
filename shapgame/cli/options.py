"""The catalogue's concepts at the command line: their options, read from text."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

from shapgame.checks.properties import Properties
from shapgame.cli.inputs import parse_amounts, parse_numbers
from shapgame.errors import InputError, UndefinedError
from shapgame.exact.numbers import to_exact
from shapgame.exact.numerals import Mark
from shapgame.games.coalitions import Player
from shapgame.games.game import Game
from shapgame.games.parsing import Names
from shapgame.solutions import catalogue
from shapgame.solutions.catalogue import Concept, Parameter, find_concept, plain_name
from shapgame.wording import quoted

# The table of properties is made of checks, which stand above the catalogue.
_PROPERTIES = Concept("properties", "Properties", Properties, "Which properties hold, and why not")
CONCEPTS: Mapping[str, Concept] = {**catalogue.CONCEPTS, "properties": _PROPERTIES}
OPTIONS: Mapping[str, Parameter] = {p.option: p for c in CONCEPTS.values() for p in c.parameters}


def users(option: str) -> list[str]:
    """Return the names of the concepts that take an option."""
    return [c.name for c in CONCEPTS.values() if any(p.option == option for p in c.parameters)]


def _coalitions(game: Game, parts: Sequence[str]) -> list[frozenset[Player]]:
    names = Names(game.players)
    return [game.coalition(names.mask(part.strip())) for part in parts if part.strip()]


def _unions(game: Game, text: str) -> list[frozenset[Player]]:
    return _coalitions(game, re.split(r"[;|]|(?<=[})\]])\s*,?\s*(?=[{(\[])", text))


def _edges(game: Game, text: str) -> list[frozenset[Player]]:
    """Read `A-B;B-C`, `A,B;B,C` or `A-B,B-C`."""
    parts = text.split(",")
    if ";" not in text and all("-" in part for part in parts):
        edges = _coalitions(game, parts)
        if all(len(edge) == 2 for edge in edges):
            return edges
    return _unions(game, text)


def _read(parameter: Parameter, game: Game, text: str, decimal: Mark | None) -> Any:
    match parameter.kind:
        case "amounts":
            return parse_amounts(text, game, f"--{parameter.option}", decimal)
        case "unions":
            return _unions(game, text)
        case "edges":
            return _edges(game, text)
        case "number":
            return to_exact(parse_numbers([text.strip()], f"--{parameter.option}", decimal)[0])
        case "word":
            return plain_name(text)
        case "count":
            if not re.fullmatch(r"[0-9]{1,9}", text.strip()):
                raise InputError(
                    f"--{parameter.option} must be a whole number, not {quoted(text)}."
                )
            return int(text)


def read_arguments(
    concept: Concept, game: Game, typed: Mapping[str, str], decimal: Mark | None = None
) -> dict[str, Any]:
    """Return a concept's arguments, from the texts of the options that were typed."""
    arguments = {}
    for parameter in concept.parameters:
        option = parameter.option
        if option in typed:
            arguments[parameter.name] = _read(parameter, game, typed[option], decimal)
        elif parameter.required:
            example = f'--{option} "{parameter.example}"'
            raise InputError(f"{concept.name} needs --{option}, such as {example}.")
    return arguments


def expect_used(concepts: Sequence[Concept], typed: Mapping[str, str]) -> None:
    """Refuse an option that none of the concepts takes."""
    for option in typed:
        if not any(concept.name in users(option) for concept in concepts):
            raise InputError(
                f"{concepts[0].name} does not take --{option}, which is for "
                f"{' and '.join(users(option))}."
            )


def solve_all(
    names: Sequence[str],
    game: Game,
    typed: Mapping[str, str],
    decimal: Mark | None = None,
    undefined: dict[str, UndefinedError] | None = None,
) -> dict[str, Any]:
    """Return each concept's result by name. Each gets the options that it takes.

    If `undefined` is given, a concept that this game lacks is noted there, and the rest are solved.

    Examples
    --------
    >>> solve_all(["weighted-shapley"], Game({"A": 5, "B": 3, "A,B": 12}), {"weights": "3, 1"})
    {'weighted_shapley': {'A': 8, 'B': 4}}
    """
    concepts = [find_concept(name, CONCEPTS) for name in names]
    expect_used(concepts, typed)
    results = {}
    for concept in concepts:
        arguments = read_arguments(concept, game, typed, decimal)
        try:
            results[concept.name] = concept.solve(game, **arguments)
        except UndefinedError as error:
            if undefined is None:
                raise
            undefined[concept.name] = error
    return results
