"""The classes of profit games that `among=` names: as a test, and as inequalities or a list."""

from collections.abc import Callable, Iterator, Sequence
from functools import cache
from itertools import combinations, product
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from shapgame.arguments import expect_one_of
from shapgame.checks.cases.linear_forms import LinearForm, signed_sum, variable_form
from shapgame.errors import UndefinedError
from shapgame.exact.subsets import membership, rank
from shapgame.exact.vector import Array
from shapgame.games.families.voting import WeightedVotingGame, weighted_voting
from shapgame.games.game import Game
from shapgame.games.properties.predicates import (
    is_convex,
    is_monotone,
    is_simple,
    is_superadditive,
)
from shapgame.games.voting.weightedness import Weighting, weights_or_trade
from shapgame.solutions.stability.core import is_balanced

MAX_LISTED_PLAYERS = 5
_HEAVIEST = 5  # no weighted game of five players needs a larger whole weight

Inequalities: TypeAlias = Callable[[Sequence[LinearForm], Any], Iterator[LinearForm]]
"""Takes a table of forms and a name for it, and yields the forms that must be at least 0."""


class OutsideClass(UndefinedError):
    """An axiom has come to a game that is not of the class, and so says nothing."""


def _singles(v: Sequence[LinearForm]) -> list[int]:
    return [1 << i for i in range(rank(v))]


def _monotone(v: Sequence[LinearForm], name: Any) -> Iterator[LinearForm]:
    for S, i in product(range(len(v)), _singles(v)):
        if not S & i:
            yield signed_sum([v[S | i]], [v[S]])


def _superadditive(v: Sequence[LinearForm], name: Any) -> Iterator[LinearForm]:
    for S, T in combinations(range(1, len(v)), 2):
        if not S & T:
            yield signed_sum([v[S | T]], [v[S], v[T]])


def _convex(v: Sequence[LinearForm], name: Any) -> Iterator[LinearForm]:
    """It is enough that a player adds no less when one more player is there (Shapley, 1971)."""
    for S, (i, j) in product(range(len(v)), combinations(_singles(v), 2)):
        if not S & (i | j):
            yield signed_sum([v[S | i | j], v[S]], [v[S | i], v[S | j]])


def _balanced(v: Sequence[LinearForm], name: Any) -> Iterator[LinearForm]:
    """Some point, whose payoffs are further variables, is in the core."""
    y = [variable_form(("core", name, i)) for i in range(rank(v))]
    for S in range(1, len(v)):
        yield signed_sum([y[i] for i in range(len(y)) if S >> i & 1], [v[S]])
    yield signed_sum([v[-1]], y)


@cache
def simple_tables(n: int) -> Array:
    """Return the table of every simple game of n players, as rows of 0 and 1."""
    tables: list[tuple[int, ...]] = [(0,), (1,)]
    for _ in range(n):  # with one more player, whoever won without them must still win
        tables = [
            without + with_them
            for without, with_them in product(tables, repeat=2)
            if all(a <= b for a, b in zip(without, with_them, strict=True))
        ]
    return np.array(tables[1:-1], dtype=np.int16)  # neither "nobody wins" nor "even ∅ wins"


@cache
def _least_weights(n: int) -> dict[tuple[int, ...], Weighting]:
    """Map the table of every weighted game of n players to its least whole weights and quota."""
    present, found = membership(np.arange(1 << n), n).astype(int), {}
    for weights in sorted(product(range(_HEAVIEST + 1), repeat=n), key=sum):
        totals = present @ weights
        quotas = np.unique(totals)[1:]
        tables = (totals >= quotas[:, None]).astype(int).tolist()
        for quota, table in zip(quotas.tolist(), tables, strict=True):
            if tuple(table) not in found:
                found[tuple(table)] = Weighting(weights, quota)
    return found


def _as_voting(game: Game) -> Game | None:
    """Return a weighted game with weights, so that a rule may read them."""
    if isinstance(game, WeightedVotingGame):
        return game
    if not is_simple(game):
        return None
    found: Any
    if game.n <= MAX_LISTED_PLAYERS:
        found = _least_weights(game.n).get(tuple(map(int, game.net_table.tolist())))
    else:
        found = weights_or_trade(game)
    return (
        weighted_voting(found.weights, found.quota, game.players)
        if isinstance(found, Weighting)
        else None
    )


def _if(test: Callable[[Game], bool]) -> Callable[[Game], Game | None]:
    return lambda game: game if test(game) else None


class GameClass(NamedTuple):
    """A class of games. `member` returns a game as a rule is to get it, or None if it is outside.

    A class without `inequalities` is finite.
    """

    name: str
    member: Callable[[Game], Game | None]
    inequalities: Inequalities | None = None

    @property
    def is_finite(self) -> bool:
        """Whether its games can be listed."""
        return self.inequalities is None

    def admit(self, game: Game) -> Game:
        """Return a game of the class, or raise `OutsideClass`."""
        member = None if game.cost else self.member(game)
        if member is None:
            raise OutsideClass(f"The game is not a {self.name} profit game.")
        return member

    def holds(self, game: Game) -> bool:
        """Whether a game is of the class."""
        return not game.cost and self.member(game) is not None


CLASSES = {
    among.name: among
    for among in (
        GameClass("monotone", _if(is_monotone), _monotone),
        GameClass("superadditive", _if(is_superadditive), _superadditive),
        GameClass("convex", _if(is_convex), _convex),
        GameClass("balanced", _if(is_balanced), _balanced),
        GameClass("simple", _if(is_simple)),
        GameClass("weighted", _as_voting),
    )
}


def read_class(among: str | None) -> GameClass | None:
    """Look up a class by name. None means all games."""
    if among is None:
        return None
    expect_one_of(among, "among", CLASSES)
    return CLASSES[among]
