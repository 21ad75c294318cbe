"""Sums and multiples of games."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import sympy
from numpy.typing import NDArray

from shapgame.errors import InputError
from shapgame.exact.numbers import Exact, to_exact
from shapgame.exact.reading import read_values
from shapgame.exact.vector import Vector
from shapgame.games.game import Game
from shapgame.wording import listed


class Combination(Game):
    """A constant plus a weighted sum of games, kept apart so that each keeps its structure."""

    def __init__(self, terms: Sequence[tuple[Exact, Game]], constant: Exact) -> None:
        self._start(terms[0][1].players, terms[0][1].cost)
        self.terms: list[tuple[Exact, Game]] = []
        self.constant = constant
        for factor, game in terms:  # flat, so that a long sum does not nest
            if isinstance(game, Combination):
                self.terms += [(factor * inner, part) for inner, part in game.terms]
                self.constant += factor * game.constant
            else:
                self.terms.append((factor, game))

    def _total(self, part: Callable[[Game], Vector]) -> Vector:
        first, *rest = (part(g) if f == 1 else part(g).scale(f) for f, g in self.terms)
        total = sum(rest, start=first)
        return total if self.constant == 0 else total + read_values([self.constant])

    def _compute(self, present: NDArray[np.bool_]) -> Vector:
        return self._total(lambda game: game.values(present))

    def _tabulate(self) -> Vector:
        return self._total(lambda game: game.table)


def combination(terms: Sequence[tuple[Exact, Game]], constant: Exact = sympy.S.Zero) -> Game:
    """Return constant + sum(factor * game), for games whose players are in the same order."""
    game = Combination(terms, constant)
    if all(part.is_tabulated for _, part in game.terms):
        return Game.from_vector(game.table, game.players, game.cost)
    return game


def add(game: Game, other: Any, mine: int, theirs: int) -> Game:
    """Return mine * game + theirs * other, where `other` is a game or a constant."""
    if not isinstance(other, Game):
        return combination([(sympy.Integer(mine), game)], theirs * to_exact(other))
    if game.cost != other.cost:
        raise InputError(
            "A cost game and a profit game do not add. Turn the costs into savings first."
        )
    if set(game.players) != set(other.players):
        raise InputError(
            "Games add only on the same players, and these have "
            f"{listed(game.players)} and {listed(other.players)}."
        )
    other = other.reorder(game.players)
    return combination([(sympy.Integer(mine), game), (sympy.Integer(theirs), other)])
