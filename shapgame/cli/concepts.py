"""The concepts that `shapgame solve --concept` offers, and the options that they take."""

import re
from collections.abc import Callable, Mapping, Sequence
from difflib import get_close_matches
from functools import partial
from typing import Any, NamedTuple

import shapgame as sg
from shapgame.checks import properties
from shapgame.checks.report import Report
from shapgame.checks.stability import check_balanced
from shapgame.cli.inputs import parse_amounts
from shapgame.display import Block, Displayable, Paragraph, Table, elide
from shapgame.errors import InputError, LimitError, UndefinedError
from shapgame.games.coalitions import Player, label, members
from shapgame.games.game import Game
from shapgame.games.parsing import Names
from shapgame.games.properties.predicates import veto_players
from shapgame.wording import quoted

_SHOWN_ROWS = 200
_CHECKS: dict[str, Callable[[Game], Report]] = {
    "monotone": properties.check_monotone,
    "superadditive": properties.check_superadditive,
    "subadditive": properties.check_subadditive,
    "convex": properties.check_convex,
    "concave": properties.check_concave,
    "simple": properties.check_simple,
    "constant_sum": properties.check_constant_sum,
    "essential": properties.check_essential,
    "balanced": check_balanced,
}


class Properties(Displayable):
    """Every property of a game: whether it holds (None if undecided), and why not."""

    def __init__(self, game: Game) -> None:
        self._outcomes: dict[str, tuple[bool | None, str]] = {}
        for name, check in _CHECKS.items():
            try:
                report = check(game)
                self._outcomes[name] = report.ok, " ".join(f.message for f in report.findings)
            except (LimitError, UndefinedError) as error:
                self._outcomes[name] = None, str(error)

    def blocks(self) -> Sequence[Block]:
        answers = {True: "yes", False: "no", None: "undecided"}
        rows = [
            [name.replace("_", "-"), answers[holds], reason]
            for name, (holds, reason) in self._outcomes.items()
        ]
        return [Table(["Property", "Holds", "Why not"], rows, align="lll")]

    def to_json(self) -> dict[str, Any]:
        """Return plain data."""
        return {
            name: {"holds": holds, "reason": reason or None}
            for name, (holds, reason) in self._outcomes.items()
        }


class _Veto(Displayable):
    def __init__(self, game: Game) -> None:
        self._names = list(map(str, veto_players(game)))

    def blocks(self) -> Sequence[Block]:
        if not self._names:
            return [Paragraph("No player has a veto.")]
        return [Table(["Veto player"], [[name] for name in self._names])]

    def to_json(self) -> list[str]:
        return self._names


class _MinimalWinning(Displayable):
    def __init__(self, game: Game) -> None:
        self._players = game.players
        self._masks = [game.mask(coalition) for coalition in sg.minimal_winning(game)]

    def blocks(self) -> Sequence[Block]:
        masks = self._masks
        shown = elide(len(masks), _SHOWN_ROWS)
        rows = [None if i is None else [label(masks[i], self._players)] for i in shown]
        return [Table([f"Minimal winning coalitions: {len(masks):,}"], rows)]

    def to_json(self) -> list[list[str]]:
        return [list(map(str, members(mask, self._players))) for mask in self._masks]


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


def _order(game: Game, text: str) -> int:
    if not re.fullmatch(r"[0-9]{1,9}", text.strip()):
        raise InputError(f"--order must be a whole number of at least 1, not {quoted(text)}.")
    return int(text)


def _snake(text: str) -> str:
    return text.strip().lower().replace("-", "_")


_READERS: dict[str, Callable[[Game, str], Any]] = {
    "weights": lambda game, text: parse_amounts(text, game, "--weights"),
    "unions": _unions,
    "edges": _edges,
    "order": _order,
    "index": lambda game, text: _snake(text),
}
_EXAMPLES = {"weights": "1,2,3", "unions": "A,B;C", "edges": "A-B;B-C"}


class Concept(NamedTuple):
    """A function of a game, and the options that it `needs` or merely `takes`."""

    function: Callable[..., Any]
    needs: tuple[str, ...] = ()
    takes: tuple[str, ...] = ()


CONCEPTS: Mapping[str, Concept] = {
    "shapley": Concept(sg.shapley),
    "banzhaf": Concept(sg.banzhaf),
    "banzhaf_normalized": Concept(partial(sg.banzhaf, normalize=True)),
    "semivalue": Concept(sg.semivalue, ("weights",)),
    "weighted_shapley": Concept(sg.weighted_shapley, ("weights",)),
    "owen": Concept(sg.owen, ("unions",)),
    "myerson": Concept(sg.myerson, ("edges",)),
    "tau": Concept(sg.tau),
    "equal_division": Concept(sg.equal_division),
    "equal_surplus": Concept(sg.equal_surplus),
    "deegan_packel": Concept(sg.deegan_packel),
    "holler": Concept(sg.holler),
    "johnston": Concept(sg.johnston),
    "nucleolus": Concept(sg.nucleolus),
    "prenucleolus": Concept(sg.prenucleolus),
    "core": Concept(sg.core),
    "least_core": Concept(sg.least_core),
    "dividends": Concept(sg.dividends),
    "interactions": Concept(sg.interactions, takes=("order", "index")),
    "properties": Concept(Properties),
    "veto_players": Concept(_Veto),
    "minimal_winning": Concept(_MinimalWinning),
}


def solve(name: str, game: Game, options: Mapping[str, str]) -> Any:
    """Return a concept's result, given the raw texts of the options that were typed.

    It is an `Allocation`, a `CoalitionValues`, or another display with a `to_json` method.

    Examples
    --------
    >>> solve("weighted_shapley", Game({"A": 5, "B": 3, "A,B": 12}), {"weights": "3, 1"})
    {'A': 8, 'B': 4}
    """
    concept = CONCEPTS.get(_snake(name))
    if concept is None:
        close = get_close_matches(_snake(name), CONCEPTS, 1)
        hint = f"Did you mean {close[0]}?" if close else f"Choose from {', '.join(CONCEPTS)}."
        raise InputError(f"There is no concept {quoted(name)}. {hint}")
    for option in options:
        if option not in concept.needs + concept.takes:
            users = [key for key, other in CONCEPTS.items() if option in other.needs + other.takes]
            raise InputError(
                f"{name} does not take --{option}, which is for {' and '.join(users)}."
            )
    for option in concept.needs:
        if option not in options:
            raise InputError(f'{name} needs --{option}, such as --{option} "{_EXAMPLES[option]}".')
    arguments = {option: _READERS[option](game, text) for option, text in options.items()}
    return concept.function(game, **arguments)


def solve_all(names: Sequence[str], game: Game, options: Mapping[str, str]) -> dict[str, Any]:
    """Give each concept the options that it takes; one that none takes goes to the first."""
    names = list(map(_snake, names))
    wanted = {n: {*CONCEPTS[n].needs, *CONCEPTS[n].takes} for n in names if n in CONCEPTS}
    stray = options.keys() - set().union(*wanted.values())
    results = {}
    for name in names:
        own = wanted.get(name, set()) | stray
        results[name] = solve(name, game, {k: text for k, text in options.items() if k in own})
    return results
