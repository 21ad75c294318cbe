"""Axioms for allocation rules, each stated once as claims about any game.

`check_rule`, `prove`, `solve_axioms` and `check_axioms` all take their statements from here.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import KW_ONLY, dataclass
from itertools import permutations, product
from types import MappingProxyType
from typing import Any, Literal, TypeAlias

import numpy as np
import sympy

from shapgame.arguments import expect_one_of, whole_number
from shapgame.checks.cases.unknowns import magnitude
from shapgame.errors import InputError, InputTypeError
from shapgame.exact.vector import Vector
from shapgame.games import reshaping
from shapgame.games.coalition_worths import stand_alone
from shapgame.games.coalitions import Coalition, Player, members
from shapgame.games.families.additive import AdditiveGame
from shapgame.games.game import Game
from shapgame.games.operations import dual, subgame
from shapgame.games.unknown_values import holds_unknowns
from shapgame.solutions.allocation import Allocation
from shapgame.solutions.stability.reduced import reduced_game, reduced_game_by_definition
from shapgame.wording import named, quoted

Rule: TypeAlias = Callable[[Game], Any]
Solve: TypeAlias = Callable[[Game], Allocation]
Choice: TypeAlias = tuple[tuple[Player, ...], tuple[Coalition, ...]]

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
        `claims(rule, *games, *players, *coalitions)` yields `Claim`s. Its `rule` returns an
        `Allocation`. Where the axiom does not apply, it yields nothing.
    games, players, coalitions : int
        How many games on the same players, distinct players and non-empty coalitions it takes.
    shape : callable, optional
        `shape(game, *players)` turns the first game into one that the axiom speaks of, and
        returns such a game unchanged.
    needs_core : bool
        Whether it applies only if the first game's core is not empty.

    Examples
    --------
    >>> import shapgame as sg
    >>> def stands_alone(rule, game, player):
    ...     yield sg.Claim(f"The payoff of {player}", rule(game)[player], ">=", game[player])
    >>> rational = sg.Axiom("standing alone", stands_alone, players=1)
    >>> sg.check_rule(sg.shapley, [rational]).verdict
    'wrong'
    """

    name: str
    claims: Callable[..., Iterable[Claim]]
    _: KW_ONLY
    games: int = 1
    players: int = 0
    coalitions: int = 0
    shape: Callable[..., Game] | None = None
    needs_core: bool = False

    def __post_init__(self) -> None:
        object.__setattr__(self, "games", whole_number(self.games, "games", least=1))
        object.__setattr__(self, "players", whole_number(self.players, "players"))
        object.__setattr__(self, "coalitions", whole_number(self.coalitions, "coalitions"))

    def __repr__(self) -> str:
        return f"<Axiom: {self.name}>"

    def choices(self, game: Game) -> Iterator[Choice]:
        """Yield every way to pick the players and the coalitions that it takes."""
        coalitions = game.coalitions() if self.coalitions else []
        for players in permutations(game.players, self.players):
            for chosen in product(coalitions, repeat=self.coalitions):
                yield players, chosen

    def shaped(self, game: Game, players: Iterable[Player]) -> Game:
        """Return the first game as the axiom needs it: the game itself, if that will do."""
        if self.shape is None:
            return game
        shaped = self.shape(game, *players)
        return game if not holds_unknowns(game) and shaped == game else shaped

    def about(
        self,
        rule: Solve,
        games: Iterable[Game],
        players: Iterable[Player],
        coalitions: Iterable[Coalition] = (),
    ) -> Iterator[Claim]:
        """Yield the claims about some games, players and coalitions, shaping the first game."""
        first, *rest = games
        claims = self.claims(rule, self.shaped(first, players), *rest, *players, *coalitions)
        for claim in claims if isinstance(claims, Iterable) else [claims]:
            if not isinstance(claim, Claim):
                raise InputTypeError(f"{self.name} must yield Claim objects, not {quoted(claim)}.")
            yield claim


def _efficiency(rule: Solve, game: Game) -> Iterator[Claim]:
    yield Claim("The sum of the payoffs", rule(game).total, "==", game.worth)


def _null_player(rule: Solve, game: Game, i: Player) -> Iterator[Claim]:
    yield Claim(f"The payoff of {named(i)}, who adds nothing,", rule(game)[i], "==", 0)


def _dummy(rule: Solve, game: Game, i: Player) -> Iterator[Claim]:
    alone = game.at(1 << game.position(i)) - game.baseline
    yield Claim(f"The payoff of {named(i)}, who always adds the same,", rule(game)[i], "==", alone)


def _symmetry(rule: Solve, game: Game, i: Player, j: Player) -> Iterator[Claim]:
    pay = rule(game)
    what = f"The payoff of {named(j)}, who is interchangeable with {named(i)},"
    yield Claim(what, pay[j], "==", pay[i])


def _anonymity(rule: Solve, game: Game, i: Player, j: Player) -> Iterator[Claim]:
    before, after = rule(game), rule(reshaping.swapped(game, i, j))
    for p in game.players:
        what = f"In game 2, where {named(i)} and {named(j)} trade roles, the payoff of {named(p)}"
        yield Claim(what, after[p], "==", before[{i: j, j: i}.get(p, p)])


def _combined(rule: Solve, v: Game, w: Game, a: Any, b: Any, name: str) -> Iterator[Claim]:
    first, second = rule(v), rule(w)
    together = rule(reshaping.with_table(v, v.table.scale(a) + w.table.scale(b)))
    for p in v.players:
        what = f"In game 3, which is {name}, the payoff of {named(p)}"
        yield Claim(what, together[p], "==", a * first[p] + b * second[p])


def _additivity(rule: Solve, v: Game, w: Game) -> Iterator[Claim]:
    return _combined(rule, v, w, sympy.S.One, sympy.S.One, "game 1 + game 2")


def _linearity(rule: Solve, v: Game, w: Game) -> Iterator[Claim]:
    # For an affine rule, any two factors that do not sum to 1 settle it for all.
    a, b = sympy.Rational(1, 2), sympy.Integer(-3)
    return _combined(rule, v, w, a, b, "1/2 × game 1 − 3 × game 2")


def _magnitudes(table: Vector) -> Vector:
    if table.symbolic:
        return Vector.from_expressions([magnitude(value) for value in table.tolist()])
    return Vector(np.abs(table.numerators()), table.denominator, measured=table.measured)


# An axiom that compares v with a related game makes that game from w, and leaves w as it is if it
# is so related already. So the pairs (v, w) of any class of games reach all the instances in it.


def _marginals(game: Game, i: Player) -> Vector:
    """Return what i adds to each coalition that holds i, and 0 for the others."""
    return game.table - reshaping.with_null(game, i).table


def _with_marginals(game: Game, i: Player, marginals: Vector) -> Game:
    return reshaping.with_table(game, reshaping.with_null(game, i).table + marginals)


def _marginality(rule: Solve, v: Game, w: Game, i: Player) -> Iterator[Claim]:
    before, after = rule(v), rule(_with_marginals(w, i, _marginals(v, i)))
    what = f"In game 2, where {named(i)} has the marginals of game 1, the payoff of {named(i)}"
    yield Claim(what, after[i], "==", before[i])


def _strong_monotonicity(rule: Solve, v: Game, w: Game, i: Player) -> Iterator[Claim]:
    old = _marginals(v, i)
    new = old + _magnitudes(_marginals(w, i) - old)
    before, after = rule(v), rule(_with_marginals(w, i, new))
    what = f"In game 2, where no marginal of {named(i)} is less than in game 1, their payoff"
    yield Claim(what, after[i], ">=", before[i])
    # With equal marginals the inequality holds both ways, and a search would seldom meet those.
    same = rule(_with_marginals(w, i, old))
    what = f"In game 3, where {named(i)} has the marginals of game 1, their payoff"
    yield Claim(what, same[i], "==", before[i])


def _balanced_contributions(rule: Solve, game: Game, i: Player, j: Player) -> Iterator[Claim]:
    pay = rule(game)
    no_j = rule(reshaping.without_player(game, j))
    no_i = rule(reshaping.without_player(game, i))
    a, b = named(i), named(j)
    what = f"What {a} loses when {b} leaves, set against what {b} loses when {a} leaves,"
    yield Claim(what, pay[i] - no_j[i], "==", pay[j] - no_i[j])


def _no_worse(game: Game) -> Literal[">=", "<="]:
    """More is better, unless the payoffs are cost shares."""
    return "<=" if game.cost else ">="


def _individual_rationality(rule: Solve, game: Game, i: Player) -> Iterator[Claim]:
    alone = game[{i}] - game.baseline
    yield Claim(f"The payoff of {named(i)}", rule(game)[i], _no_worse(game), alone)


def _core_selection(rule: Solve, game: Game) -> Iterator[Claim]:
    pay = rule(game)
    yield Claim("The sum of the payoffs", pay.total, "==", game.worth)
    for S in game.coalitions()[:-1]:
        what = f"The payoff of {game.label(game.mask(S))}"
        yield Claim(what, sum(pay[i] for i in S), _no_worse(game), game[S] - game.baseline)


def _coalitional_monotonicity(rule: Solve, v: Game, w: Game, S: Coalition) -> Iterator[Claim]:
    mask = v.mask(S)
    rise = _magnitudes(w.net_table.take([mask]) - v.net_table.take([mask]))
    if not rise.symbolic and rise[0] == 0:
        return
    only_there = (np.arange(1 << v.n) == mask).astype(int)
    rises = Vector.concatenate([Vector.from_integers([0]), rise]).take(only_there)
    before, after = rule(v), rule(reshaping.with_table(v, v.table + rises))
    for i in members(mask, v.players):
        what = f"In game 2, where only the value of {v.label(mask)} is higher, the payoff of"
        yield Claim(f"{what} {named(i)}", after[i], ">=", before[i])


def _aggregate_monotonicity(rule: Solve, v: Game, w: Game) -> Iterator[Claim]:
    return _coalitional_monotonicity(rule, v, w, frozenset(v.players))


def _population_monotonicity(rule: Solve, game: Game, S: Coalition) -> Iterator[Claim]:
    if len(S) < game.n:
        together, apart = rule(game), rule(subgame(game, S))
        for i in apart:
            what = f"In game 1, of which game 2 is a subgame, the payoff of {named(i)}"
            yield Claim(what, together[i], _no_worse(game), apart[i])


def _consistency(rule: Solve, game: Game, S: Coalition) -> Iterator[Claim]:
    if len(S) < game.n:
        pay = rule(game)
        if holds_unknowns(game):
            players = members(game.mask(S), game.players)
            again = rule(Game(reduced_game_by_definition(game, S, pay), players, game.cost))
        else:
            again = rule(reduced_game(game, S, pay))
        for i in again:
            what = f"In game 2, the reduced game of {game.label(game.mask(S))}, the payoff of"
            yield Claim(f"{what} {named(i)}", again[i], "==", pay[i])


def _covariance(rule: Solve, v: Game, w: Game) -> Iterator[Claim]:
    # For a rule with finitely many formulas, the factor 2 settles it for all positive factors.
    two = sympy.Integer(2)
    shift = stand_alone(w) - stand_alone(v).scale(two)
    table = v.table.scale(two) + AdditiveGame(v.players, shift).table
    before, after = rule(v), rule(reshaping.with_table(v, table))
    for k, i in enumerate(v.players):
        what = f"In game 2, which is twice game 1 plus an additive game, the payoff of {named(i)}"
        yield Claim(what, after[i], "==", 2 * before[i] + shift[k])


def _self_duality(rule: Solve, game: Game) -> Iterator[Claim]:
    own, mirrored = rule(game), rule(dual(game))
    for i in game.players:
        yield Claim(f"In game 2, the dual, the payoff of {named(i)}", mirrored[i], "==", own[i])


def _more_desirable(game: Game, i: Player, j: Player) -> Game:
    """Make i add at least as much as j to every coalition without either."""
    twins = reshaping.with_twins(game, j, i).table
    return reshaping.with_table(game, twins + _magnitudes(game.table - twins))


def _desirability(rule: Solve, game: Game, i: Player, j: Player) -> Iterator[Claim]:
    pay = rule(game)
    what = f"The payoff of {named(i)}, who always adds at least as much as {named(j)},"
    yield Claim(what, pay[i], ">=", pay[j])


_MET_BY_SHAPLEY = (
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
_BY_NAME_ONLY = (
    Axiom("individual rationality", _individual_rationality, players=1),
    Axiom("core selection", _core_selection, needs_core=True),
    Axiom("aggregate monotonicity", _aggregate_monotonicity, games=2),
    Axiom("coalitional monotonicity", _coalitional_monotonicity, games=2, coalitions=1),
    Axiom("population monotonicity", _population_monotonicity, coalitions=1),
    Axiom("consistency", _consistency, coalitions=1),
    Axiom("covariance", _covariance, games=2),
    Axiom("self-duality", _self_duality),
    Axiom("desirability", _desirability, players=2, shape=_more_desirable),
)

AXIOMS: Mapping[str, Axiom] = MappingProxyType(
    {axiom.name: axiom for axiom in (*_MET_BY_SHAPLEY, *_BY_NAME_ONLY)}
)
"""The built-in axioms, by name. The first ten are those that `"all"` stands for."""


def built_in(*names: str) -> list[Axiom]:
    """Return built-in axioms, to be told from a user's own of the same name."""
    return [AXIOMS[name] for name in names]


SHAPLEY_AXIOMS = ("efficiency", "dummy", "symmetry", "additivity")

Axioms: TypeAlias = Iterable[str | Axiom] | str | Axiom | None


def _spelling(name: object) -> str:
    return str(name).lower().replace("_", " ").replace("-", " ")


def read_axioms(axioms: Axioms) -> list[Axiom]:
    """Look up axioms by name. None means the four, and "all" the ten of the Shapley value."""
    if axioms is None:
        axioms = SHAPLEY_AXIOMS
    elif axioms == "all":
        axioms = _MET_BY_SHAPLEY
    if isinstance(axioms, str) or not isinstance(axioms, Iterable):
        axioms = [axioms]
    found: dict[str, Axiom] = {}
    spelled = {_spelling(name): axiom for name, axiom in AXIOMS.items()}
    for item in axioms:
        axiom = item if isinstance(item, Axiom) else spelled.get(_spelling(item))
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
