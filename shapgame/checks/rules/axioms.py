"""Axioms for allocation rules, each stated once as claims about any game.

`check_rule`, `prove`, `solve_axioms` and `check_axioms` all take their statements from here.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import KW_ONLY, dataclass
from types import MappingProxyType
from typing import Any, Literal, TypeAlias

import sympy

from shapgame.arguments import expect_one_of, whole_number
from shapgame.checks.rules.linear_forms import magnitudes
from shapgame.errors import InputError, InputTypeError
from shapgame.games import reshaping
from shapgame.games.coalitions import Player
from shapgame.games.game import Game
from shapgame.solutions.allocation import Allocation
from shapgame.wording import quoted

Rule: TypeAlias = Callable[[Game], Any]
Solve: TypeAlias = Callable[[Game], Allocation]

RELATIONS = {"==": "", ">=": "at least ", "<=": "at most "}


@dataclass(frozen=True)
class Claim:
    """What an axiom says of one amount: that `found` is equal to `expected`, or at least or most.

    Parameters
    ----------
    what : str
        Names the amount, and starts the sentence that reports a counterexample.
    found : number
        The amount that the rule gives.
    relation : {"==", ">=", "<="}
        How `found` should compare with `expected`.
    expected : number
        The amount that the axiom asks for.

    Examples
    --------
    >>> import shapgame as sg
    >>> def never_negative(rule, game, player):
    ...     yield sg.Claim(f"The payoff of {player}", rule(game)[player], ">=", 0)
    >>> axiom = sg.Axiom("positivity", never_negative, players=1)
    >>> sg.check_rule(sg.shapley, axiom).findings[0].message
    'Positivity: The payoff of A is -1, and should be at least 0.'
    """

    what: str
    found: Any
    relation: Literal["==", ">=", "<="]
    expected: Any

    def __post_init__(self) -> None:
        expect_one_of(self.relation, "relation", RELATIONS)


@dataclass(frozen=True)
class Axiom:
    """A property of allocation rules, for `check_rule` and `prove`.

    Parameters
    ----------
    name : str
        What reports call it.
    claims : callable
        `claims(rule, *games, *players)` yields `Claim`s. Its `rule` returns an `Allocation`.
        Where the axiom does not apply, it yields nothing.
    games, players : int
        How many games on the same players, and how many distinct players, it takes.
    shape : callable, optional
        `shape(game, *players)` turns the first game into one that the axiom speaks of, and
        returns such a game unchanged.

    Examples
    --------
    >>> import shapgame as sg
    >>> def stands_alone(rule, game, player):
    ...     yield sg.Claim(f"The payoff of {player}", rule(game)[player], ">=", game[player])
    >>> rational = sg.Axiom("individual rationality", stands_alone, players=1)
    >>> sg.check_rule(sg.shapley, [rational]).verdict
    'wrong'
    """

    name: str
    claims: Callable[..., Iterable[Claim]]
    _: KW_ONLY
    games: int = 1
    players: int = 0
    shape: Callable[..., Game] | None = None

    def __post_init__(self) -> None:
        object.__setattr__(self, "games", whole_number(self.games, "games", least=1))
        object.__setattr__(self, "players", whole_number(self.players, "players"))

    def __repr__(self) -> str:
        return f"<Axiom: {self.name}>"

    def about(
        self, rule: Solve, games: Iterable[Game], players: Iterable[Player]
    ) -> Iterator[Claim]:
        """Yield the claims about some games and players, after shaping the first game."""
        first, *rest = games
        first = self.shape(first, *players) if self.shape else first
        claims = self.claims(rule, first, *rest, *players)
        for claim in claims if isinstance(claims, Iterable) else [claims]:
            if not isinstance(claim, Claim):
                raise InputTypeError(f"{self.name} must yield Claim objects, not {quoted(claim)}.")
            yield claim


def _efficiency(rule: Solve, game: Game) -> Iterator[Claim]:
    yield Claim("The sum of the payoffs", rule(game).total, "==", game.worth)


def _null_player(rule: Solve, game: Game, i: Player) -> Iterator[Claim]:
    yield Claim(f"The payoff of {i}, who adds nothing,", rule(game)[i], "==", 0)


def _dummy(rule: Solve, game: Game, i: Player) -> Iterator[Claim]:
    alone = game.at(1 << game.position(i)) - game.baseline
    yield Claim(f"The payoff of {i}, who always adds the same,", rule(game)[i], "==", alone)


def _symmetry(rule: Solve, game: Game, i: Player, j: Player) -> Iterator[Claim]:
    pay = rule(game)
    yield Claim(f"The payoff of {j}, who is interchangeable with {i},", pay[j], "==", pay[i])


def _anonymity(rule: Solve, game: Game, i: Player, j: Player) -> Iterator[Claim]:
    before, after = rule(game), rule(reshaping.swapped(game, i, j))
    for p in game.players:
        what = f"In game 2, where {i} and {j} trade roles, the payoff of {p}"
        yield Claim(what, after[p], "==", before[{i: j, j: i}.get(p, p)])


def _combined(rule: Solve, v: Game, w: Game, a: Any, b: Any, name: str) -> Iterator[Claim]:
    first, second = rule(v), rule(w)
    together = rule(reshaping.with_table(v, v.table.scale(a) + w.table.scale(b)))
    for p in v.players:
        what = f"In game 3, which is {name}, the payoff of {p}"
        yield Claim(what, together[p], "==", a * first[p] + b * second[p])


def _additivity(rule: Solve, v: Game, w: Game) -> Iterator[Claim]:
    return _combined(rule, v, w, sympy.S.One, sympy.S.One, "game 1 + game 2")


def _linearity(rule: Solve, v: Game, w: Game) -> Iterator[Claim]:
    # For an affine rule, any two factors that do not sum to 1 settle it for all.
    a, b = sympy.Rational(1, 2), sympy.Integer(-3)
    return _combined(rule, v, w, a, b, "1/2 × game 1 − 3 × game 2")


def _marginality(rule: Solve, v: Game, w: Game, i: Player) -> Iterator[Claim]:
    idle = reshaping.with_null(w, i)  # adding it changes no marginal of i
    before, after = rule(v), rule(reshaping.with_table(v, v.table + idle.net_table))
    what = f"In game 2, where {i} has the marginals of game 1, the payoff of {i}"
    yield Claim(what, after[i], "==", before[i])


def _strong_monotonicity(rule: Solve, v: Game, w: Game, i: Player) -> Iterator[Claim]:
    yield from _marginality(rule, v, w, i)  # with equal marginals, the inequality holds both ways
    idle = reshaping.with_null(w, i)
    gains = magnitudes(w.table - idle.table)
    before, after = rule(v), rule(reshaping.with_table(v, v.table + idle.net_table + gains))
    what = f"In game 2, where no marginal of {i} is less than in game 1, the payoff of {i}"
    yield Claim(what, after[i], ">=", before[i])


def _balanced_contributions(rule: Solve, game: Game, i: Player, j: Player) -> Iterator[Claim]:
    pay = rule(game)
    no_j = rule(reshaping.without_player(game, j))
    no_i = rule(reshaping.without_player(game, i))
    what = f"What {i} loses when {j} leaves, set against what {j} loses when {i} leaves,"
    yield Claim(what, pay[i] - no_j[i], "==", pay[j] - no_i[j])


AXIOMS: Mapping[str, Axiom] = MappingProxyType(
    {
        axiom.name: axiom
        for axiom in (
            Axiom("efficiency", _efficiency),
            Axiom("null player", _null_player, players=1, shape=reshaping.with_null),
            Axiom("dummy", _dummy, players=1, shape=reshaping.with_dummy),
            Axiom("symmetry", _symmetry, players=2, shape=reshaping.with_twins),
            Axiom("anonymity", _anonymity, players=2),
            Axiom("additivity", _additivity, games=2),
            Axiom("linearity", _linearity, games=2),
            Axiom("marginality", _marginality, games=2, players=1),
            Axiom("strong monotonicity", _strong_monotonicity, games=2, players=1),
            Axiom("balanced contributions", _balanced_contributions, players=2),
        )
    }
)
"""The built-in axioms, by name."""

SHAPLEY_AXIOMS = ("efficiency", "dummy", "symmetry", "additivity")

Axioms: TypeAlias = Iterable[str | Axiom] | str | Axiom | None


def read_axioms(axioms: Axioms) -> list[Axiom]:
    """Look up axioms by name. None means the four, and "all" every built-in one."""
    if axioms is None:
        axioms = SHAPLEY_AXIOMS
    elif axioms == "all":
        axioms = AXIOMS
    if isinstance(axioms, str) or not isinstance(axioms, Iterable):
        axioms = [axioms]
    found: dict[str, Axiom] = {}
    for item in axioms:
        name = str(item).lower().replace("_", " ").replace("-", " ")
        axiom = item if isinstance(item, Axiom) else AXIOMS.get(name)
        if axiom is None:
            raise InputError(
                f"{quoted(item)} is not an axiom. Give an Axiom, or one of: {', '.join(AXIOMS)}."
            )
        if found.setdefault(axiom.name, axiom) != axiom:
            raise InputError(f"Two different axioms are called {quoted(axiom.name)}. Rename one.")
    if not found:
        raise InputError("Name at least one axiom, or pass None for the four.")
    return list(found.values())


def expect_rule(rule: object) -> None:
    """Catch an allocation or a game passed where a rule belongs."""
    if not callable(rule):
        raise InputTypeError(
            f"A rule is a function from a game to payoffs, not {type(rule).__name__}. "
            "To check one allocation of one game, use check_axioms."
        )
