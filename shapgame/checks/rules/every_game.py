"""Deciding an axiom in a finite class, by running the rule on every game."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import cache
from itertools import combinations, permutations, product
from typing import Any

import numpy as np

from shapgame.checks.cases.solver import Budget, GaveUp
from shapgame.checks.rules.axioms import AXIOMS, Axiom, Choice, Rule, built_in
from shapgame.checks.rules.classes import GameClass, simple_tables
from shapgame.checks.rules.deduction import PROVED
from shapgame.checks.rules.evaluate_axiom import (
    DOES_NOT_APPLY,
    Crash,
    Evaluator,
    Instance,
    Violation,
    has_no_instance,
)
from shapgame.errors import UndefinedError
from shapgame.exact.subsets import subset_sums
from shapgame.exact.vector import Array, Vector
from shapgame.games.families.random import letters
from shapgame.games.game import Game

_FEWER_PLAYERS = built_in("balanced contributions", "population monotonicity", "consistency")

Partners = Callable[[Array, Array, Game, Choice], Any]
"""Takes all tables, the first game's table, that game and a choice, and flags the second games."""


def _marginals(tables: Array, game: Game, choice: Choice) -> Array:
    masks, bit = np.arange(1 << game.n), game.mask(choice[0])
    return np.asarray(tables[..., masks | bit] - tables[..., masks & ~bit])


def _rises_only(tables: Array, first: Array, mask: int) -> Array:
    return np.asarray((tables - first == (np.arange(len(first)) == mask)).all(axis=1))


def _is_twice_plus_additive(tables: Array, first: Array, game: Game, choice: Choice) -> Array:
    rest = tables - 2 * first
    present = np.arange(len(first))[:, None] >> np.arange(game.n) & 1
    return np.asarray((rest == rest[:, 1 << np.arange(game.n)] @ present.T).all(axis=1))


# Most pairs of games are no instance of an axiom, so these pick out the ones that are.
_PARTNERS: dict[Axiom, Partners] = {
    AXIOMS["marginality"]: lambda tables, first, game, choice: (
        _marginals(tables, game, choice) == _marginals(first, game, choice)
    ).all(axis=1),
    AXIOMS["strong monotonicity"]: lambda tables, first, game, choice: (
        _marginals(tables, game, choice) >= _marginals(first, game, choice)
    ).all(axis=1),
    AXIOMS["aggregate monotonicity"]: lambda tables, first, game, choice: _rises_only(
        tables, first, len(first) - 1
    ),
    AXIOMS["coalitional monotonicity"]: lambda tables, first, game, choice: _rises_only(
        tables, first, game.mask(choice[1][0])
    ),
    AXIOMS["covariance"]: _is_twice_plus_additive,
}


@cache
def _listed(among: GameClass, n: int) -> tuple[Array, list[Game]]:
    """Return the tables of a class, and its games."""
    games = (Game.from_vector(Vector(table.copy()), letters(n)) for table in simple_tables(n))
    members = [game for game in games if among.holds(game)]
    return np.array([game.table.data for game in members]), members


@cache
def _renamings(among: GameClass, n: int) -> dict[tuple[int, ...], Array]:
    """For each order of the players, return the place of each game once they are so renamed."""
    tables, bits = _listed(among, n)[0], 1 << np.arange(1 << n)
    codes = tables @ bits
    by_code = np.argsort(codes)
    places = {}
    for order in permutations(range(n)):
        renamed = tables[:, subset_sums([1 << i for i in order])] @ bits
        places[order] = by_code[np.searchsorted(codes[by_code], renamed)]
    return places


class EveryGame:
    """Decides axioms for one rule, on the games of n players in a finite class."""

    def __init__(self, rule: Rule, among: GameClass, n: int, budget: Budget) -> None:
        self._among, self._n, self._budget = among, n, budget
        self._tables, self.games = _listed(among, n)
        self.evaluator = Evaluator(rule, among=among, by_value=True)
        self._anonymous: dict[int, bool] = {}
        self.undefined = 0

    def _payoffs(self, games: Sequence[Game]) -> list[list[object] | None]:
        found: list[list[object] | None] = []
        for game in games:
            self._budget.seconds_left()
            payoffs = self.evaluator.payoffs(game)
            found.append(None if payoffs is None else list(payoffs.values()))
        return found

    def run_rule(self) -> None:
        """Run the rule on every game. `Crash` passes through."""
        self.undefined = self._payoffs(self.games).count(None)

    def _is_anonymous(self, size: int) -> bool:
        """Whether payoffs follow the players through every renaming, in the games of one size."""
        if size not in self._anonymous:
            games = _listed(self._among, size)[1]
            payoffs = self._payoffs(games)
            # Swaps of neighbours make up every order.
            swaps = ((*range(i), i + 1, i, *range(i + 2, size)) for i in range(size - 1))
            self._anonymous[size] = all(
                payoffs[k] == (x and [x[i] for i in order])
                for order in swaps
                for x, k in zip(payoffs, _renamings(self._among, size)[order], strict=True)
            ) and all(
                self._payoffs([Game.from_vector(game.table, names) for game in games]) == payoffs
                for names in combinations(letters(self._n), size)
            )
        return self._anonymous[size]

    def _first_games(self, axiom: Axiom) -> Sequence[int]:
        """If neither the rule nor the axiom minds the names, one game stands for its renamings."""
        smallest = 1 if axiom in _FEWER_PLAYERS else self._n
        with suppress(Crash):
            if axiom in AXIOMS.values() and all(
                map(self._is_anonymous, range(smallest, self._n + 1))
            ):
                first = np.min(list(_renamings(self._among, self._n).values()), axis=0)
                return list(np.unique(first))
        return range(len(self.games))

    def _instances(self, axiom: Axiom) -> Iterator[Instance]:
        choices, select = list(axiom.choices(self.games[0])), _PARTNERS.get(axiom)
        for k, choice in product(self._first_games(axiom), choices):
            self._budget.seconds_left()
            game, partners = self.games[k], self.games
            if axiom.shaped(game, choice[0]) is not game:
                continue  # what it is shaped into has its own turn
            if select:
                flags = select(self._tables, self._tables[k], game, choice)
                partners = [self.games[j] for j in np.flatnonzero(flags)]
            for others in product(partners, repeat=axiom.games - 1):
                yield Instance([game, *others], *choice)

    def decide(self, axiom: Axiom) -> Violation | str:
        """Return a counterexample, or else the outcome. `GaveUp` passes through."""
        if has_no_instance(axiom, self._among):
            return DOES_NOT_APPLY
        applies = False
        for instance in self._instances(axiom):
            self._budget.seconds_left()
            with suppress(UndefinedError):
                result = self.evaluator.evaluate(axiom, instance)
                if isinstance(result, Violation):
                    return result
                applies |= result
        if applies and axiom == AXIOMS["covariance"] and self.undefined:
            raise GaveUp("it holds for the factors tried, but the rule is not defined for all")
        return PROVED if applies else DOES_NOT_APPLY
